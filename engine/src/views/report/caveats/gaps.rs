//! Caveats about the gaps between neighbours in the standings.

use std::cmp::Ordering;

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::{Standing, Summary};
use crate::config::SprtMetric;
use crate::results::Header;

/// Each run of neighbours whose gaps are within their errors.
pub(super) fn too_close(_: &Header, summary: &Summary) -> Vec<Caveat> {
    let is_close = |row: &Standing, _next: &Standing| row.is_too_close();
    let caveat = |rows: &[Standing]| {
        let mut text = match rows {
            [one, other] => format!("{} and {} cannot be told apart.", one.name, other.name),
            [first, .., last] => {
                format!("From {} down to {}, each cannot be told apart from the next.", first.name, last.name)
            }
            _ => return None,
        };
        text.extend(told_apart_without_luck(summary, rows));
        text.extend(told_apart_head_to_head(summary, rows));
        Some(Caveat { kind: CaveatKind::TooClose, players: rows.iter().map(|row| row.id).collect(), text })
    };
    summary.standings.chunk_by(is_close).filter_map(caveat).collect()
}

/// What the adjusted points add about neighbours that are too close by their points.
fn told_apart_without_luck(summary: &Summary, rows: &[Standing]) -> Option<String> {
    let clear_gap = |(row, next): (&Standing, &Standing)| {
        summary.comparison(row.id, next.id)?.adjusted_gap().filter(|gap| gap.is_clear())
    };
    let gap = rows.iter().tuple_windows().find_map(clear_gap)?;
    let [one, other] = rows else { return Some(" That is by points; adjusted points do tell some apart.".into()) };
    let better = if gap.value < 0.0 { one } else { other };
    Some(format!(" That is by points; adjusted points show {} to be the better.", better.name))
}

/// Neighbours may do equally well against the field although one clearly beats the other, as the crosstable shows.
fn told_apart_head_to_head(summary: &Summary, rows: &[Standing]) -> Option<String> {
    let clear_gap = |(row, next): (&Standing, &Standing)| {
        summary.comparison(row.id, next.id).map(|pair| pair.gap()).filter(|gap| gap.is_clear())
    };
    let gap = rows.iter().tuple_windows().find_map(clear_gap)?;
    let [one, other] = rows else {
        return Some(" That is against the field; head to head, some do have a clear lead.".into());
    };
    let better = if gap.value < 0.0 { one } else { other };
    Some(format!(" That is against the field; head to head, {} has a clear lead.", better.name))
}

/// Each player that has fewer points than the next, although its base is no lower.
pub(super) fn lead_by_penalty(_: &Header, summary: &Summary) -> Vec<Caveat> {
    let base = |row: &Standing| row.total.per_game(row.total.base as f64);
    let caveat = |(row, next): (&Standing, &Standing)| {
        if row.points_per_game()? >= next.points_per_game()? {
            return None;
        }
        let otherwise = match base(row)?.total_cmp(&base(next)?) {
            Ordering::Less => return None,
            Ordering::Equal => "they would be level".into(),
            Ordering::Greater => format!("{} would be ahead", next.name),
        };
        let text = format!("The lead of {} over {} is all time penalty; without it, {otherwise}.", row.name, next.name);
        Some(Caveat { kind: CaveatKind::LeadByPenalty, players: vec![row.id, next.id], text })
    };
    ranked_by_points(summary).iter().tuple_windows().filter_map(caveat).collect()
}

/// Each run of neighbours that have the same points per game.
pub(super) fn ranked_by_time(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let is_level = |row: &Standing, next: &Standing| row.games() > 0 && row.points_per_game() == next.points_per_game();
    let caveat = |rows: &[Standing]| {
        let players: Vec<_> = rows.iter().map(|row| row.id).collect();
        let text = format!("{} have equal points, and are ranked by time alone.", names(header, &players));
        Caveat { kind: CaveatKind::RankedByTime, players, text }
    };
    ranked_by_points(summary).chunk_by(is_level).filter(|rows| rows.len() > 1).map(caveat).collect()
}

/// The standings, unless stages have put them in order.
fn ranked_by_points(summary: &Summary) -> &[Standing] {
    if summary.stages.is_empty() { &summary.standings } else { &[] }
}

/// Warns if the clock's error could decide a sequential test on points. The test itself takes the charges as exact, and
/// cannot allow for that error, since a stored run must keep its verdict.
pub(super) fn test_within_clock_error(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let Some(test) = &header.config.sprt else { return Vec::new() };
    let Some(pair) = summary.comparisons.first() else { return Vec::new() };
    let is_within = test.metric == SprtMetric::Points && 2.0 * pair.clock_error >= test.h1 - test.h0;
    if !is_within {
        return Vec::new();
    }
    let text = format!(
        "The clock's own error, {:.3} points a game, is at least half the gap between h0 and h1, so the clock alone \
         could decide the sequential test. Move them further apart, or lower the time penalty.",
        pair.clock_error
    );
    vec![Caveat { kind: CaveatKind::TestWithinClockError, players: vec![pair.a, pair.b], text }]
}
