//! All chance, derived from the tournament's seed. These derivations are frozen with the results format.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::error::{Error, Result};

/// A tournament's seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seed(pub u64);

impl Seed {
    /// The most that TOML can hold.
    pub const MAX: u64 = i64::MAX as u64;

    /// A seed that nobody can guess. It is below 2^53, so that any JSON reader keeps it exact.
    pub fn draw() -> Result<Self> {
        let bits = getrandom::u64().map_err(|error| Error::Failed(format!("cannot draw a seed: {error}")))?;
        Ok(Self(bits >> 11))
    }

    /// Whether an entrant could find it by trying each seed in turn against its own results.
    pub fn is_guessable(self) -> bool {
        self.0 < 1 << 40
    }

    /// The chance behind one opening or board. `size` is a [`Size::key`](crate::games::Size::key).
    pub fn deal(self, size: u64, round: u64) -> Chance {
        self.stream(1, size, round)
    }

    /// A player's seed. Its cipher key differs from the deal's, so it tells nothing of the board.
    pub fn player(self, size: u64, round: u64, seat: usize) -> u64 {
        self.stream(2 + seat as u64, size, round).0.next_u64()
    }

    /// A hider's seed for its `nth` board. Its cipher key is no hunter's, so neither seed tells anything of the other.
    pub fn hider(self, hider_key: u64, nth: u64) -> u64 {
        self.stream(u64::MAX, hider_key, nth).0.next_u64()
    }

    /// The order in which `count` distinct deals of a file are played when they are shuffled. `count` is at least 1.
    pub fn shuffle(self, count: u64) -> Permutation {
        let mut chance = self.stream(0, 0, 0);
        let step = |_| SwapStep { sum: chance.below(count as usize) as u64, key: chance.0.next_u64() };
        Permutation { count, steps: (0..SWAP_STEPS).map(step).collect() }
    }

    fn stream(self, purpose: u64, size: u64, round: u64) -> Chance {
        let key = [self.0, purpose, size, round].map(u64::to_le_bytes);
        Chance(ChaCha12Rng::from_seed(bytemuck::cast(key)))
    }
}

/// A stream of random numbers.
pub(crate) struct Chance(ChaCha12Rng);

impl Chance {
    /// An exactly uniform number below `bound`, which is from 1 to 2^32 − 1.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            // The low halves under 2^32 mod bound are what would make some results likelier than others.
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }
}

/// Each step moves a number with a chance of a half, so this many mix even a billion numbers well.
const SWAP_STEPS: usize = 96;

/// A random order of the numbers below a count, any place of which can be looked up with no table.
///
/// It is the swap-or-not shuffle: each step pairs the numbers off, and tosses a coin for whether each pair swaps.
pub(crate) struct Permutation {
    count: u64,
    steps: Vec<SwapStep>,
}

struct SwapStep {
    /// Two numbers are a pair if they add up to this, modulo the count.
    sum: u64,
    /// Each pair's coin is derived from this key.
    key: u64,
}

impl Permutation {
    /// The number at a place, which is below the count.
    pub fn get(&self, place: u64) -> u64 {
        self.steps.iter().fold(place, |number, step| {
            let partner = (step.sum + self.count - number) % self.count;
            if coin(step.key ^ number.max(partner)) { partner } else { number }
        })
    }
}

/// The top bit of SplitMix64's output function, which depends on every bit of its input.
fn coin(bits: u64) -> bool {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits >> 63 == 1
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn order(seed: u64, count: u64) -> Vec<u64> {
        let permutation = Seed(seed).shuffle(count);
        (0..count).map(|place| permutation.get(place)).collect()
    }

    #[test]
    fn every_order_of_four_deals_is_equally_likely() {
        let counts = (0..4800).map(|seed| order(seed, 4)).counts();
        let chi_squared: f64 = counts.values().map(|&count| (count as f64 - 200.0).powi(2) / 200.0).sum();
        // With 23 degrees of freedom, chance passes 49.7 once in a thousand times.
        assert!(counts.len() == 24 && chi_squared < 49.7, "{counts:?}");
    }

    #[test]
    fn the_order_that_stored_runs_rely_on_never_changes() {
        assert_eq!(order(1, 10), [8, 9, 7, 4, 1, 6, 5, 2, 3, 0]);
    }
}
