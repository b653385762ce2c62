//! `ringside tune`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use clap::value_parser;
use serde_json::json;

use super::console::{self, Bar};
use super::flags::{AnswerFormat, MachineFlags, SeedFlag};
use crate::config::{Config, Located, PlayerConfig};
use crate::error::Result;
use crate::games::MAX_GAMES;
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
        if let (Some(tune), Some(games)) = (&mut config.tune, self.games) {
            tune.games = Located::new(games, "--games");
        }
        let mut tuner = Tuner::prepare(config, self.machine.options())?;
        let seed = tuner.header().config.seed.map_or(0, |seed| seed.0);
        let opponents: Vec<_> = tuner.opponents().collect();
        let against =
            if opponents.is_empty() { String::new() } else { format!(" against {}", quoted_list(&opponents, "and")) };
        let (name, games) = (tuner.player().name(), counted(tuner.budget.games, "game"));
        console::say(format_args!(
            "Tuning {name:?}{against} in up to {games}, seed {seed}\nfrom {}\n\
             Each step has its own deals and candidates, so only the confirmation at the end measures a gain.",
            varied(&tuner, tuner.player())
        ));

        let cancel = CancelToken::on_interrupt();
        let confirmation = search(&mut tuner, &cancel);
        let tuned = tuner.tuned();
        let (verdict, chosen) = match &confirmation {
            Ok(confirmation) if confirmation.shows_gain() => (verdict(confirmation), &tuned),
            Ok(confirmation) => {
                let advice = match confirmation.before {
                    Some(_) => "Keep the starting params, which follow, or try more --games.",
                    None => "Mend its faults first. The starting params follow.",
                };
                let guess = printable(&varied(&tuner, &tuned).to_string()).into_owned();
                (format!("{}\n{advice} The search had ended at {guess}.", verdict(confirmation)), tuner.player())
            }
            Err(_) => ("Tuning ended early. These params are its current guess, and are not confirmed.".into(), &tuned),
        };
        if self.format == AnswerFormat::Json {
            let figures = confirmation.as_ref().ok().map(|Confirmation { games, before, after, gain }| {
                let (value, error) = (gain.map(|gain| gain.value), gain.and_then(|gain| gain.error));
                json!({ "games": games, "before": before, "after": after, "gain": value, "gain_error": error })
            });
            let answer = json!({
                "player": chosen.name(),
                "seed": seed,
                "params": params(chosen),
                "start": params(tuner.player()),
                "tuned": params(&tuned),
                "confirmation": figures,
            });
            writeln!(out, "{answer:#}")?;
        } else {
            writeln!(out, "{verdict}\nparams = {}", printable(&params(chosen).to_string()))?;
        }
        // Until this is out, a second Ctrl-C must not end the program.
        out.flush()?;
        confirmation.map(drop)
    }
}

fn search(tuner: &mut Tuner, cancel: &CancelToken) -> Result<Confirmation> {
    let (generations, progress) = (tuner.budget.generations, Progress { done: 0, total: tuner.budget.games });
    let mut overall = Overall { bar: Bar::new(), progress, warned: HashSet::new() };
    tuner.warnings().iter().for_each(|warning| overall.warn(warning));
    for generation in 1..=generations {
        cancel.check()?;
        let median = tuner.step(&mut overall, cancel)?;
        let median = median.map_or("disqualified".into(), |points| format!("{} points", points.plus_minus(2)));
        let guess = varied(tuner, &tuner.tuned());
        overall
            .bar
            .say(format_args!("step {generation} of {generations}: median candidate {median}; current guess {guess}"));
    }
    tuner.confirm(&mut overall, cancel)
}

/// What the confirmation shows.
fn verdict(confirmation: &Confirmation) -> String {
    let fresh = format!("In {} that the search never saw", counted(confirmation.games, "game"));
    let (Some(before), Some(after), Some(gain)) = (confirmation.before, confirmation.after, confirmation.gain) else {
        return match (confirmation.before, confirmation.after) {
            (None, None) => format!("{fresh}, both the starting and the tuned params were disqualified."),
            (_, None) => format!("{fresh}, the tuned params were disqualified."),
            _ => format!("{fresh}, the starting params were disqualified, and the tuned ones were not."),
        };
    };
    let meaning = match (gain.is_clear(), gain.value > 0.0) {
        (true, true) => "The gain is real, at 95%.",
        (true, false) => "The tuned params are worse, at 95%.",
        (false, _) => "No gain is shown.",
    };
    let (change, size) = if gain.value < 0.0 { ("loss", gain.negated()) } else { ("gain", gain) };
    let size = size.plus_minus(3);
    format!("{fresh}, points per game went from {before:.3} to {after:.3}:\na {change} of {size}. {meaning}")
}

/// Those of a player's params that the search varies.
fn varied(tuner: &Tuner, player: &PlayerConfig) -> toml::Value {
    let mut player = player.clone();
    player.params.retain(|param| tuner.varies(&param.value.0));
    params(&player)
}

/// The value of a player's `params` key.
fn params(player: &PlayerConfig) -> toml::Value {
    player.settings().remove("params").unwrap_or_else(|| toml::Table::new().into())
}

/// One bar for all the heats, which also gives each warning only once.
struct Overall {
    bar: Bar,
    progress: Progress,
    warned: HashSet<String>,
}

impl Observer for Overall {
    fn played(&mut self, games: &[Record], _heat: Progress) {
        self.progress.done += games.len() as u64;
        self.bar.played(games, self.progress);
    }

    fn warn(&mut self, warning: &str) {
        if self.warned.insert(warning.into()) {
            self.bar.warn(warning);
        }
    }
}
