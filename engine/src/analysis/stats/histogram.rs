//! The distribution of a whole-numbered score.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Histogram(BTreeMap<u32, u64>);

impl Histogram {
    pub fn add(&mut self, value: u32) {
        *self.0.entry(value).or_default() += 1;
    }

    /// Each value that occurs, from the least, and how often.
    pub fn counts(&self) -> impl Iterator<Item = (u32, u64)> {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    /// The least value that `percent` of the samples do not exceed. 0 gives the minimum, and 100 the maximum.
    pub fn percentile(&self, percent: u64) -> Option<u32> {
        self.nth((self.total() * percent).div_ceil(100))
    }

    /// The middle sample, or the mean of the middle two.
    pub fn median(&self) -> Option<f64> {
        let low = self.nth(self.total().div_ceil(2))?;
        let high = self.nth(self.total() / 2 + 1)?;
        Some(f64::midpoint(low.into(), high.into()))
    }

    fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// The sample at this place in ascending order, counted from 1.
    fn nth(&self, rank: u64) -> Option<u32> {
        let mut passed = 0;
        self.counts().find_map(|(value, count)| {
            passed += count;
            (passed >= rank).then_some(value)
        })
    }
}
