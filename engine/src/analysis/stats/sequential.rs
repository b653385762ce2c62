//! Tests and intervals that stay honest although they are looked at after every sample.

use super::pentanomial::SCORES;
use super::{Estimate, Moments, Pentanomial};

/// No sequential rule stops play on fewer samples, since they may well lack an uncommon outcome.
pub(crate) const FEWEST_SAMPLES: u64 = 30;
/// Fewer samples bound nothing: even tosses of a fair coin would too often be all alike.
const FEWEST_BOUNDING: u64 = 8;

/// Wald's bounds: a log-likelihood ratio below the first accepts h0, and one above the second accepts h1.
pub(crate) fn wald_bounds(alpha: f64, beta: f64) -> [f64; 2] {
    [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
}

impl Moments {
    /// The log-likelihood ratio of a mean of `h1` to one of `h0`, for normal samples with the likeliest variance
    /// under each.
    pub fn log_likelihood_ratio(&self, h0: f64, h1: f64) -> f64 {
        let Some((mean, variance)) = self.mean_and_variance() else { return 0.0 };
        let count = self.count() as f64;
        // A lead far beyond both hypotheses would fit them alike, and the clearest cases would take the longest. So the
        // distance to the nearer one counts for a standard deviation at most, which chance alone all but never reaches.
        let nearest = mean.min(h1).max(h0);
        let shared = variance + (mean - nearest).powi(2).min(variance);
        // This is (mean − lead)² − (mean − nearest)².
        let excess = |lead: f64| (nearest - lead) * (2.0 * mean - lead - nearest);
        // Without the last term, samples that all equal a hypothesis would make it infinitely likely.
        let misfit = |lead: f64| shared + excess(lead) + (h1 - h0).powi(2) / (4.0 * count);
        count / 2.0 * (misfit(h0) / misfit(h1)).ln()
    }

    /// The mean, with an interval that misses the truth *at any count at all* with a probability of at most `risk`.
    ///
    /// Two intervals share the risk, and the narrower is given. One suits a slight effect in many samples, and the
    /// other a huge effect in few. Few samples may be alike by chance, so they are taken to spread by at least
    /// `least_spread`.
    pub fn confidence_sequence(&self, risk: f64, least_spread: f64) -> Option<Estimate> {
        /// Each one's share of the risk, and the precision of its mixture.
        const MIXTURES: [(f64, f64); 2] = [(0.9, 50.0), (0.1, 0.25)];
        let (mean, variance) = self.mean_and_variance()?;
        let count = self.count();
        if count < FEWEST_BOUNDING {
            return Some(Estimate { value: mean, error: None });
        }
        let spread = if count < FEWEST_SAMPLES { variance.sqrt().max(least_spread) } else { variance.sqrt() };
        let reaches = MIXTURES.iter().filter_map(|&(share, precision)| reach(count as f64, share * risk, precision));
        let narrowest = reaches.reduce(f64::min);
        Some(Estimate { value: mean, error: narrowest.map(|reach| reach * spread) })
    }
}

/// The half-width of a confidence sequence, in standard deviations of the samples, if `count` of them bound it.
///
/// It inverts a t-test's likelihood ratio, mixed over effect sizes that are normal with this `precision`. That ratio is
/// a martingale, and so passes `1 / risk` no more often than `risk`.
fn reach(count: f64, risk: f64, precision: f64) -> Option<f64> {
    let exponent = (risk * risk * precision / (count + precision)).ln() / count;
    let slack = -exponent.exp_m1() * (count + precision);
    (slack < count).then(|| (slack / (count - slack)).sqrt())
}

impl Pentanomial {
    /// The log-likelihood ratio of a logistic Elo of `h1` to one of `h0`, each with its likeliest distribution.
    pub fn log_likelihood_ratio(&self, h0: f64, h1: f64) -> f64 {
        let counts = self.0.map(|count| (count as f64).max(0.001));
        if self.rounds() == 0 { 0.0 } else { misfit(counts, h0) - misfit(counts, h1) }
    }
}

/// How much less likely the counts are, in logarithms, once their mean is held to that of `elo`.
///
/// The likeliest such distribution divides each frequency by `1 + λ (score − mean)`, for the λ that maximises this sum.
fn misfit(counts: [f64; 5], elo: f64) -> f64 {
    let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let cells = || counts.into_iter().zip(SCORES.map(|score| score - mean));
    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..44 {
        let middle = low.midpoint(high);
        let slope: f64 = cells().map(|(count, gap)| count * gap / (1.0 + middle * gap)).sum();
        if slope > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    cells().map(|(count, gap)| count * (low.midpoint(high) * gap).ln_1p()).sum()
}
