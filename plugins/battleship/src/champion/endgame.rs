//! Perfect play once few layouts remain.
//!
//! Every cell of the fleet must be shot, so only misses count, and they depend only on which layouts are still
//! possible. A shot splits that set by its answer; the search finds the splits with the fewest expected misses.

use std::collections::BTreeMap;
use std::iter;

use ringside_sdk::battleship::{Cell, Mark, Sea};

use super::belief::Belief;
use super::layout_list::LayoutList;

/// A set of layouts, a bit each.
type Layouts = u64;

/// A cell, and the layouts in which each ship covers it.
struct ShotOutcomes {
    cell: Cell,
    hits: Vec<Layouts>,
    any_hit: Layouts,
}

struct Search<'a> {
    shots: &'a [ShotOutcomes],
    chances: Vec<f32>,
    solved: BTreeMap<Layouts, f32>,
    /// How many more shots the search may weigh.
    work: usize,
}

/// The best shot, or `None` if there are too many layouts or finding it takes more than `work`.
pub(super) fn best_cell(layout_list: &LayoutList, belief: &Belief, sea: &Sea, work: usize) -> Option<Cell> {
    let all = Layouts::MAX >> Layouts::BITS.checked_sub(layout_list.layouts().len() as u32)?;
    let shots = distinct_shots(layout_list, belief, sea);
    if let Some(free) = shots.iter().find(|shot| shot.any_hit == all) {
        return Some(free.cell);
    }
    let chances = layout_list.layouts().map(|(_, chance)| chance).collect();
    Search { shots: &shots, chances, solved: BTreeMap::new(), work }.best(all)?.1
}

/// Finds one shot for each different way of splitting the layouts.
fn distinct_shots(layout_list: &LayoutList, belief: &Belief, sea: &Sea) -> Vec<ShotOutcomes> {
    let mut hits = BTreeMap::new();
    for (layout, (placements, _)) in layout_list.layouts().enumerate() {
        for (rank, (&ship, &index)) in layout_list.ships.iter().zip(placements).enumerate() {
            let cells = belief.placements(ship)[usize::from(index)].placement.cells();
            for cell in cells.filter(|&cell| sea.mark(cell) == Mark::Unknown) {
                hits.entry(cell).or_insert_with(|| vec![0; placements.len()])[rank] |= 1 << layout;
            }
        }
    }
    let outcomes = |(cell, hits): (Cell, Vec<Layouts>)| ShotOutcomes { cell, any_hit: hits.iter().sum(), hits };
    let mut shots: Vec<_> = hits.into_iter().map(outcomes).collect();
    shots.sort_by(|a, b| a.hits.cmp(&b.hits));
    shots.dedup_by(|a, b| a.hits == b.hits);
    shots
}

impl<'a> Search<'a> {
    fn chance(&self, layouts: Layouts) -> f32 {
        let rests = iter::successors(Some(layouts), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| self.chances[rest.trailing_zeros() as usize]).sum()
    }

    /// The misses of best play in each of the layouts, weighted by their chances.
    fn misses(&mut self, layouts: Layouts) -> Option<f32> {
        if layouts & layouts.wrapping_sub(1) == 0 {
            return Some(0.0);
        }
        if let Some(&misses) = self.solved.get(&layouts) {
            return Some(misses);
        }
        let (misses, _) = self.best(layouts)?;
        self.solved.insert(layouts, misses);
        Some(misses)
    }

    fn best(&mut self, layouts: Layouts) -> Option<(f32, Option<Cell>)> {
        self.work = self.work.checked_sub(self.shots.len())?;
        let splits = |shot: &&ShotOutcomes| {
            shot.any_hit & layouts != 0 && shot.hits.iter().all(|hits| hits & layouts != layouts)
        };
        let with_miss_chance = |shot: &'a ShotOutcomes| (self.chance(layouts & !shot.any_hit), shot);
        let mut options: Vec<_> = self.shots.iter().filter(splits).map(with_miss_chance).collect();
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut fewest_misses = f32::INFINITY;
        let mut best_cell = None;
        for (miss_chance, shot) in options {
            let mut misses = miss_chance;
            for part in shot.hits.iter().copied().chain([!shot.any_hit]) {
                if misses < fewest_misses {
                    misses += self.misses(layouts & part)?;
                }
            }
            if misses < fewest_misses {
                fewest_misses = misses;
                best_cell = Some(shot.cell);
            }
            // A shot that cannot miss is free, and knowing more never hurts.
            if miss_chance == 0.0 {
                break;
            }
        }
        Some((fewest_misses, best_cell))
    }
}
