//! Joins the shards of one tournament.

use std::iter::Peekable;
use std::path::Path;

use itertools::Itertools;

use super::chunk::Selection;
use super::{Build, GAMES_PER_STEP, Header, Record, Results, name};
use crate::error::{Error, Result};
use crate::input::Fingerprint;
use crate::os::CancelToken;
use crate::plan::GameId;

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
            header.manifest.has_submissions |= other.header.manifest.has_submissions;
            header.manifest.keeps_output |= other.header.manifest.keeps_output;
            for notice in &other.header.manifest.notices {
                header.manifest.add_notice(notice.clone());
            }
            if let Some((mut ours, theirs)) = header.hiding().zip(other.header.hiding()) {
                theirs.manifest.notices.into_iter().for_each(|notice| _ = ours.manifest.add_notice(notice));
                header.keep_notices_of(&ours);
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
        let hidings = || in_id_order(parts.iter().map(|part| part.all_hidings(Selection::All)));
        for step in &hidings().chunks(GAMES_PER_STEP) {
            self.add_hidings(&step.collect::<Result<Vec<_>>>()?)?;
            cancel.map_or(Ok(()), CancelToken::check)?;
        }
        let mut boards = Boards { hidings: hidings().peekable(), current: None };
        for step in &in_id_order(parts.iter().map(|part| part.all_games_from(GameId(0)))).chunks(GAMES_PER_STEP) {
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
            let mut first = None;
            while let Some(hiding) = self.hidings.next_if(|next| !matches!(next, Ok(next) if next.spec.id.0 > round)) {
                first = first.or(Some(hiding?).filter(|hiding| hiding.spec.id.0 == round));
            }
            self.current = Some((round, first.map_or(Ok(None), |hiding| merged.placed_deal(&hiding))?));
        }
        let (deal, _) = merged.unpack(hunt)?;
        Ok(self.current.as_ref().is_some_and(|(_, placed)| placed.as_ref() == Some(&deal)))
    }
}

/// The first thing that tells two runs apart, if any does.
fn difference(theirs: &Header, ours: &Header) -> Option<String> {
    let mut facts = identity(theirs).into_iter().zip(identity(ours));
    match facts.find(|(theirs, ours)| theirs != ours) {
        Some((theirs, ours)) => Some(format!("{} is {} and not {}", theirs.subject, theirs.value, ours.value)),
        None => difference_in_libraries(theirs, ours).or_else(|| difference(&theirs.hiding()?, &ours.hiding()?)),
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

/// All that decides a run's games, but for libraries. Files go by their bytes, since another machine may keep them in
/// another place.
fn identity(Header { config, manifest, .. }: &Header) -> Vec<Fact> {
    let hash = |file: &Option<Fingerprint>| file.as_ref().map_or("none".into(), |file| file.sha256.clone());
    let mut facts = vec![
        Fact::new("its game", config.game.name),
        Fact::new("its seed", config.seed.map_or(0, |seed| seed.0)),
        Fact::new("its number of players", config.players.len()),
        Fact::new("its number of hiders", config.hiders.as_ref().map_or(0, Vec::len)),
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
        facts.push(Fact::new(format!("a {}", config.game.player_noun()), toml::Value::from(settings)));
        facts.push(Fact::new(format!("the hash of the plugin of {name:?}"), &build.plugin.sha256));
        facts.push(Fact::new(format!("the hash of the `data` of {name:?}"), hash(&build.data)));
    }
    facts
}
