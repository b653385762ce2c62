//! Caveats about the gaps between neighbours in the standings.

use super::caveat::{Caveat, CaveatKind};
use crate::analysis::{Standing, Summary};
use crate::config::Metric;
use crate::results::Header;

/// Each run of neighbours whose gaps are within their errors.
pub(super) fn too_close(_: &Header, summary: &Summary) -> Vec<Caveat> {
    let is_close = |row: &Standing, _next: &Standing| row.lead.is_some_and(|lead| !lead.is_clear());
    let caveat = |rows: &[Standing]| {
        let text = match rows {
            [one, other] => format!("{} and {} cannot be told apart.", one.name, other.name),
            [first, .., last] => {
                format!("From {} down to {}, each cannot be told apart from the next.", first.name, last.name)
            }
            _ => return None,
        };
        Some(Caveat { kind: CaveatKind::TooClose, players: rows.iter().map(|row| row.id).collect(), text })
    };
    summary.standings.chunk_by(is_close).filter_map(caveat).collect()
}

/// A sequential test on points takes the charges as exact, and a stored run must keep its verdict.
pub(super) fn test_within_clock_error(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let Some(test) = &header.config.sprt else { return Vec::new() };
    let Some(pair) = summary.comparisons.first() else { return Vec::new() };
    let is_within = test.metric == Metric::Points && 2.0 * pair.clock_error >= test.h1 - test.h0;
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
