//! The terms of a game's luck. Each sums, over all ships and shots, the surprise times a figure of the shot times a
//! figure of the phase. A *phase* lasts until the next ship is found.
//!
//! The report of a sequential test works out its verdict again from these terms, so changing one changes stored verdicts.

use ringside_sdk::battleship::{Rules, Ship};

use super::Attempt;
use super::history::{FreshShot, ShipSet};
use super::search_model::SearchModel;

/// A ship has so many figures of a shot, and so many of a phase, until it is hit.
const SEARCH_SHOT: usize = 6;
const SEARCH_PHASE: usize = 6;
/// It has these once it is wounded.
const WOUNDED_SHOT: usize = 3;
const WOUNDED_PHASE: usize = 4;

const SEARCH_TERMS: usize = SEARCH_SHOT * SEARCH_PHASE;
pub(super) const TERMS: usize = SEARCH_TERMS + WOUNDED_SHOT * WOUNDED_PHASE;

/// The weights that suit a good hunter, as far as two terms can.
pub(super) fn first_weights(rules: &Rules) -> Vec<f64> {
    let mut weights = vec![0.0; TERMS];
    // This is the saving times the root of the share left. A search for ships that may lie on diagonals takes longer.
    weights[0] = if rules.diagonal() { -6.0 } else { -4.0 };
    // Any hit on a wounded ship saves about a shot and a half.
    weights[SEARCH_TERMS] = -1.5;
    weights
}

/// Adds one ship's part to the terms.
pub(super) struct ShipTerms<'a> {
    sums: &'a mut [f32],
    search: &'a SearchModel,
    ship: Ship,
    /// The shortest ship's length over this one's.
    shortness: f32,
    /// A sweep is the cells of the sea over the shortest ship's length. It is the scale of a search in shots.
    sweep: f32,
    per_sweep: f32,
    per_placement: f32,
    per_cell: f32,
    /// The ships that are unfound in the current phase.
    unfound: ShipSet,
    /// Which of a shot's `shares_left` is that of the shortest other ship.
    rival: usize,
    /// The sums of the surprise times each figure of a shot, over the current phase.
    of_phase: [f32; SEARCH_SHOT],
}

impl<'a> ShipTerms<'a> {
    /// The ship has so many `placements` in an empty sea.
    pub fn new(rules: &Rules, search: &'a SearchModel, ship: Ship, placements: u32, sums: &'a mut [f32]) -> Self {
        let length = rules.length(ship) as f32;
        let shortest = rules.length(Ship(0)) as f32;
        let sweep = rules.cell_count() as f32 / shortest;
        Self {
            sums,
            search,
            ship,
            shortness: shortest / length,
            sweep,
            per_sweep: 1.0 / sweep,
            per_placement: 1.0 / placements as f32,
            per_cell: 1.0 / length,
            unfound: ShipSet::NONE,
            rival: 0,
            of_phase: [0.0; SEARCH_SHOT],
        }
    }

    #[inline]
    pub fn add(&mut self, shot: &FreshShot, attempt: Attempt) {
        if shot.unfound != self.unfound {
            self.close_phase();
            self.unfound = shot.unfound;
            self.rival = usize::from(shot.unfound.shortest() == Some(self.ship));
        }
        let time = shot.number * self.per_sweep;
        let figures = if self.unfound.has(self.ship) {
            let share = attempt.left * self.per_placement;
            let openness = (attempt.over * self.per_cell).sqrt() / 2.0;
            [share.sqrt(), 1.0, time, share, openness, shot.shares_left[self.rival].sqrt()]
        } else {
            [1.0, attempt.chance, time, 0.0, 0.0, 0.0]
        };
        let surprise = attempt.surprise();
        for (sum, figure) in self.of_phase.iter_mut().zip(figures) {
            *sum += surprise * figure;
        }
    }

    pub fn finish(mut self) {
        self.close_phase();
    }

    fn close_phase(&mut self) {
        let of_phase = std::mem::take(&mut self.of_phase);
        if of_phase == [0.0; SEARCH_SHOT] {
            return;
        }
        let others = self.unfound.without(self.ship);
        let forecast = self.search.forecast(self.ship, others);
        let is_alone = f32::from(others == ShipSet::NONE);
        let (search_sums, wounded_sums) = self.sums.split_at_mut(SEARCH_TERMS);
        if self.unfound.has(self.ship) {
            // The scale gives all the weights about one size on any sea, as the fit assumes.
            let scale = self.sweep / 10.0;
            let is_shortest = f32::from(self.shortness == 1.0);
            let figures: [f32; SEARCH_PHASE] = [
                2.0 * forecast.saving * scale,
                forecast.last * scale,
                is_alone * scale,
                is_shortest * scale,
                self.shortness,
                1.0,
            ];
            add_products(search_sums, &figures, &of_phase);
        } else {
            let figures: [f32; WOUNDED_PHASE] = [1.0, is_alone, self.shortness, forecast.others];
            add_products(wounded_sums, &figures, &of_phase[..WOUNDED_SHOT]);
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
