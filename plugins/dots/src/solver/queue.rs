//! The moves that a node still has to search.

use super::sets::{Chain, MAX_CHAINS};

/// Gifts with their costs, and a note on each.
pub(crate) struct MoveQueue<T> {
    /// Each entry has a cost in its high bits and a chain's number in its low byte, so that plain integers sort.
    entries: [i32; MAX_CHAINS],
    notes: [T; MAX_CHAINS],
    count: usize,
}

impl<T: Copy + Default> MoveQueue<T> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { entries: [0; MAX_CHAINS], notes: [T::default(); MAX_CHAINS], count: 0 }
    }

    #[inline]
    pub(crate) fn push(&mut self, cost: i32, gift: Chain, note: T) {
        self.entries[self.count] = cost << u8::BITS | i32::from(gift.0);
        self.notes[gift.index()] = note;
        self.count += 1;
    }

    #[inline]
    pub(crate) fn sort(&mut self) {
        self.entries[..self.count].sort_unstable();
    }

    #[inline]
    pub(crate) fn gifts(&self) -> impl Iterator<Item = (Chain, T)> {
        self.entries[..self.count].iter().map(|&entry| Chain(entry as u8)).map(|gift| (gift, self.notes[gift.index()]))
    }
}
