//! `ringside profile`.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::console;
use super::flags::{self, SeedFlag};
use super::game_choice::{GameChoice, GameNameFlag, RulesFlags};
use super::progress::Warnings;
use crate::config::{Config, Isolation, Located};
use crate::error::{Error, Result};
use crate::games::{GameKind, MAX_GAMES};
use crate::os::CancelToken;
use crate::results::Results;
use crate::setup::roster::{self, Options};
use crate::setup::tournament::Tournament;
use crate::tools::profile::Profiler;
use crate::views;

/// The plan has so many games that `--seconds` always ends the run first.
const PLANNED_GAMES: u64 = MAX_GAMES / 10;

/// Play games while `perf` samples one player, and list the functions in which its time goes
///
/// The player runs unconfined, as under `debug`. Loading, `open`, the opponent and the referee are left out.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside profile libmine.so\n  \
                        ringside profile mine.cpp --against champion --sizes 8 -- --call-graph dwarf")]
pub(super) struct Profile {
    /// A built-in NAME, or the PATH[:STRATEGY] of a library, source file or folder, then any ,param=value
    player: String,
    /// Its opponent in Dots [default: greedy]
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    #[command(flatten)]
    game: GameNameFlag,
    /// Play for about this many seconds; the games in progress are still finished
    #[arg(long, value_name = "N", default_value_t = 5.0, value_parser = |text: &str| flags::number_in(text, 0.0..=3600.0))]
    seconds: f64,
    /// The player's `data` file
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The time penalty that the players are told of, in percent per ms [default: the game's]
    #[arg(long, value_name = "N", value_parser = flags::penalty, allow_negative_numbers = true)]
    penalty: Option<f64>,
    /// The folder for the profile and a copy of the library, which must not exist yet [default: results/profile-TIMESTAMP]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedFlag,
    /// More arguments for `perf record`
    #[arg(last = true, value_name = "PERF_ARGUMENT")]
    perf_arguments: Vec<OsString>,
    #[command(flatten, next_help_heading = "Rules")]
    rules: RulesFlags,
}

impl Profile {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let tournament = Tournament::prepare(self.config()?, Options::default())?;
        let folder = self.out.clone().unwrap_or_else(|| default_folder(&tournament.header.manifest.started));
        let playing_time = Duration::from_secs_f64(self.seconds);
        let profiler = Profiler { folder: &folder, playing_time, perf_arguments: &self.perf_arguments };
        let profile = profiler.run(&tournament, &mut Warnings, &CancelToken::on_interrupt())?;
        views::profile::warnings(&profile).iter().for_each(console::warn);
        Ok(views::profile::write(&profile, out)?)
    }

    fn config(&self) -> Result<Config> {
        let mut player = roster::player_of_argument(&self.player)?;
        player.name = Some(Located::new(self.player.clone(), &player.program.place));
        if let Some(data) = &self.data {
            player.data = Some(flags::data_file(data, "--data")?);
        }
        let against = self.against.as_deref().map(roster::player_of_argument).transpose()?;
        let mut given = vec![player.clone()];
        given.extend(against.clone());
        let isolation = Some(Isolation::Process);
        let choice =
            GameChoice { command: "profile", game: &self.game, rules: &self.rules, isolation, deals: PLANNED_GAMES };
        let mut config = choice.config(&given)?;
        let usual_opponent = config.game.trials.first().and_then(|trial| trial.opponent);
        let opponent = match (config.game.kind, against) {
            (GameKind::Solo, Some(_)) => {
                let cause = format!("{} has no opponents; leave it out", config.game.title);
                return Err(Error::at("--against", cause));
            }
            (_, None) => usual_opponent.map(roster::player_of_argument).transpose()?,
            (_, against) => against,
        };
        config.players.push(player);
        if let Some(mut opponent) = opponent {
            opponent.name = Some(Located::new(format!("the opponent of {}", self.player), &opponent.program.place));
            config.players.push(opponent);
        }
        config.isolate(isolation);
        let games_per_cycle = config.rules.sizes().len() * config.game.kind.seats();
        config.schedule.rounds = PLANNED_GAMES / games_per_cycle as u64;
        config.clock.penalty_percent_per_ms = self.penalty.unwrap_or(config.clock.penalty_percent_per_ms);
        config.limits.max_faults = None;
        config.seed = self.seed.get();
        Ok(config)
    }
}

fn default_folder(started: &str) -> PathBuf {
    let name = format!("profile-{}", started.replace(['-', ':'], ""));
    Results::first_vacant(&PathBuf::from("results").join(&name), |attempt| format!("{name}-{}", attempt + 1))
}
