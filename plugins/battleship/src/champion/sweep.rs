//! Plans the whole search when only a ship of two cells is left, and it has no hit.
//!
//! Give each placement to one of its two cells. Shoot the cells in order of how many placements they hold, and after a
//! hit try that cell's placements in turn. If `reaching[k]` cells hold more than `k` placements, the misses summed over
//! all placements are the sum of `reaching[k] × (reaching[k] − 1) / 2 + k × reaching[k]`. Passing a placement to its
//! other cell changes two of those terms, so simulated annealing can try a move in a few nanoseconds.

use std::cmp::Reverse;

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Cell, Rules, Sea};

use crate::belief::{Belief, Case, PossiblePlacement};

/// The most placements that a cell can hold.
const NEIGHBOURS: usize = 8;
const STAGES: usize = 16;
/// The chance of taking a move that costs one more miss, at the first stage and the last.
const UPHILL_CHANCES: [f32; 2] = [0.65, 0.25];

/// Which of its two cells each placement has been given to.
struct Assignment {
    /// Each placement's holder, and its other cell.
    placements: Vec<[u16; 2]>,
    held: Vec<u8>,
    reaching: [i32; 2 * NEIGHBOURS],
    /// The misses over all placements, less those of the first assignment.
    misses: i32,
}

/// The last ship's placements, if it is time for a sweep. The plan takes them all to be equally likely.
pub(super) fn placements<'a>(belief: &'a Belief, sea: &Sea) -> Option<&'a [PossiblePlacement]> {
    let ship = sea.afloat().next().filter(|&ship| sea.rules().length(ship) == 2 && sea.afloat().count() == 1)?;
    if !belief.placements(Case::wounded(ship)).is_empty() {
        return None;
    }
    let placements = belief.placements(Case::unfound(ship));
    let weight = placements.first()?.weight;
    placements.iter().all(|possible| possible.weight == weight).then_some(placements)
}

/// The cells to shoot until one hits, last first. `work` is the number of moves to try.
pub(super) fn plan(rules: &Rules, placements: &[PossiblePlacement], work: usize, rng: &mut Rng) -> Vec<Cell> {
    let mut assignment = Assignment::new(rules, placements);
    let mut fewest = 0;
    let mut held = assignment.held.clone();
    let passes = (work / (STAGES * placements.len())).clamp(1, work / 1000 + 1);
    for stage in 0..STAGES {
        let chances = chances_by_cost(stage);
        for _ in 0..passes {
            assignment.try_moves(&chances, rng);
            if assignment.misses < fewest {
                fewest = assignment.misses;
                held.copy_from_slice(&assignment.held);
            }
        }
    }
    let mut order: Vec<_> = rules.cells().filter(|cell| held[cell.index()] > 0).collect();
    order.sort_by_key(|cell| (held[cell.index()], Reverse(*cell)));
    order
}

/// The chance in 65,536 of taking a move at this stage, by the misses that it adds. The last stage takes none that do.
fn chances_by_cost(stage: usize) -> [u32; 32] {
    let [first, last] = UPHILL_CHANCES;
    let is_last_stage = stage + 1 == STAGES;
    let uphill_chance = if is_last_stage { 0.0 } else { first + (last - first) * stage as f32 / (STAGES - 2) as f32 };
    let mut chances = [0; 32];
    let mut chance = 1.0;
    for slot in &mut chances {
        *slot = (chance * 65536.0) as u32;
        chance *= uphill_chance;
    }
    chances
}

impl Assignment {
    fn new(rules: &Rules, placements: &[PossiblePlacement]) -> Self {
        let ends = |possible: &PossiblePlacement| {
            [possible.placement.first.0, possible.placement.first.0 + u16::from(possible.placement.step)]
        };
        let placements: Vec<_> = placements.iter().map(ends).collect();
        let mut held = vec![0; rules.cell_count()];
        let mut reaching = [0; _];
        for &[holder, _] in &placements {
            reaching[usize::from(held[usize::from(holder)])] += 1;
            held[usize::from(holder)] += 1;
        }
        Self { placements, held, reaching, misses: 0 }
    }

    /// Offers each placement to its other cell. `chances` is the chance in 65,536 of taking a move, by what it costs.
    fn try_moves(&mut self, chances: &[u32; 32], rng: &mut Rng) {
        for possible in &mut self.placements {
            let [from, to] = possible.map(usize::from);
            let lost = usize::from(self.held[from] - 1) % 16;
            let gained = usize::from(self.held[to]) % 16;
            let cost = self.reaching[gained] + gained as i32
                - (self.reaching[lost] - 1 + lost as i32)
                - i32::from(lost == gained);
            let moved = (rng.next_u64() as u32 & 0xffff) < chances[cost.clamp(0, 31) as usize];
            if moved {
                self.reaching[lost] -= 1;
                self.reaching[gained] += 1;
                self.held[from] -= 1;
                self.held[to] += 1;
                possible.swap(0, 1);
                self.misses += cost;
            }
        }
    }
}
