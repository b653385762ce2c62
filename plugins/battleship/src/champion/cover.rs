//! A plan for covering the placements of the shortest ship that has not been found.
//!
//! Put a price on a shot, in placements. The best plan at that price is the set of cells for which the price of the
//! shots plus the number of placements that they all miss is least. A low price gives a full cover, and a high one only
//! the next few shots. Finding such a set is hard, so each cell gets a share in it, and again and again moves that
//! share towards its best answer to the others. The shares settle into a lattice that fits around the shots already
//! fired. They are kept from turn to turn, for eight prices at once.

use ringside_sdk::battleship::{Rules, Ship};

use super::lanes::Lanes;
use super::odds::ShipOdds;
use crate::belief::{PossiblePlacement, unrolled};

/// The prices of a shot, in placements for each direction that ships can take.
const PRICES: Lanes = Lanes([0.15, 0.2, 0.375, 0.4, 0.625, 0.875, 1.125, 1.5]);
/// How sharply a cell's share responds to a gap between the price and its gain.
const SHARPNESS: Lanes = Lanes([10.0, 4.0, 8.0, 3.5, 5.0, 5.0, 5.0, 4.0]);
/// A share moves only this part of the way to its best answer. All cells move at once, and would otherwise oscillate.
const DAMPING: f32 = 0.45;
const ITERATIONS: usize = 3;
const FIRST_ITERATIONS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Cover {
    ship: Option<Ship>,
    /// How far the plan leaves each cell unshot, from just over 0 to 1.
    pub unshot: Vec<Lanes>,
    /// The placements that a shot at each cell would cover and the rest of the plan would not, in the units of the
    /// prices.
    pub gains: Vec<Lanes>,
}

impl Cover {
    #[inline(always)]
    pub(super) fn revise(&mut self, rules: &Rules, ship: Ship, placements: &[PossiblePlacement], odds: &ShipOdds) {
        let fresh = self.ship.replace(ship) != Some(ship);
        if fresh {
            self.unshot = vec![Lanes::splat(0.6); rules.cell_count()];
            self.gains = vec![Lanes::default(); rules.cell_count()];
        }
        let scale = 1.0 / (odds.unit * rules.directions().len() as f32);
        let unshot = &mut self.unshot[..];
        let gains = &mut self.gains[..];
        let iterations = if fresh { FIRST_ITERATIONS } else { ITERATIONS };
        for _ in 0..iterations {
            gains.fill(Lanes::default());
            unrolled(
                rules.length(ship),
                #[inline(always)]
                |length| {
                    for (possible, &odds) in placements.iter().zip(&odds.placements) {
                        let missed = possible.cells(length).fold(Lanes::splat(odds), |odds, cell| odds * unshot[cell]);
                        possible.cells(length).for_each(|cell| gains[cell] += missed);
                    }
                },
            );
            for (unshot, gains) in unshot.iter_mut().zip(&mut *gains) {
                *gains = gains.zip(*unshot, |missed, unshot| missed * scale / unshot);
                let gap = (PRICES - *gains) * SHARPNESS;
                *unshot = unshot.zip(gap, |unshot, gap| {
                    let answer = 0.501 + 0.499 * gap / (1.0 + gap * gap).sqrt();
                    unshot + DAMPING * (answer - unshot)
                });
            }
        }
    }
}
