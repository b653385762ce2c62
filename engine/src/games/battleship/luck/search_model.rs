//! A rough model of the search for the unfound ships, which says how much it matters to find one of them.
//!
//! Each ship is found after an exponential time, at a rate that grows with the square of its length, and the search
//! lasts until the last is found. The unit of time is the mean for the shortest ship of the fleet.

use std::array;

use ringside_sdk::battleship::{Rules, Ship};

use super::history::ShipSet;

/// The integrals over time are sums over so many moments, which are spaced evenly in the shortest ship's chance of
/// being unfound.
const MOMENTS: usize = 16;

/// A figure for each moment.
type Curve = [f32; MOMENTS];

pub(super) struct SearchModel {
    /// Each ship's chance of being unfound.
    unfound: Vec<Curve>,
    /// How quickly that chance falls.
    falling: Vec<Curve>,
}

/// What the model says of one ship, while some others are unfound.
pub(super) struct Forecast {
    /// The chance that the ship is the last to be found.
    pub last: f32,
    /// The time that finding it now would save, where each moment counts for as much as is then left of the search.
    pub saving: f32,
    /// The time that the others take, counted in the same way.
    pub others: f32,
}

impl SearchModel {
    pub fn new(rules: &Rules) -> Self {
        let rate = |ship| (rules.length(ship) as f32 / rules.length(Ship(0)) as f32).powi(2);
        let shortest: Curve = array::from_fn(|moment| (moment as f32 + 0.5) / MOMENTS as f32);
        let unfound = |rate| shortest.map(|chance| chance.powf(rate));
        let falling = |rate| shortest.map(|chance| rate * chance.powf(rate - 1.0));
        Self {
            unfound: rules.ships().map(rate).map(unfound).collect(),
            falling: rules.ships().map(rate).map(falling).collect(),
        }
    }

    pub fn forecast(&self, ship: Ship, others: ShipSet) -> Forecast {
        let mut others_found = [1.0; MOMENTS];
        for other in others.iter() {
            let unfound = &self.unfound[other.index()];
            for moment in 0..MOMENTS {
                others_found[moment] *= 1.0 - unfound[moment];
            }
        }
        Forecast {
            last: mean_product(&others_found, &self.falling[ship.index()]),
            saving: mean_product(&others_found, &self.unfound[ship.index()]),
            others: 1.0 - mean_product(&others_found, &[1.0; MOMENTS]),
        }
    }
}

/// The mean over the moments of two curves' product. It keeps four sums, so that the compiler may add them side by side.
#[inline]
fn mean_product(one: &Curve, other: &Curve) -> f32 {
    let mut sums = [0.0; 4];
    for moment in 0..MOMENTS {
        sums[moment % 4] += one[moment] * other[moment];
    }
    (sums[0] + sums[2] + (sums[1] + sums[3])) / MOMENTS as f32
}
