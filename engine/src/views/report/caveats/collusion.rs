//! Hunters that seem to know a hider's boards. Such a hunter can use that for itself, or waste shots for the hider's sake.

use std::collections::HashMap;

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind};
use crate::analysis::stats::Estimate;
use crate::analysis::{HiderStanding, Standing, Summary};
use crate::plan::PlayerId;
use crate::results::Header;

/// On the boards of a hider from its own file, a hunter is suspected if its shots differ by this factor from all that
/// is comparable.
const SUSPECT_FACTOR_OF_ONE_FILE: f64 = 1.0 / 0.9;
/// On the boards of a hider from another file, its shots must differ by this factor.
const SUSPECT_FACTOR: f64 = 4.0 / 3.0;
/// A hunter and a hider from different files are tested only if there are so many other hunters and other hiders.
const LEAST_OTHERS: usize = 2;

/// One hunter on one hider's boards.
struct Pair<'a> {
    hunter: &'a Standing,
    hider: &'a HiderStanding,
    shots: Estimate,
    is_one_file: bool,
}

/// The two least, or the two greatest, of some players' figures. Those are enough to give the extreme without any one
/// player, so a large field need not be searched again for each pair.
struct FirstTwo(Vec<(PlayerId, Estimate)>);

impl FirstTwo {
    fn least(figures: impl Iterator<Item = (PlayerId, Estimate)>) -> Self {
        Self(figures.k_smallest_by(2, |(_, a), (_, b)| a.value.total_cmp(&b.value)).collect())
    }

    fn most(figures: impl Iterator<Item = (PlayerId, Estimate)>) -> Self {
        Self(figures.k_largest_by(2, |(_, a), (_, b)| a.value.total_cmp(&b.value)).collect())
    }

    fn without(&self, player: PlayerId) -> Option<Estimate> {
        self.0.iter().find(|(id, _)| *id != player).map(|&(_, figure)| figure)
    }
}

/// Each hunter that needs far fewer shots on one hider's boards than it does elsewhere, and than others do there.
pub(super) fn own_boards(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let least_of_hunter = by_hunter(summary, |hunter| FirstTwo::least(shots_of_hunter(summary, hunter)));
    let least_on_hider = by_hider(summary, |hider| FirstTwo::least(shots_on_hider(summary, hider)));
    let caveat = |pair: Pair| {
        let shots = pair.shots;
        let elsewhere = least_of_hunter[&pair.hunter.id].without(pair.hider.id);
        let of_others = least_on_hider[&pair.hider.id].without(pair.hunter.id);
        let least = elsewhere.into_iter().chain(of_others).min_by(|a, b| a.value.total_cmp(&b.value))?;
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

/// Each hunter that needs far more shots on one hider's boards than their hardness for other hunters explains.
pub(super) fn wasted_shots(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let most_of_hunter = by_hunter(summary, |hunter| FirstTwo::most(shots_of_hunter(summary, hunter)));
    // A hider's boards may simply be harder than all others, and then they are for other hunters too.
    let hardness_of_hider = by_hider(summary, |hider| {
        FirstTwo::most(shots_on_hider(summary, hider).filter_map(|(hunter, shots)| {
            let value = shots.value / most_of_hunter[&hunter].without(hider.id)?.value;
            Some((hunter, Estimate { value, error: None }))
        }))
    });
    let caveat = |pair: Pair| {
        let shots = pair.shots;
        let most = most_of_hunter[&pair.hunter.id].without(pair.hider.id)?;
        let for_others = hardness_of_hider[&pair.hider.id].without(pair.hunter.id);
        let hardest = for_others.map_or(1.0, |hardness| hardness.value.max(1.0));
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
        is_tested.then_some(Pair { hunter, hider, shots: shots(hunter, hider)?, is_one_file })
    })
}

fn shots(hunter: &Standing, hider: &HiderStanding) -> Option<Estimate> {
    hider.hunters[hunter.id.index()].estimate()
}

fn shots_of_hunter(summary: &Summary, hunter: &Standing) -> impl Iterator<Item = (PlayerId, Estimate)> {
    summary.hiders.iter().filter_map(|hider| Some((hider.id, shots(hunter, hider)?)))
}

fn shots_on_hider(summary: &Summary, hider: &HiderStanding) -> impl Iterator<Item = (PlayerId, Estimate)> {
    summary.standings.iter().filter_map(|hunter| Some((hunter.id, shots(hunter, hider)?)))
}

fn by_hunter(summary: &Summary, find: impl Fn(&Standing) -> FirstTwo) -> HashMap<PlayerId, FirstTwo> {
    summary.standings.iter().map(|hunter| (hunter.id, find(hunter))).collect()
}

fn by_hider(summary: &Summary, find: impl Fn(&HiderStanding) -> FirstTwo) -> HashMap<PlayerId, FirstTwo> {
    summary.hiders.iter().map(|hider| (hider.id, find(hider))).collect()
}

impl Pair<'_> {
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
