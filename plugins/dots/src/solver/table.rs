//! A transposition table.

use super::pages::large_table;

const FEWEST_SLOTS: usize = 1 << 10;
const MOST_SLOTS: usize = 1 << 22;

/// The part of a hash that a slot stores. It is never the default, which marks an empty slot.
pub(crate) trait Check: Copy + Default + Eq {
    fn of(hash: u64) -> Self;
}

/// One lookup in two thousand million gives another position's value, which a player can afford.
impl Check for u32 {
    fn of(hash: u64) -> Self {
        (hash >> 32) as u32 | 1
    }
}

impl Check for u64 {
    fn of(hash: u64) -> Self {
        hash | 1
    }
}

/// Remembers a value for a hash until another hash takes its place.
#[derive(Default)]
pub(crate) struct TranspositionTable<V, C = u32> {
    slots: Vec<(C, V)>,
}

impl<V: Copy + Default, C: Check> TranspositionTable<V, C> {
    /// Empties the table but keeps its memory, so that the next game owes nothing to this one.
    pub(crate) fn forget(&mut self) {
        self.slots.clear();
    }

    /// Prepares for a search of so many nodes. A table that has to grow forgets what it held.
    pub(crate) fn make_room(&mut self, nodes: usize) {
        let wanted = allowed_size(nodes / 2);
        if self.slots.len() < wanted {
            self.slots.clear();
            self.slots.resize(wanted, Default::default());
        }
    }

    /// Grows in the same way, but into memory that suits a long search.
    pub(super) fn grow_to(&mut self, slots: usize) {
        if self.slots.len() < allowed_size(slots) {
            self.slots = large_table(allowed_size(slots)).unwrap_or_default();
            self.make_room(0);
        }
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64) -> Option<V> {
        let (check, value) = self.slots[self.place(hash)];
        (check == C::of(hash)).then_some(value)
    }

    /// Brings these hashes' slots into the processor's cache. With no branch between them, it waits for all at once.
    #[inline]
    pub(crate) fn fetch(&self, hashes: impl Iterator<Item = u64>) {
        std::hint::black_box(hashes.filter(|&hash| self.slots[self.place(hash)].0 == C::default()).count());
    }

    #[inline]
    pub(crate) fn set(&mut self, hash: u64, value: V) {
        let place = self.place(hash);
        self.slots[place] = (C::of(hash), value);
    }

    fn place(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }
}

fn allowed_size(slots: usize) -> usize {
    slots.clamp(FEWEST_SLOTS, MOST_SLOTS).next_power_of_two()
}

/// Spreads a number's bits over a hash.
#[inline]
pub(crate) fn mix(number: u64) -> u64 {
    let product = u128::from(number ^ 0x2d35_8dcc_aa6c_78a5) * u128::from(number ^ 0x8bb8_4b93_962e_acc9);
    (product >> 64) as u64 ^ product as u64
}
