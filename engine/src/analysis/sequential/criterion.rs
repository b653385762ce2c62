//! When `compare` takes one of two players to be the better.

use crate::analysis::stats::{Estimate, FEWEST_SAMPLES, Moments, clock_error};

/// Scores are whole numbers, so a few samples that are all alike are still taken to spread by one point.
const LEAST_SPREAD: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Criterion {
    /// How often the interval of a lead may ever miss the truth.
    pub risk: f64,
    /// A difference within this does not matter.
    pub margin: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    /// The first player is the better.
    Better,
    /// The second player is the better.
    Worse,
    /// They are within the margin of each other.
    Equal,
    Undecided,
}

/// What the games so far say of two players.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finding {
    /// How many points per game fewer the first player has. The interval holds whenever it is looked at.
    pub lead: Option<Estimate>,
    pub outcome: Outcome,
    /// Whether more games are not worth playing.
    pub is_settled: bool,
}

impl Criterion {
    /// Judges by the first player's lead in each cycle. `penalty` is the two players' mean time penalty in a game.
    pub fn judge(self, leads: &Moments, penalty: f64) -> Finding {
        let lead = leads.confidence_sequence(self.risk, LEAST_SPREAD).map(|lead| lead.widened(clock_error(penalty)));
        let Some(bounded @ Estimate { value, error: Some(error) }) = lead else {
            return Finding { lead, outcome: Outcome::Undecided, is_settled: false };
        };
        let outcome = if value.abs() + error < self.margin {
            Outcome::Equal
        } else if !bounded.is_clear() {
            Outcome::Undecided
        } else if value > 0.0 {
            Outcome::Better
        } else {
            Outcome::Worse
        };
        // A lead that has only just cleared its error says who is better, but hardly by how much.
        let is_past_margin = value.abs() - error > self.margin;
        let is_measured = is_past_margin && 2.0 * error < value.abs();
        let is_known = is_measured || outcome == Outcome::Equal;
        // An answer from few samples is only for a budget that allows no more.
        Finding { lead, outcome, is_settled: is_known && leads.count() >= FEWEST_SAMPLES }
    }
}

impl Finding {
    /// The same finding, with the second player first.
    pub fn reversed(self) -> Self {
        let outcome = match self.outcome {
            Outcome::Better => Outcome::Worse,
            Outcome::Worse => Outcome::Better,
            level => level,
        };
        Self { lead: self.lead.map(Estimate::negated), outcome, ..self }
    }
}
