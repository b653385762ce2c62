//! `ringside tune`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::console::{self, Bar};
use super::flags::{AnswerFormat, MachineFlags, SeedFlag};
use crate::config::{Config, PlayerConfig};
use crate::error::{Error, Result};
use crate::linux::signals;
use crate::referee::{Observer, Progress};
use crate::results::Record;
use crate::tuning::{Confirmation, Tuner};
use crate::words::{counted, plus_minus, printable, quoted_list};

/// Search for the params that give a player the fewest points, and print them
///
/// The config's [tune] table names the player. The result is confirmed on deals that the search never saw. Ctrl-C
/// prints the best so far.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside tune mine.toml --seed 1")]
pub(super) struct Tune {
    /// A tournament's TOML file, with a [tune] table
    config: PathBuf,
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
        let mut tuner = Tuner::prepare(config, self.machine.options())?;
        let seed = tuner.header().config.seed.map_or(0, |seed| seed.0);
        let opponents: Vec<_> = tuner.opponents().collect();
        let against =
            if opponents.is_empty() { String::new() } else { format!(" against {}", quoted_list(&opponents, "and")) };
        let (name, games) = (tuner.player().name(), counted(tuner.budget.games, "game"));
        console::say(format_args!(
            "Tuning {name:?}{against} in up to {games}, seed {seed}\nfrom {}",
            params(tuner.player())
        ));

        let _deferral = signals::Deferral::new();
        let confirmation = search(&mut tuner);
        let (verdict, keeps_tuned) = match &confirmation {
            Ok(confirmation) => verdict(confirmation),
            Err(_) => ("The search ended early. These params are its best so far, and are not confirmed.".into(), true),
        };
        let tuned = tuner.tuned();
        let chosen = if keeps_tuned { &tuned } else { tuner.player() };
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

fn search(tuner: &mut Tuner) -> Result<Confirmation> {
    let (generations, progress) = (tuner.budget.generations, Progress { done: 0, total: tuner.budget.games });
    let mut overall = Overall { bar: Bar::new(), progress, warned: HashSet::new() };
    tuner.warnings().iter().for_each(|warning| overall.warn(warning));
    for generation in 1..=generations {
        if signals::interrupted() {
            return Err(Error::Interrupted);
        }
        let points = tuner.step(&mut overall)?.map_or("disqualified".into(), |points| format!("{points:.3} points"));
        overall
            .bar
            .say(format_args!("step {generation} of {generations}: {points}; best so far {}", params(&tuner.tuned())));
    }
    tuner.confirm(&mut overall)
}

/// What the confirmation shows, and whether the tuned params are the ones to use.
fn verdict(confirmation: &Confirmation) -> (String, bool) {
    let fresh = format!("In {} that the search never saw", counted(confirmation.games, "game"));
    let (Some(before), Some(after), Some(gain)) = (confirmation.before, confirmation.after, confirmation.gain) else {
        return match confirmation.after {
            Some(_) => (format!("{fresh}, the old params were disqualified, and the tuned ones were not."), true),
            None => (format!("{fresh}, the tuned params were disqualified. Keep the old ones."), false),
        };
    };
    let (advice, keeps_tuned) = match (gain.is_clear(), gain.value > 0.0) {
        (true, true) => ("The gain is real, at 95%.", true),
        (true, false) => ("The tuned params are worse. Keep the old ones, or raise `games`.", false),
        (false, _) => ("That cannot be told from no gain. Raise `games` to search more finely.", true),
    };
    let gain = plus_minus(gain, 3);
    (format!("{fresh}, points per game went from {before:.3} to {after:.3}:\na gain of {gain}. {advice}"), keeps_tuned)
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
