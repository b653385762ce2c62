//! `ringside tune`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use clap::value_parser;
use serde_json::json;

use super::console::{self, Bar};
use super::flags::{AnswerFormat, MachineFlags, SeedFlag};
use crate::analysis::stats::Estimate;
use crate::config::{Config, Located, PlayerConfig};
use crate::error::Result;
use crate::games::{MAX_GAMES, Shuffle};
use crate::os::CancelToken;
use crate::referee::{Observer, Progress};
use crate::results::Record;
use crate::tools::tune::{Confirmation, Tuner};
use crate::words::{counted, printable, quoted_list};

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
        if let Some(tune) = &mut config.tune
            && let Some(games) = self.games
        {
            tune.games = Located::new(games, "--games");
        }
        let mut tuner = Tuner::prepare(config, self.machine.options())?;
        let seed = tuner.header().config.seed.map_or(0, |seed| seed.0);
        let opponents: Vec<_> = tuner.opponents().collect();
        let against =
            if opponents.is_empty() { String::new() } else { format!(" against {}", quoted_list(&opponents, "and")) };
        let name = tuner.player().name();
        let games = counted(tuner.budget.games, "game");
        console::say(format_args!(
            "Tuning {name:?}{against} in up to {games}, seed {seed}\nfrom {}\n\
             Each step has its own deals and candidates, so only the confirmation at the end measures a gain.",
            varied_params(&tuner, tuner.player())
        ));
        console::mention_shuffle(&tuner.header().manifest);

        let cancel = CancelToken::on_interrupt();
        let confirmation = search(&mut tuner, &cancel);
        let tuned = tuner.tuned();
        let is_rejected = confirmation.as_ref().is_ok_and(|confirmation| !confirmation.shows_gain());
        let chosen = if is_rejected { tuner.player() } else { &tuned };
        if self.format == AnswerFormat::Json {
            let answer = json!({
                "player": chosen.name(),
                "seed": seed,
                "params": params(chosen),
                "start": params(tuner.player()),
                "tuned": params(&tuned),
                "shuffle": tuner.header().manifest.shuffle.as_ref().map(Shuffle::counts),
                "confirmation": confirmation.as_ref().ok().map(figures),
            });
            writeln!(out, "{answer:#}")?;
        } else {
            let conclusion = conclusion(&tuner, confirmation.as_ref().ok());
            writeln!(out, "{conclusion}\nparams = {}", printable(&params(chosen).to_string()))?;
        }
        // The answer is flushed while `cancel` still lives, so that a second Ctrl-C cannot end the program before it.
        out.flush()?;
        confirmation.map(drop)
    }
}

/// Plays every generation, with a line about each, and then the confirmation.
fn search(tuner: &mut Tuner, cancel: &CancelToken) -> Result<Confirmation> {
    let generations = tuner.budget.generations;
    let progress = Progress { done: 0, total: tuner.budget.games };
    let mut observer = TuningObserver { bar: Bar::new(), progress, warned: HashSet::new() };
    tuner.warnings().iter().for_each(|warning| observer.warn(warning));
    for generation in 1..=generations {
        cancel.check()?;
        let median = tuner.step(&mut observer, cancel)?;
        let median = median.map_or("disqualified".into(), |points| format!("{} points", points.plus_minus(2)));
        let guess = varied_params(tuner, &tuner.tuned());
        let line = format!("step {generation} of {generations}: median candidate {median}; current guess {guess}");
        observer.bar.say(line);
    }
    tuner.confirm(&mut observer, cancel)
}

fn figures(confirmation: &Confirmation) -> serde_json::Value {
    json!({
        "games": confirmation.games,
        "before": confirmation.before,
        "after": confirmation.after,
        "gain": confirmation.gain.map(|gain| gain.value),
        "gain_error": confirmation.gain.and_then(|gain| gain.error),
    })
}

/// The text above the params to paste, which says which params they are and why.
fn conclusion(tuner: &Tuner, confirmation: Option<&Confirmation>) -> String {
    let Some(confirmation) = confirmation else {
        return "Tuning ended early. These params are its current guess, and are not confirmed.".into();
    };
    let verdict = verdict(confirmation);
    if confirmation.shows_gain() {
        return verdict;
    }
    let advice = match confirmation.before {
        Some(_) => "Keep the starting params, which follow, or try more --games.",
        None => "Mend its faults first. The starting params follow.",
    };
    let guess = varied_params(tuner, &tuner.tuned()).to_string();
    format!("{verdict}\n{advice} The search had ended at {}.", printable(&guess))
}

/// Says what the confirmation shows.
fn verdict(confirmation: &Confirmation) -> String {
    let lead_in = format!("In {} that the search never saw", counted(confirmation.games, "game"));
    match *confirmation {
        Confirmation { before: Some(before), after: Some(after), gain: Some(gain), .. } => {
            format!("{lead_in}, points per game went from {before:.3} to {after:.3}:\n{}", gain_in_words(gain))
        }
        Confirmation { before: None, after: None, .. } => {
            format!("{lead_in}, both the starting and the tuned params were disqualified.")
        }
        Confirmation { after: None, .. } => format!("{lead_in}, the tuned params were disqualified."),
        _ => format!("{lead_in}, the starting params were disqualified, and the tuned ones were not."),
    }
}

fn gain_in_words(gain: Estimate) -> String {
    let meaning = match (gain.is_clear(), gain.value > 0.0) {
        (true, true) => "The gain is real, at 95%.",
        (true, false) => "The tuned params are worse, at 95%.",
        (false, _) => "No gain is shown.",
    };
    if gain.value < 0.0 {
        format!("a loss of {}. {meaning}", gain.negated().plus_minus(3))
    } else {
        format!("a gain of {}. {meaning}", gain.plus_minus(3))
    }
}

/// Those of a player's params that the search varies.
fn varied_params(tuner: &Tuner, player: &PlayerConfig) -> toml::Value {
    let mut player = player.clone();
    player.params.retain(|param| tuner.varies(&param.value.0));
    params(&player)
}

/// The value of a player's `params` key.
fn params(player: &PlayerConfig) -> toml::Value {
    player.settings().remove("params").unwrap_or_else(|| toml::Table::new().into())
}

/// Shows one progress bar for the whole tuning, and gives each warning only once.
struct TuningObserver {
    bar: Bar,
    progress: Progress,
    warned: HashSet<String>,
}

impl Observer for TuningObserver {
    fn played(&mut self, games: &[Record], _of_evaluation: Progress) {
        self.progress.done += games.len() as u64;
        self.bar.played(games, self.progress);
    }

    fn warn(&mut self, warning: &str) {
        if self.warned.insert(warning.into()) {
            self.bar.warn(warning);
        }
    }
}
