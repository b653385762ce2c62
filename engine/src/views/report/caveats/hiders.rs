//! Caveats about hiders. A caveat's `players` are hunters, so these name their hiders in the text alone.

use super::caveat::{Caveat, CaveatKind};
use super::players;
use crate::analysis::{HiderStanding, Summary};
use crate::results::Header;
use crate::words::{counted, thousands};

pub(super) fn unconfined(header: &Header, summary: &Summary) -> Vec<Caveat> {
    of_own_run(header, CaveatKind::HiderUnconfined, |hiding| players::unconfined(hiding, summary))
}

pub(super) fn notices(header: &Header, summary: &Summary) -> Vec<Caveat> {
    of_own_run(header, CaveatKind::HiderNotice, |hiding| players::notices(hiding, summary))
}

pub(super) fn at_odds(header: &Header, summary: &Summary) -> Vec<Caveat> {
    of_own_run(header, CaveatKind::HiderOdds, |hiding| players::at_odds(hiding, summary))
}

/// The caveats that `find` gives for the hiders as the players of their own run.
fn of_own_run(header: &Header, kind: CaveatKind, find: impl Fn(&Header) -> Vec<Caveat>) -> Vec<Caveat> {
    let found = header.hiding().map(|hiding| find(&hiding)).unwrap_or_default();
    found.into_iter().map(|caveat| Caveat::of_run(kind, format!("Among the hiders, {}", caveat.text))).collect()
}

pub(super) fn repeated_boards(_: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat = |row: &HiderStanding| {
        let boards = row.layouts.seen();
        let distinct = row.layouts.count();
        let repeats_over_a_quarter = 4 * distinct < 3 * boards;
        (repeats_over_a_quarter && !row.disqualified).then(|| {
            let text = format!(
                "The {} boards of the hider {} hold only {}, so a hunter that remembers earlier games could learn them.",
                thousands(boards),
                row.name,
                counted(distinct, "distinct layout"),
            );
            Caveat::of_run(CaveatKind::RepeatedBoards, text)
        })
    };
    summary.hiders.iter().filter_map(caveat).collect()
}

/// Each run of neighbours whose gaps are within their errors.
pub(super) fn too_close(_: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat = |rows: &[HiderStanding]| {
        let text = match rows {
            [one, other] => format!("The hiders {} and {} cannot be told apart.", one.name, other.name),
            [first, .., last] => {
                format!("From {} down to {}, each hider cannot be told apart from the next.", first.name, last.name)
            }
            _ => return None,
        };
        Some(Caveat::of_run(CaveatKind::HidersTooClose, text))
    };
    summary.hiders.chunk_by(|row, _next| row.is_too_close()).filter_map(caveat).collect()
}
