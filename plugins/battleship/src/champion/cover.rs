//! A plan for covering the berths of the shortest ship that has not been found.
//!
//! Put a price on a shot, in berths. The best plan at that price is the set of cells for which the price of the shots
//! plus the number of berths that they all miss is least. A low price gives a full cover, and a high one only the next
//! few shots. Finding such a set is hard, so each cell gets a share in it, and again and again moves that share towards
//! its best answer to the others. The shares settle into a lattice that fits around the shots already fired. They are
//! kept from turn to turn, for eight prices at once.

use ringside_sdk::battleship::{Rules, Ship};

use super::belief::{Berth, unrolled};
use super::lanes::Lanes;
use super::odds::ShipOdds;

/// In berths for each direction that ships can take.
const PRICES: Lanes = Lanes([0.15, 0.2, 0.375, 0.4, 0.625, 0.875, 1.125, 1.5]);
/// How sharply a cell answers a gap between the price and its yield.
const SHARPNESS: Lanes = Lanes([10.0, 4.0, 8.0, 3.5, 5.0, 5.0, 5.0, 4.0]);
/// Cells all move at once, and would swing back and forth if they went the whole way.
const STRIDE: f32 = 0.45;
const SWEEPS: usize = 3;
const FIRST_SWEEPS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Cover {
    ship: Option<Ship>,
    /// How far the plan leaves each cell unshot, from just over 0 to 1.
    pub spared: Vec<Lanes>,
    /// The berths that a shot at each cell would cover and the rest of the plan would not, in the units of the prices.
    pub yields: Vec<Lanes>,
}

impl Cover {
    #[inline(always)]
    pub(super) fn revise(&mut self, rules: &Rules, ship: Ship, berths: &[Berth], odds: &ShipOdds) {
        let fresh = self.ship.replace(ship) != Some(ship);
        if fresh {
            self.spared = vec![Lanes::splat(0.6); rules.cell_count()];
            self.yields = vec![Lanes::default(); rules.cell_count()];
        }
        let scale = 1.0 / (odds.unit * rules.directions().len() as f32);
        let spared = &mut self.spared[..];
        let yields = &mut self.yields[..];
        for _ in 0..if fresh { FIRST_SWEEPS } else { SWEEPS } {
            yields.fill(Lanes::default());
            unrolled(
                rules.length(ship),
                #[inline(always)]
                |length| {
                    for (berth, &odds) in berths.iter().zip(&odds.berths) {
                        let missed = berth.cells(length).fold(Lanes::splat(odds), |odds, cell| odds * spared[cell]);
                        berth.cells(length).for_each(|cell| yields[cell] += missed);
                    }
                },
            );
            for (spared, yields) in spared.iter_mut().zip(&mut *yields) {
                *yields = yields.zip(*spared, |missed, spared| missed * scale / spared);
                let gap = (PRICES - *yields) * SHARPNESS;
                *spared = spared.zip(gap, |spared, gap| {
                    let answer = 0.501 + 0.499 * gap / (1.0 + gap * gap).sqrt();
                    spared + STRIDE * (answer - spared)
                });
            }
        }
    }
}
