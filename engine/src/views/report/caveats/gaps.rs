//! Caveats about the gaps between neighbours in the standings.

use super::caveat::{Caveat, CaveatKind};
use crate::analysis::{Standing, Summary};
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
