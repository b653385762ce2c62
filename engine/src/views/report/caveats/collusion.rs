//! Hunters that seem to know a hider's boards. Such a hunter can use that for itself, or waste shots for the hider's sake.

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind};
use crate::analysis::stats::Estimate;
use crate::analysis::{HiderStanding, Standing, Summary};
use crate::results::Header;

/// A hunter is suspected if its shots differ by this factor from all that is comparable.
const SUSPECT_FACTOR_OF_ONE_FILE: f64 = 1.0 / 0.9;
/// With a hider from another file it takes more, and there must be so many other hunters and other hiders.
const SUSPECT_FACTOR: f64 = 4.0 / 3.0;
const LEAST_OTHERS: usize = 2;

/// One hunter on one hider's boards.
struct Pair<'a> {
    summary: &'a Summary,
    hunter: &'a Standing,
    hider: &'a HiderStanding,
    is_one_file: bool,
}

pub(super) fn own_boards(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat = |pair: Pair| {
        let shots = pair.shots()?;
        let of_others = summary.standings.iter().filter(|other| other.id != pair.hunter.id);
        let of_others = of_others.filter_map(|other| pair.hider.hunters[other.id.index()].estimate());
        let least = pair.elsewhere(pair.hunter).chain(of_others).min_by(|a, b| a.value.total_cmp(&b.value))?;
        let text = format!(
            "Warning: {} needs only {:.1} shots on the boards of {}. That is far fewer than it needs elsewhere, or than \
             any other hunter needs there, so it may know that hider's layouts.",
            pair.hunter.name,
            shots.value,
            pair.hider_label()
        );
        is_clearly_above(least, shots, pair.suspect_factor()).then(|| pair.caveat(CaveatKind::OwnBoards, text))
    };
    pairs(header, summary).filter_map(caveat).collect()
}

pub(super) fn wasted_shots(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat = |pair: Pair| {
        let shots = pair.shots()?;
        let most_elsewhere = |hunter: &Standing| pair.elsewhere(hunter).max_by(|a, b| a.value.total_cmp(&b.value));
        let most = most_elsewhere(pair.hunter)?;
        if !is_clearly_above(shots, most, pair.suspect_factor()) {
            return None;
        }
        // The boards may simply be harder, and then they are for other hunters too.
        let hardness = |other: &Standing| {
            Some(pair.hider.hunters[other.id.index()].estimate()?.value / most_elsewhere(other)?.value)
        };
        let others = summary.standings.iter().filter(|other| other.id != pair.hunter.id);
        let hardest = others.filter_map(hardness).fold(1.0, f64::max);
        let text = format!(
            "Warning: {} needs {:.1} shots on the boards of {}, and at most {:.1} on any other's. No other hunter finds \
             them so much harder, so it may be wasting shots to raise that hider's rank.",
            pair.hunter.name,
            shots.value,
            pair.hider_label(),
            most.value
        );
        is_clearly_above(shots, most, hardest * pair.suspect_factor())
            .then(|| pair.caveat(CaveatKind::WastedShots, text))
    };
    pairs(header, summary).filter_map(caveat).collect()
}

/// The pairs for which there is enough to compare.
fn pairs<'a>(header: &'a Header, summary: &'a Summary) -> impl Iterator<Item = Pair<'a>> {
    let has_enough_others = summary.standings.len().min(summary.hiders.len()) > LEAST_OTHERS;
    summary.standings.iter().cartesian_product(&summary.hiders).filter_map(move |(hunter, hider)| {
        let plugin = &header.manifest.builds[hunter.id.index()].plugin;
        let hiders_plugin = &header.manifest.hiders.as_ref()?.builds[hider.id.index()].plugin;
        let is_one_file = plugin.sha256 == hiders_plugin.sha256;
        let is_tested = !plugin.is_engine() && (is_one_file || has_enough_others);
        is_tested.then_some(Pair { summary, hunter, hider, is_one_file })
    })
}

impl Pair<'_> {
    fn shots(&self) -> Option<Estimate> {
        self.hider.hunters[self.hunter.id.index()].estimate()
    }

    /// A hunter's shots on each other hider's boards.
    fn elsewhere(&self, hunter: &Standing) -> impl Iterator<Item = Estimate> {
        let others = self.summary.hiders.iter().filter(|other| other.id != self.hider.id);
        others.filter_map(|other| other.hunters[hunter.id.index()].estimate())
    }

    fn suspect_factor(&self) -> f64 {
        if self.is_one_file { SUSPECT_FACTOR_OF_ONE_FILE } else { SUSPECT_FACTOR }
    }

    fn hider_label(&self) -> String {
        format!("{} hider {}", if self.is_one_file { "its own" } else { "the" }, self.hider.name)
    }

    fn caveat(&self, kind: CaveatKind, text: String) -> Caveat {
        Caveat { kind, players: vec![self.hunter.id], text }
    }
}

/// Whether one mean is more than `factor` times another, by more than their errors.
fn is_clearly_above(high: Estimate, low: Estimate, factor: f64) -> bool {
    let error = high.error.zip(low.error).map(|(high, low)| high.hypot(factor * low));
    let gap = Estimate { value: high.value - factor * low.value, error };
    gap.value > 0.0 && gap.is_clear()
}
