//! What a game can say of the moves in a stored game: what each threw away, and what was best.

use ringside_dots_strategies::solver::MustStop;

use super::Seat;
use crate::os::system;

/// A judge takes this much memory if the system does not say how much is left.
const BYTES_IF_UNKNOWN: u64 = 1 << 30;

/// Judges the moves of stored games. It may remember what it has worked out from one game to the next.
pub(crate) trait Judge: Send {
    /// Tells `found` of each move that it can judge within the effort, with the move's index. They come in any order.
    fn review(&mut self, game: &GameToJudge, effort: &Effort, found: &mut dyn FnMut(usize, Judgement)) -> Reach;
}

/// Why a judge stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Whole,
    OutOfTime,
    /// No time would be enough for the next position.
    TooLarge,
}

pub(crate) struct GameToJudge {
    pub size: usize,
    pub deal: Vec<u32>,
    pub moves: Vec<u32>,
}

pub(crate) struct Effort<'a> {
    /// Whether to find the best moves also where the move that was made is among them.
    pub lists_all_best: bool,
    /// The judge calls this with the steps that it has spent on the game. A step takes about a tenth of a microsecond.
    pub must_stop: MustStop<'a>,
}

/// What a judge may use of the machine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MachineShare {
    pub threads: usize,
    pub bytes: usize,
}

impl MachineShare {
    /// Takes these threads, and half of the memory that is left.
    pub fn new(threads: usize) -> Self {
        let bytes = system().memory_left().map_or(BYTES_IF_UNKNOWN, |left| left / 2);
        Self { threads, bytes: bytes.try_into().unwrap_or(usize::MAX) }
    }

    /// What each thread gets if it judges games by itself.
    pub fn of_one_thread(self) -> Self {
        Self { threads: 1, bytes: self.bytes / self.threads }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Judgement {
    pub seat: Seat,
    /// What the best move was worth to the mover.
    pub value: f64,
    /// How much less its own move was worth.
    pub loss: f64,
    /// The best moves. A move that loses nothing may have none listed, unless the effort asks for them.
    pub best: Vec<u32>,
    /// The height of the replays' graph after the move.
    pub height: i32,
    pub blunder: Option<Blunder>,
}

/// A move that is bad enough to be marked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blunder {
    pub kind: &'static BlunderKind,
    /// What it threw away and what was best, as a sentence.
    pub note: String,
}

#[derive(Debug, PartialEq)]
pub(crate) struct BlunderKind {
    /// Its name in JSON.
    pub key: &'static str,
    /// Its name in words that can follow "in".
    pub words: &'static str,
}

/// How a game's judgements are put into words.
pub(crate) struct JudgeTerms {
    /// What a move is called, which is also its key in JSON.
    pub move_noun: &'static str,
    /// What a blunder costs, in the plural, and how many of those make a loss of 1.
    pub cost_noun: &'static str,
    pub cost_per_loss: f64,
    /// How many decimals a cost is shown with.
    pub cost_decimals: usize,
    /// What the graph shows. `{}` stands for the name of the player in seat 0.
    pub graph_title: &'static str,
    /// What follows a height of the graph.
    pub graph_unit: &'static str,
    pub kinds: &'static [&'static BlunderKind],
}
