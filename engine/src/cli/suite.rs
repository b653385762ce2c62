//! `ringside suite`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use itertools::Itertools;
use ringside_sdk::dots::Grid;

use super::console;
use super::flags::{self, AnswerFormat, IsolationFlag, MachineFlags};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::dots;
use crate::games::dots::notation::{self, Suite};
use crate::os::CancelToken;
use crate::setup::roster::{self, Roster};
use crate::tools::suite;
use crate::views::report::suite::SuiteReport;

/// Ask a Dots player for its move in each position of a suite
///
/// A position is passed if the first line of a legal turn is among its best lines. The exit status is 1 unless all are.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ringside suite blunders.txt --player ./libmine.so
  ringside suite --player chains")]
pub(super) struct RunSuite {
    /// A file with `LINES | BEST LINES` on each row [default: the bundled graded suite]
    file: Option<PathBuf>,
    /// A built-in NAME or a PATH[:STRATEGY], then any ,param=value
    #[arg(long, allow_hyphen_values = true)]
    player: String,
    /// The size in dots of positions that state none, like 6 or 4x7
    #[arg(long, value_parser = notation::parse_size)]
    size: Option<Grid>,
    /// The time penalty that the player is told of, in percent per ms [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::penalty, allow_negative_numbers = true)]
    penalty: Option<f64>,
    /// How long the player may think in a position [default: 10000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    limit_ms: Option<u32>,
    /// The seed from which the player's own is made; it is the same in every position
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u64).range(0..=Seed::MAX))]
    seed: u64,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: AnswerFormat,
    #[command(flatten)]
    isolation: IsolationFlag,
    #[command(flatten)]
    machine: MachineFlags,
}

impl RunSuite {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let suite = match &self.file {
            Some(file) => Suite::read(file, self.size)?,
            None => Suite::bundled()?,
        };
        let config = self.config(&suite)?;
        let options = self.machine.options();
        let mut roster = Roster::resolve(&config, options)?;
        roster.test_start(options)?;
        roster.warnings.iter().for_each(console::warn);
        let member = &roster.members[0];
        let answers = suite::run(&config, member, &suite, options, &CancelToken::on_interrupt())?;
        let report = SuiteReport { player: member.config.name(), suite: &suite, answers: &answers };
        match self.format {
            AnswerFormat::Text => report.write_text(out)?,
            AnswerFormat::Json => writeln!(out, "{}", report.json())?,
        }
        match answers.len() - report.passed() {
            0 => Ok(()),
            failed => Err(Error::Failed(format!("{failed} of {} positions failed", answers.len()))),
        }
    }

    fn config(&self, suite: &Suite) -> Result<Config> {
        let sizes: Vec<_> = suite.rows.iter().map(|row| row.position.grid).unique().map(notation::label).collect();
        let settings = toml::Table::from_iter([("sizes".into(), sizes.into())]);
        let mut config = Config::from_flags("suite", &dots::GAME, settings)?;
        config.seed = Some(Seed(self.seed));
        config.clock.penalty_percent_per_ms = self.penalty.unwrap_or(config.clock.penalty_percent_per_ms);
        config.clock.limit = self.limit_ms.map_or(config.clock.limit, |ms| Duration::from_millis(ms.into()));
        config.players = vec![roster::player_of_argument(&self.player)?];
        config.isolate(self.isolation.get());
        Ok(config)
    }
}
