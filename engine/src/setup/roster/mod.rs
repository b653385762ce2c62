//! Turns the players that a config asks for into players that are known to load.

mod builder;
mod choice;
mod entries;
mod inspect;
mod libraries;
mod roles;
mod search;

use std::collections::BTreeSet;
use std::time::Duration;

use builder::RosterBuilder;
pub(crate) use choice::setup_of_rebuilt;
pub(crate) use entries::{Entry, find as find_entries, libraries_in};
pub(crate) use inspect::{inspect_argument, player_of_argument, strategies};
use itertools::Itertools;
use libraries::LibraryCache;
use roles::Roles;
pub(crate) use search::{is_bundled, locate};

use crate::agents::{AgentError, Death, LoadedPlayer, Plugin, WorkerOptions};
use crate::config::{CommandLine, Config, Isolation, Limits, MAX_PLAYERS, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::os::{Gap, parallel, worker_process};
use crate::results::Rejected;
use crate::setup::code;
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
    /// Whether it is a four-function contest entry.
    pub classic: bool,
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
        Self::resolve_with(config, &[], options)
    }

    /// The same with further entries, each of which is one player whose name and strategy are `chosen` already.
    pub fn resolve_with(config: &Config, chosen: &[Entry], options: Options) -> Result<Self> {
        let listed = locate_all(config, &config.players)?;
        let listed_hiders = locate_all(config, config.hiders.as_deref().unwrap_or_default())?;
        let hiding = config.hiding();
        let mut warnings = Vec::new();
        let entries = entries::find(config, &listed, &mut warnings)?;
        // A file that is listed in one role is still an entry in the other.
        let hiding_entries = hiding.as_ref().map(|hiding| entries::find(hiding, &listed_hiders, &mut Vec::new()));
        let hiding_entries = hiding_entries.transpose()?.unwrap_or_default();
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
        self.warnings.extend(hiders.warnings);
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
                    self.gaps.extend(started.gaps);
                    member.load_time = started.load_time;
                    self.members.push(member);
                }
                Err(AgentError::Host(error)) => return Err(error),
                Err(AgentError::Died(death)) => {
                    let LoadedPlayer { plugin, options, .. } = &member.player;
                    let reason = explain_death(death, &member.config.program.value, plugin, options);
                    match member.entry {
                        Some(entry) => self.rejected.push(entry.rejected(reason)),
                        None => return Err(member.config.program.error(cannot_play(&member.config, &reason))),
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

/// Names the commands that run unconfined although the user's settings ask for the sandbox, if there are any.
fn unconfined_warning<'a>(config: &Config, members: impl Iterator<Item = &'a Member>) -> Option<String> {
    let is_unconfined_unasked = |player: &&PlayerConfig| {
        let asked_for = player.isolation.unwrap_or(config.limits.isolation);
        asked_for == Isolation::Sandbox && config.isolation_of(player) == Isolation::Process
    };
    let players = members.map(|member| &member.config);
    let names: Vec<_> = players.filter(is_unconfined_unasked).map(PlayerConfig::name).unique().collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "a command is confined only if it says so, so {} can read any file that you can, the boards too; give it \
         isolation = \"sandbox\" (--isolation sandbox), or \"process\" to accept that",
        quoted_list(&names, "and")
    ))
}

fn small_stack_warning(limit_bytes: u64) -> String {
    let full_kb = worker_process::STACK_BYTES >> 10;
    format!(
        "this shell's hard limit leaves players {} kB of stack, and not the usual {full_kb} kB, so one may crash only \
         here; use a shell in which `ulimit -Hs` is at least {full_kb}",
        limit_bytes >> 10
    )
}

fn uncharged_children_warning(name: &str) -> String {
    format!(
        "{:?} has started other processes, whose time is not charged; end a wrapper script with `exec`, or set \
         kind = \"wall\" under [clock]",
        shortened(name, LONGEST_QUOTED_NAME)
    )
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

fn cannot_play(player: &PlayerConfig, reason: &str) -> String {
    match &player.program.value {
        Program::File(path) | Program::Source(path) => format!("{} cannot play: {reason}", path.display()),
        Program::Command(command) => format!("`{command}` cannot play: {reason}"),
        _ => format!("{:?} cannot play: {reason}", player.name()),
    }
}

/// Why a plugin did not load or open, with the cure if the sandbox may be the cause, and any warnings of its build.
fn explain_death(mut death: Death, program: &Program, plugin: &Plugin, worker_options: &WorkerOptions) -> String {
    let is_sandboxed = worker_options.isolation == Isolation::Sandbox;
    let may_be_sandbox =
        is_sandboxed && !death.is_not_sandbox && matches!(death.kind, FaultKind::Crash | FaultKind::Error);
    death.cause += match program {
        Program::File(_) if may_be_sandbox => {
            r#" (if it needs files, processes or libraries of its own, and you trust it, set isolation = "process")"#
        }
        Program::Command(_) if may_be_sandbox => {
            " (in the sandbox it starts no process, and has only the files that it names and its `files`)"
        }
        _ => "",
    };
    match plugin.build_log.as_deref() {
        None | Some("") => death.detail(),
        Some(log) => format!("{}\nits compiler printed:\n{log}", death.detail()),
    }
}

fn too_many_players(place: &str) -> Error {
    Error::at(
        place,
        format_args!("a tournament is limited to {} players; split it into heats", thousands(MAX_PLAYERS as u64)),
    )
}
