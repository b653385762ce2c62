//! Builds and opens a version, as a tournament would an entry.

use std::collections::HashSet;

use itertools::Itertools;

use super::shared::{Loaded, Shared};
use crate::agents::LoadedPlayer;
use crate::config::{Config, Isolation, Located, PlayerConfig};
use crate::error::{Error, Result};
use crate::os::parallel;
use crate::results::ladder::{Field, FieldMember, PlayerKey, Source, Version};
use crate::setup::roster::{Options, Roster};
use crate::setup::tournament;

/// A player for each of the version's strategies. The inner error is why it cannot play, which is its author's to mend.
fn load(config: &Config, version: &Version, machine: Options) -> Result<Result<Vec<Loaded>, String>> {
    let folder = vec![Located::new(version.path.parent().unwrap_or(&version.path).into(), version.label())];
    let mut config =
        Config { players: Vec::new(), enter: Vec::new(), submissions: Vec::new(), hiders: None, ..config.clone() };
    match version.source {
        Source::Enter => config.enter = folder,
        Source::Submissions => config.submissions = folder,
        Source::Upload => {
            config.submissions = folder;
            // The organiser may trust the files in its folders, but has never seen this one.
            config.limits.isolation = Isolation::Sandbox;
        }
    }
    let options = Options { jobs: 1, ..machine };
    let mut roster = Roster::resolve(&config, options)?;
    roster.test_start(options)?;
    if roster.members.is_empty() {
        let reason = match roster.rejected.into_iter().next() {
            None => "its file is gone from the state folder; hand it in again".into(),
            Some(_) if roster.has_entry_that_only_hides => "it only hides, and a ladder ranks only hunters".into(),
            Some(rejected) => rejected.reason,
        };
        return Ok(Err(reason));
    }
    let loaded = |member| {
        let build = tournament::build(&member)?;
        Ok(Loaded { config: member.config, player: member.player, build })
    };
    roster.members.into_iter().map(loaded).collect::<Result<_>>().map(Ok)
}

/// Each member of the field, ready to start. One that no longer loads is `None`, and is suspended until the next start:
/// it has passed before, so the cause is likely to be the machine's.
pub(super) fn players_of(shared: &Shared, field: &Field) -> Result<Vec<Option<LoadedPlayer>>> {
    let keys: HashSet<_> = field.members.iter().map(|member| member.key).collect();
    // A later key is that of a player that has been accepted since the field was read.
    let newest = field.members.last().map(|member| member.key);
    shared.players.lock().retain(|key, _| keys.contains(key) || Some(*key) > newest);

    let is_missing = |member: &&FieldMember| !shared.players.lock().contains_key(&member.key);
    let is_suspended = |version: &Version| shared.activity.lock().suspended.contains(&version.id);
    let missing = field.members.iter().filter(is_missing).flat_map(|member| &member.version);
    let versions = missing.filter(|version| !is_suspended(version)).unique_by(|version| version.id).collect_vec();
    let machine = shared.options.machine;
    let all_loaded = parallel::map(&versions, machine.jobs, |version| {
        shared.stop.check()?;
        load_for_server(shared, version)
    });
    shared.stop.check()?;
    for (version, loaded) in versions.into_iter().zip(all_loaded) {
        match loaded?.and_then(|loaded| match_members(field, version, &loaded)) {
            Ok(players) => shared.players.lock().extend(players),
            Err(reason) => {
                let cure = "It keeps its games, and gets no more until the ladder is started again.";
                shared.log(format!("warning: {}, no longer loads: {reason}\n{cure}", version.label()));
                shared.activity.lock().suspended.insert(version.id);
            }
        }
    }
    let players = shared.players.lock();
    Ok(field.members.iter().map(|member| players.get(&member.key).cloned()).collect())
}

/// As [`load`], but a language that the machine lacks does not stop the ladder, since anyone may upload any.
pub(super) fn load_for_server(shared: &Shared, version: &Version) -> Result<Result<Vec<Loaded>, String>> {
    match load(&shared.config, version, shared.options.machine) {
        Err(Error::Input(reason)) => Ok(Err(reason)),
        loaded => loaded,
    }
}

/// Finds each of the version's members in the field among its loaded players.
fn match_members(
    field: &Field,
    version: &Version,
    loaded: &[Loaded],
) -> Result<Vec<(PlayerKey, LoadedPlayer)>, String> {
    let mut players = Vec::new();
    for member in field.members.iter().filter(|member| member.is_of(version)) {
        let strategy = strategy_of(&member.config);
        let found = loaded.iter().find(|loaded| strategy_of(&loaded.config) == strategy);
        let found = found.ok_or_else(|| format!("its strategy {strategy:?} does not open"))?;
        players.push((member.key, found.player.clone()));
    }
    Ok(players)
}

/// The name of the player's strategy in its plugin.
pub(super) fn strategy_of(config: &PlayerConfig) -> &str {
    config.strategy.as_ref().map_or("", |strategy| &strategy.value)
}
