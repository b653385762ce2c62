//! Turns the players that a config asks for into players that are known to load.

mod builder;
mod choice;
mod entries;
mod inspect;
mod libraries;
mod refusals;
mod roles;
mod search;
mod warnings;

use std::collections::BTreeSet;
use std::time::Duration;

use builder::RosterBuilder;
pub(crate) use choice::{find_name, setup_of_rebuilt};
pub(crate) use entries::{Entry, find as find_entries, libraries_in};
pub(crate) use inspect::{inspect_argument, player_of_argument, strategies};
use libraries::LibraryCache;
pub(crate) use refusals::RosterError;
use refusals::explain_death;
use roles::Roles;
pub(crate) use search::{is_bundled, locate};
use warnings::{small_stack_warning, uncharged_children_warning, unconfined_warning};

use crate::agents::{AgentError, LoadedPlayer, WorkerOptions};
use crate::config::{CommandLine, Config, Isolation, Limits, PlayerConfig, Program};
use crate::error::Result;
use crate::os::{Gap, parallel, worker_process};
use crate::results::Rejected;
use crate::setup::code;

/// These options say how to use the machine. None of them changes a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// How many games may be thought about at once.
    pub jobs: usize,
    /// Whether to pass on what plugins print.
    pub show_output: bool,
    /// Whether to store what they print with each game.
    pub keep_output: bool,
}

impl Default for Options {
    fn default() -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Self { jobs, show_output: false, keep_output: false }
    }
}

/// One player of a roster.
pub(crate) struct Member {
    /// The player's settings, with its name, file, strategy and every param filled in.
    pub config: PlayerConfig,
    pub player: LoadedPlayer,
    /// How long loading and `open` took.
    pub load_time: Duration,
    /// This is set if the player came from an `enter` or `submissions` folder.
    entry: Option<Entry>,
}

/// The players of a tournament, and the entries that were turned away.
#[derive(Default)]
pub(crate) struct Roster {
    pub members: Vec<Member>,
    pub hiders: Vec<Member>,
    pub rejected: Vec<Rejected>,
    /// Whether some entry has nothing but hiders.
    pub has_entry_that_only_hides: bool,
    /// What the system lacked for any of their workers.
    pub gaps: BTreeSet<Gap>,
    pub warnings: Vec<String>,
}

impl Roster {
    /// Finds each player's library, strategy, params and name. No strategy is opened yet.
    pub fn resolve(config: &Config, options: Options) -> Result<Self> {
        Ok(Self::resolve_with(config, &[], options)?)
    }

    /// The same with further entries, each of which is one player whose name and strategy are `chosen` already.
    pub fn resolve_with(config: &Config, chosen: &[Entry], options: Options) -> Result<Self, RosterError> {
        let listed = locate_all(config, &config.players)?;
        let listed_hiders = locate_all(config, config.hiders.as_deref().unwrap_or_default())?;
        let hiding = config.hiding();
        let mut warnings = Vec::new();
        let entries = entries::find(config, &listed, &mut warnings)?;
        // A file that is listed in one role is still an entry in the other.
        let hiding_entries = match &hiding {
            Some(hiding) => entries::find(hiding, &listed_hiders, &mut Vec::new())?,
            None => Vec::new(),
        };
        let entered = chosen.iter().chain(&entries).chain(&hiding_entries).map(|entry| &entry.player);
        let players = listed.iter().chain(&listed_hiders).chain(entered);
        let wanted = players.map(|player| (player.program.value.clone(), worker_options(config, player, None)));
        let libraries = LibraryCache::load(config, wanted, options.jobs)?;
        let roles = Roles { config, libraries: &libraries };

        let mut builder = RosterBuilder::new(config, options, &libraries);
        listed.into_iter().try_for_each(|player| builder.add_listed(player))?;
        chosen.iter().try_for_each(|entry| builder.add_chosen(entry))?;
        roles.add_players(&entries, &mut builder)?;
        let mut roster = builder.finish();
        if let Some(hiding) = &hiding {
            let mut builder = RosterBuilder::new(hiding, options, &libraries);
            listed_hiders.into_iter().try_for_each(|hider| builder.add_listed(hider))?;
            roles.add_hiders(&hiding_entries, &mut builder)?;
            roster.take_hiders(builder.finish());
        }
        warnings.extend(roles.unused_hiders_warning(&entries));
        warnings.extend(unconfined_warning(config, roster.members.iter().chain(&roster.hiders)));
        warnings.extend(worker_process::allow_full_stacks().err().map(small_stack_warning));
        roster.warnings = warnings;
        roster.has_entry_that_only_hides = entries.iter().any(|entry| roles.only_hides(entry));
        Ok(roster)
    }

    /// Takes the members of another roster as this one's hiders.
    fn take_hiders(&mut self, hiders: Self) {
        let as_hider = |entry: Rejected| Rejected { reason: format!("as a hider, {}", entry.reason), ..entry };
        self.hiders = hiders.members;
        self.rejected.extend(hiders.rejected.into_iter().map(as_hider));
        self.gaps.extend(hiders.gaps);
        self.warnings.extend(hiders.warnings);
    }

    /// Opens each strategy once, so that one that cannot open is known before the first game.
    pub fn test_start(&mut self, options: Options) -> Result<(), RosterError> {
        let starts = parallel::map(&self.members, options.jobs, |member| member.player.test_start());
        for (mut member, start) in std::mem::take(&mut self.members).into_iter().zip(starts) {
            match start {
                Ok(started) => {
                    if started.has_uncharged_children {
                        self.warnings.push(uncharged_children_warning(member.config.name()));
                    }
                    self.gaps.extend(started.gaps);
                    member.load_time = started.load_time;
                    self.members.push(member);
                }
                Err(AgentError::Host(error)) => return Err(error.into()),
                Err(AgentError::Died(death)) => {
                    let LoadedPlayer { plugin, options, .. } = &member.player;
                    let reason = explain_death(death, &member.config.program.value, plugin, options);
                    match member.entry {
                        Some(entry) => self.rejected.push(entry.rejected(reason)),
                        None => return Err(RosterError::cannot_play(&member.config, &reason)),
                    }
                }
            }
        }
        if !self.hiders.is_empty() {
            let mut hiders = Self { members: std::mem::take(&mut self.hiders), ..Self::default() };
            hiders.test_start(options)?;
            self.take_hiders(hiders);
        }
        Ok(())
    }
}

fn locate_all(config: &Config, players: &[PlayerConfig]) -> Result<Vec<PlayerConfig>> {
    let locate = |player| match config.isolation_of(player) {
        Isolation::Sandbox => search::locate(config, &with_files(config, player)),
        Isolation::Process => search::locate(config, player),
    };
    players.iter().map(locate).collect()
}

/// The player, with a command's `files` filled in for the sandbox. A stored run then has the same ones again.
pub(crate) fn with_files(config: &Config, player: &PlayerConfig) -> PlayerConfig {
    let mut player = player.clone();
    if let Program::Command(command @ CommandLine { files: None, .. }) = &mut player.program.value {
        command.files = Some(code::default_files(config, command));
    }
    player
}

fn worker_options(config: &Config, player: &PlayerConfig, echo_as: Option<String>) -> WorkerOptions {
    let Limits { memory_mb, open, .. } = config.limits;
    WorkerOptions {
        isolation: config.isolation_of(player),
        memory_mb,
        ready_within: open,
        echo_as,
        keeps_output: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_protection_that_only_the_hiders_lack_is_not_forgotten() {
        let mut roster = Roster { gaps: [Gap::AllocationLimit].into(), ..Roster::default() };
        roster.take_hiders(Roster { gaps: [Gap::Landlock].into(), ..Roster::default() });
        assert_eq!(roster.gaps, BTreeSet::from([Gap::Landlock, Gap::AllocationLimit]));
    }
}
