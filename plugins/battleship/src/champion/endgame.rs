//! Perfect play once few layouts remain.
//!
//! Every cell of the fleet must be shot, so only misses count. A shot splits the layouts that are still possible by its
//! answer, and the search finds the splits with the fewest expected misses.

use std::collections::BTreeMap;
use std::iter;

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Mark, Reveal, Sea};

use super::layout_list::LayoutList;
use crate::belief::Belief;

/// A set of layouts, a bit each.
type Layouts = u64;

/// A set of the shots that the search weighs, a bit each.
type Shots = u128;

/// A cell, and the layouts in which each ship covers it.
struct ShotOutcomes {
    cell: Cell,
    hits: Vec<Layouts>,
    any_hit: Layouts,
}

/// The layouts that are still possible, and the hits that the search has made. Those are kept only where a ship is
/// named as it sinks, since no other answer depends on them.
type Position = (Layouts, Shots);

struct Search<'a> {
    shots: &'a [ShotOutcomes],
    /// Where a ship is named as it sinks, the shots that it needs in each layout. They go by layout, then by ship.
    sinking_shots: Option<Vec<Vec<Shots>>>,
    chances: Vec<f32>,
    solved: BTreeMap<Position, f32>,
    /// How many more shots the search may weigh.
    work: usize,
}

/// The best shot, or `None` if there are too many layouts or finding it takes more than `work`.
pub(super) fn best_cell(layout_list: &LayoutList, belief: &Belief, sea: &Sea, work: usize) -> Option<Cell> {
    let spare_bits = Layouts::BITS.checked_sub(layout_list.layouts().len() as u32)?;
    let all = Layouts::MAX >> spare_bits;
    let shots = distinct_shots(layout_list, belief, sea);
    if let Some(free) = shots.iter().find(|shot| shot.any_hit == all) {
        return Some(free.cell);
    }
    let sinking_shots = match sea.rules().reveal() {
        Reveal::Sunk => Some(sinking_shots(layout_list, &shots)?),
        _ => None,
    };
    let chances = layout_list.layouts().map(|(_, chance)| chance).collect();
    let mut search = Search { shots: &shots, sinking_shots, chances, solved: BTreeMap::new(), work };
    let (_, cell) = search.best((all, 0))?;
    cell
}

/// Finds one shot for each different way of splitting the layouts.
fn distinct_shots(layout_list: &LayoutList, belief: &Belief, sea: &Sea) -> Vec<ShotOutcomes> {
    let reveal = sea.rules().reveal();
    let mut hits = BTreeMap::new();
    for (layout, (choices, _)) in layout_list.layouts().enumerate() {
        for (rank, choice) in choices.iter().enumerate() {
            // Where no ship is ever named, all hits are one answer.
            let answer = if reveal == Reveal::Hit { 0 } else { rank };
            for cell in choice.placement(belief).cells().filter(|&cell| sea.mark(cell) == Mark::Unknown) {
                hits.entry(cell).or_insert_with(|| vec![0; choices.len()])[answer] |= 1 << layout;
            }
        }
    }
    let outcomes = |(cell, hits): (Cell, Vec<Layouts>)| ShotOutcomes { cell, any_hit: hits.iter().sum(), hits };
    let mut shots: Vec<_> = hits.into_iter().map(outcomes).collect();
    shots.sort_by(|a, b| a.hits.cmp(&b.hits));
    // A ship sinks only when each of its cells has been shot.
    shots.dedup_by(|a, b| reveal != Reveal::Sunk && a.hits == b.hits);
    shots
}

/// The shots that each ship needs in each layout, or `None` if there are more shots than a set holds.
fn sinking_shots(layout_list: &LayoutList, shots: &[ShotOutcomes]) -> Option<Vec<Vec<Shots>>> {
    let mut needed = vec![vec![0; layout_list.ships.len()]; layout_list.layouts().len()];
    for (shot, number) in shots.iter().zip(0..) {
        let bit = Shots::checked_shl(1, number)?;
        for (rank, &hits) in shot.hits.iter().enumerate() {
            each(hits).for_each(|layout| needed[layout][rank] |= bit);
        }
    }
    Some(needed)
}

/// The numbers of the layouts in a set.
fn each(layouts: Layouts) -> impl Iterator<Item = usize> {
    let rests = iter::successors(Some(layouts), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Search<'_> {
    fn chance(&self, layouts: Layouts) -> f32 {
        each(layouts).map(|layout| self.chances[layout]).sum()
    }

    /// The misses of best play in each of the layouts, weighted by their chances.
    fn misses(&mut self, position: Position) -> Option<f32> {
        let (layouts, _) = position;
        let has_one_at_most = layouts & layouts.wrapping_sub(1) == 0;
        if has_one_at_most {
            return Some(0.0);
        }
        if let Some(&misses) = self.solved.get(&position) {
            return Some(misses);
        }
        let (misses, _) = self.best(position)?;
        self.solved.insert(position, misses);
        Some(misses)
    }

    /// Whether the shot may hit, and may tell something now or later.
    fn is_useful(&self, (layouts, fired): Position, number: usize) -> bool {
        let shot = &self.shots[number];
        let may_tell = match self.sinking_shots {
            Some(_) => fired >> number & 1 == 0,
            None => shot.hits.iter().all(|hits| hits & layouts != layouts),
        };
        shot.any_hit & layouts != 0 && may_tell
    }

    /// The position after each answer to a shot. Those of answers that cannot come have no layouts.
    fn answers(&self, (layouts, fired): Position, number: usize) -> [Position; MAX_SHIPS + 2] {
        let shot = &self.shots[number];
        let with_hit = if self.sinking_shots.is_some() { fired | 1 << number } else { fired };
        let mut answers = [(0, with_hit); _];
        let mut unnamed = layouts & shot.any_hit;
        for (rank, hits) in shot.hits.iter().enumerate() {
            let mut named = layouts & hits;
            if let Some(needed) = &self.sinking_shots {
                let sinks = |&layout: &usize| needed[layout][rank] & !with_hit == 0;
                named = each(named).filter(sinks).map(|layout| 1 << layout).sum();
            }
            answers[rank].0 = named;
            unnamed ^= named;
        }
        answers[MAX_SHIPS].0 = unnamed;
        answers[MAX_SHIPS + 1] = (layouts & !shot.any_hit, fired);
        answers
    }

    /// The fewest misses, with the shot that gives them if any is useful. It is `None` once the work has run out.
    fn best(&mut self, position: Position) -> Option<(f32, Option<Cell>)> {
        let (layouts, _) = position;
        self.work = self.work.checked_sub(self.shots.len())?;
        let useful = (0..self.shots.len()).filter(|&number| self.is_useful(position, number));
        let with_miss_chance = |number: usize| (self.chance(layouts & !self.shots[number].any_hit), number);
        let mut options: Vec<_> = useful.map(with_miss_chance).collect();
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        // With no shot left to tell them apart, the layouts cover the same cells.
        let mut fewest_misses = if options.is_empty() { 0.0 } else { f32::INFINITY };
        let mut best_cell = None;
        for (miss_chance, number) in options {
            if miss_chance >= fewest_misses {
                break;
            }
            let mut misses = miss_chance;
            for answer in self.answers(position, number) {
                if misses < fewest_misses {
                    misses += self.misses(answer)?;
                }
            }
            if misses < fewest_misses {
                fewest_misses = misses;
                best_cell = Some(self.shots[number].cell);
            }
            // A shot that cannot miss is free, and knowing more never hurts.
            if miss_chance == 0.0 {
                break;
            }
        }
        Some((fewest_misses, best_cell))
    }
}
