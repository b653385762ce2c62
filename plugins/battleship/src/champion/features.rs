//! Describes each shortlisted cell to the network.
//!
//! The figures are ratios of about unit size, so that one network serves every sea. The networks were trained on
//! exactly these: after any change, train them again.

use ringside_sdk::battleship::{Cell, Mark, Sea, Ship};

use super::belief::Belief;
use super::cover::Cover;
use super::lanes::{Lanes, reciprocal, sum};
use super::lattices::Lattices;
use super::network::{Activity, INPUTS};
use super::odds::Odds;
use super::role::{Role, unfound, wounded};
use super::shortlist::Shortlist;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub cell: Cell,
    promise: f32,
    pub inputs: [f32; INPUTS],
}

impl Candidate {
    /// The shots that firing here saves, up to a constant: its promise, corrected by the network.
    #[inline(always)]
    pub(super) fn merit(&self, activity: &Activity) -> f32 {
        0.6 * self.promise + 0.1 * activity.outputs[0]
    }
}

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    pub candidates: Vec<Candidate>,
    shortlist: Shortlist,
    quarry: Role,
    runner_up: Role,
    wounded: Role,
    /// Turns the quarry's odds into a share of the berths that a cell has in open water.
    openness: f32,
}

impl Survey {
    #[inline(always)]
    pub(super) fn take(&mut self, sea: &Sea, belief: &Belief, odds: &Odds, cover: &mut Cover) {
        let rules = sea.rules();
        let quarry = unfound(sea).next();
        let runner_up = unfound(sea).nth(1);
        self.shortlist.draw_up(sea, odds);
        self.quarry.cast(rules, odds, quarry.into_iter());
        self.runner_up.cast(rules, odds, runner_up.into_iter());
        self.wounded.cast(rules, odds, wounded(sea));
        self.openness = 0.0;
        if let Some(ship) = quarry {
            cover.revise(rules, ship, belief.berths(ship), odds.of(ship));
            self.openness = 1.0 / (odds.of(ship).unit * (rules.directions().len() * rules.length(ship)) as f32);
        }
        self.set_traits(sea, cover);
        for role in [&mut self.quarry, &mut self.runner_up, &mut self.wounded] {
            role.gather(rules, belief, odds);
        }

        let period = quarry.map_or(2, |ship| rules.length(ship));
        let lattices = Lattices::count(rules, period, &self.quarry.odds, self.openness);
        let position = self.describe_position(sea, odds);
        let per_other_cell = |ship: Option<Ship>| ship.map_or(0.0, |ship| 2.0 / (rules.length(ship) - 1) as f32);
        self.candidates.clear();
        for cell in self.shortlist.cells() {
            let at = cell.index();
            let spared = quarry.map_or(Lanes::default(), |_| cover.spared[at] * 2.0 - Lanes::splat(1.0));
            let yields = quarry.map_or(Lanes::default(), |_| cover.yields[at]);
            let inputs = joined([
                &position,
                &self.describe_search(sea, odds, at),
                &self.describe_wounds(sea, odds, at),
                &spared.0,
                &yields.zip(yields, |yields, _| 1.5 * squashed(yields)).0,
                &(self.quarry.company(at) * (reciprocal(self.quarry.top) * per_other_cell(quarry))).0,
                &(self.runner_up.company(at) * (reciprocal(self.runner_up.top) * per_other_cell(runner_up))).0,
                &(self.wounded.company(at) * 2.0).0,
                &lattices.describe(rules, cell),
            ]);
            self.candidates.push(Candidate { cell, promise: self.shortlist.promise[at], inputs });
        }
    }

    /// The quarry's berths are best shot where their other cells are poor. Any other ship's cells are free shots, and
    /// are best where the search would have gone anyway.
    #[inline(always)]
    fn set_traits(&mut self, sea: &Sea, cover: &Cover) {
        let per_quarry = reciprocal(self.quarry.top);
        let per_runner_up = reciprocal(self.runner_up.top);
        for cell in sea.rules().cells() {
            let at = cell.index();
            let unknown = f32::from(sea.mark(cell) == Mark::Unknown);
            let quarry = self.quarry.odds[at] * per_quarry;
            let runner_up = self.runner_up.odds[at] * per_runner_up;
            let wounded = 2.0 * self.wounded.odds[at];
            let promise = squared(self.shortlist.promise[at]);
            let lonely = 2.0 * unknown / (1.0 + 8.0 * self.openness * self.quarry.odds[at]);
            let spared = cover.spared.get(at).copied().unwrap_or_default().0;
            let late = 2.0 * quarry * (1.0 - spared[2]);
            let soon = 2.0 * quarry * (1.0 - spared[5]);
            let likely = squared(quarry);
            let likelier = squared(squared(quarry));
            self.quarry.traits[at] =
                Lanes([quarry, likely, likelier, lonely, runner_up, promise, wounded, squared(promise)]);
            self.runner_up.traits[at] =
                Lanes([quarry, likely, late, soon, runner_up, squared(runner_up), wounded, squared(promise)]);
            self.wounded.traits[at] =
                Lanes([quarry, unknown, late, soon, runner_up, promise, wounded, squared(wounded)]);
        }
    }

    /// What is the same for every cell.
    #[inline(always)]
    fn describe_position(&self, sea: &Sea, odds: &Odds) -> [f32; 20] {
        let nth = |rank| unfound(sea).nth(rank);
        let length = |rank| nth(rank).map_or(0.0, |ship| sea.rules().length(ship) as f32);
        let berths = |rank| nth(rank).map_or(0.0, |ship| 1.0 / odds.of(ship).unit);
        let top = |rank| nth(rank).map_or(0.0, |ship| odds.of(ship).top);
        let typical_odds = sum(&self.quarry.odds, squared) * reciprocal(length(0));
        [
            unfound(sea).count().min(6) as f32 / 3.0,
            f32::from(length(0) == 2.0),
            f32::from(length(0) == 3.0),
            f32::from(length(0) > 3.0),
            f32::from(nth(1).is_some()),
            length(0) * reciprocal(length(1)),
            length(0) * reciprocal(length(2)),
            squashed(15.0 * top(0)),
            squashed(8.0 * top(1)),
            squashed(5.0 * top(2)),
            2.0 * squashed(berths(0) / 200.0),
            2.0 * squashed(berths(1) / 100.0),
            2.0 * top(0) * reciprocal(top(0) + top(1)),
            2.0 * top(0) * self.openness,
            2.0 * typical_odds * self.openness,
            2.0 * typical_odds * reciprocal(top(0)),
            self.wounded.ships.len().min(3) as f32 / 2.0,
            2.0 * self.wounded.top,
            f32::from(self.wounded.top > 0.0),
            squashed(wounded(sea).map(|ship| 0.125 / odds.of(ship).unit).sum()),
        ]
    }

    /// What a shot at the cell does for the ships that have no hit.
    #[inline(always)]
    fn describe_search(&self, sea: &Sea, odds: &Odds, at: usize) -> [f32; 11] {
        let quarry = &self.quarry;
        let runner_up = &self.runner_up;
        let berths_here = |ship: &Ship| odds.of(*ship).cells[at] / odds.of(*ship).unit;
        let mut others = 0.0;
        let mut shortfall = 0.0;
        for odds in unfound(sea).skip(2).map(|ship| odds.of(ship)) {
            others += odds.cells[at];
            shortfall += 1.0 - odds.cells[at] * reciprocal(odds.top);
        }
        [
            3.0 * (self.shortlist.promise[at] - 0.85),
            3.0 * (quarry.odds[at] - quarry.top) * reciprocal(quarry.top),
            2.0 * quarry.odds[at] * self.openness - 1.0,
            squashed(15.0 * quarry.odds[at]),
            2.0 * (runner_up.odds[at] - runner_up.top) * reciprocal(runner_up.top),
            squashed(8.0 * runner_up.odds[at]),
            2.0 * squashed(runner_up.ships.first().map_or(0.0, berths_here) / 8.0),
            2.0 * squashed(5.0 * others),
            2.0 * squashed(shortfall),
            2.0 * squashed(unfound(sea).nth(2).map_or(0.0, |ship| 5.0 * odds.of(ship).cells[at])),
            2.0 * squashed(unfound(sea).nth(2).as_ref().map_or(0.0, berths_here) / 8.0),
        ]
    }

    /// What a shot at the cell does for the wounded ships.
    #[inline(always)]
    fn describe_wounds(&self, sea: &Sea, odds: &Odds, at: usize) -> [f32; 9] {
        let mut figures = [0.0; 9];
        for &ship in &self.wounded.ships {
            let odds = odds.of(ship);
            let left = (sea.rules().length(ship) - sea.hits(ship)).min(6) as f32;
            let here = odds.cells[at];
            let rank = odds.cells[at] * reciprocal(odds.top);
            let own = [
                3.0 * here,
                3.0 * here * here,
                3.0 * here * f32::from(sea.hits(ship) == 1),
                here * left,
                3.0 * here / left,
                rank,
                squared(squared(rank)),
                rank * squashed(0.125 / odds.unit),
                2.0 * squashed(0.3 * here / odds.unit),
            ];
            figures.iter_mut().zip(own).for_each(|(figure, own)| *figure += own);
        }
        figures
    }
}

#[inline(always)]
fn joined<const PARTS: usize>(parts: [&[f32]; PARTS]) -> [f32; INPUTS] {
    let mut inputs = [0.0; INPUTS];
    let mut filled = 0;
    for part in parts {
        inputs[filled..][..part.len()].copy_from_slice(part);
        filled += part.len();
    }
    debug_assert_eq!(filled, INPUTS);
    inputs
}

#[inline(always)]
fn squared(figure: f32) -> f32 {
    figure * figure
}

/// Keeps a figure below 2, so that an unusual sea cannot take the network far from what it was trained on.
#[inline(always)]
fn squashed(figure: f32) -> f32 {
    2.0 * figure / (1.0 + figure)
}
