//! Turns the players that a config asks for into players that are known to load.

mod builder;
mod choice;
mod entries;
mod inspect;
mod libraries;
mod search;

use std::time::Duration;

use builder::RosterBuilder;
pub(crate) use choice::setup_of_rebuilt;
pub(crate) use entries::libraries_in;
pub(crate) use inspect::{inspect_argument, strategies};
use libraries::LibraryCache;
pub(crate) use search::is_bundled;

use crate::agents::{AgentError, Death, LoadedPlayer, Plugin, WorkerOptions};
use crate::config::{Config, Isolation, MAX_PLAYERS, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::os::parallel;
use crate::results::Rejected;
use crate::words::{quoted_list, shortened, thousands};

/// A warning quotes at most this many characters of a player's name.
const LONGEST_QUOTED_NAME: usize = 100;

/// These options say how to use the machine. None of them changes a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// How many games may be thought about at once.
    pub jobs: usize,
    /// Whether to pass on what plugins print.
    pub show_output: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { jobs: std::thread::available_parallelism().map_or(1, usize::from), show_output: false }
    }
}

/// One player of a roster.
pub(crate) struct Member {
    /// The player's settings, with its name, file, strategy and every param filled in.
    pub config: PlayerConfig,
    pub player: LoadedPlayer,
    /// Whether it is a four-function contest entry.
    pub classic: bool,
    /// How long loading and `open` took.
    pub load_time: Duration,
    /// The file as `rejected` would name it, if the player came from an `enter` folder.
    entered_as: Option<String>,
}

/// The players of a tournament, and the entries that were turned away.
#[derive(Default)]
pub(crate) struct Roster {
    pub members: Vec<Member>,
    pub rejected: Vec<Rejected>,
    pub missing_protections: Vec<String>,
    pub warnings: Vec<String>,
}

impl Roster {
    /// Finds each player's library, strategy, params and name. No strategy is opened yet.
    pub fn resolve(config: &Config, options: Options) -> Result<Self> {
        let listed: Vec<_> =
            config.players.iter().map(|player| search::locate(config, player)).collect::<Result<_>>()?;
        let entries = entries::find(config, &listed)?;
        let players = listed.iter().chain(entries.iter().map(|entry| &entry.player));
        let wanted = players.map(|player| (player.program.value.clone(), worker_options(config, player, None)));
        let libraries = LibraryCache::load(wanted, options.jobs)?;

        let mut builder = RosterBuilder::new(config, options, &libraries);
        for player in listed {
            builder.add_listed(player)?;
        }
        for entry in &entries {
            builder.add_entry(entry)?;
        }
        let mut roster = builder.finish();
        roster.warnings.extend(unconfined_warning(config, &roster.members));
        Ok(roster)
    }

    /// Opens each strategy once, so that one that cannot open is known before the first game.
    pub fn test_start(&mut self, options: Options) -> Result<()> {
        let starts = parallel::map(&self.members, options.jobs, |member| member.player.test_start());
        for (mut member, start) in std::mem::take(&mut self.members).into_iter().zip(starts) {
            match start {
                Ok(started) => {
                    if started.has_uncharged_children {
                        self.warnings.push(uncharged_children_warning(member.config.name()));
                    }
                    if self.missing_protections.is_empty() {
                        self.missing_protections = started.missing_protections;
                    }
                    member.load_time = started.load_time;
                    self.members.push(member);
                }
                Err(AgentError::Host(error)) => return Err(error),
                Err(AgentError::Died(death)) => {
                    let reason = explain_death(death, &member.player.options, &member.player.plugin);
                    match member.entered_as {
                        Some(file) => self.rejected.push(Rejected { file, reason }),
                        None => return Err(member.config.program.error(cannot_play(&member.config, &reason))),
                    }
                }
            }
        }
        Ok(())
    }
}

/// Names the commands that run unconfined although the user's settings ask for the sandbox, if there are any.
fn unconfined_warning(config: &Config, members: &[Member]) -> Option<String> {
    let is_unconfined_unasked = |player: &&PlayerConfig| {
        let asked_for = player.isolation.unwrap_or(config.limits.isolation);
        asked_for == Isolation::Sandbox && config.isolation_of(player) == Isolation::Process
    };
    let players = members.iter().map(|member| &member.config);
    let names: Vec<_> = players.filter(is_unconfined_unasked).map(PlayerConfig::name).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "a command is never sandboxed, so {} can read any file that you can, the boards too; to accept that, set \
         isolation = \"process\"",
        quoted_list(&names, "and")
    ))
}

fn uncharged_children_warning(name: &str) -> String {
    format!(
        "{:?} has started other processes, whose time is not charged; end a wrapper script with `exec`, or set \
         kind = \"wall\" under [clock]",
        shortened(name, LONGEST_QUOTED_NAME)
    )
}

fn worker_options(config: &Config, player: &PlayerConfig, echo_as: Option<String>) -> WorkerOptions {
    WorkerOptions { isolation: config.isolation_of(player), memory_mb: config.limits.memory_mb, echo_as }
}

fn cannot_play(player: &PlayerConfig, reason: &str) -> String {
    match &player.program.value {
        Program::File(path) => format!("{} cannot play: {reason}", path.display()),
        Program::Command(command) => format!("`{command}` cannot play: {reason}"),
        _ => format!("{:?} cannot play: {reason}", player.name()),
    }
}

/// Why a library did not load or open, with the cure if the sandbox may be the cause.
fn explain_death(mut death: Death, worker_options: &WorkerOptions, plugin: &Plugin) -> String {
    let is_library_file = plugin.path().is_some() && plugin.command().is_none();
    let is_confined = is_library_file && worker_options.isolation == Isolation::Sandbox;
    if is_confined && death.kind != FaultKind::Memory {
        death.cause +=
            r#" (if it needs files, processes or libraries of its own, and you trust it, set isolation = "process")"#;
    }
    death.detail()
}

fn too_many_players(place: &str) -> Error {
    Error::at(
        place,
        format_args!("a tournament is limited to {} players; split it into heats", thousands(MAX_PLAYERS as u64)),
    )
}
