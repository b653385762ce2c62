//! The answer of `tune`.

use serde_json::json;

use crate::analysis::stats::Estimate;
use crate::config::PlayerConfig;
use crate::tools::tune::{Confirmation, Tuner};
use crate::views::report::luck::{basis_note, with_basis};
use crate::words::{counted, printable};

pub(crate) fn figures(confirmation: &Confirmation) -> serde_json::Value {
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
pub(crate) fn conclusion(tuner: &Tuner, confirmation: Option<&Confirmation>) -> String {
    let Some(confirmation) = confirmation else {
        return "Tuning ended early. These params are its current guess, and are not confirmed.".into();
    };
    let note = basis_note(tuner.header(), "The confirmation", confirmation.basis);
    let verdict = note.map_or(String::new(), |note| format!("{}\n", printable(&note))) + &verdict(confirmation);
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
pub(crate) fn params(player: &PlayerConfig) -> toml::Value {
    player.settings().remove("params").unwrap_or_else(|| toml::Table::new().into())
}
