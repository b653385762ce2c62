//! One finished game, and its bytes in the file.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::encoding::{push_leb128, take_leb128};
use super::{GameOutput, Header};
use crate::games::{FaultKind, MAX_SEATS, Scores, Seat};
use crate::plan::{GameId, GameSpec};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub spec: GameSpec,
    /// Each seat's score. After a fault, these are the scores of the forfeit.
    pub scores: Scores,
    /// What each seat was charged.
    pub times: [Duration; MAX_SEATS],
    pub fault: Option<Box<Fault>>,
    pub play: Play,
    /// It is empty unless the run keeps output.
    pub output: GameOutput,
}

impl Record {
    /// A seat's points before the time penalty.
    pub fn base(&self, header: &Header, seat: Seat) -> u32 {
        header.config.rules.base(self.scores, seat)
    }

    pub fn points(&self, header: &Header, seat: Seat) -> f64 {
        header.clock(header.plan.player(&self.spec, seat)).points(self.base(header, seat), self.times[seat.index()])
    }

    /// The points that thinking has cost the seat.
    pub fn penalty(&self, header: &Header, seat: Seat) -> f64 {
        self.points(header, seat) - f64::from(self.base(header, seat))
    }

    /// The points of the pairing's first (0) or second (1) player.
    pub fn points_of_side(&self, header: &Header, side: usize) -> f64 {
        self.points(header, self.spec.seat(side))
    }

    /// 2 if the pairing's first player won, 1 for a draw, and 0 if it lost.
    pub fn half_wins(&self) -> usize {
        let ours = self.scores[self.spec.seat(0).index()];
        let theirs = self.scores[self.spec.seat(1).index()];
        usize::from(ours > theirs) + usize::from(ours >= theirs)
    }

    /// The game's id and the seat that forfeited it, if one did.
    pub fn forfeit(&self) -> Option<(GameId, Seat)> {
        Some((self.spec.id, self.fault.as_ref()?.seat))
    }

    pub fn fault_of(&self, seat: Seat) -> Option<&Fault> {
        self.fault.as_deref().filter(|fault| fault.seat == seat)
    }

    /// Roughly how much memory this record takes.
    pub fn byte_count(&self) -> usize {
        size_of::<Self>()
            + self.play.0.len()
            + self.output.bytes().len()
            + self.fault.as_ref().map_or(0, |fault| fault.detail.len() + 4 * fault.moves.len())
    }

    /// Writes each seat's score and nanoseconds.
    pub(super) fn write_seats(&self, seats: usize, bytes: &mut Vec<u8>) {
        bytes.clear();
        for (&score, time) in self.scores.iter().zip(self.times).take(seats) {
            push_leb128(bytes, score.into());
            push_leb128(bytes, time.as_nanos() as u64);
        }
    }

    pub(super) fn read_seats(mut bytes: &[u8], seats: usize) -> Option<(Scores, [Duration; MAX_SEATS])> {
        let mut scores = Scores::default();
        let mut times = [Duration::ZERO; MAX_SEATS];
        for (score, time) in scores.iter_mut().zip(&mut times).take(seats) {
            *score = take_leb128(&mut bytes)?.try_into().ok()?;
            *time = Duration::from_nanos(take_leb128(&mut bytes)?);
        }
        bytes.is_empty().then_some((scores, times))
    }
}

/// Why a game was forfeited. A game has one fault at most: the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub seat: Seat,
    pub kind: FaultKind,
    /// How many turns the player had been asked for: 0 in `begin`, 1 in its first turn.
    pub turn: u32,
    pub detail: String,
    /// An illegal turn, up to and including the move at fault.
    pub moves: Vec<u32>,
}

impl Fault {
    /// In a detail, this comes between the cause and the player's last lines.
    pub const OUTPUT_FOLLOWS: &str = "; its last output was:\n";

    /// The start of a detail or a notice, up to where it quotes what the player has written.
    pub fn before_quotation(text: &str) -> &str {
        let cause = text.split(Self::OUTPUT_FOLLOWS).next().unwrap_or_default();
        cause.split(['"', '\n']).next().unwrap_or_default().trim_end()
    }
}

/// A game's deal and moves, packed: the deal's length, then every word, each in LEB128.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Play(pub(super) Vec<u8>);

impl Play {
    pub fn new(deal: &[u32], moves: &[u32]) -> Self {
        let mut bytes = Vec::with_capacity(1 + 3 * deal.len() + moves.len());
        push_leb128(&mut bytes, deal.len() as u64);
        deal.iter().for_each(|&word| push_leb128(&mut bytes, word.into()));
        // On most boards every move takes one byte, and those can be copied many at a time.
        if moves.iter().fold(0, |all, word| all | word) < 0x80 {
            bytes.extend(moves.iter().map(|&word| word as u8));
        } else {
            moves.iter().for_each(|&word| push_leb128(&mut bytes, word.into()));
        }
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The deal and the moves, or `None` if the bytes are damaged.
    pub fn unpack(&self) -> Option<(Vec<u32>, Vec<u32>)> {
        let mut bytes = &self.0[..];
        let dealt = take_leb128(&mut bytes)? as usize;
        let deal: Option<_> = (0..dealt).map(|_| take_word(&mut bytes)).collect();
        if bytes.is_ascii() {
            return Some((deal?, bytes.iter().map(|&byte| byte.into()).collect()));
        }
        let mut moves = Vec::with_capacity(bytes.len());
        while !bytes.is_empty() {
            moves.push(take_word(&mut bytes)?);
        }
        Some((deal?, moves))
    }
}

#[inline]
fn take_word(bytes: &mut &[u8]) -> Option<u32> {
    take_leb128(bytes)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn words_are_packed_as_leb128() {
        assert_eq!(Play::new(&[624_485], &[0, 127, 128]).0, [1, 0xe5, 0x8e, 0x26, 0, 127, 0x80, 1]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_play_unpacks_to_what_was_packed(deal in vec(any::<u32>(), 0..9), moves in vec(any::<u32>(), 0..99)) {
            prop_assert_eq!(Play::new(&deal, &moves).unpack(), Some((deal, moves)));
        }

        #[test]
        fn arbitrary_bytes_unpack_to_fewer_words_or_are_refused(bytes in vec(any::<u8>(), 0..30)) {
            if let Some((deal, moves)) = Play(bytes.clone()).unpack() {
                prop_assert!(deal.len() + moves.len() < bytes.len());
            }
        }
    }
}
