//! Unbiased estimates of what a shot will find, from whole layouts drawn to fit the shots so far.
//!
//! The engine's reports take a ship's chance given where the others really lie. Training can afford to average that
//! chance over several layouts, which leaves less noise.
//!
//! Where hits are unnamed, such chances would tell the critic more than the hunter knows, and most of the noise would
//! stay. There the hunter's own odds stand in, at the price of a slight bias.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Cell, Mark, Placement, PlacementSet, Reveal, Rules, Sea, Ship, Shot};

use super::critic::SHIPS;
use crate::belief::{Belief, Case};
use crate::champion::network::OUTPUTS;
use crate::champion::odds::Odds;

const SAMPLES: usize = 6;

/// Each ship's placements that agree with the shots so far.
#[derive(Clone)]
pub(super) struct Sampler(Vec<PlacementSet>);

impl Sampler {
    pub(super) fn new(rules: &Rules) -> Self {
        Self(rules.ships().map(|ship| PlacementSet::new(rules, ship)).collect())
    }

    #[inline(always)]
    pub(super) fn record(&mut self, shot: Shot) {
        for (ship, placements) in (0..).map(Ship).zip(&mut self.0) {
            placements.record(shot.cell, shot.ship == Some(ship));
        }
    }

    /// Each ship's chance of covering the cell: in each layout, the share that do among its placements that fit the
    /// rest.
    #[inline(always)]
    pub(super) fn chances(&self, sea: &Sea, belief: &Belief, cell: Cell, rng: &mut Rng) -> [f32; SHIPS] {
        let afloat: Vec<_> = belief.cases(sea).collect();
        let mut chances = [0.0; SHIPS];
        let mut layout = Vec::with_capacity(afloat.len());
        let samples = if afloat.len() == 1 { 1 } else { SAMPLES };
        for _ in 0..samples {
            while !try_layout(&afloat, belief, rng, &mut layout) {}
            for ship in sea.afloat().filter(|ship| self.0[ship.index()].over(cell) > 0) {
                let mut fitting = self.0[ship.index()].clone();
                for (_, placement) in layout.iter().filter(|&&(other, _)| other != ship) {
                    placement.cells().for_each(|taken| _ = fitting.record(taken, false));
                }
                chances[ship.index()] += fitting.over(cell) as f32 / (fitting.count() as usize * samples) as f32;
            }
        }
        chances
    }
}

/// What a shot found less its chance, where hits are unnamed.
///
/// The surprise of a hit is shared out by who may lie there: each unfound ship, and then all wounded ones. The last two
/// figures are for the sinking of a ship of the shortest length, and of any other.
#[inline(always)]
pub(super) fn unnamed_surprise(sea: &Sea, belief: &Belief, odds: &Odds, shot: Shot) -> [f32; OUTPUTS] {
    let mut surprise = [0.0; OUTPUTS];
    let (hits, sinkings) = surprise.split_at_mut(SHIPS + 1);
    for case in odds.cases() {
        let own = odds.of(case);
        let index = if case.is_wounded { SHIPS } else { case.ship.index() };
        hits[index] += own.chance * own.cells[shot.cell.index()];
    }
    let chance: f32 = hits.iter().sum();
    let scale = (f32::from(shot.ship.is_some()) - chance.min(1.0)) / chance.max(f32::MIN_POSITIVE);
    hits.iter_mut().for_each(|share| *share *= scale);
    let kind = |ship| usize::from(sea.rules().length(ship) > sea.rules().length(Ship(0)));
    for case in odds.wounded().filter(|_| sea.rules().reveal() == Reveal::Sunk) {
        let own = odds.of(case);
        let is_last =
            |placement: Placement| placement.cells().filter(|&cell| sea.mark(cell) == Mark::Unknown).eq([shot.cell]);
        let sinking = belief.placements(case).iter().zip(&own.placements).filter(|(one, _)| is_last(one.placement));
        sinkings[kind(case.ship)] -= own.chance * sinking.map(|(_, chance)| chance).sum::<f32>();
    }
    if let Some(ship) = shot.ship.filter(|_| shot.sunk) {
        sinkings[kind(ship)] += 1.0;
    }
    surprise
}

/// Puts each ship anywhere that it may lie, and tells whether none overlap. The sea may have at most 128 cells.
#[inline(always)]
fn try_layout(afloat: &[Case], belief: &Belief, rng: &mut Rng, layout: &mut Vec<(Ship, Placement)>) -> bool {
    let mut taken = 0u128;
    layout.clear();
    afloat.iter().rev().all(|&case| {
        let placements = belief.placements(case);
        let placement = placements[rng.below(placements.len())].placement;
        let cells: u128 = placement.cells().map(|cell| 1 << cell.0).sum();
        let is_clear = taken & cells == 0;
        taken |= cells;
        layout.push((case.ship, placement));
        is_clear
    })
}
