//! A rough model of the search for the unfound ships, which says how much it matters to find one of them.
//!
//! Each ship is found after an exponential time, at a rate that grows with the square of its length, and the search
//! lasts until the last is found. The unit of time is the mean for the shortest ship of the fleet.

use std::array;

use ringside_sdk::battleship::{Rules, Ship};

use super::course::ShipSet;

/// The integrals over time are sums over so many moments, which are spaced evenly in the shortest ship's chance of
/// being unfound.
const MOMENTS: usize = 16;

pub(super) struct Race {
    rates: Vec<f32>,
    /// Each ship's chance of being unfound at each moment.
    unfound: Vec<[f32; MOMENTS]>,
}

/// What the model says of one ship, while some others are unfound.
pub(super) struct Outlook {
    /// The chance that the ship is the last to be found.
    pub last: f32,
    /// The time that finding it now would save, where each moment counts for as much as is then left of the search.
    pub saving: f32,
    /// The time that the others take, counted in the same way.
    pub others: f32,
}

impl Race {
    pub fn new(rules: &Rules) -> Self {
        let rate = |ship| (rules.length(ship) as f32 / rules.length(Ship(0)) as f32).powi(2);
        let rates: Vec<_> = rules.ships().map(rate).collect();
        let unfound = rates.iter().map(|&rate| array::from_fn(|moment| shortest_unfound(moment).powf(rate))).collect();
        Self { rates, unfound }
    }

    pub fn outlook(&self, ship: Ship, mut others: ShipSet) -> Outlook {
        let mut others_found = [1.0; MOMENTS];
        while let Some(other) = others.shortest() {
            others = others.without(other);
            for (found, unfound) in others_found.iter_mut().zip(&self.unfound[other.index()]) {
                *found *= 1.0 - unfound;
            }
        }
        let mut sums = Outlook { last: 0.0, saving: 0.0, others: 0.0 };
        for (moment, (found, unfound)) in others_found.iter().zip(&self.unfound[ship.index()]).enumerate() {
            sums.last += found * unfound / shortest_unfound(moment);
            sums.saving += found * unfound;
            sums.others += 1.0 - found;
        }
        let step = 1.0 / MOMENTS as f32;
        let rate = self.rates[ship.index()];
        Outlook { last: sums.last * rate * step, saving: sums.saving * step, others: sums.others * step }
    }
}

#[inline]
fn shortest_unfound(moment: usize) -> f32 {
    (moment as f32 + 0.5) / MOMENTS as f32
}
