//! One machine's share of the games.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::GameSpec;
use crate::games::GameKind;

/// Share `index` of `count`, counted from 1.
///
/// Rounds go to the shards in turn. So the games of one sample meet one processor, and every pairing and size is
/// spread evenly. With hiders, whole *cycles* of one round for each go in turn; otherwise a cycle here is one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Whether this shard holds a cycle, for the pairing and size that `example` has.
    pub(super) fn holds(self, example: &GameSpec, cycle: u64, kind: GameKind) -> bool {
        cycle % u64::from(self.count) == self.first_cycle(example, kind)
    }

    /// How many of the first `cycles` this shard holds, for the pairing and size that `example` has.
    pub(super) fn count_cycles(self, example: &GameSpec, cycles: u64, kind: GameKind) -> u64 {
        cycles.saturating_sub(self.first_cycle(example, kind)).div_ceil(self.count.into())
    }

    /// Each size, and in a duel each pairing, starts at another shard, so that a few rounds still fill every shard.
    fn first_cycle(self, spec: &GameSpec, kind: GameKind) -> u64 {
        let offset = match kind {
            GameKind::Solo => spec.size,
            GameKind::Duel => spec.size + spec.pairing,
        };
        (u64::from(self.index - 1) + offset as u64) % u64::from(self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("a shard is I/N, with I from 1 to N, like 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
