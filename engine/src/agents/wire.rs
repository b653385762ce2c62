//! The bytes on a worker's two pipes. Both ends are one executable, so the layout is private and native-endian.
//!
//! A *frame* is a mark, a serial number and a length, then its payload padded to whole words. The set-up's payloads
//! are JSON. After that they are lists of *entries*: a head, a 64-bit value, a count and that many words.

use std::io::{self, Read};

const MARK: u32 = u32::from_be_bytes(*b"Ring");
const HEADER_WORDS: usize = 3;
pub(super) const ENTRY_WORDS: usize = 4;

/// The serial number of the frame that a failing worker may send out of turn.
pub(super) const FAILURE: u32 = u32::MAX;

/// Counts frames, and never reaches [`FAILURE`].
pub(super) fn next_serial(serial: u32) -> u32 {
    (serial + 1) % (1 << 31)
}

/// The bytes are not what the other end of this engine would have sent.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Garbled;

/// A frame being written.
pub(super) struct Outbox(Vec<u32>);

impl Default for Outbox {
    fn default() -> Self {
        Self(vec![MARK, 0, 0])
    }
}

impl Outbox {
    pub fn json(message: &impl serde::Serialize) -> io::Result<Self> {
        let mut bytes = serde_json::to_vec(message)?;
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        let mut outbox = Self::default();
        outbox.0.extend(bytemuck::pod_collect_to_vec::<u8, u32>(&bytes));
        Ok(outbox)
    }

    pub fn clear(&mut self) {
        self.0.truncate(HEADER_WORDS);
    }

    pub fn payload(&self) -> &[u32] {
        &self.0[HEADER_WORDS..]
    }

    pub fn words(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn push(&mut self, Entry { head, value, words }: Entry) {
        self.0.extend([head, value as u32, (value >> 32) as u32, words.len() as u32]);
        // Most entries have one word, for which a call to `memcpy` would be the larger part of the cost.
        match words {
            [word] => self.0.push(*word),
            _ => self.0.extend_from_slice(words),
        }
    }

    /// The finished frame.
    pub fn seal(&mut self, serial: u32) -> &[u8] {
        self.0[1] = serial;
        self.0[2] = self.payload().len() as u32;
        bytemuck::cast_slice(&self.0)
    }
}

/// Reads what [`Outbox::json`] wrote.
pub(super) fn json<T: serde::de::DeserializeOwned>(payload: &[u32]) -> Result<T, Garbled> {
    serde_json::from_slice(bytemuck::cast_slice(payload)).map_err(|_| Garbled)
}

/// Gathers frames from bytes that arrive in pieces of any size.
#[derive(Default)]
pub(super) struct Inbox {
    words: Vec<u32>,
    /// How many bytes of `words` have arrived.
    filled: usize,
}

impl Inbox {
    /// Reads once. The buffer grows with what has arrived, never with what a header claims.
    pub fn read_from(&mut self, mut pipe: impl Read) -> io::Result<usize> {
        if self.filled == self.words.len() * 4 {
            self.words.resize((self.words.len() * 2).max(1024), 0);
        }
        let count = pipe.read(&mut bytemuck::cast_slice_mut(&mut self.words)[self.filled..])?;
        self.filled += count;
        Ok(count)
    }

    /// The serial number of the first frame, once it is whole.
    pub fn peek(&self, max_words: usize) -> Result<Option<u32>, Garbled> {
        match self.words[..self.filled / 4] {
            [mark, ..] if mark != MARK => Err(Garbled),
            [_, _, length, ..] if length as usize > max_words => Err(Garbled),
            [_, serial, length, ref payload @ ..] => Ok((payload.len() >= length as usize).then_some(serial)),
            _ => Ok(None),
        }
    }

    /// The first frame's payload, after `peek` has found it whole.
    pub fn payload(&self) -> &[u32] {
        &self.words[HEADER_WORDS..][..self.words[2] as usize]
    }

    /// Drops the first frame, after `peek` has found it whole.
    pub fn advance(&mut self) {
        self.drop_bytes((HEADER_WORDS + self.payload().len()) * 4);
    }

    /// What has arrived. After its worker's first frame, a command sends lines of text.
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.filled]
    }

    pub fn drop_bytes(&mut self, length: usize) {
        bytemuck::cast_slice_mut::<_, u8>(&mut self.words).copy_within(length..self.filled, 0);
        self.filled -= length;
    }
}

/// In a request: a call and its slot, its seed or used time, and its news. In a reply: a call's result, its time in
/// nanoseconds, and its moves. A reply's last entry instead says whether a call failed for lack of memory, the CPU time
/// of the worker's other threads so far, its reading of the wall clock, and any of its CPU clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry<'a> {
    pub head: u32,
    pub value: u64,
    pub words: &'a [u32],
}

impl<'a> Entry<'a> {
    /// Splits the first entry off a payload.
    #[inline]
    pub fn take(payload: &mut &'a [u32]) -> Result<Self, Garbled> {
        let (&[head, low, high, count], rest) = payload.split_first_chunk().ok_or(Garbled)?;
        let (words, rest) = rest.split_at_checked(count as usize).ok_or(Garbled)?;
        *payload = rest;
        Ok(Self { head, value: u64::from(low) | (u64::from(high) << 32), words })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::agents::{Call, Request};
    use crate::games::Seat;

    /// Feeds the bytes in pieces, and returns each whole frame's serial number and payload.
    fn frames(bytes: &[u8], piece: usize) -> Result<Vec<(u32, Vec<u32>)>, Garbled> {
        let mut inbox = Inbox::default();
        let mut found = Vec::new();
        for mut piece in bytes.chunks(piece) {
            while !piece.is_empty() {
                inbox.read_from(&mut piece).unwrap();
            }
            while let Some(serial) = inbox.peek(10_000)? {
                found.push((serial, inbox.payload().to_vec()));
                inbox.advance();
            }
        }
        Ok(found)
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn calls_survive_any_splitting(
            turns in vec((0..5000usize, 0..4u8, any::<u64>(), vec(any::<u32>(), 0..40)), 0..80),
            piece in 1..6000usize,
        ) {
            let calls: Vec<_> = turns.iter().map(|&(slot, kind, value, ref news)| (slot, match kind {
                0 => Call::Begin { size: slot / 2, seat: Seat(kind), seed: value },
                1 => Call::Play { used_ns: value, news },
                _ => Call::End { used_ns: value, news, finished: kind == 2 },
            })).collect();
            let mut request = Request::default();
            calls.iter().for_each(|&(slot, call)| request.push(slot, call));
            let found = frames(&request.outbox.seal(7).repeat(2), piece).unwrap();
            prop_assert_eq!(found.len(), 2);
            for (serial, payload) in &found {
                let mut rest = &payload[..];
                let decoded: Vec<_> = calls.iter().map(|_| Call::decode(Entry::take(&mut rest).unwrap()).unwrap()).collect();
                prop_assert_eq!((*serial, &decoded, rest.len()), (7, &calls, 0));
            }
        }

        #[test]
        fn arbitrary_bytes_are_garbled(bytes in vec(any::<u8>(), 4..200), piece in 1..50usize) {
            prop_assert_eq!(frames(&bytes, piece), Err(Garbled));
        }

        #[test]
        fn a_damaged_frame_never_yields_more_than_was_sent(
            words in vec(prop_oneof![Just(MARK), 0..6u32, any::<u32>()], 0..40),
            piece in 1..50usize,
        ) {
            let sent = [&[MARK], &words[..]].concat();
            for (_, payload) in frames(bytemuck::cast_slice(&sent), piece).unwrap_or_default() {
                let mut rest = &payload[..];
                let mut used = 0;
                while let Ok(entry) = Entry::take(&mut rest) {
                    used += ENTRY_WORDS + entry.words.len();
                    let _ = Call::decode(entry);
                }
                prop_assert_eq!(used + rest.len(), payload.len());
                prop_assert!(payload.len() + HEADER_WORDS <= sent.len());
            }
        }
    }
}
