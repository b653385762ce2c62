//! From the players that a config asks for to players that are known to load.

mod choice;
mod entries;
mod search;
mod shelf;
mod survey;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use choice::setup_of_rebuilt;
pub(crate) use entries::libraries_in;
pub(crate) use search::is_bundled;
use shelf::{Shelf, Stocked};
pub(crate) use survey::{strategies, survey};

use crate::agents::StrategySetup;
use crate::agents::{AgentError, Death, LoadedPlayer, Plugin, WorkerOptions};
use crate::config::{Config, Isolation, Located, MAX_PLAYERS, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::input::Snapshot;
use crate::os::parallel;
use crate::results::Rejected;
use crate::words::thousands;

/// How to use the machine. None of it changes a move.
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

pub(crate) struct Member {
    /// With its name, file, strategy and every param filled in.
    pub config: PlayerConfig,
    pub entrant: LoadedPlayer,
    /// Whether it is a four-function contest entry.
    pub classic: bool,
    /// How long loading and `open` took.
    pub load_time: Duration,
    /// The file as `rejected` would name it, if the player came from an `enter` folder.
    entered_as: Option<String>,
}

#[derive(Default)]
pub(crate) struct Roster {
    pub members: Vec<Member>,
    pub rejected: Vec<Rejected>,
    pub missing_protections: Vec<String>,
    pub warnings: Vec<String>,
}

impl Roster {
    /// Finds each player's library, strategy, params and name. No strategy is opened yet.
    pub fn settle(config: &Config, options: Options) -> Result<Self> {
        let listed: Vec<_> =
            config.players.iter().map(|player| search::locate(config, player)).collect::<Result<_>>()?;
        let entries = entries::find(config, &listed)?;
        let all = listed.iter().chain(entries.iter().map(|entry| &entry.player));
        let shelf = Shelf::stock(
            all.map(|player| (player.program.value.clone(), worker_options(config, player, None))),
            options.jobs,
        )?;
        let mut admission =
            Admission { config, options, roster: Self::default(), names: HashSet::new(), data: HashMap::new() };

        for player in listed {
            let stocked = shelf.get(&player.program.value, isolation(config, &player));
            let stocked = stocked.map_err(|reason| player.program.error(cannot_play(&player, reason)))?;
            let strategy = choice::strategy(config, &player, stocked)?;
            admission.admit(player, stocked, strategy, None)?;
        }
        for entry in entries {
            let reject = |roster: &mut Self, reason: &str| {
                roster.rejected.push(Rejected { file: entry.file.clone(), reason: reason.into() })
            };
            // A player is named after its file.
            if !entry.has_utf8_name {
                reject(&mut admission.roster, "its name is not in UTF-8; rename the file");
                continue;
            }
            let stocked = shelf.get(&entry.player.program.value, config.limits.isolation).map_err(String::from);
            match stocked.and_then(|stocked| Ok((stocked, choice::playable(config, stocked)?))) {
                Err(reason) => reject(&mut admission.roster, &reason),
                Ok((stocked, strategies)) => {
                    for &strategy in &strategies {
                        let mut name = stocked.plugin.short_name();
                        if strategies.len() > 1 {
                            name = format!("{name}:{}", stocked.strategies[strategy].name);
                        }
                        if admission.names.contains(&name) {
                            reject(
                                &mut admission.roster,
                                &format!("another player is named {name:?} already; rename the file"),
                            );
                            continue;
                        }
                        let player = PlayerConfig {
                            name: Some(Located::new(name, &entry.player.program.place)),
                            ..entry.player.clone()
                        };
                        admission.admit(player, stocked, strategy, Some(entry.file.clone()))?;
                    }
                }
            }
        }
        Ok(admission.roster)
    }

    /// Opens each strategy once, so that one that cannot open is known before the first game.
    pub fn try_out(&mut self, options: Options) -> Result<()> {
        let trials = parallel::map(&self.members, options.jobs, |member| member.entrant.test_start());
        for (mut member, trial) in std::mem::take(&mut self.members).into_iter().zip(trials) {
            match trial {
                Ok(started) => {
                    if started.has_uncharged_children {
                        self.warnings.push(format!(
                            "{:?} has started other processes, whose time is not charged; end a wrapper script with \
                             `exec`, or set kind = \"wall\" under [clock]",
                            member.config.name()
                        ));
                    }
                    if self.missing_protections.is_empty() {
                        self.missing_protections = started.missing_protections;
                    }
                    member.load_time = started.load_time;
                    self.members.push(member);
                }
                Err(AgentError::Host(error)) => return Err(error),
                Err(AgentError::Died(death)) => {
                    let reason = explain(death, &member.entrant.options, &member.entrant.plugin);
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

/// The roster while it is being filled.
struct Admission<'a> {
    config: &'a Config,
    options: Options,
    roster: Roster,
    names: HashSet<String>,
    /// Players that share a `data` file share its snapshot.
    data: HashMap<PathBuf, Arc<Snapshot>>,
}

impl Admission<'_> {
    fn admit(
        &mut self,
        mut player: PlayerConfig,
        stocked: &Stocked,
        strategy: usize,
        entered_as: Option<String>,
    ) -> Result<()> {
        let (info, place) = (&stocked.strategies[strategy], player.program.place.clone());
        let name = player.name.get_or_insert_with(|| Located::new(info.name.clone(), &place)).clone();
        if !self.names.insert(name.value.clone()) {
            return Err(
                name.error(format_args!("two players are named {:?}; give one of them another `name`", name.value))
            );
        }
        if self.names.len() > MAX_PLAYERS {
            return Err(too_many_players(&place));
        }
        let values = choice::params(&player, info)?;
        player.params = info
            .params
            .iter()
            .zip(&values)
            .map(|(param, &value)| Located::new((param.name.clone(), value), &place))
            .collect();
        player.strategy = Some(Located::new(info.name.clone(), &place));
        let entrant = LoadedPlayer {
            plugin: stocked.plugin.clone(),
            data: player.data.as_ref().map(|data| self.snapshot(data)).transpose()?,
            options: worker_options(self.config, &player, self.options.show_output.then_some(name.value)),
            setup: StrategySetup::new(self.config, strategy, values),
            interleaves: info.interleaves,
        };
        self.roster.members.push(Member {
            config: player,
            entrant,
            classic: info.classic,
            load_time: Duration::ZERO,
            entered_as,
        });
        Ok(())
    }

    fn snapshot(&mut self, data: &Located<PathBuf>) -> Result<Arc<Snapshot>> {
        if !self.data.contains_key(&data.value) {
            let wrong = |cause| data.error(format_args!("the `data` file {}: {cause}", data.value.display()));
            self.data.insert(data.value.clone(), Arc::new(Snapshot::take(&data.value).map_err(wrong)?));
        }
        Ok(self.data[&data.value].clone())
    }
}

fn isolation(config: &Config, player: &PlayerConfig) -> Isolation {
    match player.program.value {
        Program::Command(_) => Isolation::Process,
        _ => player.isolation.unwrap_or(config.limits.isolation),
    }
}

fn worker_options(config: &Config, player: &PlayerConfig, echo_as: Option<String>) -> WorkerOptions {
    WorkerOptions { isolation: isolation(config, player), memory_mb: config.limits.memory_mb, echo_as }
}

fn cannot_play(player: &PlayerConfig, reason: &str) -> String {
    match &player.program.value {
        Program::File(path) => format!("{} cannot play: {reason}", path.display()),
        Program::Command(command) => format!("`{command}` cannot play: {reason}"),
        _ => format!("{:?} cannot play: {reason}", player.name()),
    }
}

/// Why a library did not load or open, with the cure if the sandbox may be the cause.
fn explain(mut death: Death, worker_options: &WorkerOptions, plugin: &Plugin) -> String {
    let is_confined =
        plugin.path().is_some() && plugin.command().is_none() && worker_options.isolation == Isolation::Sandbox;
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
