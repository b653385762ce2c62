//! Builds and checks each queued version, and then accepts or rejects it.

use std::time::Duration;

use itertools::Itertools;

use super::shared::{Loaded, Phase, Shared};
use super::{Job, check, loading};
use crate::config::MAX_PLAYERS;
use crate::error::{Error, Result};
use crate::results::Header;
use crate::results::ladder::{Field, Findings, LadderStore, NewPlayer, Series, Version};
use crate::views::report::feedback::Redactor;
use crate::words::{thousands, time};

pub(super) struct Admission(pub LadderStore);

impl Job for Admission {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let Some(version) = self.claim(shared)? else { return Ok(false) };
        let admitted = self.admit(shared, &version);
        shared.activity.lock().admitting.remove(&version.entrant);
        admitted.map(|()| true)
    }
}

impl Admission {
    /// Takes a version from the queue. An entrant's own go one at a time and in order, and the entrant with the fewest
    /// waiting goes first, so that nobody can hold up the others by handing in many.
    fn claim(&self, shared: &Shared) -> Result<Option<Version>> {
        let admitting = &mut shared.activity.lock().admitting;
        let queued = self.0.queued()?;
        let waiting = queued.iter().counts_by(|version| &version.entrant);
        let free = queued.iter().filter(|version| !admitting.contains_key(&version.entrant));
        let version = free.min_by_key(|version| waiting[&version.entrant]).cloned();
        admitting.extend(version.as_ref().map(|version| (version.entrant.clone(), (version.number, Phase::Building))));
        Ok(version)
    }

    fn admit(&self, shared: &Shared, version: &Version) -> Result<()> {
        let loaded = match loading::load(&shared.config, version, shared.options.machine) {
            // The machine lacks the language. That must not stop the ladder, since anyone may upload any.
            Err(Error::Input(reason)) => Err(reason),
            loaded => loaded?,
        };
        // A stop that was sent to every process may be what ended the build.
        shared.stop.check()?;
        let field = self.0.field()?;
        let practice = field.header(Series::Practice)?;
        let players = loaded.and_then(|players| check_room(&field, version, players.len()).map(|()| players));
        let mut findings = match &players {
            Ok(players) => examine(shared, &practice, version, players)?,
            Err(reason) => Findings::of_failure(reason.clone()),
        };
        redact(&mut findings, &practice, version);
        if let Some(reason) = findings.failure() {
            self.0.reject(version, &findings)?;
            shared.log(format!("{}, is rejected: {reason}", version.label()));
            return Ok(());
        }
        let players = players.unwrap_or_default();
        let stored: Vec<_> = players.iter().map(new_player).collect();
        self.0.accept(version.id, &findings, &stored, |keys| {
            shared.players.lock().extend(keys.iter().copied().zip(players.into_iter().map(|loaded| loaded.player)));
        })?;
        shared.log(format!("{}, has passed its check", version.label()));
        Ok(())
    }
}

fn examine(shared: &Shared, practice: &Header, version: &Version, players: &[Loaded]) -> Result<Findings> {
    shared.activity.lock().admitting.insert(version.entrant.clone(), (version.number, Phase::Checking));
    let mut findings = Findings { build_log: players[0].build.log.clone(), checks: Vec::new() };
    let load_time = Duration::from_nanos(players.iter().map(|loaded| loaded.build.load_ns).max().unwrap_or(0));
    findings.add("load", Ok(format!("it loads and opens in {}", time(load_time))));
    for player in players {
        let name = if players.len() > 1 {
            format!("games of {}", loading::strategy_of(&player.config))
        } else {
            "games".into()
        };
        findings.add(&name, check::play(shared, practice, player)?);
    }
    Ok(findings)
}

/// Refuses a version whose players would make the field too large.
fn check_room(field: &Field, version: &Version, players: usize) -> Result<(), String> {
    let mut grown = field.clone();
    if !field.setup.keeps_all_versions {
        grown.members.retain(|member| member.version.as_ref().is_none_or(|other| other.entrant != version.entrant));
    }
    if let Some(any) = grown.members.last().cloned() {
        grown.members.extend(std::iter::repeat_n(any, players));
    }
    if grown.members.len() > MAX_PLAYERS {
        return Err(format!("the ladder is full, with {} players; tell its organiser", thousands(MAX_PLAYERS as u64)));
    }
    grown
        .header(Series::Ranked)
        .map(drop)
        .map_err(|_| "the ladder has no room for more games; tell its organiser".into())
}

/// Takes the organiser's paths out of what the entrant will read.
pub(super) fn redact(findings: &mut Findings, header: &Header, version: &Version) {
    let redactor = Redactor::new(header);
    let folder = format!("{}/", version.path.parent().unwrap_or(&version.path).display());
    for text in findings.checks.iter_mut().map(|line| &mut line.finding).chain(&mut findings.build_log) {
        *text = redactor.text(&text.replace(&folder, ""));
    }
}

fn new_player(Loaded { config, player, build }: &Loaded) -> NewPlayer {
    NewPlayer {
        strategy: loading::strategy_of(config).into(),
        params: config.params.iter().map(|param| param.value.clone()).collect(),
        isolation: player.options.isolation,
        build: build.clone(),
    }
}
