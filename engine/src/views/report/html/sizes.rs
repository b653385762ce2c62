//! Results by board size, beside those of the field.

use serde_json::{Value, json};

use super::budget::ByteBudget;
use super::figures::estimate;
use super::ranking::Ranking;
use crate::analysis::{Standing, Tally};
use crate::games::Size;

const MOST_SIZES: usize = 24;
const BY_SIZE_BYTES: usize = 300_000;

pub(super) fn all(ranking: &Ranking) -> Value {
    let sizes = ranking.header.config.rules.sizes();
    let item = |(index, size): (usize, &Size)| {
        let mean = ranking.summary.mean_points_on(index);
        json!({ "label": size.label(), "field": mean })
    };
    json!({ "total": sizes.len(), "items": sizes.iter().take(MOST_SIZES).enumerate().map(item).collect::<Value>() })
}

pub(super) fn by_player(ranking: &Ranking) -> Vec<Value> {
    let result = |(size, tally): (usize, &Tally)| {
        let ahead_of = |own| ranking.summary.points_on(size).filter(|&other| other < own).count();
        let rank = tally.points_per_game().map(|own| 1 + ahead_of(own));
        json!({ "points": estimate(tally.estimate()), "rank": rank })
    };
    let results = |row: &Standing| row.by_size.iter().take(MOST_SIZES).enumerate().map(result).collect();
    ByteBudget::new(BY_SIZE_BYTES).first(ranking.leaders(usize::MAX).iter().map(results))
}
