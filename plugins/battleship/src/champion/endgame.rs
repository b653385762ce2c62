//! Perfect play once few layouts remain.
//!
//! Every cell of the fleet must be shot, so only misses count, and they depend only on which layouts are still
//! possible. A shot splits that set by its answer; the search finds the splits with the fewest expected misses.

use std::collections::BTreeMap;
use std::iter;

use ringside_sdk::battleship::{Cell, Mark, Sea};

use super::belief::Belief;
use super::census::Census;

/// A set of layouts, a bit each.
type Layouts = u64;

/// A cell, and the layouts in which each ship covers it.
struct Question {
    cell: Cell,
    hits: Vec<Layouts>,
    any_hit: Layouts,
}

struct Search<'a> {
    questions: &'a [Question],
    chances: Vec<f32>,
    solved: BTreeMap<Layouts, f32>,
    /// How many more questions may be weighed.
    work: usize,
}

/// The best shot, or `None` if there are too many layouts or finding it takes more than `work`.
pub(super) fn best_cell(census: &Census, belief: &Belief, sea: &Sea, work: usize) -> Option<Cell> {
    let all = Layouts::MAX >> Layouts::BITS.checked_sub(census.layouts().len() as u32)?;
    let questions = questions(census, belief, sea);
    if let Some(free) = questions.iter().find(|question| question.any_hit == all) {
        return Some(free.cell);
    }
    let chances = census.layouts().map(|(_, chance)| chance).collect();
    Search { questions: &questions, chances, solved: BTreeMap::new(), work }.best(all)?.1
}

/// One question for each different way of splitting the layouts.
fn questions(census: &Census, belief: &Belief, sea: &Sea) -> Vec<Question> {
    let mut hits = BTreeMap::new();
    for (layout, (berths, _)) in census.layouts().enumerate() {
        for (rank, (&ship, &berth)) in census.ships.iter().zip(berths).enumerate() {
            let cells = belief.berths(ship)[usize::from(berth)].placement.cells();
            for cell in cells.filter(|&cell| sea.mark(cell) == Mark::Unknown) {
                hits.entry(cell).or_insert_with(|| vec![0; berths.len()])[rank] |= 1 << layout;
            }
        }
    }
    let ask = |(cell, hits): (Cell, Vec<Layouts>)| Question { cell, any_hit: hits.iter().sum(), hits };
    let mut questions: Vec<_> = hits.into_iter().map(ask).collect();
    questions.sort_by(|a, b| a.hits.cmp(&b.hits));
    questions.dedup_by(|a, b| a.hits == b.hits);
    questions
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
        self.work = self.work.checked_sub(self.questions.len())?;
        let splits = |question: &&Question| {
            question.any_hit & layouts != 0 && question.hits.iter().all(|hits| hits & layouts != layouts)
        };
        let priced = |question: &'a Question| (self.chance(layouts & !question.any_hit), question);
        let mut options: Vec<_> = self.questions.iter().filter(splits).map(priced).collect();
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f32::INFINITY, None);
        for (miss, question) in options {
            let mut misses = miss;
            for part in question.hits.iter().copied().chain([!question.any_hit]) {
                if misses < best.0 {
                    misses += self.misses(layouts & part)?;
                }
            }
            if misses < best.0 {
                best = (misses, Some(question.cell));
            }
            // A shot that cannot miss is free, and knowing more never hurts.
            if miss == 0.0 {
                break;
            }
        }
        Some(best)
    }
}
