//! What a retried game remembers of its first try, so that nobody gains by having caused the retry.

use crate::games::MAX_SEATS;

pub(super) struct FirstTry {
    /// The moves of every seat.
    pub moves: Vec<u32>,
    /// For each side that may have caused the retry on purpose, how many turns it had had.
    pub suspects: [Option<u32>; MAX_SEATS],
}

/// How a retry compares with the first try.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Agreement {
    /// It is the same so far, and the first try went further.
    SoFar,
    /// It has repeated all of the first try.
    Complete,
    /// Its latest turn differs from the first try's.
    Broken,
}

impl FirstTry {
    /// Compares the retry's latest turn, which is the last `turn_length` of its `moves`.
    pub fn compare(&self, moves: &[u32], turn_length: usize) -> Agreement {
        let start = moves.len() - turn_length;
        match self.moves.get(start..) {
            None | Some([]) => Agreement::Complete,
            Some(rest) if rest.starts_with(&moves[start..]) => Agreement::SoFar,
            Some(_) => Agreement::Broken,
        }
    }
}
