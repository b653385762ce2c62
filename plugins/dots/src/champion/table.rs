//! A transposition table.

const FEWEST_SLOTS: usize = 1 << 10;
const MOST_SLOTS: usize = 1 << 22;

/// Remembers a value for a hash until another hash takes its place.
#[derive(Default)]
pub(super) struct TranspositionTable<V> {
    slots: Vec<(u32, V)>,
}

impl<V: Copy + Default> TranspositionTable<V> {
    /// Empties the table but keeps its memory, so that the next game owes nothing to this one.
    pub(super) fn forget(&mut self) {
        self.slots.clear();
    }

    /// Prepares for a search of so many nodes. A table that has to grow forgets what it held.
    pub(super) fn make_room(&mut self, nodes: usize) {
        let wanted = (nodes / 2).clamp(FEWEST_SLOTS, MOST_SLOTS).next_power_of_two();
        if self.slots.len() < wanted {
            self.slots.clear();
            self.slots.resize(wanted, Default::default());
        }
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<V> {
        let (check, value) = self.slots[self.place(hash)];
        (check == Self::check(hash)).then_some(value)
    }

    #[inline]
    pub(super) fn set(&mut self, hash: u64, value: V) {
        let place = self.place(hash);
        self.slots[place] = (Self::check(hash), value);
    }

    fn place(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    /// The part of a hash that a slot stores. It is never 0, which marks an empty slot.
    fn check(hash: u64) -> u32 {
        (hash >> 32) as u32 | 1
    }
}

/// Spreads a number's bits over a hash.
#[inline]
pub(super) fn mix(number: u64) -> u64 {
    let product = u128::from(number ^ 0x2d35_8dcc_aa6c_78a5) * u128::from(number ^ 0x8bb8_4b93_962e_acc9);
    (product >> 64) as u64 ^ product as u64
}
