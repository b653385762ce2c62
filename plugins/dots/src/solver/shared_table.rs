//! The table that the solver's threads share. It takes no lock, and grows between searches.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bounds::Bounds;
use super::canonical::CanonicalKey;
use super::pages::large_table;

const FEWEST_BUCKETS: usize = 1 << 10;
const SLOTS_A_BUCKET: usize = 4;
/// Each growth multiplies the size by this.
const GROWTH: usize = 4;

/// What a slot says of a position. It holds 88 bits of the key.
#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    /// From the top: 24 more bits of the key, 8 for the position's size, and the two bounds. It is 0 in an empty slot.
    data: u64,
}

impl Entry {
    const KEY_BITS: u64 = !0 << 40;

    fn new(key: CanonicalKey, size: u8, bounds: Bounds) -> Self {
        let bounds = u64::from(bounds.least as u16) << 16 | u64::from(bounds.most as u16);
        Self { hash: key.0[0], data: key.0[1] & Self::KEY_BITS | u64::from(size.max(1)) << 32 | bounds }
    }

    fn is_of(self, key: CanonicalKey) -> bool {
        let has_key = self.hash == key.0[0] && (self.data ^ key.0[1]) & Self::KEY_BITS == 0;
        has_key && self.size() > 0
    }

    fn size(self) -> u8 {
        (self.data >> 32) as u8
    }

    fn bounds(self) -> Bounds {
        Bounds { least: (self.data >> 16) as i16, most: self.data as i16 }
    }
}

/// The first word is the hash XOR the data. If two threads write at once and each leaves one word, the hash that is
/// read back matches no position.
#[derive(Default)]
struct Slot([AtomicU64; 2]);

impl Slot {
    #[inline]
    fn load(&self) -> Entry {
        let data = self.0[1].load(Relaxed);
        Entry { hash: self.0[0].load(Relaxed) ^ data, data }
    }

    #[inline]
    fn store(&self, entry: Entry) {
        self.0[0].store(entry.hash ^ entry.data, Relaxed);
        self.0[1].store(entry.data, Relaxed);
    }
}

/// A bucket fills one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; SLOTS_A_BUCKET]);

pub(crate) struct SharedTable {
    buckets: Vec<Bucket>,
    most_buckets: usize,
}

impl SharedTable {
    /// Makes a small table that may grow. While it grows, the old and the new one together fit in `most_bytes`.
    pub(crate) fn new(most_bytes: usize) -> Self {
        let most_buckets = most_bytes / size_of::<Bucket>() / (GROWTH + 1) * GROWTH;
        // Starting from a power of the growth below the limit, the last step ends on the limit.
        let sizes = std::iter::successors(Some(most_buckets), |buckets| Some(buckets / GROWTH));
        let first = sizes.take_while(|&buckets| buckets >= FEWEST_BUCKETS).last().unwrap_or(FEWEST_BUCKETS);
        Self { buckets: (0..first).map(|_| Bucket::default()).collect(), most_buckets }
    }

    pub(crate) fn slots(&self) -> usize {
        self.buckets.len() * SLOTS_A_BUCKET
    }

    /// How many positions it should hold before it grows, if it may still grow.
    pub(crate) fn room(&self) -> Option<u64> {
        (self.buckets.len() * GROWTH <= self.most_buckets).then_some(self.slots() as u64 / 2)
    }

    /// Grows and keeps what it holds. If the system refuses the memory, it stays at this size for good.
    pub(crate) fn grow(&mut self) {
        let Some(buckets) = large_table(self.buckets.len() * GROWTH) else {
            self.most_buckets = 0;
            return;
        };
        let old = std::mem::replace(&mut self.buckets, buckets);
        for entry in old.iter().flat_map(|bucket| &bucket.0).map(Slot::load).filter(|entry| entry.size() > 0) {
            self.least_valuable(entry.hash).store(entry);
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: CanonicalKey) -> Option<Bounds> {
        self.bucket(key.0[0]).iter().map(Slot::load).find(|entry| entry.is_of(key)).map(Entry::bounds)
    }

    /// Adds to what is known of a position, whose `size` stands for the work of solving it again. Returns whether the
    /// position is new to the table.
    pub(crate) fn set(&self, key: CanonicalKey, size: u8, bounds: Bounds) -> bool {
        for slot in self.bucket(key.0[0]) {
            let entry = slot.load();
            if entry.is_of(key) {
                slot.store(Entry::new(key, size, bounds.and(entry.bounds())));
                return false;
            }
        }
        self.least_valuable(key.0[0]).store(Entry::new(key, size, bounds));
        true
    }

    fn least_valuable(&self, hash: u64) -> &Slot {
        let slots = self.bucket(hash);
        slots.iter().min_by_key(|slot| slot.load().size()).unwrap_or(&slots[0])
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &[Slot; SLOTS_A_BUCKET] {
        // This maps a hash evenly onto any number of buckets, with no division.
        let index = (u128::from(hash) * self.buckets.len() as u128) >> 64;
        &self.buckets[index as usize].0
    }
}
