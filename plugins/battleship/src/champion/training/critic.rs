//! Tells skill from luck in a game.
//!
//! Shots a board vary by about 11, and one choice is worth a few thousandths. One network learns the misses still to
//! come, and another what a hit on each ship is worth. A shot's *luck* is that worth times the gap between what it
//! found and its chance of finding it. The chances are unbiased, so luck averages 0 however wrong the networks are,
//! and taking it off a result removes noise and nothing else.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Reveal, Sea};

use super::learner::Learner;
use crate::belief::Case;
use crate::champion::cover::Cover;
use crate::champion::features::Candidate;
use crate::champion::lanes::{Lanes, sum};
use crate::champion::network::{Activations, INPUTS, NAMED_INPUTS, OUTPUTS};
use crate::champion::odds::Odds;

/// The most ships that a fleet may have in training.
pub(super) const SHIPS: usize = 5;
const SHIP_INPUTS: usize = 11;
/// One unit of a network's output stands for this many shots.
const SCALE: f32 = 5.0;
/// Which of a candidate's inputs bear most on the worth of a hit.
const KEY_INPUTS: [usize; 17] = [21, 31, 36, 39, 42, 45, 50, 56, 59, 64, 66, 68, 72, 73, 74, 78, 79];

pub(super) struct Critic {
    pub misses: Learner,
    pub worth: Learner,
}

/// One shot, as the critic saw it.
pub(super) struct ShotEstimate {
    position: NetworkRun,
    shot: NetworkRun,
    /// Each ship's surprise is 1 if it was hit and 0 if not, less its chance of being hit.
    surprise: [f32; OUTPUTS],
}

/// What a network was given, and what it made of that.
struct NetworkRun {
    inputs: [f32; INPUTS],
    activations: Activations,
}

impl ShotEstimate {
    /// The misses expected from before this shot to the end.
    pub(super) fn expected(&self) -> f32 {
        SCALE * self.position.activations.outputs[0]
    }

    /// The misses that chance added.
    pub(super) fn luck(&self) -> f32 {
        let worths = &self.shot.activations.outputs;
        SCALE * self.surprise.iter().zip(worths).map(|(surprise, worth)| surprise * worth).sum::<f32>()
    }
}

impl Critic {
    pub(super) fn new(inputs: usize, rng: &mut Rng) -> Self {
        Self { misses: Learner::new(inputs, rng), worth: Learner::new(inputs, rng) }
    }

    #[inline(always)]
    pub(super) fn estimate(
        &self,
        sea: &Sea,
        odds: &Odds,
        cover: &Cover,
        chosen: &Candidate,
        surprise: [f32; OUTPUTS],
    ) -> ShotEstimate {
        let mut position = [0.0; INPUTS];
        for case in odds.cases() {
            let inputs = position[case.ship.index() * SHIP_INPUTS..].iter_mut();
            inputs.zip(describe_ship(sea, odds, case)).for_each(|(sum, input)| *sum += odds.of(case).chance * input);
        }
        if let Some(target) = odds.sought().next() {
            let plan = describe_plan(sea, odds, cover, target);
            let inputs = position[SHIPS * SHIP_INPUTS..].iter_mut();
            inputs.zip(plan.as_flattened()).for_each(|(input, figure)| *input = odds.of(target).chance * figure);
        }
        let is_unnamed = sea.rules().reveal() != Reveal::Ship;
        if is_unnamed {
            let doubt = describe_doubt(odds);
            position[NAMED_INPUTS..][..doubt.as_flattened().len()].copy_from_slice(doubt.as_flattened());
        }
        let mut shot = position;
        let (named, unnamed) = shot.split_at_mut(NAMED_INPUTS);
        let (wounded_here, doubt_inputs) = unnamed.split_at_mut(SHIPS);
        wounded_here.fill(0.0);
        doubt_inputs.copy_from_slice(&chosen.inputs[INPUTS - doubt_inputs.len()..]);
        let (rest, key_inputs) = named.split_at_mut(NAMED_INPUTS - KEY_INPUTS.len());
        key_inputs.copy_from_slice(&KEY_INPUTS.map(|input| chosen.inputs[input]));
        let here = &mut rest[NAMED_INPUTS - KEY_INPUTS.len() - 2 * SHIPS..];
        here.fill(0.0);
        for case in odds.cases() {
            let over = odds.of(case).chance * odds.of(case).cells[chosen.cell.index()];
            let unit = odds.of(case).unit;
            if is_unnamed && case.is_wounded {
                wounded_here[case.ship.index()] = 3.0 * over;
            } else {
                here[2 * case.ship.index()..][..2].copy_from_slice(&[2.0 * over, (over / unit).ln_1p()]);
            }
        }
        ShotEstimate {
            position: NetworkRun { inputs: position, activations: self.misses.network.run(&position) },
            shot: NetworkRun { inputs: shot, activations: self.worth.network.run(&shot) },
            surprise,
        }
    }

    /// Learns from a shot. Luck aside, the game took `excess` more misses than expected, `td_error` of them at this
    /// shot.
    #[inline(always)]
    pub(super) fn learn(&mut self, estimate: &ShotEstimate, excess: f32, td_error: f32) {
        let ShotEstimate { position, shot, surprise } = estimate;
        let mut change = [0.0; OUTPUTS];
        change[0] = excess;
        self.misses.add_gradient(&position.inputs, &position.activations, &change);
        self.worth.add_gradient(&shot.inputs, &shot.activations, &surprise.map(|surprise| surprise * td_error));
    }
}

#[inline(always)]
fn describe_ship(sea: &Sea, odds: &Odds, case: Case) -> [f32; SHIP_INPUTS] {
    let own = odds.of(case);
    let mut inputs = [0.0; SHIP_INPUTS];
    let placements = 1.0 / own.unit;
    let length = sea.rules().length(case.ship) as f32;
    if !case.is_wounded {
        let typical = sum(&own.cells, |odds| odds * odds) / length;
        let spread = sum(&own.cells, f32::sqrt);
        let slowness = 0.04 / typical;
        let breadth = spread * spread / (50.0 * length);
        inputs[..6].copy_from_slice(&[
            1.0,
            placements / 100.0,
            placements.sqrt() / 8.0,
            0.05 / own.top,
            slowness,
            breadth,
        ]);
    } else {
        let free_shots = odds.sought().next().map_or(0.0, |target| {
            own.cells.iter().zip(&odds.of(target).cells).map(|(own, target)| own * target).sum::<f32>()
        });
        let doubt = sum(&own.cells, |odds| odds * (1.0 - odds)) / 2.0;
        inputs[6..].copy_from_slice(&[1.0, placements.ln() / 2.0, 0.2 / own.top.max(0.1), doubt, 8.0 * free_shots]);
    }
    inputs
}

/// For each ship: how unsure it is whether the ship is unfound, the root of its chance of being wounded, and the cells
/// that it then has left.
#[inline(always)]
fn describe_doubt(odds: &Odds) -> [[f32; 3]; SHIPS] {
    let mut inputs = [[0.0; 3]; SHIPS];
    for case in odds.cases() {
        let own = odds.of(case);
        let [unsure, wounded, unhit] = &mut inputs[case.ship.index()];
        if case.is_wounded {
            *wounded = own.chance.sqrt();
            *unhit = own.chance * own.unhit / 2.0;
        } else {
            *unsure = 4.0 * own.chance * (1.0 - own.chance);
        }
    }
    inputs
}

/// At each price: the shots that the plan takes, the odds that it leaves, and the two in one figure.
#[inline(always)]
fn describe_plan(sea: &Sea, odds: &Odds, cover: &Cover, target: Case) -> [[f32; 8]; 3] {
    let odds = odds.of(target);
    let rules = sea.rules();
    let mut shots = Lanes::default();
    let mut left = Lanes::default();
    let mut early = Lanes::default();
    for (cell, &here) in odds.cells.iter().enumerate().filter(|&(_, &odds)| odds > 0.0) {
        shots += Lanes::splat(1.0) - cover.unshot[cell];
        left += cover.unshot[cell] * cover.gains[cell];
        early += (Lanes::splat(1.0) - cover.unshot[cell]) * here;
    }
    let per_placement = odds.unit * rules.directions().len() as f32 / rules.length(target.ship) as f32;
    [(shots * 0.04).0, (left * (2.0 * per_placement)).0, early.0]
}
