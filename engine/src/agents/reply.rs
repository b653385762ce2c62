//! An agent's answers to one request.

use std::ops::Range;

/// What one call returned.
pub(crate) struct Answer<'a> {
    /// As in the ABI: below zero for an error, and otherwise the number of moves in a turn.
    pub result: i32,
    pub charged_ns: u64,
    /// Empty if `result` is more than there was room for.
    pub moves: &'a [u32],
}

impl<'a> Answer<'a> {
    /// The answer of a call that failed and costs nothing.
    pub const ERROR: Self = Self { result: -1, charged_ns: 0, moves: &[] };

    /// The answer of a call that went well and costs nothing. Only a turn has moves.
    pub fn free(moves: &'a [u32]) -> Self {
        Self { result: moves.len() as i32, charged_ns: 0, moves }
    }

    /// Whether it is a list of moves that the rules can judge.
    #[inline]
    pub fn is_turn(&self) -> bool {
        self.result as usize == self.moves.len()
    }
}

/// The answers to a request's first calls, in order: at least one, and perhaps not all.
#[derive(Default)]
pub(crate) struct Reply {
    calls: Vec<AnsweredCall>,
    moves: Vec<u32>,
    /// What a labelled call printed, if it printed anything and the player's output is kept.
    pub printed: Option<String>,
}

struct AnsweredCall {
    result: i32,
    charged_ns: u64,
    /// Where its moves lie among those of the reply.
    moves: Range<usize>,
}

impl Reply {
    pub fn clear(&mut self) {
        self.calls.clear();
        self.moves.clear();
        self.printed = None;
    }

    #[inline]
    pub fn answers(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        self.calls.iter().map(|call| Answer {
            result: call.result,
            charged_ns: call.charged_ns,
            moves: &self.moves[call.moves.clone()],
        })
    }

    #[inline]
    pub(super) fn push(&mut self, answer: Answer) {
        let start = self.moves.len();
        self.moves.extend(answer.moves.iter().copied());
        let moves = start..self.moves.len();
        self.calls.push(AnsweredCall { result: answer.result, charged_ns: answer.charged_ns, moves });
    }

    /// Makes the charges add up to `total_ns`. The calls' own figures are scaled down if they come to more.
    pub(super) fn fit_charges_to(&mut self, total_ns: u64) {
        let claimed_ns: u128 = self.calls.iter().map(|call| u128::from(call.charged_ns)).sum();
        if claimed_ns <= total_ns.into() {
            return self.charge(total_ns - claimed_ns as u64);
        }
        for call in &mut self.calls {
            call.charged_ns = (u128::from(call.charged_ns) * u128::from(total_ns) / claimed_ns) as u64;
        }
    }

    /// Shares out among the calls some time that their own charges do not cover.
    pub(super) fn charge(&mut self, extra_ns: u64) {
        if extra_ns > 0 {
            let share = extra_ns.div_ceil(self.calls.len() as u64);
            self.calls.iter_mut().for_each(|call| call.charged_ns += share);
        }
    }
}
