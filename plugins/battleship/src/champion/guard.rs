//! Guards against a hider that knows how the champion plays.
//!
//! A guarded champion expects the layouts that the best hider would favour, so that no habit pays. It also shakes its
//! weights anew in each game, so that no single layout is always found late.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Placement, Rules, Ship, Shot};

use crate::belief::Belief;
use crate::hiding_weights::{HidingWeights, neighbours};

/// At full strength, the shake moves a cell's weight by up to this share, either way.
const SHAKE: f32 = 0.8;
/// At this strength the guard expects the hider's habits in full. Past it, only the shake grows.
pub(super) const AGAINST_HABITS: f32 = 0.5;

#[derive(Debug)]
pub(super) struct Guard {
    expected: HidingWeights,
    shake: f32,
}

impl Guard {
    /// A guard against a hider with these weights. The strength goes up to 1, and 0 is no guard.
    pub(super) fn new(strength: f32, hider: &HidingWeights) -> Option<Self> {
        let expected = HidingWeights::EVEN.towards(hider, (strength / AGAINST_HABITS).min(1.0));
        (strength > 0.0).then_some(Self { expected, shake: SHAKE * strength * strength })
    }

    /// The placement's weight before the shake.
    pub(super) fn weight(&self, rules: &Rules, placement: Placement) -> f32 {
        self.expected.of(rules, placement)
    }

    /// Draws a factor for each cell, and multiplies each placement's weight by the mean of its cells' factors.
    pub(super) fn shake(&self, rules: &Rules, belief: &mut Belief, rng: &mut Rng) {
        let mut draw = || 1.0 + self.shake * (rng.below(2001) as f32 / 1000.0 - 1.0);
        let factors: Vec<_> = rules.cells().map(|_| draw()).collect();
        for (_, possible) in belief.placements_mut() {
            let sum: f32 = possible.placement.cells().map(|cell| factors[cell.index()]).sum();
            possible.weight *= sum / f32::from(possible.placement.length);
        }
    }

    /// Reweighs the placements beside a new hit. A hit that has no name is taken to be on the longest ship.
    pub(super) fn reweigh(&self, rules: &Rules, shot: Shot, belief: &mut Belief) {
        let Some(owner) = shot.ship else { return };
        let owner = if owner == Ship::UNNAMED { Ship(rules.ships().len() as u8 - 1) } else { owner };
        let around: Vec<_> = neighbours(rules, shot.cell).collect();
        for (ship, possible) in belief.placements_mut().filter(|(_, possible)| !possible.covers(shot.cell)) {
            for _ in possible.placement.cells().filter(|cell| around.contains(cell)) {
                possible.scale(self.expected.of_contact(rules, ship, owner));
            }
        }
    }
}
