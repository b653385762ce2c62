//! Tells skill from luck in a game.
//!
//! Shots a board vary by about 11, and one choice is worth a few thousandths. One network learns the misses still to
//! come, and another what a hit on each ship is worth. A shot's *luck* is that worth times the gap between what it
//! found and its chance of finding it. The chances are unbiased, so luck averages 0 however wrong the networks are,
//! and taking it off a result removes noise and nothing else.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Sea, Ship};

use super::learner::Learner;
use crate::champion::cover::Cover;
use crate::champion::lanes::{Lanes, sum};
use crate::champion::network::{Activity, INPUTS, OUTPUTS};
use crate::champion::odds::Odds;
use crate::champion::role::unfound;
use crate::champion::survey::Candidate;

/// The most ships that a fleet may have in training.
pub(super) const SHIPS: usize = 5;
const SHIP_INPUTS: usize = 11;
/// Shots for each unit of a network's output.
const SCALE: f32 = 5.0;
/// Which of a candidate's inputs bear most on the worth of a hit.
const TELLING_INPUTS: [usize; 17] = [21, 31, 36, 39, 42, 45, 50, 56, 59, 64, 66, 68, 72, 73, 74, 78, 79];

pub(super) struct Critic {
    pub misses: Learner,
    pub worth: Learner,
}

/// One shot, as the critic saw it.
pub(super) struct Review {
    position: ([f32; INPUTS], Activity),
    shot: ([f32; INPUTS], Activity),
    /// For each ship: 1 if it was hit, less the chance of that.
    surprise: [f32; OUTPUTS],
}

impl Review {
    /// The misses expected from before this shot to the end.
    pub(super) fn expected(&self) -> f32 {
        SCALE * self.position.1.outputs[0]
    }

    /// The misses that chance added.
    pub(super) fn luck(&self) -> f32 {
        SCALE * self.surprise.iter().zip(&self.shot.1.outputs).map(|(surprise, worth)| surprise * worth).sum::<f32>()
    }
}

impl Critic {
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self { misses: Learner::new(rng), worth: Learner::new(rng) }
    }

    #[inline(always)]
    pub(super) fn review(
        &self,
        sea: &Sea,
        odds: &Odds,
        cover: &Cover,
        chosen: &Candidate,
        surprise: [f32; OUTPUTS],
    ) -> Review {
        let mut position = [0.0; INPUTS];
        for ship in sea.afloat() {
            position[ship.index() * SHIP_INPUTS..][..SHIP_INPUTS].copy_from_slice(&describe_ship(sea, odds, ship));
        }
        if let Some(quarry) = unfound(sea).next() {
            let plan = describe_plan(sea, odds, cover, quarry);
            position[SHIPS * SHIP_INPUTS..][..plan.as_flattened().len()].copy_from_slice(plan.as_flattened());
        }
        let mut shot = position;
        let (rest, telling) = shot.split_at_mut(INPUTS - TELLING_INPUTS.len());
        telling.copy_from_slice(&TELLING_INPUTS.map(|input| chosen.inputs[input]));
        let here = &mut rest[INPUTS - TELLING_INPUTS.len() - 2 * SHIPS..];
        here.fill(0.0);
        for ship in sea.afloat() {
            let over = odds.of(ship).cells[chosen.cell.index()];
            let unit = odds.of(ship).unit;
            here[2 * ship.index()..][..2].copy_from_slice(&[2.0 * over, (over / unit).ln_1p()]);
        }
        Review {
            position: (position, self.misses.network.run(&position)),
            shot: (shot, self.worth.network.run(&shot)),
            surprise,
        }
    }

    /// Learns from a shot. Luck aside, the game took `excess` more misses than expected, `jolt` of them at this shot.
    #[inline(always)]
    pub(super) fn learn(&mut self, review: &Review, excess: f32, jolt: f32) {
        let mut wish = [0.0; OUTPUTS];
        wish[0] = excess;
        self.misses.nudge(&review.position.0, &review.position.1, &wish);
        self.worth.nudge(&review.shot.0, &review.shot.1, &review.surprise.map(|surprise| surprise * jolt));
    }
}

#[inline(always)]
fn describe_ship(sea: &Sea, odds: &Odds, ship: Ship) -> [f32; SHIP_INPUTS] {
    let own = odds.of(ship);
    let mut inputs = [0.0; SHIP_INPUTS];
    let berths = 1.0 / own.unit;
    let length = sea.rules().length(ship) as f32;
    if sea.hits(ship) == 0 {
        let typical = sum(&own.cells, |odds| odds * odds) / length;
        let spread = sum(&own.cells, f32::sqrt);
        let slowness = 0.04 / typical;
        let breadth = spread * spread / (50.0 * length);
        inputs[..6].copy_from_slice(&[1.0, berths / 100.0, berths.sqrt() / 8.0, 0.05 / own.top, slowness, breadth]);
    } else {
        let free_shots = unfound(sea).next().map_or(0.0, |quarry| {
            own.cells.iter().zip(&odds.of(quarry).cells).map(|(own, quarry)| own * quarry).sum::<f32>()
        });
        let doubt = sum(&own.cells, |odds| odds * (1.0 - odds)) / 2.0;
        inputs[6..].copy_from_slice(&[1.0, berths.ln() / 2.0, 0.2 / own.top.max(0.1), doubt, 8.0 * free_shots]);
    }
    inputs
}

/// At each price: the shots that the plan takes, the odds that it leaves, and the two in one figure.
#[inline(always)]
fn describe_plan(sea: &Sea, odds: &Odds, cover: &Cover, quarry: Ship) -> [[f32; 8]; 3] {
    let odds = odds.of(quarry);
    let rules = sea.rules();
    let mut shots = Lanes::default();
    let mut left = Lanes::default();
    let mut early = Lanes::default();
    for (cell, &here) in odds.cells.iter().enumerate().filter(|&(_, &odds)| odds > 0.0) {
        shots += Lanes::splat(1.0) - cover.spared[cell];
        left += cover.spared[cell] * cover.yields[cell];
        early += (Lanes::splat(1.0) - cover.spared[cell]) * here;
    }
    let per_berth = odds.unit * rules.directions().len() as f32 / rules.length(quarry) as f32;
    [(shots * 0.04).0, (left * (2.0 * per_berth)).0, early.0]
}
