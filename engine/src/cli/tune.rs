//! `ringside tune`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use clap::value_parser;

use super::console;
use super::flags::{AnswerFormat, MachineFlags, SeedFlag};
use super::progress::StagesBar;
use crate::config::{Config, Located};
use crate::error::Result;
use crate::games::MAX_GAMES;
use crate::os::CancelToken;
use crate::referee::Observer;
use crate::tools::tune::{Confirmation, Tuner};
use crate::views::report::luck::basis_note;
use crate::views::tuning::{TuningReport, varied_params};
use crate::words::{counted, quoted_list};

/// Search for the params that give a player the fewest points, and print them
///
/// The config's [tune] table names the player. The result is confirmed on deals that the search never saw, and
/// without a clear gain the starting params are printed. Ctrl-C prints the search's current guess.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside tune mine.toml --seed 1")]
pub(super) struct Tune {
    /// A tournament's TOML file, with a [tune] table
    config: PathBuf,
    /// How many games to play, search and confirmation together [default: the config's, or 20000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Go by plain points, and leave the luck of Battleship's boards in them
    #[arg(long)]
    plain: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: AnswerFormat,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Tune {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let mut config = Config::read(&self.config)?;
        config.seed = self.seed.get().or(config.seed);
        if let Some(tune) = &mut config.tune {
            tune.plain |= self.plain;
            if let Some(games) = self.games {
                tune.games = Located::new(games, "--games");
            }
        }
        let mut tuner = Tuner::prepare(config, self.machine.options())?;
        announce(&tuner);
        let cancel = CancelToken::on_interrupt();
        let confirmation = search(&mut tuner, &cancel);
        let report = TuningReport { tuner: &tuner, confirmation: confirmation.as_ref().ok() };
        match self.format {
            AnswerFormat::Text => report.write_text(out)?,
            AnswerFormat::Json => report.write_json(out)?,
        }
        // The answer is flushed while `cancel` still lives, so that a second Ctrl-C cannot end the program before it.
        out.flush()?;
        confirmation.map(drop)
    }
}

/// Says what is about to be tuned, and how to read the lines that follow.
fn announce(tuner: &Tuner) {
    let seed = tuner.header().config.seed.map_or(0, |seed| seed.0);
    let opponents: Vec<_> = tuner.opponents().collect();
    let against =
        if opponents.is_empty() { String::new() } else { format!(" against {}", quoted_list(&opponents, "and")) };
    let name = tuner.player().name();
    let games = counted(tuner.budget.games, "game");
    console::say(format_args!(
        "Tuning {name:?}{against} in up to {games}, seed {seed}\nfrom {}\n\
         The gain so far is that of the recent guesses over these params, in points a game. While it grows, wait.",
        varied_params(tuner, tuner.player())
    ));
    console::mention_shuffle(&tuner.header().manifest);
}

/// Plays every generation, with a line about each, and then the confirmation.
fn search(tuner: &mut Tuner, cancel: &CancelToken) -> Result<Confirmation> {
    let generations = tuner.budget.generations;
    let mut observer = StagesBar::new(tuner.budget.games);
    tuner.warnings().iter().for_each(|warning| observer.warn(warning));
    let started = Instant::now();
    let mut mentioned_bases = Vec::new();
    for generation in 1..=generations {
        cancel.check()?;
        let basis = tuner.step(&mut observer, cancel)?;
        if !mentioned_bases.contains(&basis) {
            mentioned_bases.push(basis);
            if let Some(note) = basis_note(tuner.header(), "The search", basis) {
                observer.say(note);
            }
        }
        let unmeasured =
            if tuner.has_repeated_deals() { "unknown, since the file's deals repeat" } else { "not measured" };
        let gain = tuner.recent_gain().map_or(unmeasured.into(), |gain| gain.plus_minus(3));
        let seconds_left = started.elapsed().as_secs_f64() * observer.games_left_per_game_done();
        let guess = varied_params(tuner, &tuner.tuned());
        observer.say(format_args!(
            "step {generation} of {generations}: gain so far {gain}; {seconds_left:.0} s left; current guess {guess}"
        ));
    }
    tuner.confirm(&mut observer, cancel)
}
