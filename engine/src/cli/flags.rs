//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use ringside_sdk::battleship::Reveal;

use crate::config::{Isolation, Located};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{GAMES, Game, MachineShare};
use crate::input::paths;
use crate::setup::roster::Options;

#[derive(Args)]
pub(super) struct MachineFlags {
    /// How many cores to play on [default: all]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Pass on what plugins print, to standard error, with the game and the turn
    #[arg(long)]
    show_output: bool,
}

impl MachineFlags {
    pub fn options(&self) -> Options {
        Options { jobs: jobs_or_all(self.jobs), show_output: self.show_output, keep_output: false }
    }
}

#[derive(Args, Default)]
pub(super) struct ThreadsFlag {
    /// How many cores to search on [default: all]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

impl ThreadsFlag {
    pub fn share(&self) -> MachineShare {
        MachineShare::new(jobs_or_all(self.jobs))
    }
}

fn jobs_or_all(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| Options::default().jobs, usize::from)
}

#[derive(Args)]
pub(super) struct KeepOutputFlag {
    /// Store what players print with each game and turn in the results file, and report words like nodes=1234 as metrics
    #[arg(long)]
    keep_output: bool,
}

impl KeepOutputFlag {
    pub fn options(&self, machine: &MachineFlags) -> Options {
        Options { keep_output: self.keep_output, ..machine.options() }
    }

    /// Refuses the flag if the command is to write no results file.
    pub fn check_stored(&self, out: Option<&Path>) -> Result<()> {
        if self.keep_output && out.is_none() {
            return Err(Error::at(
                "--keep-output",
                "output is kept in a results file; add --out FILE, or use --show-output",
            ));
        }
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct GameFlag {
    /// The game
    #[arg(long, ignore_case = true, default_value = GAMES[0].name, value_parser = game_parser())]
    game: &'static Game,
}

impl GameFlag {
    pub fn get(&self) -> &'static Game {
        self.game
    }
}

fn game_parser() -> impl TypedValueParser<Value = &'static Game> {
    let find = |name: String| Game::with_hidings().find(|game| game.name.eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Game::with_hidings().map(|game| game.name))
        .try_map(move |name| find(name).ok_or("no such game"))
}

#[derive(Args)]
pub(super) struct IsolationFlag {
    /// How players are confined [default: sandbox, but process for a script or an executable]
    #[arg(long, value_enum)]
    isolation: Option<Isolation>,
}

impl IsolationFlag {
    pub fn get(&self) -> Option<Isolation> {
        self.isolation
    }
}

#[derive(Args)]
pub(super) struct SeedFlag {
    /// Fix all chance, so that the command can be repeated [default: the config's, or drawn afresh]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(0..=Seed::MAX))]
    seed: Option<u64>,
}

impl SeedFlag {
    pub fn get(&self) -> Option<Seed> {
        self.seed.map(Seed)
    }

    pub fn get_or_draw(&self) -> Result<Seed> {
        self.get().map_or_else(Seed::draw, Ok)
    }
}

#[derive(Args)]
pub(super) struct RevealFlag {
    /// Which shots name their ship: every hit, only the one that sinks it, or none [default: ship]
    #[arg(long, ignore_case = true, value_parser = Reveal::ALL.map(Reveal::name))]
    reveal: Option<String>,
}

impl RevealFlag {
    pub fn get(&self) -> Option<&str> {
        self.reveal.as_deref()
    }
}

/// The keys of a config's `[battleship]`, for commands that have no config.
#[derive(Args)]
pub(super) struct SeaFlags {
    /// The sea's size in cells, like 10 or 8x12 [default: 10]
    #[arg(long)]
    size: Option<String>,
    /// The fleet [default: S=2,D=3,C=4,A=5,B=6]
    #[arg(long, value_name = "LETTER=LENGTH,...")]
    ships: Option<String>,
    /// Ships lie only along rows and columns
    #[arg(long)]
    no_diagonal: bool,
    #[command(flatten)]
    reveal: RevealFlag,
}

impl SeaFlags {
    /// The `[battleship]` table with these `boards`.
    pub fn settings(&self, boards: impl Into<toml::Value>) -> Result<toml::Table> {
        let mut settings = toml::Table::new();
        settings.insert("boards".into(), boards.into());
        settings.extend(self.given()?);
        Ok(settings)
    }

    /// The keys whose flags were given.
    pub fn given(&self) -> Result<toml::Table> {
        let mut settings = toml::Table::new();
        if self.no_diagonal {
            settings.insert("diagonal".into(), false.into());
        }
        if let Some(size) = self.size.as_deref() {
            settings.insert("size".into(), size.into());
        }
        if let Some(reveal) = self.reveal.get() {
            settings.insert("reveal".into(), reveal.into());
        }
        if let Some(ships) = &self.ships {
            let wrong = || {
                Error::at(format_args!("--ships {ships:?}"), "give each ship its own letter and a length, like S=2,D=3")
            };
            let fleet: toml::Table = ships.replace(',', "\n").parse().map_err(|_| wrong())?;
            settings.insert("ships".into(), fleet.into());
        }
        Ok(settings)
    }
}

/// A player's `data` file, as `flag` gives it.
pub(super) fn data_file(path: &Path, flag: &str) -> Result<Located<PathBuf>> {
    let absolute = paths::absolute(path)?;
    Ok(Located::new(absolute, flag))
}

/// Reads a time penalty, in percent per ms.
pub(super) fn penalty(text: &str) -> Result<f64, String> {
    number_in(text, 0.0..=1e9)
}

/// Reads how long a search may take.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    number_in(text, 0.0..=1e8).map(Duration::from_secs_f64)
}

pub(super) fn number_in(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

/// How to print the answer of a command that has no report.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum AnswerFormat {
    /// Sentences
    #[default]
    Text,
    /// Figures, for programs
    Json,
}
