//! The mean of independent samples, and its error.

use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::estimate::{Estimate, Z};

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: u64,
    mean: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, sample: f64) {
        self.count += 1;
        let step = sample - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (sample - self.mean);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean, which is 0 with no samples.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The variance is that of the samples themselves, with no correction. `None` with no samples.
    pub fn mean_and_variance(&self) -> Option<(f64, f64)> {
        (self.count > 0).then(|| (self.mean, self.squares / self.count as f64))
    }

    /// The mean with its error, or `None` with no samples.
    pub fn estimate(&self) -> Option<Estimate> {
        Self::stratified(&[*self])
    }

    /// The mean of all the samples, when how many come from each stratum is fixed and not left to chance. The gaps
    /// between the strata's means are then no part of the error.
    pub fn stratified(strata: &[Self]) -> Option<Estimate> {
        let strata = || strata.iter().filter(|stratum| stratum.count > 0);
        let all = strata().copied().reduce(Self::joined)?;
        let part = |stratum: &Self| {
            let count = stratum.count as f64;
            let freedom = count - 1.0;
            Variance { amount: stratum.squares / freedom * count / (all.count as f64).powi(2), freedom }
        };
        let error = if strata().all(|stratum| stratum.count > 1) {
            Some(half_width(strata().map(part)))
        } else {
            // A lone sample shows no spread, so let the gaps stand in for it.
            (all.count > 1).then(|| half_width([part(&all)]))
        };
        Some(Estimate { value: all.mean, error })
    }

    fn joined(self, other: Self) -> Self {
        let count = self.count + other.count;
        let gap = other.mean - self.mean;
        let share = other.count as f64 / count as f64;
        let squares = self.squares + other.squares + gap * gap * share * self.count as f64;
        Self { count, mean: self.mean + gap * share, squares }
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut moments = Self::default();
        samples.into_iter().for_each(|sample| moments.add(sample));
        moments
    }
}

/// One stratum's share of the variance of a mean.
pub(super) struct Variance {
    pub amount: f64,
    /// The degrees of freedom of that figure; 1 or more.
    pub freedom: f64,
}

/// The 95% half-width for a sum of variances, with Satterthwaite's degrees of freedom.
pub(super) fn half_width(parts: impl IntoIterator<Item = Variance>) -> f64 {
    let mut variance = 0.0;
    let mut denominator = 0.0;
    for part in parts {
        variance += part.amount;
        denominator += part.amount.powi(2) / part.freedom;
    }
    if denominator > 0.0 { student(variance * variance / denominator) * variance.sqrt() } else { 0.0 }
}

/// The 97.5th percentile of Student's t.
fn student(freedom: f64) -> f64 {
    // Inverting the distribution is too slow for half a million comparisons, and past this table a series is as good.
    static EXACT: LazyLock<Vec<f64>> = LazyLock::new(|| {
        (1..=100).flat_map(|freedom| StudentsT::new(0.0, 1.0, freedom.into())).map(|t| t.inverse_cdf(0.975)).collect()
    });
    let series = || Z + (Z.powi(3) + Z) / (4.0 * freedom);
    let index = (freedom.round() as usize).saturating_sub(1);
    EXACT.get(index).copied().unwrap_or_else(series)
}
