//! The answer of `tune`.

use std::io::{self, Write};

use serde_json::json;

use crate::analysis::stats::Estimate;
use crate::config::PlayerConfig;
use crate::games::Shuffle;
use crate::tools::tune::{Confirmation, Tuner};
use crate::views::report::luck::{basis_note, with_basis};
use crate::words::{counted, printable};

pub(crate) struct TuningReport<'a> {
    pub tuner: &'a Tuner,
    /// This is `None` if the tuning ended early.
    pub confirmation: Option<&'a Confirmation>,
}

impl TuningReport<'_> {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let conclusion = conclusion(self.tuner, self.confirmation);
        let params = params(&self.recommended()).to_string();
        writeln!(out, "{conclusion}\nparams = {}", printable(&params))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = self.tuner.header();
        let recommended = self.recommended();
        let answer = json!({
            "player": recommended.name(),
            "seed": header.config.seed.map_or(0, |seed| seed.0),
            "params": params(&recommended),
            "start": params(self.tuner.player()),
            "tuned": params(&self.tuner.tuned()),
            "shuffle": header.manifest.shuffle.as_ref().map(Shuffle::counts),
            "confirmation": self.confirmation.map(figures),
        });
        writeln!(out, "{answer:#}")
    }

    /// The player with the tuned params, or with its starting ones if the confirmation shows no gain.
    fn recommended(&self) -> PlayerConfig {
        let is_rejected = self.confirmation.is_some_and(|confirmation| !confirmation.shows_gain());
        if is_rejected { self.tuner.player().clone() } else { self.tuner.tuned() }
    }
}

fn figures(confirmation: &Confirmation) -> serde_json::Value {
    let figures = json!({
        "games": confirmation.games,
        "before": confirmation.before,
        "after": confirmation.after,
        "gain": confirmation.gain.map(|gain| gain.value),
        "gain_error": confirmation.gain.and_then(|gain| gain.error),
    });
    with_basis(figures, confirmation.basis)
}

/// The text above the params to paste, which says which params they are and why.
fn conclusion(tuner: &Tuner, confirmation: Option<&Confirmation>) -> String {
    let Some(confirmation) = confirmation else {
        return "Tuning ended early. These params are its current guess, and are not confirmed.".into();
    };
    let note = basis_note(tuner.header(), "The confirmation", confirmation.basis);
    let note = note.map_or(String::new(), |note| format!("{}\n", printable(&note)));
    let verdict = note + &verdict(confirmation);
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
pub(crate) fn varied_params(tuner: &Tuner, player: &PlayerConfig) -> toml::Value {
    let mut player = player.clone();
    player.params.retain(|param| tuner.varies(&param.value.0));
    params(&player)
}

/// The value of a player's `params` key.
fn params(player: &PlayerConfig) -> toml::Value {
    player.settings().remove("params").unwrap_or_else(|| toml::Table::new().into())
}
