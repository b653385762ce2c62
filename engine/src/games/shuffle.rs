//! A file's deals as play that stops early needs them: each one once, in an order drawn from the seed.
//!
//! Such play takes the deals so far for a fair sample. The start of a sorted file is not one, and a deal that comes
//! again is no new evidence.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};

use super::Dealer;
use super::chance::{Permutation, Seed};
use crate::error::Result;
use crate::input::Fingerprint;

/// How a run takes the deals of a boards file or an openings file. Drawn deals are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DealOrder {
    /// The deals come as the file lists them, repeats included.
    Listed,
    /// The deals come as a [`Shuffle`] gives them.
    Shuffled,
}

/// With the seed, this tells which deal of a file each round has. It is stored with the results, so that they can say
/// so without the file. A deal's *number* is its place in the file, from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shuffle {
    /// How many different deals the file has.
    pub distinct: u64,
    /// Where the repeats are, in the order of the file.
    gaps: Vec<Repeats>,
}

/// A stretch of a file whose deals all repeat earlier ones. It is stored as a pair, since there may be very many.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
struct Repeats {
    distinct_before: u32,
    /// How many repeats the file has up to the end of this stretch.
    repeats_so_far: u32,
}

impl From<(u32, u32)> for Repeats {
    fn from((distinct_before, repeats_so_far): (u32, u32)) -> Self {
        Self { distinct_before, repeats_so_far }
    }
}

impl From<Repeats> for (u32, u32) {
    fn from(gap: Repeats) -> Self {
        (gap.distinct_before, gap.repeats_so_far)
    }
}

impl Shuffle {
    /// Looks through a dealer's file for repeats. Returns `None` if its deals are drawn.
    pub fn of(dealer: &dyn Dealer) -> Result<Option<Self>> {
        let Some(listed) = dealer.listed() else { return Ok(None) };
        let mut gaps: Vec<Repeats> = Vec::new();
        let mut distinct = 0;
        let mut repeats = 0;
        for is_repeat in find_repeats(dealer, listed as u32)? {
            if is_repeat {
                repeats += 1;
                gaps.pop_if(|gap| gap.distinct_before == distinct);
                gaps.push(Repeats { distinct_before: distinct, repeats_so_far: repeats });
            } else {
                distinct += 1;
            }
        }
        Ok(Some(Self { distinct: distinct.into(), gaps }))
    }

    /// How many deals are left out because they repeat an earlier one.
    pub fn repeats(&self) -> u64 {
        self.gaps.last().map_or(0, |gap| gap.repeats_so_far.into())
    }

    /// How many deals are kept and left out, as every command's JSON gives it.
    pub fn counts(&self) -> serde_json::Value {
        serde_json::json!({ "distinct": self.distinct, "repeats": self.repeats() })
    }

    /// The number of a round's deal, or `None` if the deals run out before that round.
    pub fn deal_number(&self, seed: Seed, round: u64) -> Option<u64> {
        if round >= self.distinct {
            return None;
        }
        let order = seed.shuffle(self.distinct);
        Some(self.number_of_distinct(order.get(round)))
    }

    /// Makes a dealer of the shuffled deals from the one that this shuffle is [`of`](Self::of).
    pub fn apply(&self, listed: Box<dyn Dealer>, seed: Seed) -> Box<dyn Dealer> {
        Box::new(ShuffledDealer { listed, shuffle: self.clone(), order: seed.shuffle(self.distinct) })
    }

    /// The number of the deal that has `index` distinct deals before it.
    fn number_of_distinct(&self, index: u64) -> u64 {
        let gaps_before = self.gaps.partition_point(|gap| u64::from(gap.distinct_before) <= index);
        let repeats_before = self.gaps[..gaps_before].last().map_or(0, |gap| gap.repeats_so_far);
        index + u64::from(repeats_before)
    }
}

/// Tells for each deal whether it repeats an earlier one. This takes nine bytes a deal, however large the deals are.
fn find_repeats(dealer: &dyn Dealer, listed: u32) -> Result<Vec<bool>> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let mut by_hash = Vec::with_capacity(listed as usize);
    for number in 0..listed {
        let deal = dealer.canonical_deal(number.into())?;
        by_hash.push((hasher.hash_one(deal) as u32, number));
    }
    by_hash.sort_unstable();
    let mut is_repeat = vec![false; listed as usize];
    // Different deals may share a hash, so those that do are compared in full.
    for same_hash in by_hash.chunk_by(|one, next| one.0 == next.0).filter(|deals| deals.len() > 1) {
        let mut seen = HashSet::new();
        for &(_, number) in same_hash {
            let deal = dealer.canonical_deal(number.into())?;
            is_repeat[number as usize] = !seen.insert(deal);
        }
    }
    Ok(is_repeat)
}

struct ShuffledDealer {
    listed: Box<dyn Dealer>,
    shuffle: Shuffle,
    order: Permutation,
}

impl Dealer for ShuffledDealer {
    fn rounds(&self) -> Option<u64> {
        self.listed.rounds().and(self.listed())
    }

    fn file(&self) -> Option<&Fingerprint> {
        self.listed.file()
    }

    fn listed(&self) -> Option<u64> {
        Some(self.shuffle.distinct)
    }

    fn deal(&self, size: usize, round: u64) -> Result<Vec<u32>> {
        self.listed.deal(size, self.shuffle.number_of_distinct(self.order.get(round)))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// A file whose deals are one word each.
    struct Words(Vec<u32>);

    impl Dealer for Words {
        fn rounds(&self) -> Option<u64> {
            self.listed()
        }

        fn file(&self) -> Option<&Fingerprint> {
            None
        }

        fn listed(&self) -> Option<u64> {
            Some(self.0.len() as u64)
        }

        fn deal(&self, _size: usize, round: u64) -> Result<Vec<u32>> {
            Ok(vec![self.0[round as usize]])
        }
    }

    #[test]
    fn deals_that_only_share_a_hash_are_all_kept() {
        // Among 200,000 hashes of 32 bits, about five pairs are equal.
        assert_eq!(Shuffle::of(&Words((0..200_000).collect())).unwrap().unwrap().repeats(), 0);
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn each_deal_comes_once_under_the_number_of_its_first_copy(words in vec(0..20u32, 1..40), seed: u64) {
            let shuffle = Shuffle::of(&Words(words.clone())).unwrap().unwrap();
            let dealer = shuffle.apply(Box::new(Words(words.clone())), Seed(seed));
            let dealt: Vec<_> = (0..dealer.rounds().unwrap()).map(|round| dealer.deal(0, round).unwrap()[0]).collect();
            prop_assert!(dealt.iter().sorted().eq(words.iter().sorted().dedup()));
            prop_assert_eq!(shuffle.repeats() as usize, words.len() - dealt.len());

            let stored: Shuffle = serde_json::from_str(&serde_json::to_string(&shuffle).unwrap()).unwrap();
            for (word, round) in dealt.iter().zip(0..) {
                let first_copy = words.iter().position(|other| other == word).map(|number| number as u64);
                prop_assert_eq!(stored.deal_number(Seed(seed), round), first_copy);
            }
        }
    }
}
