//! Groups ships by the part that they play, so that one network serves every fleet.
//!
//! The *target* is the shortest ship that has no hit, and the *next target* is the second shortest. The *wounded*
//! ships, which are hit and still afloat, make one group.

use ringside_sdk::battleship::{Rules, Sea, Ship};

use super::belief::{Belief, unrolled};
use super::lanes::{Lanes, highest};
use super::odds::Odds;

/// The ships that have no hit, shortest first.
#[inline(always)]
pub(super) fn unfound(sea: &Sea) -> impl Iterator<Item = Ship> + Clone {
    sea.rules().ships().filter(|&ship| sea.hits(ship) == 0)
}

#[inline(always)]
pub(super) fn wounded(sea: &Sea) -> impl Iterator<Item = Ship> + Clone {
    sea.afloat().filter(|&ship| sea.hits(ship) > 0)
}

/// What the ships of one group mean for each cell.
#[derive(Clone, Debug, Default)]
pub(super) struct ShipGroup {
    pub ships: Vec<Ship>,
    pub odds: Vec<f32>,
    pub top: f32,
    /// The caller sets these figures about each cell before it calls `gather`.
    pub cell_figures: Vec<Lanes>,
    gathered: Vec<Lanes>,
}

impl ShipGroup {
    #[inline(always)]
    pub(super) fn assign(&mut self, rules: &Rules, odds: &Odds, ships: impl Iterator<Item = Ship>) {
        self.ships.clear();
        self.ships.extend(ships);
        self.odds.clear();
        self.odds.resize(rules.cell_count(), 0.0);
        for &ship in &self.ships {
            self.odds.iter_mut().zip(&odds.of(ship).cells).for_each(|(sum, odds)| *sum += odds);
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
        for &ship in &self.ships {
            unrolled(
                rules.length(ship),
                #[inline(always)]
                |length| {
                    for (possible, &odds) in belief.placements(ship).iter().zip(&odds.of(ship).placements) {
                        let mut sum = cell_figures[possible.placement.first.index()];
                        for cell in possible.later_cells(length) {
                            sum += cell_figures[cell];
                        }
                        for cell in possible.cells(length) {
                            gathered[cell] += sum * odds;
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
