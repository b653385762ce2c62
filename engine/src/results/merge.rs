//! Joins the shards of one tournament.

use std::path::Path;

use itertools::Itertools;

use super::{Build, Header, Record, Results, name};
use crate::error::{Error, Result};
use crate::input::Fingerprint;
use crate::os::CancelToken;
use crate::plan::GameId;

const GAMES_PER_STEP: usize = 256;

impl Results {
    /// Writes every game of `parts` to a new file, which is removed again unless all goes well. A game that several
    /// parts hold is taken from the first.
    pub(crate) fn merge(first: &Self, others: &[Self], out: &Path, cancel: &CancelToken) -> Result<Self> {
        let has_stages = |part: &&Self| part.header.plan.stage_rules().is_some();
        if let Some(staged) = [first].into_iter().chain(others).find(has_stages).filter(|_| !others.is_empty()) {
            let cause = format!("a {} has no shards to join", staged.header.config.schedule.format.name());
            return Err(Error::at(name(staged.path()), cause + "; to repair it, merge it alone"));
        }
        let mut header = first.header.clone();
        header.manifest.shard = None;
        // If the first part never recorded its libraries, the later parts must still agree with each other.
        let has_hashes = |part: &&Self| part.header.manifest.builds.iter().any(|build| build.libraries.is_some());
        let reference = [first].into_iter().chain(others).find(has_hashes).unwrap_or(first);
        for other in others {
            let conflict = |part: &Self| Some((name(part.path()), difference(&other.header, &part.header)?));
            if let Some((rival, difference)) = conflict(first).or_else(|| conflict(reference)) {
                let cause = format!("it is from another tournament than {rival}: {difference}");
                return Err(Error::at(name(other.path()), cause + "; leave it out, or play that shard again"));
            }
            header.manifest.add_machines(&other.header.manifest);
            header.manifest.keeps_output |= other.header.manifest.keeps_output;
            for notice in &other.header.manifest.notices {
                header.manifest.add_notice(notice.clone());
            }
            for (ours, theirs) in header.manifest.builds.iter_mut().zip(&other.header.manifest.builds) {
                ours.libraries = ours.libraries.take().or_else(|| theirs.libraries.clone());
            }
        }
        let parts: Vec<_> = [first].into_iter().chain(others).collect();
        Self::copy_into_new_file(header, &parts, out, Some(cancel))
    }

    pub(super) fn copy_into_new_file(
        header: Header,
        parts: &[&Self],
        out: &Path,
        cancel: Option<&CancelToken>,
    ) -> Result<Self> {
        let mut merged = Self::create(Some(out), header)?;
        match merged.copy_from(parts, cancel) {
            Ok(()) => Ok(merged),
            Err(error) => {
                drop(merged);
                Self::discard(out);
                Err(error)
            }
        }
    }

    /// Copies the games in id order, so that each goes at the end of the file and only a few of each part are in memory.
    fn copy_from(&mut self, parts: &[&Self], cancel: Option<&CancelToken>) -> Result<()> {
        // An error has no id, and so comes first.
        let order =
            |(record, part): &(Result<Record>, usize)| (record.as_ref().ok().map(|record| record.spec.id), *part);
        let streams = parts
            .iter()
            .enumerate()
            .map(|(index, part)| part.all_games_from(GameId(0)).map(move |record| (record, index)));
        for step in &streams.kmerge_by(|a, b| order(a) < order(b)).chunks(GAMES_PER_STEP) {
            self.add(&step.map(|(record, _)| record).collect::<Result<Vec<_>>>()?)?;
            cancel.map_or(Ok(()), CancelToken::check)?;
        }
        if let Some(stop) = parts.iter().filter_map(|part| part.cutoffs.stop()).min() {
            self.stop_at(stop)?;
        }
        self.settle_cutoffs()?;
        self.commit()
    }
}

/// The first thing that tells two runs apart, if any does.
fn difference(theirs: &Header, ours: &Header) -> Option<String> {
    let mut facts = identity(theirs).into_iter().zip(identity(ours));
    match facts.find(|(theirs, ours)| theirs != ours) {
        Some((theirs, ours)) => Some(format!("{} is {} and not {}", theirs.subject, theirs.value, ours.value)),
        None => difference_in_libraries(theirs, ours),
    }
}

fn difference_in_libraries(theirs: &Header, ours: &Header) -> Option<String> {
    let described = |build: &Build| {
        let mut libraries =
            build.libraries.iter().flatten().map(|library| format!("{} {}", library.file, library.sha256));
        format!("[{}]", libraries.join(", "))
    };
    ours.players().find_map(|id| {
        let their_build = &theirs.manifest.builds[id.index()];
        let our_build = &ours.manifest.builds[id.index()];
        (!their_build.has_libraries_of(our_build)).then(|| {
            format!(
                "the libraries of {:?} are {} and not {}",
                ours.name(id),
                described(their_build),
                described(our_build)
            )
        })
    })
}

/// One thing on which the shards of a tournament agree.
#[derive(PartialEq)]
struct Fact {
    subject: String,
    value: String,
}

impl Fact {
    fn new(subject: impl ToString, value: impl ToString) -> Self {
        Self { subject: subject.to_string(), value: value.to_string() }
    }
}

/// All that decides a run's games, but for libraries. Files go by their bytes, since another machine may keep them in another place.
fn identity(Header { config, manifest, .. }: &Header) -> Vec<Fact> {
    let hash = |file: &Option<Fingerprint>| file.as_ref().map_or("none".into(), |file| file.sha256.clone());
    let mut facts = vec![
        Fact::new("its game", config.game.name),
        Fact::new("its seed", config.seed.map_or(0, |seed| seed.0)),
        Fact::new("its number of players", config.players.len()),
        Fact::new("the hash of its input file", hash(&manifest.deals)),
        Fact::new("the order of its deals", if manifest.shuffle.is_some() { "shuffled" } else { "the file's" }),
    ];
    let is_deals_file =
        |value: &toml::Value| manifest.deals.as_ref().is_some_and(|deals| value.as_str() == Some(&deals.file));
    for (title, mut table) in config.tables() {
        table.retain(|_, value| !is_deals_file(value));
        facts.push(Fact::new(format!("its [{title}]"), toml::Value::from(table)));
    }
    for (player, build) in config.players.iter().zip(&manifest.builds) {
        let name = player.name();
        let mut settings = player.settings();
        settings.retain(|key, _| !["plugin", "source", "data", "folder"].contains(&key));
        facts.push(Fact::new("a player", toml::Value::from(settings)));
        facts.push(Fact::new(format!("the hash of the plugin of {name:?}"), &build.plugin.sha256));
        facts.push(Fact::new(format!("the hash of the `data` of {name:?}"), hash(&build.data)));
    }
    facts
}
