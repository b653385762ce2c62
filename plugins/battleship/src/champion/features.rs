//! Describes each shortlisted cell to the network.
//!
//! The figures are ratios of about unit size, so that one network serves every sea. The networks were trained on
//! exactly these: after any change, train them again.

use ringside_sdk::battleship::{Cell, Mark, Reveal, Sea};

use super::cover::Cover;
use super::doubt::Doubt;
use super::lanes::{Lanes, reciprocal, sum};
use super::lattices::Lattices;
use super::network::{Activations, INPUTS};
use super::odds::Odds;
use super::ship_group::ShipGroup;
use super::shortlist::Shortlist;
use crate::belief::{Belief, Case};

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub cell: Cell,
    rough_score: f32,
    pub inputs: [f32; INPUTS],
}

impl Candidate {
    /// The shots that firing here saves, up to a constant. It is the rough score, corrected by the network.
    #[inline(always)]
    pub(super) fn merit(&self, activations: &Activations) -> f32 {
        0.6 * self.rough_score + 0.1 * activations.outputs[0]
    }
}

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Features {
    pub candidates: Vec<Candidate>,
    shortlist: Shortlist,
    target: ShipGroup,
    next_target: ShipGroup,
    wounded: ShipGroup,
    /// This factor turns the target's odds into a share of the placements that a cell has in open water.
    openness: f32,
}

impl Features {
    #[inline(always)]
    pub(super) fn compute(&mut self, sea: &Sea, belief: &Belief, odds: &Odds, cover: &mut Cover) {
        let rules = sea.rules();
        let target = odds.sought().next();
        let next_target = odds.sought().nth(1);
        self.shortlist.select(sea, odds);
        self.target.assign(rules, odds, target.into_iter());
        self.next_target.assign(rules, odds, next_target.into_iter());
        self.wounded.assign(rules, odds, odds.wounded());
        self.openness = 0.0;
        if let Some(case) = target {
            cover.revise(rules, case.ship, belief.placements(case), odds.of(case));
            self.openness = 1.0 / (odds.of(case).unit * (rules.directions().len() * rules.length(case.ship)) as f32);
        }
        self.set_cell_figures(sea, cover);
        for group in [&mut self.target, &mut self.next_target, &mut self.wounded] {
            group.gather(rules, belief, odds);
        }

        let period = target.map_or(2, |case| rules.length(case.ship));
        let lattices = Lattices::count(rules, period, &self.target.odds, self.openness);
        let position = self.describe_position(sea, odds);
        let per_other_cell = |case: Option<Case>| case.map_or(0.0, |case| 2.0 / (rules.length(case.ship) - 1) as f32);
        let target_scale = reciprocal(self.target.top) * per_other_cell(target);
        let next_target_scale = reciprocal(self.next_target.top) * per_other_cell(next_target);
        let doubt = (rules.reveal() != Reveal::Ship).then(|| Doubt::new(sea, odds, &self.wounded));
        self.candidates.clear();
        for cell in self.shortlist.cells() {
            let at = cell.index();
            let unshot = target.map_or(Lanes::default(), |_| cover.unshot[at] * 2.0 - Lanes::splat(1.0));
            let gains = target.map_or(Lanes::default(), |_| cover.gains[at]);
            let target_neighbours = self.target.neighbour_figures(at) * target_scale;
            let next_target_neighbours = self.next_target.neighbour_figures(at) * next_target_scale;
            let wounded_neighbours = self.wounded.neighbour_figures(at) * 2.0;
            let inputs = joined([
                &position,
                &self.describe_search(odds, at),
                &self.describe_wounds(odds, at),
                &unshot.0,
                &gains.zip(gains, |gains, _| 1.5 * squashed(gains)).0,
                &target_neighbours.0,
                &next_target_neighbours.0,
                &wounded_neighbours.0,
                &lattices.describe(rules, cell),
                &doubt.as_ref().map_or([0.0; _], |doubt| doubt.describe(cell)),
            ]);
            self.candidates.push(Candidate { cell, rough_score: self.shortlist.rough_score[at], inputs });
        }
    }

    /// Sets the figures that each group gathers. The target's placements are best shot where their other cells are
    /// poor. Any other ship's cells are free shots, and are best where the search would have gone anyway.
    #[inline(always)]
    fn set_cell_figures(&mut self, sea: &Sea, cover: &Cover) {
        let per_target = reciprocal(self.target.top);
        let per_next_target = reciprocal(self.next_target.top);
        for cell in sea.rules().cells() {
            let at = cell.index();
            let unknown = f32::from(sea.mark(cell) == Mark::Unknown);
            let target = self.target.odds[at] * per_target;
            let next_target = self.next_target.odds[at] * per_next_target;
            let wounded = 2.0 * self.wounded.odds[at];
            let rough_score = squared(self.shortlist.rough_score[at]);
            let isolation = 2.0 * unknown / (1.0 + 8.0 * self.openness * self.target.odds[at]);
            let unshot = cover.unshot.get(at).copied().unwrap_or_default().0;
            let late = 2.0 * target * (1.0 - unshot[2]);
            let soon = 2.0 * target * (1.0 - unshot[5]);
            let likely = squared(target);
            let likelier = squared(squared(target));
            self.target.cell_figures[at] =
                Lanes([target, likely, likelier, isolation, next_target, rough_score, wounded, squared(rough_score)]);
            self.next_target.cell_figures[at] =
                Lanes([target, likely, late, soon, next_target, squared(next_target), wounded, squared(rough_score)]);
            self.wounded.cell_figures[at] =
                Lanes([target, unknown, late, soon, next_target, rough_score, wounded, squared(wounded)]);
        }
    }

    /// The network's inputs that are the same for every cell.
    #[inline(always)]
    fn describe_position(&self, sea: &Sea, odds: &Odds) -> [f32; 20] {
        let nth = |rank| odds.sought().nth(rank);
        let length = |rank| nth(rank).map_or(0.0, |case| sea.rules().length(case.ship) as f32);
        let placements = |rank| nth(rank).map_or(0.0, |case| 1.0 / odds.of(case).unit);
        let top = |rank| nth(rank).map_or(0.0, |case| odds.of(case).top);
        let typical_odds = sum(&self.target.odds, squared) * reciprocal(length(0));
        [
            odds.sought().count().min(6) as f32 / 3.0,
            f32::from(length(0) == 2.0),
            f32::from(length(0) == 3.0),
            f32::from(length(0) > 3.0),
            f32::from(nth(1).is_some()),
            length(0) * reciprocal(length(1)),
            length(0) * reciprocal(length(2)),
            squashed(15.0 * top(0)),
            squashed(8.0 * top(1)),
            squashed(5.0 * top(2)),
            2.0 * squashed(placements(0) / 200.0),
            2.0 * squashed(placements(1) / 100.0),
            2.0 * top(0) * reciprocal(top(0) + top(1)),
            2.0 * top(0) * self.openness,
            2.0 * typical_odds * self.openness,
            2.0 * typical_odds * reciprocal(top(0)),
            odds.wounded().map(|case| odds.of(case).chance).sum::<f32>().min(3.0) / 2.0,
            2.0 * self.wounded.top,
            f32::from(self.wounded.top > 0.0),
            squashed(odds.wounded().map(|case| odds.of(case).chance * 0.125 / odds.of(case).unit).sum()),
        ]
    }

    /// What a shot at the cell does for the ships that have no hit.
    #[inline(always)]
    fn describe_search(&self, odds: &Odds, at: usize) -> [f32; 11] {
        let target = &self.target;
        let next_target = &self.next_target;
        let placements_here = |case: &Case| odds.of(*case).cells[at] / odds.of(*case).unit;
        let mut others = 0.0;
        let mut shortfall = 0.0;
        for odds in odds.sought().skip(2).map(|case| odds.of(case)) {
            others += odds.chance * odds.cells[at];
            shortfall += odds.chance * (1.0 - odds.cells[at] * reciprocal(odds.top));
        }
        [
            3.0 * (self.shortlist.rough_score[at] - 0.85),
            3.0 * (target.odds[at] - target.top) * reciprocal(target.top),
            2.0 * target.odds[at] * self.openness - 1.0,
            squashed(15.0 * target.odds[at]),
            2.0 * (next_target.odds[at] - next_target.top) * reciprocal(next_target.top),
            squashed(8.0 * next_target.odds[at]),
            2.0 * squashed(next_target.cases.first().map_or(0.0, placements_here) / 8.0),
            2.0 * squashed(5.0 * others),
            2.0 * squashed(shortfall),
            2.0 * squashed(odds.sought().nth(2).map_or(0.0, |case| 5.0 * odds.of(case).cells[at])),
            2.0 * squashed(odds.sought().nth(2).as_ref().map_or(0.0, placements_here) / 8.0),
        ]
    }

    /// What a shot at the cell does for the wounded ships.
    #[inline(always)]
    fn describe_wounds(&self, odds: &Odds, at: usize) -> [f32; 9] {
        let mut figures = [0.0; 9];
        for &case in &self.wounded.cases {
            let odds = odds.of(case);
            let left = odds.unhit.min(6.0);
            let here = odds.cells[at];
            let rank = odds.cells[at] * reciprocal(odds.top);
            let own = [
                3.0 * here,
                3.0 * here * here,
                3.0 * here * odds.hit_once,
                here * left,
                3.0 * here / left,
                rank,
                squared(squared(rank)),
                rank * squashed(0.125 / odds.unit),
                2.0 * squashed(0.3 * here / odds.unit),
            ];
            figures.iter_mut().zip(own).for_each(|(figure, own)| *figure += odds.chance * own);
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
pub(super) fn squashed(figure: f32) -> f32 {
    2.0 * figure / (1.0 + figure)
}
