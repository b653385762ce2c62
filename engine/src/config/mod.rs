//! A tournament's settings: checked, with every default filled in, and with no file opened but the config itself.

mod argument;
mod command;
mod file_names;
mod language;
mod located;
mod player;
mod program;
mod read;
mod schedule;
mod sprt;
#[cfg(test)]
mod tests;
mod tune;
mod write;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use command::CommandLine;
pub(crate) use file_names::{
    has_ending, is_foreign_library, is_library, is_source, library_names, playable_ending, player_name,
};
pub(crate) use language::{KIT_MODULE, Language, imports};
pub(crate) use located::Located;
pub(crate) use player::PlayerConfig;
pub(crate) use program::Program;
pub(crate) use schedule::{Schedule, ScheduleFormat, Seeding};
use serde::{Deserialize, Serialize};
pub(crate) use sprt::{Sprt, SprtMetric};
pub(crate) use tune::Tune;

use crate::error::Result;
use crate::games::chance::Seed;
use crate::games::{Game, Rules};
use crate::input::paths;

pub(crate) const MAX_PLAYERS: usize = 1000;

#[derive(Clone)]
pub(crate) struct Config {
    /// The name by which error messages refer to the config.
    pub origin: String,
    /// Where bare library names are looked for first.
    pub folder: PathBuf,
    pub name: String,
    pub game: &'static Game,
    pub rules: Arc<dyn Rules>,
    pub seed: Option<Seed>,
    pub enter: Vec<Located<PathBuf>>,
    pub submissions: Vec<Located<PathBuf>>,
    pub schedule: Schedule,
    pub clock: Clock,
    pub limits: Limits,
    /// The player whose rating is 0.
    pub anchor: Option<Located<String>>,
    pub sprt: Option<Sprt>,
    pub tune: Option<Tune>,
    pub players: Vec<PlayerConfig>,
    /// This is set if hiders place the boards. It may be empty until the entries have brought theirs.
    pub hiders: Option<Vec<PlayerConfig>>,
}

impl Config {
    /// How a player is really run. A command is confined only if it says so itself, since the first release
    /// confined none.
    pub fn isolation_of(&self, player: &PlayerConfig) -> Isolation {
        match player.program.value {
            Program::Command(_) => player.isolation.unwrap_or(Isolation::Process),
            _ => player.isolation.unwrap_or(self.limits.isolation),
        }
    }

    /// The config of the hiders' own run, whose players they are. Their time has a limit, but no penalty.
    pub fn hiding(&self) -> Option<Self> {
        Some(Self {
            players: self.hiders.clone()?,
            game: self.game.hiding?,
            rules: self.rules.hiding()?,
            origin: self.origin.clone(),
            folder: self.folder.clone(),
            name: self.name.clone(),
            seed: self.seed,
            enter: self.enter.clone(),
            submissions: self.submissions.clone(),
            schedule: Schedule { seeding: None, ..self.schedule.clone() },
            clock: Clock { penalty_percent_per_ms: 0.0, ..self.clock },
            limits: self.limits,
            anchor: None,
            sprt: None,
            tune: None,
            hiders: None,
        })
    }

    pub fn clock_of(&self, player: &PlayerConfig) -> Clock {
        Clock {
            kind: self.clock.kind,
            penalty_percent_per_ms: player.penalty_percent_per_ms.unwrap_or(self.clock.penalty_percent_per_ms),
            limit: player.limit.unwrap_or(self.clock.limit),
        }
    }

    /// The keys of the game's table that name a file of deals, which are its only paths, each with that file.
    pub fn deals_files(&self) -> Vec<(String, PathBuf)> {
        let settings = self.rules.settings().into_iter();
        let texts = settings.filter_map(|(key, value)| Some((key, paths::from_text(value.as_str()?))));
        texts.filter(|(_, path)| path.is_absolute()).collect()
    }

    /// The same rules, but with deals that are drawn from the seed even if the config takes them from a file.
    pub fn rules_with_drawn_deals(&self) -> Result<Arc<dyn Rules>> {
        let mut settings = self.rules.settings();
        for (key, _) in self.deals_files() {
            settings.remove(&key);
        }
        Ok(Self::from_flags(&self.name, self.game, settings)?.rules)
    }

    /// Applies an `--isolation` flag to every player, commands included.
    pub fn isolate(&mut self, flag: Option<Isolation>) {
        let Some(isolation) = flag else { return };
        self.limits.isolation = isolation;
        let has_own_setting = |player: &&mut PlayerConfig| player.command().is_some() || player.isolation.is_some();
        let players = self.players.iter_mut().chain(self.hiders.iter_mut().flatten());
        for player in players.filter(has_own_setting) {
            player.isolation = Some(isolation);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub kind: ClockKind,
    pub penalty_percent_per_ms: f64,
    /// The most that one game may charge one player.
    pub limit: Duration,
}

impl Clock {
    /// The points that a seat scores for `base`, once the penalty for its `time` is added.
    pub fn points(&self, base: u32, time: Duration) -> f64 {
        // `as_nanos` has 128 bits, which are slow to convert.
        let nanos = time.as_secs() as f64 * 1e9 + f64::from(time.subsec_nanos());
        f64::from(base) * (1.0 + self.penalty_percent_per_ms / 100.0 * (nanos / 1e6))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClockKind {
    Cpu,
    Wall,
}

impl ClockKind {
    const WORDS: &[(&str, Self)] = &[("cpu", Self::Cpu), ("wall", Self::Wall)];

    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    pub memory_mb: u64,
    /// How many faults a player may have. With `None`, nobody is ever disqualified.
    pub max_faults: Option<u64>,
    pub isolation: Isolation,
    /// How long loading and `open` may take.
    pub open: Duration,
    pub build: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Isolation {
    /// No other files, no processes and no network
    Sandbox,
    /// Unconfined, for plugins that you trust
    Process,
}

impl Isolation {
    const WORDS: &[(&str, Self)] = &[("sandbox", Self::Sandbox), ("process", Self::Process)];

    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}
