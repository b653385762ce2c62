//! Builds and checks each queued version, and then accepts or rejects it.

use std::time::Duration;

use itertools::Itertools;

use super::shared::{Loaded, Phase, Shared};
use super::{Job, check, loading};
use crate::config::MAX_PLAYERS;
use crate::error::Result;
use crate::results::Header;
use crate::results::ladder::{Field, Findings, LadderStore, NewPlayer, Series, Version};
use crate::views::report::feedback::Redactor;
use crate::words::{thousands, time};

pub(super) struct Admission {
    pub store: LadderStore,
}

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
        let queued = self.store.queued()?;
        let waiting = queued.iter().counts_by(|version| &version.entrant);
        let free = queued.iter().filter(|version| !admitting.contains_key(&version.entrant));
        let Some(version) = free.min_by_key(|version| waiting[&version.entrant]) else { return Ok(None) };
        admitting.insert(version.entrant.clone(), (version.number, Phase::Building));
        Ok(Some(version.clone()))
    }

    fn admit(&self, shared: &Shared, version: &Version) -> Result<()> {
        let loaded = loading::load_for_server(shared, version)?;
        // A stop that was sent to every process may be what ended the build.
        shared.stop.check()?;
        let field = self.store.field()?;
        let practice = field.header(Series::Practice)?;
        let players = loaded.and_then(|players| check_room(&field, version, players.len()).map(|()| players));
        let (mut findings, stored) = match &players {
            Ok(players) => self.examine(shared, &practice, version, players)?,
            Err(reason) => (Findings::of_failure(reason.clone()), Vec::new()),
        };
        if !self.store.is_queued(version.id)? {
            return Ok(());
        }
        redact(&mut findings, &practice, version);
        if let Some(reason) = findings.failure() {
            self.store.reject(version.id, &findings)?;
            shared.log(format!("{}, is rejected: {reason}", version.label()));
            return Ok(());
        }
        let players = players.unwrap_or_default().into_iter().map(|loaded| loaded.player);
        self.store.accept(version.id, &findings, &stored, |keys| {
            shared.players.lock().extend(keys.iter().copied().zip(players));
        })?;
        shared.log(format!("{}, has passed its check", version.label()));
        Ok(())
    }

    /// Checks each of a version's players, and gives those that pass as they are to be stored.
    fn examine(
        &self,
        shared: &Shared,
        practice: &Header,
        version: &Version,
        players: &[Loaded],
    ) -> Result<(Findings, Vec<NewPlayer>)> {
        shared.activity.lock().admitting.insert(version.entrant.clone(), (version.number, Phase::Checking));
        let mut findings = Findings { build_log: players[0].build.log.clone(), checks: Vec::new() };
        let load_time = Duration::from_nanos(players.iter().map(|loaded| loaded.build.load_ns).max().unwrap_or(0));
        findings.add("load", Ok(format!("it loads and opens in {}", time(load_time))));
        let is_withdrawn = || Ok(!self.store.is_queued(version.id)?);
        let mut passed = Vec::new();
        for player in players {
            let strategy = loading::strategy_of(&player.config);
            let name = if players.len() > 1 { format!("games of {strategy}") } else { "games".into() };
            let outcome = check::play(shared, practice, player, &is_withdrawn)?;
            if let Ok(outcome) = &outcome {
                passed.push(new_player(player, outcome.game_time));
            }
            findings.add(&name, outcome.map(|outcome| outcome.finding));
            if findings.failure().is_some() {
                break;
            }
        }
        Ok((findings, passed))
    }
}

/// Refuses a version whose players would make the field too large.
fn check_room(field: &Field, version: &Version, players: usize) -> Result<(), String> {
    let mut grown = field.clone();
    if !field.setup.keeps_all_versions {
        grown.members.retain(|member| member.version.as_ref().is_none_or(|other| other.entrant != version.entrant));
    }
    // Only the number of players matters here, so copies of any member stand for the new ones.
    if let Some(any) = grown.members.last().cloned() {
        grown.members.extend(std::iter::repeat_n(any, players));
    }
    if grown.members.len() > MAX_PLAYERS {
        return Err(format!("the ladder is full, with {} players; tell its organiser", thousands(MAX_PLAYERS as u64)));
    }
    if grown.header(Series::Ranked).is_err() {
        return Err("the ladder has no room for more games; tell its organiser".into());
    }
    Ok(())
}

/// Takes the organiser's paths out of what the entrant will read.
fn redact(findings: &mut Findings, header: &Header, version: &Version) {
    let redactor = Redactor::new(header);
    let folder = format!("{}/", version.path.parent().unwrap_or(&version.path).display());
    for text in findings.checks.iter_mut().map(|line| &mut line.finding).chain(&mut findings.build_log) {
        *text = redactor.text(&text.replace(&folder, ""));
    }
}

fn new_player(Loaded { config, player, build }: &Loaded, game_time: Duration) -> NewPlayer {
    NewPlayer {
        strategy: loading::strategy_of(config).into(),
        params: config.params.iter().map(|param| param.value.clone()).collect(),
        isolation: player.options.isolation,
        build: build.clone(),
        game_ns: game_time.as_nanos() as u64,
    }
}
