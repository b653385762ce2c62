//! Ships by the part that they play, so that one network serves every fleet.
//!
//! The *quarry* is the shortest ship that has no hit, and the *runner-up* is the next. The *wounded* count as one.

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

/// What the ships of one role mean for each cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Role {
    pub ships: Vec<Ship>,
    pub odds: Vec<f32>,
    pub top: f32,
    /// Figures about each cell, for `gather`.
    pub traits: Vec<Lanes>,
    gathered: Vec<Lanes>,
}

impl Role {
    #[inline(always)]
    pub(super) fn cast(&mut self, rules: &Rules, odds: &Odds, ships: impl Iterator<Item = Ship>) {
        self.ships.clear();
        self.ships.extend(ships);
        self.odds.clear();
        self.odds.resize(rules.cell_count(), 0.0);
        for &ship in &self.ships {
            self.odds.iter_mut().zip(&odds.of(ship).cells).for_each(|(sum, odds)| *sum += odds);
        }
        self.top = highest(&self.odds);
        self.traits.resize(rules.cell_count(), Lanes::default());
    }

    /// Passes each cell's traits to the cells that share a berth with it.
    #[inline(always)]
    pub(super) fn gather(&mut self, rules: &Rules, belief: &Belief, odds: &Odds) {
        self.gathered.clear();
        self.gathered.resize(rules.cell_count(), Lanes::default());
        let traits = &self.traits[..];
        let gathered = &mut self.gathered[..];
        for &ship in &self.ships {
            unrolled(
                rules.length(ship),
                #[inline(always)]
                |length| {
                    for (berth, &odds) in belief.berths(ship).iter().zip(&odds.of(ship).berths) {
                        let mut sum = traits[berth.placement.first.index()];
                        for cell in berth.later_cells(length) {
                            sum += traits[cell];
                        }
                        for cell in berth.cells(length) {
                            gathered[cell] += sum * odds;
                        }
                    }
                },
            );
        }
    }

    /// The traits of the other cells of the berths over this one, weighted by those berths' odds.
    #[inline(always)]
    pub(super) fn company(&self, cell: usize) -> Lanes {
        self.gathered[cell] - self.traits[cell] * self.odds[cell]
    }
}
