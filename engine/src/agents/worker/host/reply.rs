//! A worker's answers to one request.

use std::ops::Range;

use super::ledger::Claim;
use crate::agents::worker::child::LONG_CALL_NS;
use crate::agents::worker::wire::{Entry, Garbled};

/// What one call returned.
pub(crate) struct Answer<'a> {
    pub result: i32,
    pub charged_ns: u64,
    /// Empty if `result` is more than there was room for.
    pub moves: &'a [u32],
}

/// The answers to a request's first calls, in order: at least one, and perhaps not all.
#[derive(Default)]
pub(crate) struct Reply {
    calls: Vec<(i32, u64, Range<usize>)>,
    moves: Vec<u32>,
    starved: bool,
}

impl Reply {
    #[inline]
    pub fn answers(&self) -> impl Iterator<Item = Answer<'_>> {
        self.calls.iter().map(|(result, charged_ns, moves)| Answer {
            result: *result,
            charged_ns: *charged_ns,
            moves: &self.moves[moves.clone()],
        })
    }

    /// Whether a call returned an error just after an allocation was refused.
    pub fn is_starved(&self) -> bool {
        self.starved
    }

    /// Reads a payload that answers at most `asked` calls, none of which can have taken more than `most_ns`.
    pub(super) fn decode(&mut self, mut payload: &[u32], asked: usize, most_ns: u64) -> Result<Claim, Garbled> {
        let mut claim = Claim { words: payload.len(), ..Claim::default() };
        self.calls.clear();
        self.moves.clear();
        loop {
            let Entry { head, value, words } = Entry::take(&mut payload)?;
            if payload.is_empty() {
                (self.starved, claim.other_threads_ns) = (head != 0, value);
                return if (1..=asked).contains(&self.calls.len()) { Ok(claim) } else { Err(Garbled) };
            }
            let (time, start) = (value.min(most_ns), self.moves.len());
            claim.calls_ns += time;
            claim.long_calls += u64::from(time >= LONG_CALL_NS);
            self.moves.extend(words.iter().copied());
            self.calls.push((head as i32, time, start..self.moves.len()));
        }
    }

    /// Shares out time that the calls' own figures do not cover.
    pub(super) fn add(&mut self, extra_ns: u64) {
        if extra_ns > 0 {
            let share = extra_ns.div_ceil(self.calls.len() as u64);
            self.calls.iter_mut().for_each(|(_, time, _)| *time += share);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn any_payload_is_refused_or_answers_within_what_was_asked(
            payload in vec(prop_oneof![6 => Just(0), 2 => 0..3u32, 1 => any::<u32>()], 0..24),
            asked in 1..4usize,
        ) {
            let mut reply = Reply::default();
            if let Ok(claim) = reply.decode(&payload, asked, 1000) {
                prop_assert!((1..=asked).contains(&reply.answers().count()));
                prop_assert!(reply.answers().all(|answer| answer.charged_ns <= 1000));
                prop_assert_eq!(claim.calls_ns, reply.answers().map(|answer| answer.charged_ns).sum::<u64>());
            }
        }
    }
}
