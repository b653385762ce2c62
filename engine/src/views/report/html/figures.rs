//! The summary's figures, in the form that the page's tables and charts read.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped};
use super::faults::Faults;
use super::ranking::{Ranking, short_name};
use super::replays::Pick;
use crate::analysis::stats::Estimate;
use crate::analysis::{Prize, Standing};
use crate::games::{GameKind, Seat};
use crate::results::Header;
use crate::views::report::blocks::Block;
use crate::views::report::caveats::{self, Caveat};
use crate::views::report::notes;

const NOTICE_LETTERS: usize = 1000;
const MOST_SIZES: usize = 24;
const BY_SIZE_BYTES: usize = 200_000;
const SPREAD_BYTES: usize = 200_000;
/// Scores share bars when they span more than this.
const MOST_BARS: u32 = 150;

fn estimate(estimate: Option<Estimate>) -> Value {
    json!({ "value": estimate.map(|known| known.value), "error": estimate.and_then(|known| known.error) })
}

pub(super) fn players(ranking: &Ranking, faults: &Faults) -> Value {
    let player = |(place, row): (usize, &Standing)| {
        let ids = |pick: Pick| pick.games(row, faults.games(place)).iter().map(|id| id.0).collect::<Value>();
        let total = &row.total;
        json!({
            "name": short_name(row.player()),
            "games": total.games,
            "points": estimate(total.estimate()),
            "adjusted": estimate(row.adjusted),
            "tooLucky": row.too_lucky.is_some(),
            "lead": estimate(row.lead),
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

pub(super) fn prizes(ranking: &Ranking) -> Value {
    let prize = |prize: &Prize| {
        let winner = prize.winner().map(|id| ranking.place(id));
        json!({ "winner": winner, "withheld": matches!(prize, Prize::Withheld { .. }) })
    };
    let prizes = &ranking.summary.prizes;
    json!([prize(&prizes.overall), prize(&prizes.newcomer)])
}

pub(super) fn caveats(Ranking { header, summary, .. }: &Ranking) -> Value {
    let caveat =
        |caveat: &Caveat| json!({ "ofRun": caveat.is_of_run(), "text": clipped(&caveat.text, NOTICE_LETTERS) });
    caveats::abridged(header, &caveats::of(header, summary)).iter().map(caveat).collect()
}

/// The verdict of the config's sequential test, if it has one.
pub(super) fn sprt(Ranking { header, summary, .. }: &Ranking) -> Option<String> {
    match notes::sprt(header, summary) {
        Block::Sentences(sentences) if !sentences.is_empty() => Some(clipped(&sentences.join(" "), NOTICE_LETTERS)),
        _ => None,
    }
}

pub(super) fn sizes(header: &Header) -> Value {
    let sizes = header.config.rules.sizes();
    json!({ "total": sizes.len(), "items": sizes.iter().take(MOST_SIZES).map(|size| size.label()).collect::<Value>() })
}

pub(super) fn by_size(ranking: &Ranking) -> Vec<Value> {
    let sizes = |row: &Standing| row.by_size.iter().take(MOST_SIZES).map(|tally| estimate(tally.estimate())).collect();
    ByteBudget::new(BY_SIZE_BYTES).first(ranking.leaders(usize::MAX).iter().map(sizes))
}

pub(super) fn comparisons(ranking: &Ranking) -> Value {
    let rows = ranking.in_crosstable();
    let comparison = |(a, b): (usize, usize)| {
        let pair = ranking.summary.comparison(rows[a].id, rows[b].id)?;
        Some(json!({
            "a": a,
            "b": b,
            "difference": estimate(Some(pair.gap())),
            "adjusted": estimate(pair.adjusted_gap()),
            "share": pair.pentanomial.and_then(|rounds| rounds.score()),
            "elo": estimate(pair.pentanomial.and_then(|rounds| rounds.elo())),
        }))
    };
    (0..rows.len()).flat_map(|b| (0..b).map(move |a| (a, b))).filter_map(comparison).collect()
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
        counts.iter().for_each(|(score, games)| *bars.entry(score / step * step).or_default() += games);
        Some(json!({ "bars": Vec::from_iter(bars), "step": step, "median": row.scores.median() }))
    };
    ByteBudget::new(SPREAD_BYTES).first(ranking.leaders(usize::MAX).iter().map(|row| spread(row).into()))
}
