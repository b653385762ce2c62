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

    /// The chance behind one opening or board. `size` is a [`Size::key`](crate::games::Size::key).
    pub fn deal(self, size: u64, round: u64) -> Chance {
        self.stream(1, size, round)
    }

    /// A player's seed. Its cipher key differs from the deal's, so it tells nothing of the board.
    pub fn player(self, size: u64, round: u64, seat: usize) -> u64 {
        self.stream(2 + seat as u64, size, round).0.next_u64()
    }

    fn stream(self, purpose: u64, size: u64, round: u64) -> Chance {
        Chance(ChaCha12Rng::from_seed(bytemuck::cast([self.0, purpose, size, round].map(u64::to_le_bytes))))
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
