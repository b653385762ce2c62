//! Results by board size, beside those of the field.

use serde_json::{Value, json};

use super::budget::ByteBudget;
use super::figures::estimate;
use super::ranking::Ranking;
use crate::analysis::{Standing, Tally};
use crate::games::Size;

const MOST_SIZES: usize = 24;
const BY_SIZE_BYTES: usize = 300_000;

/// The points per game on one size of each player that has played it.
fn field<'a>(ranking: &'a Ranking, size: usize) -> impl Iterator<Item = f64> + use<'a> {
    ranking.rows().iter().filter_map(move |row| row.by_size[size].points_per_game())
}

pub(super) fn all(ranking: &Ranking) -> Value {
    let sizes = ranking.header.config.rules.sizes();
    let item = |(index, size): (usize, &Size)| {
        let players = field(ranking, index).count();
        let mean = (players > 0).then(|| field(ranking, index).sum::<f64>() / players as f64);
        json!({ "label": size.label(), "field": mean })
    };
    json!({ "total": sizes.len(), "items": sizes.iter().take(MOST_SIZES).enumerate().map(item).collect::<Value>() })
}

pub(super) fn by_player(ranking: &Ranking) -> Vec<Value> {
    let result = |(size, tally): (usize, &Tally)| {
        let rank = tally.points_per_game().map(|own| 1 + field(ranking, size).filter(|&other| other < own).count());
        json!({ "points": estimate(tally.estimate()), "rank": rank })
    };
    let results = |row: &Standing| row.by_size.iter().take(MOST_SIZES).enumerate().map(result).collect();
    ByteBudget::new(BY_SIZE_BYTES).first(ranking.leaders(usize::MAX).iter().map(results))
}
