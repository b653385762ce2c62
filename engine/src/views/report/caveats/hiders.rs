//! Caveats about hiders. A caveat's `players` are hunters, so these name their hiders in the text alone.

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind};
use super::players;
use crate::analysis::stats::{Estimate, Moments};
use crate::analysis::{HiderStanding, Standing, Summary};
use crate::results::Header;
use crate::words::{counted, thousands};

/// A hunter is suspected only if it needs less than this share of the shots that anything comparable takes.
const SUSPECT_SHARE: f64 = 0.9;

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
        (4 * distinct < 3 * boards && !row.disqualified).then(|| {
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

/// Each hunter that does far better on the boards of its own library's hider than anything else explains.
pub(super) fn own_boards(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let Some(hiders) = &header.manifest.hiders else { return Vec::new() };
    let caveat = |(hunter, hider): (&Standing, &HiderStanding)| {
        let plugin = &header.manifest.builds[hunter.id.index()].plugin;
        if plugin.is_engine() || plugin.sha256 != hiders.builds[hider.id.index()].plugin.sha256 {
            return None;
        }
        let own = hider.hunters[hunter.id.index()].estimate()?;
        let other_hiders = summary.hiders.iter().filter(|other| other.id != hider.id);
        let elsewhere = other_hiders.map(|other| &other.hunters[hunter.id.index()]);
        let other_hunters = summary.standings.iter().filter(|other| other.id != hunter.id);
        let of_others = other_hunters.map(|other| &hider.hunters[other.id.index()]);
        let least =
            elsewhere.chain(of_others).filter_map(Moments::estimate).min_by(|a, b| a.value.total_cmp(&b.value))?;
        let gap =
            Estimate { value: SUSPECT_SHARE * least.value - own.value, error: Some(own.error?.hypot(least.error?)) };
        let text = format!(
            "Warning: {} needs only {:.1} shots on the boards of its own hider {}. That is far fewer than it needs \
             elsewhere, or than any other hunter needs there, so it may know that hider's layouts.",
            hunter.name, own.value, hider.name
        );
        (gap.value > 0.0 && gap.is_clear()).then(|| Caveat {
            kind: CaveatKind::OwnBoards,
            players: vec![hunter.id],
            text,
        })
    };
    summary.standings.iter().cartesian_product(&summary.hiders).filter_map(caveat).collect()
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
