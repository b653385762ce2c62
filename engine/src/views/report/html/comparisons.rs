//! Which results head to head the page holds: those of the crosstable, and then those of players that rank closest.

use serde_json::{Value, json};

use super::budget::ByteBudget;
use super::figures::{estimate, rounded};
use super::ranking::Ranking;
use crate::analysis::Comparison;
use crate::analysis::stats::Estimate;

const COMPARISON_BYTES: usize = 700_000;

pub(super) fn of(ranking: &Ranking) -> Vec<Value> {
    let in_crosstable = ranking.in_crosstable().len();
    let places = |pair: &Comparison| [pair.a, pair.b].map(|id| ranking.place(id));
    let mut pairs = Vec::from_iter(&ranking.summary.comparisons);
    pairs.sort_by_key(|pair| {
        let [a, b] = places(pair);
        (a.max(b) >= in_crosstable, a.abs_diff(b), a.min(b))
    });
    let comparison = |pair: &Comparison| {
        let [a, b] = places(pair);
        json!({
            "a": a,
            "b": b,
            "lead": estimate(Some(pair.gap().negated())),
            "clear": pair.gap().is_clear(),
            "adjusted": estimate(pair.adjusted_gap().map(Estimate::negated)),
            "share": pair.pentanomial.and_then(|rounds| rounds.score()).map(rounded),
            "elo": estimate(pair.pentanomial.and_then(|rounds| rounds.elo())),
        })
    };
    ByteBudget::new(COMPARISON_BYTES).first(pairs.into_iter().map(comparison))
}

/// For the player at each place, how many others it has a result against, whether or not the page has room for them.
pub(super) fn opponents(ranking: &Ranking) -> Vec<usize> {
    let mut counts = vec![0; ranking.rows().len()];
    for id in ranking.summary.comparisons.iter().flat_map(|pair| [pair.a, pair.b]) {
        counts[ranking.place(id)] += 1;
    }
    counts
}
