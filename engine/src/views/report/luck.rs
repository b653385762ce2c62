//! What reports and answers say about adjusted points.

use serde_json::Value;

use crate::analysis::Summary;
use crate::analysis::luck::{Basis, Obstacle};
use crate::games::Seat;
use crate::results::Header;
use crate::words::counted;

const EXPLANATION: &str = "Adjusted points estimate the same mean as points, but usually more precisely, since each \
                           game has its lucky and unlucky shots taken off; ranks go by points.";

/// The sentence under the standings, if the game has luck to take off.
pub(super) fn explanation(summary: &Summary) -> Option<&'static str> {
    if summary.has_adjusted_points() {
        return Some(EXPLANATION);
    }
    if !summary.hiders.is_empty() {
        return Some("Hiders' boards need not be uniform, so there are no adjusted points and no test for luck.");
    }
    let is_listed = summary.standings.iter().any(|row| row.obstacle == Some(Obstacle::ListedDeals));
    is_listed.then_some("Boards from a file need not be uniform, so there are no adjusted points.")
}

/// Says which points a verdict goes by, unless there was no choice. `subject` starts the sentence.
pub(crate) fn basis_note(header: &Header, subject: &str, basis: Basis) -> Option<String> {
    let reason = match basis {
        Basis::Plain => return None,
        Basis::Adjusted => return Some(format!("{subject} goes by adjusted points, with the boards' luck taken off.")),
        Basis::Fallback(Obstacle::ListedDeals) => "boards from a file need not be uniform".into(),
        Basis::Fallback(Obstacle::Forfeit(id)) => format!("{} has forfeited a game", header.name(id)),
        Basis::Fallback(Obstacle::TooLucky(id)) => format!("{} is too lucky", header.name(id)),
    };
    Some(format!("{subject} falls back on plain points, since {reason}."))
}

/// Adjusted points can settle a verdict in fewer boards than a rare forfeit takes to show. This says how much is at
/// stake, by the rule that an event which never came in `n` tries may still come three times in `n`, at 95%.
pub(super) fn unseen_forfeits_note(header: &Header, basis: Basis, boards: u64) -> Option<String> {
    let rules = &header.config.rules;
    let cost = rules.base(rules.forfeit(0, Seat(0)), Seat(0));
    let one_in = boards / 3;
    (basis == Basis::Adjusted && one_in > 0).then(|| {
        format!(
            "It assumes that nobody ever forfeits: one forfeit in {} could have gone unseen, and would cost up to {:.1} \
             points a game.",
            counted(one_in, "board"),
            f64::from(cost) / one_in as f64
        )
    })
}

/// Adds the keys that say which points a verdict goes by.
pub(crate) fn with_basis(mut verdict: Value, basis: Basis) -> Value {
    verdict["adjusted"] = (basis == Basis::Adjusted).into();
    verdict["fallback"] = basis.obstacle().map(Obstacle::name).into();
    verdict
}
