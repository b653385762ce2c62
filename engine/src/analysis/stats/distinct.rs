//! How many different things a stream holds, in bounded memory.

use std::collections::BTreeSet;

use twox_hash::XxHash3_64;

/// Up to this many the count is exact. Beyond, its standard error is 3%.
const KEPT: usize = 1024;

/// Keeps the smallest hashes, whose spacing tells how many there are in all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Distinct {
    smallest: BTreeSet<u64>,
    seen: u64,
}

impl Distinct {
    /// Two things are the same if their number and all of their parts are.
    pub fn add(&mut self, number: usize, parts: &[&[u8]]) {
        let hash = parts.iter().fold(number as u64, |hash, part| XxHash3_64::oneshot_with_seed(hash, part));
        self.seen += 1;
        if self.smallest.len() < KEPT {
            self.smallest.insert(hash);
        } else if self.smallest.last().is_some_and(|&largest| hash < largest) {
            let is_new = self.smallest.insert(hash);
            if is_new {
                self.smallest.pop_last();
            }
        }
    }

    /// How many things were added, repeats included.
    pub fn seen(&self) -> u64 {
        self.seen
    }

    pub fn count(&self) -> u64 {
        match self.smallest.last() {
            Some(&largest) if self.smallest.len() == KEPT => {
                let estimate = (KEPT - 1) as f64 * u64::MAX as f64 / largest as f64;
                (estimate as u64).clamp(KEPT as u64, self.seen)
            }
            _ => self.smallest.len() as u64,
        }
    }
}
