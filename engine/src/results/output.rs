//! What the players printed during one game, call by call.

use std::fmt;
use std::iter;
use std::ops::{Range, RangeInclusive};

use super::encoding::{push_leb128, take_leb128};
use crate::games::{MAX_SEATS, Seat};
use crate::words::bytes;

/// The most that is kept of one seat's output in one game.
const SEAT_BYTES: usize = 128 << 10;

/// Which of a player's calls in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Begin,
    /// A player's own turns count from 1.
    Turn(u32),
    End {
        turns: u32,
    },
}

impl Moment {
    /// `begin` counts as turn 0, and `end` as the turn after the last.
    pub fn turn(self) -> u32 {
        match self {
            Self::Begin => 0,
            Self::Turn(turn) => turn,
            Self::End { turns } => turns.saturating_add(1),
        }
    }

    /// The stored form has the turn in its high bits, and in its lowest whether this is `end`.
    fn to_number(self) -> u64 {
        u64::from(self.turn()) << 1 | u64::from(matches!(self, Self::End { .. }))
    }

    fn from_number(number: u64) -> Option<Self> {
        let turn = u32::try_from(number >> 1).ok()?;
        let is_end = number & 1 == 1;
        Some(match (is_end, turn) {
            (true, _) => Self::End { turns: turn.checked_sub(1)? },
            (false, 0) => Self::Begin,
            (false, _) => Self::Turn(turn),
        })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Begin => formatter.write_str("begin"),
            Self::Turn(turn) => write!(formatter, "turn {turn}"),
            Self::End { .. } => formatter.write_str("end"),
        }
    }
}

/// What one call printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Printed<'a> {
    pub seat: Seat,
    pub moment: Moment,
    /// Where the call's moves lie among the game's. A turn that was refused has none.
    pub moves: Range<usize>,
    /// Its lines, with no line end after the last.
    pub text: &'a str,
}

impl Printed<'_> {
    /// The frames of a replay that it belongs to. Frame 0 is the start, and frame `n` follows the `n`th move.
    pub fn frames(&self, last_frame: usize) -> RangeInclusive<usize> {
        match self.moment {
            Moment::Begin => 0..=0,
            Moment::Turn(_) if !self.moves.is_empty() => self.moves.start + 1..=self.moves.end,
            Moment::Turn(_) | Moment::End { .. } => last_frame..=last_frame,
        }
    }

    fn pack(&self, packed: &mut Vec<u8>) {
        push_leb128(packed, self.seat.0.into());
        push_leb128(packed, self.moment.to_number());
        push_leb128(packed, self.moves.start as u64);
        push_leb128(packed, self.moves.len() as u64);
        push_leb128(packed, self.text.len() as u64);
        packed.extend_from_slice(self.text.as_bytes());
    }
}

/// Splits the first call off packed output.
fn take_call<'a>(packed: &mut &'a [u8]) -> Option<Printed<'a>> {
    let seat = Seat(take_leb128(packed)?.try_into().ok()?);
    let moment = Moment::from_number(take_leb128(packed)?)?;
    let mut take_count = || Some(u32::try_from(take_leb128(packed)?).ok()? as usize);
    let start = take_count()?;
    let moves = start..start + take_count()?;
    let length = take_count()?;
    let text = str::from_utf8(packed.split_off(..length)?).ok()?;
    Some(Printed { seat, moment, moves, text })
}

/// A game's output, packed. Each call has its seat, its moment, its first move, its number of moves and the length of
/// its text, each in LEB128, and then the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameOutput(Vec<u8>);

impl GameOutput {
    /// `None` if the bytes are not the output of so many seats.
    pub(super) fn from_bytes(packed: &[u8], seats: usize) -> Option<Self> {
        let mut rest = packed;
        while !rest.is_empty() {
            take_call(&mut rest).filter(|call| call.seat.index() < seats)?;
        }
        Some(Self(packed.into()))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The calls that printed anything, in the order in which they were made.
    pub fn calls(&self) -> impl Iterator<Item = Printed<'_>> {
        let mut rest = self.bytes();
        iter::from_fn(move || take_call(&mut rest))
    }

    pub fn of_seat(&self, seat: Seat) -> impl Iterator<Item = Printed<'_>> {
        self.calls().filter(move |call| call.seat == seat)
    }
}

/// Gathers a game's output while it is played, and holds each seat to its limit.
#[derive(Default)]
pub(crate) struct OutputWriter {
    output: GameOutput,
    /// How many packed bytes each seat has, or would have had when it passed the limit.
    used: [usize; MAX_SEATS],
}

impl OutputWriter {
    pub fn add(&mut self, call: Printed) {
        let packed = &mut self.output.0;
        let used = &mut self.used[call.seat.index()];
        if *used > SEAT_BYTES {
            return;
        }
        let before = packed.len();
        call.pack(packed);
        *used += packed.len() - before;
        if *used > SEAT_BYTES {
            packed.truncate(before);
            let note = format!("[the rest is left out: a player's limit is {} a game]", bytes(SEAT_BYTES as u64));
            Printed { text: &note, ..call }.pack(packed);
        }
    }

    pub fn finish(self) -> GameOutput {
        self.output
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn moment() -> impl Strategy<Value = Moment> {
        let end = (0..9999u32).prop_map(|turns| Moment::End { turns });
        prop_oneof![Just(Moment::Begin), (1..9999u32).prop_map(Moment::Turn), end]
    }

    #[test]
    fn a_seat_that_passes_its_limit_is_told_so_once_and_costs_the_other_nothing() {
        let text = "x".repeat(1000);
        let call = |seat, turn| Printed { seat: Seat(seat), moment: Moment::Turn(turn), moves: 0..1, text: &text };
        let mut writer = OutputWriter::default();
        (1..500).for_each(|turn| writer.add(call(0, turn)));
        writer.add(call(1, 1));
        let output = writer.finish();
        let texts: Vec<_> = output.of_seat(Seat(0)).map(|call| call.text).collect();
        // A call takes 1,006 or 1,007 bytes, so 130 fit in 131,072.
        assert_eq!(texts[..130], [text.as_str(); 130]);
        assert_eq!(texts[130..], ["[the rest is left out: a player's limit is 128.0 kB a game]"]);
        assert_eq!(Vec::from_iter(output.of_seat(Seat(1))), [call(1, 1)]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn output_reads_back_as_it_was_written(calls in vec((0..2u8, moment(), 0..999usize, 0..9usize, ".*"), 0..9)) {
            let calls: Vec<_> = (calls.iter())
                .map(|(seat, moment, start, count, text)| {
                    Printed { seat: Seat(*seat), moment: *moment, moves: *start..start + count, text }
                })
                .collect();
            let mut writer = OutputWriter::default();
            calls.iter().for_each(|call| writer.add(call.clone()));
            let read = GameOutput::from_bytes(writer.finish().bytes(), 2).unwrap();
            prop_assert_eq!(Vec::from_iter(read.calls()), calls);
        }

        #[test]
        fn arbitrary_bytes_are_refused_or_hold_only_the_games_seats(bytes in vec(0..4u8, 0..16)) {
            if let Some(output) = GameOutput::from_bytes(&bytes, 1) {
                prop_assert!(output.calls().all(|call| call.seat == Seat(0)));
            }
        }
    }
}
