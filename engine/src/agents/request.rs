//! The calls that an agent is asked to make.

use std::iter;

use ringside_sdk::abi;

use super::wire::{Entry, Garbled, Outbox};
use crate::games::Seat;
use crate::plan::GameId;
use crate::results::Moment;

/// One call into a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call<'a> {
    Begin { size: usize, seat: Seat, seed: u64 },
    Play { used_ns: u64, news: &'a [u32] },
    End { used_ns: u64, news: &'a [u32], finished: bool },
}

/// The low two bits of an entry's head are this, or else the ABI's status of the turn.
const BEGIN: u32 = 3;

impl<'a> Call<'a> {
    /// The call and the slot of its game.
    #[inline]
    pub(super) fn decode(Entry { head, value, words }: Entry<'a>) -> Result<(usize, Self), Garbled> {
        let call = match (head & 3, words) {
            (BEGIN, &[size, seat]) => Self::Begin { size: size as usize, seat: Seat(seat as u8), seed: value },
            (BEGIN, _) => return Err(Garbled),
            (abi::PLAYING, news) => Self::Play { used_ns: value, news },
            (status, news) => Self::End { used_ns: value, news, finished: status == abi::FINISHED },
        };
        Ok(((head >> 2) as usize, call))
    }
}

/// Whether the entries of a request are one `play` and nothing else.
pub(super) fn is_one_turn(mut entries: &[u32]) -> bool {
    Entry::take(&mut entries).is_ok_and(|entry| entry.head & 3 == abi::PLAYING) && entries.is_empty()
}

/// A call as its player's author would name it. It is never sent to the player.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallLabel {
    pub game: GameId,
    pub moment: Moment,
}

/// The calls of one message, at most one for each game. A *slot* stands for a game for as long as it is open.
#[derive(Default)]
pub(crate) struct Request {
    /// The calls are kept as a worker reads them, which saves copying each one.
    pub(super) outbox: Outbox,
    pub(super) count: usize,
    /// This is set if there is only one call, to which all that the player prints meanwhile then belongs.
    pub label: Option<CallLabel>,
}

impl Request {
    pub fn clear(&mut self) {
        self.outbox.clear();
        self.count = 0;
        self.label = None;
    }

    #[inline]
    pub fn push(&mut self, slot: usize, call: Call) {
        let (kind, value, words) = match call {
            Call::Begin { size, seat, seed } => (BEGIN, seed, &[size as u32, seat.0.into()][..]),
            Call::Play { used_ns, news } => (abi::PLAYING, used_ns, news),
            Call::End { used_ns, news, finished } => {
                (if finished { abi::FINISHED } else { abi::ABANDONED }, used_ns, news)
            }
        };
        self.outbox.push(Entry { head: ((slot as u32) << 2) | kind, value, words });
        self.count += 1;
    }

    /// Each call, paired with the slot of its game.
    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, Call<'_>)> {
        let mut rest = self.outbox.payload();
        iter::from_fn(move || Entry::take(&mut rest).and_then(Call::decode).ok())
    }
}
