//! Which ships the unnamed hits belong to.

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Mark, Sea, Ship};

use super::explanations::Explanations;
use super::{Belief, Case, scaling};

/// A figure for each way in which each ship can lie: a weight before the hits are accounted for, and then a chance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shares {
    /// This is for all of a ship's unfound placements together.
    pub unfound: [f32; MAX_SHIPS],
    /// This is for each of a ship's wounded placements. It is empty once the ship is settled.
    pub wounded: [Vec<f32>; MAX_SHIPS],
}

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attribution {
    pub shares: Shares,
    /// The unnamed hits, in reading order.
    pub hits: Vec<Cell>,
    /// How many layouts fit the answers if ships may overlap in cells that have not been shot. It is `None` if they
    /// could not be counted, and the shares are then rough.
    pub layouts: Option<f64>,
    explanations: Explanations,
    is_summed: bool,
}

impl Attribution {
    /// Works out the shares, with every placement as likely as any other.
    pub(crate) fn update(&mut self, belief: &Belief, sea: &Sea) {
        self.hits.clear();
        self.hits.extend(sea.rules().cells().filter(|&cell| sea.mark(cell) == Mark::Hit(Ship::UNNAMED)));
        self.is_summed = self.explanations.build(belief, sea, &self.hits);
        self.shares.unfound.fill(0.0);
        self.shares.wounded.iter_mut().for_each(Vec::clear);
        for ship in belief.unsettled(sea) {
            self.shares.unfound[ship.index()] = belief.placements(Case::unfound(ship)).len() as f32;
            self.shares.wounded[ship.index()].resize(belief.placements(Case::wounded(ship)).len(), 1.0);
        }
        self.layouts = self.weigh(belief, sea);
    }

    /// Turns weights that the caller has put in `shares` since the last update into chances. It gives the weight of all
    /// layouts, if that is known.
    pub(crate) fn weigh(&mut self, belief: &Belief, sea: &Sea) -> Option<f64> {
        let total = if self.is_summed { self.explanations.weigh(&mut self.shares) } else { None };
        if total.is_none() {
            scaling::weigh(belief, sea, &self.hits, &mut self.shares);
        }
        total
    }

    /// Adds to each cell's score the ship's chance of lying over that cell and a hit, times `weight`.
    #[inline]
    pub(crate) fn add_wounded(&self, belief: &Belief, ship: Ship, weight: f32, scores: &mut [f32]) {
        let placements = belief.placements(Case::wounded(ship));
        for (possible, chance) in placements.iter().zip(&self.shares.wounded[ship.index()]) {
            possible.placement.cells().for_each(|cell| scores[cell.index()] += weight * chance);
        }
    }
}
