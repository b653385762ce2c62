//! The summary's figures, in the form that the page's tables and charts read.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::budget::ByteBudget;
use super::comparisons;
use super::faults::Faults;
use super::ranking::{Ranking, short_name};
use super::replays::Pick;
use crate::analysis::Standing;
use crate::analysis::stats::Estimate;
use crate::games::{GameKind, Seat};

const SPREAD_BYTES: usize = 200_000;
/// Scores share bars when they span more than this.
const MOST_BARS: u32 = 150;

/// A figure without the digits that would only take room.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1e7).round() / 1e7
}

pub(super) fn estimate(estimate: Option<Estimate>) -> Value {
    let value = estimate.map(|known| rounded(known.value));
    json!({ "value": value, "error": estimate.and_then(|known| known.error).map(rounded) })
}

pub(super) fn players(ranking: &Ranking, faults: &Faults) -> Value {
    let opponents = comparisons::opponents(ranking);
    let player = |(place, row): (usize, &Standing)| {
        let ids = |pick: Pick| pick.games(row, faults.games(place)).iter().map(|id| id.0).collect::<Value>();
        let total = &row.total;
        json!({
            "name": short_name(row.player()),
            "games": total.games,
            "unranked": row.is_unranked(),
            "points": estimate(total.estimate()),
            "adjusted": estimate(row.adjusted),
            "tooLucky": row.too_lucky.is_some(),
            "lead": estimate(row.lead),
            "close": row.is_too_close(),
            "opponents": opponents[place],
            "base": total.per_game(total.base as f64),
            "time": total.time_per_game().map(|time| time.as_nanos() as u64),
            "record": [total.wins, total.draws, total.losses],
            "rating": estimate(row.rating),
            "faults": row.faults,
            "disqualified": row.disqualified,
            "picks": Pick::ALL.iter().map(|&(name, pick)| (name, ids(pick))).collect::<Value>(),
        })
    };
    ranking.rows().iter().enumerate().map(player).collect()
}

/// The scores of players that play alone. A forfeit's score would dwarf the rest, so forfeits have no bar.
pub(super) fn spreads(ranking: &Ranking) -> Vec<Value> {
    let config = &ranking.header.config;
    if config.game.kind == GameKind::Duel {
        return Vec::new();
    }
    let forfeit = config.rules.forfeit(0, Seat(0))[0];
    let spread = |row: &Standing| {
        let played = |(score, games): (u32, u64)| {
            (score, if score == forfeit { games.saturating_sub(row.faults) } else { games })
        };
        let counts: Vec<_> = row.scores.counts().map(played).filter(|&(_, games)| games > 0).collect();
        let step = (counts.last()?.0 - counts.first()?.0) / MOST_BARS + 1;
        let mut bars = BTreeMap::<u32, u64>::new();
        for (score, games) in counts {
            let lowest_of_bar = score / step * step;
            *bars.entry(lowest_of_bar).or_default() += games;
        }
        Some(json!({ "bars": Vec::from_iter(bars), "step": step, "median": row.scores.median() }))
    };
    ByteBudget::new(SPREAD_BYTES).first(ranking.leaders(usize::MAX).iter().map(|row| spread(row).into()))
}
