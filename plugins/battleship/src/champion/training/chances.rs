//! Unbiased estimates of what a shot will find, from whole layouts drawn to fit the shots so far.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Cell, Placement, Rules, Sea};

use super::critic::SHIPS;
use crate::champion::belief::Belief;

const SAMPLES: usize = 6;

/// Draws whole layouts. It keeps cells as bits, so the sea may have at most 128.
pub(super) struct Sampler {
    /// The cells of a placement that starts at cell 0, by length and step.
    shapes: Vec<[u128; 32]>,
}

/// The placements of one ship that run in one direction.
struct Direction {
    /// The ship's place among those afloat.
    index: usize,
    step: u8,
    length: u8,
    /// The first cells of the placements, as bits.
    firsts: u128,
    /// The first cells of the placements that cover the cell in question.
    over: u128,
}

impl Sampler {
    pub(super) fn new(rules: &Rules) -> Self {
        let mut shapes = vec![[0; 32]; Rules::MAX_SIDE + 1];
        for placement in rules.ships().flat_map(|ship| rules.placements(rules.length(ship))) {
            let cells = placement.cells().map(|cell| 1 << (cell.0 - placement.first.0));
            shapes[usize::from(placement.length)][usize::from(placement.step)] = cells.sum();
        }
        Self { shapes }
    }

    #[inline(always)]
    fn cells(&self, placement: Placement) -> u128 {
        self.shapes[usize::from(placement.length)][usize::from(placement.step)] << placement.first.0
    }

    /// Each ship's chance of covering the cell: in each layout, the share that do among its placements that fit the
    /// rest.
    #[inline(always)]
    pub(super) fn chances(&self, sea: &Sea, belief: &Belief, cell: Cell, rng: &mut Rng) -> [f32; SHIPS] {
        let afloat: Vec<_> = sea.afloat().collect();
        let mut lines = Vec::with_capacity(4 * SHIPS);
        for (index, &ship) in afloat.iter().enumerate() {
            for placements in belief.placements(ship).chunk_by(|a, b| a.placement.step == b.placement.step) {
                let firsts: u128 = placements.iter().map(|possible| 1 << possible.placement.first.0).sum();
                let Placement { step, length, .. } = placements[0].placement;
                let over = firsts & behind(1 << cell.0, step, length);
                lines.push(Direction { index, step, length, firsts, over });
            }
        }
        let mut chances = [0.0; SHIPS];
        let samples = if afloat.len() == 1 { 1 } else { SAMPLES };
        for _ in 0..samples {
            let mut cells_by_ship = [0; SHIPS];
            let mut taken = 0;
            while taken == 0 {
                for (ship_cells, &ship) in cells_by_ship.iter_mut().zip(&afloat).rev() {
                    let placements = belief.placements(ship);
                    *ship_cells = self.cells(placements[rng.below(placements.len())].placement);
                    if taken & *ship_cells != 0 {
                        taken = 0;
                        break;
                    }
                    taken |= *ship_cells;
                }
            }
            let mut fitting = [0; SHIPS];
            let mut covering = [0; SHIPS];
            for &Direction { index, step, length, firsts, over } in &lines {
                let clear = !behind(taken ^ cells_by_ship[index], step, length);
                fitting[index] += (firsts & clear).count_ones();
                covering[index] += (over & clear).count_ones();
            }
            for (index, ship) in afloat.iter().enumerate() {
                chances[ship.index()] += covering[index] as f32 / (fitting[index] as usize * samples) as f32;
            }
        }
        chances
    }
}

/// The first cells from which a ship of this step and length reaches one of `cells`.
#[inline(always)]
fn behind(cells: u128, step: u8, length: u8) -> u128 {
    (1..length).fold(cells, |reached, _| reached | reached >> (step % 32))
}
