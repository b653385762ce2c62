//! Has the hiders place their boards, and then deals those to the hunters.
//!
//! Each board is placed once and stored before any hunt, so all hunters meet the same ones even if a hider ignores its
//! seed. The hiders' workers have ended by the time that a hunter's starts.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Instant;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::tournament::Tournament;
use crate::config::PlayerConfig;
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::input::Fingerprint;
use crate::os::{CancelToken, files};
use crate::referee::{self, COMMIT_EVERY, Observer, Progress, RunContext};
use crate::results::{Build, Record, Results};

/// Gives each hider a number for its seeds, which depends on neither its name nor its place in the config.
///
/// No two may be equal, or one hider could copy another's board and so show it to a hunter beforehand. A key comes from
/// the strategy and params, so that a new build keeps its seeds. Only if those clash do the bytes count too.
pub(super) fn seed_keys(hiders: &[PlayerConfig], builds: &[Build]) -> Vec<u64> {
    let settings = |hider: &PlayerConfig| {
        let strategy = hider.strategy.as_ref().map(|strategy| &strategy.value);
        let params: Vec<_> = hider.params.iter().map(|param| &param.value).collect();
        serde_json::json!([strategy, params]).to_string()
    };
    let alike = hiders.iter().map(settings).counts();
    let mut copies = HashMap::new();
    let key = |(hider, build): (&PlayerConfig, &Build)| {
        let mut text = settings(hider);
        if alike[&text] > 1 {
            text += &build.plugin.sha256;
            text.extend(build.data.as_ref().map(|data| data.sha256.as_str()));
        }
        // Hiders that are alike even in their bytes are told apart by their order.
        let earlier_copies = *copies.entry(text.clone()).and_modify(|count| *count += 1).or_insert(0u64);
        let hash = Sha256::new().chain_update(earlier_copies.to_le_bytes()).chain_update(text).finalize();
        hash[..8].iter().fold(0, |key, &byte| key << 8 | u64::from(byte))
    };
    hiders.iter().zip(builds).map(key).collect()
}

impl Tournament {
    /// Plays the hidings that `results` lacks, and gives a dealer of all its boards. It is `None` without hiders.
    pub(super) fn place_boards(
        &self,
        results: &mut Results,
        observer: &mut dyn Observer,
        cancel: &CancelToken,
    ) -> Result<Option<PlacedBoards>> {
        let Some(mut run) = results.hiding_run()? else { return Ok(None) };
        let header = run.header.clone();
        let players = self.hiders.iter().map(|hider| hider as _).collect();
        let context = RunContext { header: &header, players, ..self.context() };
        let mut copier = Copier { results, observer, cancel: cancel.child(), committed: Instant::now(), failure: None };
        let cancel = copier.cancel.clone();
        let played = referee::play(&context, &mut run, self.options.jobs, None, &mut copier, &cancel);
        if let Some(failure) = copier.failure {
            return Err(failure);
        }
        results.header.keep_notices_of(&run.header);
        results.save_manifest()?;
        results.commit()?;
        played?;
        PlacedBoards::of(results).map(Some)
    }
}

/// Stores each hiding in the whole tournament's results, as the hiders' own run finishes it.
struct Copier<'a> {
    results: &'a mut Results,
    observer: &'a mut dyn Observer,
    /// It stops the hiders' run after a failure.
    cancel: CancelToken,
    committed: Instant,
    failure: Option<Error>,
}

impl Copier<'_> {
    fn store(&mut self, hidings: &[Record]) -> Result<()> {
        self.results.add_hidings(hidings)?;
        if self.committed.elapsed() >= COMMIT_EVERY {
            self.results.commit()?;
            self.committed = Instant::now();
        }
        Ok(())
    }
}

impl Observer for Copier<'_> {
    fn played(&mut self, hidings: &[Record], progress: Progress) {
        if self.failure.is_none()
            && let Err(error) = self.store(hidings)
        {
            self.failure = Some(error);
            self.cancel.cancel();
        }
        self.observer.placed(hidings, progress);
    }

    fn warn(&mut self, warning: &str) {
        self.observer.warn(&format!("the hider {warning}"));
    }
}

/// The deals of the stored hidings, in a temporary file with no name. Each takes one read, and none takes memory.
pub(super) struct PlacedBoards {
    deals: File,
    words_per_deal: usize,
}

impl PlacedBoards {
    fn of(results: &Results) -> Result<Self> {
        let mut deals = BufWriter::new(tempfile::tempfile().map_err(Error::of_deals_copy)?);
        let mut words_per_deal = 0;
        let mut next_round = 0;
        for hiding in results.hidings() {
            let hiding = hiding?;
            let Some(deal) = results.placed_deal(&hiding)? else { continue };
            let bytes: &[u8] = bytemuck::cast_slice(&deal);
            // Nobody asks for the rounds between, since they are void or in another shard.
            let gap = (hiding.spec.id.0 - next_round) * bytes.len() as u64;
            (0..gap).try_for_each(|_| deals.write_all(&[0])).map_err(Error::of_deals_copy)?;
            deals.write_all(bytes).map_err(Error::of_deals_copy)?;
            words_per_deal = deal.len();
            next_round = hiding.spec.id.0 + 1;
        }
        deals.flush().map_err(Error::of_deals_copy)?;
        Ok(Self { deals: deals.into_parts().0, words_per_deal })
    }
}

impl Dealer for PlacedBoards {
    fn rounds(&self) -> Option<u64> {
        None
    }

    fn file(&self) -> Option<&Fingerprint> {
        None
    }

    fn deal(&self, _size: usize, round: u64) -> Result<Vec<u32>> {
        let mut deal = vec![0u32; self.words_per_deal];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut deal);
        files::read_at(&self.deals, bytes, round * bytes.len() as u64).map_err(Error::of_deals_copy)?;
        Ok(deal)
    }
}
