//! Groups ships by the part that they play, so that one network serves every fleet.
//!
//! The *target* is the shortest ship that is sought, and the *next target* is the second shortest. The wounded ships
//! that are still afloat make one group.

use ringside_sdk::battleship::Rules;

use super::lanes::{Lanes, highest};
use super::odds::Odds;
use crate::belief::{Belief, Case, unrolled};

/// What the ships of one group mean for each cell.
#[derive(Clone, Debug, Default)]
pub(super) struct ShipGroup {
    pub cases: Vec<Case>,
    pub odds: Vec<f32>,
    pub top: f32,
    /// The caller sets these figures about each cell before it calls `gather`.
    pub cell_figures: Vec<Lanes>,
    gathered: Vec<Lanes>,
}

impl ShipGroup {
    #[inline(always)]
    pub(super) fn assign(&mut self, rules: &Rules, odds: &Odds, cases: impl Iterator<Item = Case>) {
        self.cases.clear();
        self.cases.extend(cases);
        self.odds.clear();
        self.odds.resize(rules.cell_count(), 0.0);
        for &case in &self.cases {
            let share = share(odds, case);
            self.odds.iter_mut().zip(&odds.of(case).cells).for_each(|(sum, odds)| *sum += share * odds);
        }
        self.top = highest(&self.odds);
        self.cell_figures.resize(rules.cell_count(), Lanes::default());
    }

    /// Passes each cell's figures to the cells that share a placement with it.
    #[inline(always)]
    pub(super) fn gather(&mut self, rules: &Rules, belief: &Belief, odds: &Odds) {
        self.gathered.clear();
        self.gathered.resize(rules.cell_count(), Lanes::default());
        let cell_figures = &self.cell_figures[..];
        let gathered = &mut self.gathered[..];
        for &case in &self.cases {
            let share = share(odds, case);
            unrolled(
                rules.length(case.ship),
                #[inline(always)]
                |length| {
                    for (possible, &odds) in belief.placements(case).iter().zip(&odds.of(case).placements) {
                        let mut sum = cell_figures[possible.placement.first.index()];
                        for cell in possible.later_cells(length) {
                            sum += cell_figures[cell];
                        }
                        for cell in possible.cells(length) {
                            gathered[cell] += sum * (share * odds);
                        }
                    }
                },
            );
        }
    }

    /// The figures of the other cells of the placements over this one, weighted by those placements' odds.
    #[inline(always)]
    pub(super) fn neighbour_figures(&self, cell: usize) -> Lanes {
        self.gathered[cell] - self.cell_figures[cell] * self.odds[cell]
    }
}

/// How much a case counts in its group. A target is described as if it were known to be unfound.
#[inline(always)]
fn share(odds: &Odds, case: Case) -> f32 {
    if case.is_wounded { odds.of(case).chance } else { 1.0 }
}
