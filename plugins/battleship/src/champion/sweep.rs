//! Plans the whole search when only a ship of two cells is left, and it has no hit.
//!
//! Give each berth to one of its two cells. Shoot the cells in order of how many berths they hold, and after a hit try
//! that cell's berths in turn. If `reaching[k]` cells hold more than `k` berths, the misses summed over all berths are
//! the sum of `reaching[k] × (reaching[k] − 1) / 2 + k × reaching[k]`. Passing a berth to its other cell changes two of
//! those terms, so simulated annealing can try a move in a few nanoseconds.

use std::cmp::Reverse;

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Cell, Rules, Sea};

use super::belief::{Belief, Berth};

/// The most berths that a cell can hold.
const NEIGHBOURS: usize = 8;
const STAGES: usize = 16;
/// The chance of taking a move that costs one more miss, at the first stage and the last.
const BOLDNESS: [f32; 2] = [0.65, 0.25];

struct Holdings {
    /// Each berth's holder, and its other cell.
    berths: Vec<[u16; 2]>,
    held: Vec<u8>,
    reaching: [i32; 2 * NEIGHBOURS],
    /// The misses over all berths, less those of the first holdings.
    misses: i32,
}

/// The last ship's berths, if it is time for a sweep. The plan takes them all to be equally likely.
pub(super) fn berths<'a>(belief: &'a Belief, sea: &Sea) -> Option<&'a [Berth]> {
    let due = |&ship: &_| sea.rules().length(ship) == 2 && sea.hits(ship) == 0 && sea.afloat().count() == 1;
    let berths = belief.berths(sea.afloat().next().filter(due)?);
    let weight = berths.first()?.weight;
    berths.iter().all(|berth| berth.weight == weight).then_some(berths)
}

/// The cells to shoot until one hits, last first. `work` is the number of moves to try.
pub(super) fn plan(rules: &Rules, berths: &[Berth], work: usize, rng: &mut Rng) -> Vec<Cell> {
    let mut holdings = Holdings::new(rules, berths);
    let mut fewest = 0;
    let mut held = holdings.held.clone();
    for stage in 0..STAGES {
        let boldness = BOLDNESS[0] + (BOLDNESS[1] - BOLDNESS[0]) * stage as f32 / (STAGES - 2) as f32;
        let boldness = if stage + 1 == STAGES { 0.0 } else { boldness };
        let mut chances = [0; 32];
        let mut chance = 1.0;
        for slot in &mut chances {
            *slot = (chance * 65536.0) as u32;
            chance *= boldness;
        }
        for _ in 0..(work / (STAGES * berths.len())).clamp(1, work / 1000 + 1) {
            holdings.stir(&chances, rng);
            if holdings.misses < fewest {
                fewest = holdings.misses;
                held.copy_from_slice(&holdings.held);
            }
        }
    }
    let mut order: Vec<_> = rules.cells().filter(|cell| held[cell.index()] > 0).collect();
    order.sort_by_key(|cell| (held[cell.index()], Reverse(*cell)));
    order
}

impl Holdings {
    fn new(rules: &Rules, berths: &[Berth]) -> Self {
        let ends = |berth: &Berth| [berth.placement.first.0, berth.placement.first.0 + u16::from(berth.placement.step)];
        let berths: Vec<_> = berths.iter().map(ends).collect();
        let mut held = vec![0; rules.cell_count()];
        let mut reaching = [0; _];
        for &[holder, _] in &berths {
            reaching[usize::from(held[usize::from(holder)])] += 1;
            held[usize::from(holder)] += 1;
        }
        Self { berths, held, reaching, misses: 0 }
    }

    /// Offers each berth to its other cell. `chances` is the chance in 65,536 of taking a move, by what it costs.
    fn stir(&mut self, chances: &[u32; 32], rng: &mut Rng) {
        for berth in &mut self.berths {
            let [from, to] = berth.map(usize::from);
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
                berth.swap(0, 1);
                self.misses += cost;
            }
        }
    }
}
