//! Joins the shards of one tournament.

use std::iter::Peekable;
use std::path::Path;

use itertools::Itertools;

use super::chunk::Selection;
use super::difference::difference;
use super::{GAMES_PER_STEP, Header, Record, Results, name};
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::plan::GameId;

impl Results {
    /// Writes every game of the parts to a new file, which is removed again unless all goes well. A game that several
    /// parts hold is taken from the first.
    pub(crate) fn merge(first: &Self, others: &[Self], out: &Path, cancel: &CancelToken) -> Result<Self> {
        let parts: Vec<_> = [first].into_iter().chain(others).collect();
        if !others.is_empty()
            && let Some(staged) = parts.iter().find(|part| part.header.plan.stage_rules().is_some())
        {
            let cause = format!("a {} has no shards to join", staged.header.config.schedule.format.name());
            return Err(Error::at(name(staged.path()), cause + "; to repair it, merge it alone"));
        }
        let mut header = first.header.clone();
        header.manifest.shard = None;
        // If the first part never recorded its libraries, the later parts must still agree with each other.
        let has_hashes = |part: &&Self| part.header.manifest.builds.iter().any(|build| build.libraries.is_some());
        let reference = parts.iter().copied().find(has_hashes).unwrap_or(first);
        for other in others {
            other.check_same_tournament(first)?;
            other.check_same_tournament(reference)?;
            add_to_manifest(&mut header, &other.header);
        }
        Self::copy_into_new_file(header, &parts, out, Some(cancel))
    }

    fn check_same_tournament(&self, other: &Self) -> Result<()> {
        let Some(difference) = difference(&self.header, &other.header) else { return Ok(()) };
        let cause = format!("it is from another tournament than {}: {difference}", name(other.path()));
        Err(Error::at(name(self.path()), cause + "; leave it out, or play that shard again"))
    }

    pub(super) fn copy_into_new_file(
        header: Header,
        parts: &[&Self],
        out: &Path,
        cancel: Option<&CancelToken>,
    ) -> Result<Self> {
        Self::create_filled(out, header, |merged| merged.copy_from(parts, cancel))
    }

    /// Copies the games in id order, so that each goes at the end of the file and only a few of each part are in memory.
    fn copy_from(&mut self, parts: &[&Self], cancel: Option<&CancelToken>) -> Result<()> {
        let hidings = || in_id_order(parts.iter().map(|part| part.all_hidings(Selection::All)));
        for step in &hidings().chunks(GAMES_PER_STEP) {
            self.add_hidings(&step.collect::<Result<Vec<_>>>()?)?;
            cancel.map_or(Ok(()), CancelToken::check)?;
        }
        let mut boards = Boards { hidings: hidings().peekable(), current: None };
        let all_games = in_id_order(parts.iter().map(|part| part.all_games_from(GameId(0))));
        for step in &all_games.chunks(GAMES_PER_STEP) {
            let mut games = Vec::with_capacity(GAMES_PER_STEP);
            for game in step {
                let game = game?;
                if self.hiding.is_none() || boards.is_dealt_in(self, &game)? {
                    games.push(game);
                }
            }
            self.add(&games)?;
            cancel.map_or(Ok(()), CancelToken::check)?;
        }
        if let Some(stop) = parts.iter().filter_map(|part| part.cutoffs.stop()).min() {
            self.stop_at(stop)?;
        }
        self.settle_cutoffs()?;
        self.commit()
    }
}

/// Adds to a merged header's manifest what only another part has recorded.
fn add_to_manifest(merged: &mut Header, part: &Header) {
    merged.manifest.add_machines(&part.manifest);
    merged.manifest.has_submissions |= part.manifest.has_submissions;
    merged.manifest.keeps_output |= part.manifest.keeps_output;
    for notice in &part.manifest.notices {
        merged.manifest.add_notice(notice.clone());
    }
    if let Some((mut ours, theirs)) = merged.hiding().zip(part.hiding()) {
        for notice in theirs.manifest.notices {
            ours.manifest.add_notice(notice);
        }
        merged.keep_notices_of(&ours);
    }
    for (ours, theirs) in merged.manifest.builds.iter_mut().zip(&part.manifest.builds) {
        if ours.libraries.is_none() {
            ours.libraries.clone_from(&theirs.libraries);
        }
    }
}

/// The records of all the parts. Of those with one id, an earlier part's comes first.
fn in_id_order<I>(parts: impl Iterator<Item = I>) -> impl Iterator<Item = Result<Record>>
where
    I: Iterator<Item = Result<Record>>,
{
    // An error has no id, and so comes first.
    let order = |(record, part): &(Result<Record>, usize)| (record.as_ref().ok().map(|record| record.spec.id), *part);
    let streams = parts.enumerate().map(|(index, part)| part.map(move |record| (record, index)));
    streams.kmerge_by(move |a, b| order(a) < order(b)).map(|(record, _)| record)
}

/// Follows the merged boards as the hunts go by. A hider that ignores its seed places other boards in a shard that is
/// played twice, and a hunt on one of those would not compare with the rest.
struct Boards<I: Iterator> {
    hidings: Peekable<I>,
    /// The round of the latest hunt, and its deal if it has one.
    current: Option<(u64, Option<Vec<u32>>)>,
}

impl<I: Iterator<Item = Result<Record>>> Boards<I> {
    /// Whether the hunt is on the board that the merged file has for its round. Hunts must come in id order.
    fn is_dealt_in(&mut self, merged: &Results, hunt: &Record) -> Result<bool> {
        let round = hunt.spec.round;
        if self.current.as_ref().is_none_or(|(current, _)| *current != round) {
            let placed = match self.take_hiding(round)? {
                Some(hiding) => merged.placed_deal(&hiding)?,
                None => None,
            };
            self.current = Some((round, placed));
        }
        let (deal, _) = merged.unpack(hunt)?;
        Ok(self.current.as_ref().is_some_and(|(_, placed)| placed.as_ref() == Some(&deal)))
    }

    /// Reads past all hidings up to this round's, and gives the first of that round, which is the one that was stored.
    fn take_hiding(&mut self, round: u64) -> Result<Option<Record>> {
        let is_later = |next: &Result<Record>| next.as_ref().is_ok_and(|hiding| hiding.spec.id.0 > round);
        let mut first = None;
        while let Some(hiding) = self.hidings.next_if(|next| !is_later(next)) {
            let hiding = hiding?;
            if first.is_none() && hiding.spec.id.0 == round {
                first = Some(hiding);
            }
        }
        Ok(first)
    }
}
