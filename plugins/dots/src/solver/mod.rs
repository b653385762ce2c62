//! The exact solver, which the champion and the engine share. It is not part of this crate's promise.
//!
//! A position's *value* is the mover's squares less the opponent's, among the squares still open, under best play. It
//! depends on neither the score nor the seat. A line's value is what the mover gets if it draws that line now.
//!
//! The champion drives the `search` itself, on one thread and within a count of nodes. The engine uses a [`Solver`].

mod bounds;
mod canonical;
pub(crate) mod endings;
pub(crate) mod graph;
mod offer;
mod outcomes;
mod pages;
pub(crate) mod position;
pub(crate) mod queue;
pub(crate) mod search;
pub(crate) mod sets;
mod shared_table;
pub(crate) mod table;
mod team;
#[cfg(test)]
mod tests;
pub(crate) mod workspace;

pub use bounds::Bounds;
use outcomes::Outcomes;
use ringside_sdk::dots::{Board, Line};
pub use team::MustStop;
use team::Team;

/// The solver cannot begin on a position with more chains than this, where a safe line counts as a chain.
pub const MOST_CHAINS: usize = sets::MAX_CHAINS;
/// Nor can it begin with more squares than this that have three or four free sides.
pub const MOST_JUNCTIONS: usize = sets::MAX_JUNCTIONS - 1;

/// How much to find out. Each takes in the one before, and the work is done in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The position's value.
    Value,
    /// Which lines keep that value.
    BestLines,
    /// The value of every line.
    EveryLine,
}

/// What has been proved of a position.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Its value.
    pub value: Bounds,
    /// The value of each free line, in order. It is empty if only the position's value was asked for.
    pub lines: Vec<(Line, Bounds)>,
    /// Whether the position is past [`MOST_CHAINS`] or [`MOST_JUNCTIONS`], so that no time would be enough.
    pub is_too_large: bool,
}

impl Solution {
    /// The lines that are proved to keep the position's value.
    pub fn best_lines(&self) -> impl Iterator<Item = Line> {
        self.lines.iter().filter(|(_, value)| value.least >= self.value.most).map(|&(line, _)| line)
    }

    /// Whether the value is proved, and of each line whether it keeps it.
    pub fn has_every_best_line(&self) -> bool {
        let is_settled = |value: i32| self.lines.iter().all(|(_, line)| line.answer(value).is_some());
        self.value.exact().is_some_and(is_settled)
    }
}

/// Solves positions of any size, and remembers what it has proved from one to the next.
pub struct Solver {
    team: Team,
}

impl Solver {
    /// Makes a solver whose tables grow with its work, up to so many bytes in all.
    pub fn new(threads: usize, most_bytes: usize) -> Self {
        Self { team: Team::new(threads, most_bytes) }
    }

    /// How many nodes it has searched. With one thread, the same questions always take the same number.
    pub fn nodes(&self) -> u64 {
        self.team.nodes()
    }

    /// Solves a position, which may have squares on offer. A `guess` near its value saves time.
    pub fn solve(&mut self, board: &Board, detail: Detail, guess: i32, must_stop: MustStop) -> Solution {
        let mut outcomes = Outcomes::of(board, &mut self.team, must_stop);
        if detail > Detail::Value {
            outcomes.add_lines(board);
        }
        if let Some(value) = outcomes.find_value(outcomes.whole(), guess) {
            outcomes.judge_lines(value, detail);
        }
        outcomes.into_solution()
    }
}
