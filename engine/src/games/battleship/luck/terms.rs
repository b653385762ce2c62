//! The terms of a game's luck. Each sums, over all ships and shots, the surprise times a figure of the shot times a
//! figure of the phase. A *phase* lasts until the next ship is found.
//!
//! The report of a sequential test works out its verdict again from these terms, so changing one changes stored verdicts.

use std::array;

use ringside_sdk::battleship::{Reveal, Rules, Ship};
use wide::f32x8;

use super::Attempt;
use super::history::{FreshShot, ShipSet};
use super::search_model::SearchModel;

/// An unfound ship has this many figures of a shot, and this many of a phase.
const SEARCH_SHOT: usize = 6;
const SEARCH_PHASE: usize = 6;
/// A ship that has been hit is *wounded*, and has this many of each.
const WOUNDED_SHOT: usize = 3;
const WOUNDED_PHASE: usize = 4;

const SEARCH_TERMS: usize = SEARCH_SHOT * SEARCH_PHASE;
pub(super) const TERMS: usize = SEARCH_TERMS + WOUNDED_SHOT * WOUNDED_PHASE;

/// The weights that suit a good hunter, as far as two terms can.
pub(super) fn first_weights(rules: &Rules) -> Vec<f64> {
    let mut weights = vec![0.0; TERMS];
    // The first term's figures are the saving and the root of the share of placements left. It weighs more where ships
    // may lie on diagonals, since the search then takes longer.
    weights[0] = if rules.diagonal() { -6.0 } else { -4.0 };
    // The first term of the wounded ships has figures of 1, so its weight is what any hit on such a ship saves.
    weights[SEARCH_TERMS] = if rules.reveal() == Reveal::Ship { -1.5 } else { -0.3 };
    weights
}

/// Adds a group's part to the terms.
pub(super) struct GroupTerms<'a> {
    sums: &'a mut [f32],
    rules: &'a Rules,
    search: &'a SearchModel,
    ships: &'a [Ship],
    /// A sweep is the cells of the sea over the shortest ship's length. It is the scale of a search in shots.
    sweep: f32,
    per_sweep: f32,
    per_placement: f32x8,
    per_cell: f32x8,
    /// The ships that are unfound in the current phase.
    unfound: ShipSet,
    /// This mask has the lane of the shortest of them, whose rival is the next shortest.
    is_shortest_unfound: f32x8,
    /// The sums over the current phase of the surprise times each figure of a search's shot, and times the chance.
    of_phase: [f32x8; SEARCH_SHOT + 1],
}

impl<'a> GroupTerms<'a> {
    /// `placements` is how many each of the `ships` has in an empty sea.
    pub fn new(
        rules: &'a Rules,
        search: &'a SearchModel,
        ships: &'a [Ship],
        placements: f32x8,
        sums: &'a mut [f32],
    ) -> Self {
        let sweep = rules.cell_count() as f32 / rules.length(Ship(0)) as f32;
        let lengths = array::from_fn(|lane| ships.get(lane).map_or(1.0, |&ship| rules.length(ship) as f32));
        Self {
            sums,
            rules,
            search,
            ships,
            sweep,
            per_sweep: 1.0 / sweep,
            per_placement: 1.0 / placements.fast_max(f32x8::ONE),
            per_cell: 1.0 / f32x8::from(lengths),
            unfound: ShipSet::NONE,
            is_shortest_unfound: f32x8::ZERO,
            of_phase: [f32x8::ZERO; _],
        }
    }

    #[inline(always)]
    pub fn add(&mut self, shot: &FreshShot, attempt: Attempt) {
        if shot.unfound != self.unfound {
            self.start_phase(shot.unfound);
        }
        let time = f32x8::splat(shot.number * self.per_sweep);
        let share = attempt.left * self.per_placement;
        let openness = (attempt.over * self.per_cell).sqrt() * 0.5;
        let [of_shortest, of_next] = shot.shares_left.map(|share| f32x8::splat(share.sqrt()));
        let of_rival = self.is_shortest_unfound.select(of_next, of_shortest);
        let figures = [share.sqrt(), f32x8::ONE, time, share, openness, of_rival, attempt.chance];
        let surprise = attempt.surprise();
        for (sum, figure) in self.of_phase.iter_mut().zip(figures) {
            *sum += surprise * figure;
        }
    }

    pub fn finish(mut self) {
        self.start_phase(ShipSet::NONE);
    }

    fn start_phase(&mut self, unfound: ShipSet) {
        let of_phase = std::mem::take(&mut self.of_phase).map(f32x8::to_array);
        for (lane, &ship) in self.ships.iter().enumerate() {
            self.add_phase(ship, of_phase.map(|sums| sums[lane]));
        }
        self.unfound = unfound;
        let is_shortest = |lane| f32::from(self.ships.get(lane).copied() == unfound.shortest());
        self.is_shortest_unfound = f32x8::from(array::from_fn(is_shortest)).simd_eq(f32x8::ONE);
    }

    fn add_phase(&mut self, ship: Ship, of_phase: [f32; SEARCH_SHOT + 1]) {
        if of_phase == [0.0; _] {
            return;
        }
        let [_, by_one, by_time, .., by_chance] = of_phase;
        let shortness = self.rules.length(Ship(0)) as f32 / self.rules.length(ship) as f32;
        let others = self.unfound.without(ship);
        let forecast = self.search.forecast(ship, others);
        let is_alone = f32::from(others == ShipSet::NONE);
        let (search_sums, wounded_sums) = self.sums.split_at_mut(SEARCH_TERMS);
        if self.unfound.has(ship) {
            // The scale gives all the weights about one size on any sea, as the fit assumes.
            let scale = self.sweep / 10.0;
            let is_shortest = f32::from(shortness == 1.0);
            let figures: [f32; SEARCH_PHASE] = [
                2.0 * forecast.saving * scale,
                forecast.last * scale,
                is_alone * scale,
                is_shortest * scale,
                shortness,
                1.0,
            ];
            add_products(search_sums, &figures, &of_phase[..SEARCH_SHOT]);
        } else {
            let figures: [f32; WOUNDED_PHASE] = [1.0, is_alone, shortness, forecast.others];
            add_products(wounded_sums, &figures, &[by_one, by_chance, by_time]);
        }
    }
}

#[inline]
fn add_products(sums: &mut [f32], rows: &[f32], columns: &[f32]) {
    for (sums, row) in sums.chunks_exact_mut(columns.len()).zip(rows) {
        for (sum, column) in sums.iter_mut().zip(columns) {
            *sum += row * column;
        }
    }
}
