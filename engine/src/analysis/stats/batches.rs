//! The error of a mean whose samples are independent only from round to round.

use super::Estimate;
use super::mean::{Variance, half_width};

/// Samples totalled by stratum and round. To bound the memory, round `r` goes to batch `r % batches`.
#[derive(Clone, Debug)]
pub(crate) struct Batches {
    batches: usize,
    strata: Vec<Vec<Batch>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Batch {
    total: f64,
    count: f64,
}

impl Batches {
    pub fn new(strata: usize, batches: usize) -> Self {
        Self { batches, strata: vec![Vec::new(); strata] }
    }

    pub fn add(&mut self, stratum: usize, round: u64, sample: f64) {
        let batches = &mut self.strata[stratum];
        batches.resize(self.batches, Batch::default());
        let batch = &mut batches[(round % self.batches as u64) as usize];
        batch.total += sample;
        batch.count += 1.0;
    }

    /// The mean of every sample. `None` with no samples.
    pub fn estimate(&self) -> Option<Estimate> {
        combined(&[(1.0, &self.strata)])
    }

    pub fn estimate_of(&self, stratum: usize) -> Option<Estimate> {
        combined(&[(1.0, &self.strata[stratum..=stratum])])
    }

    /// This mean less the other's. The luck of a round that both share cancels.
    pub fn minus(&self, other: &Self) -> Option<Estimate> {
        combined(&[(1.0, &self.strata), (-1.0, &other.strata)])
    }
}

/// A signed sum of means, with the cluster-robust variance of each stratum.
fn combined(terms: &[(f64, &[Vec<Batch>])]) -> Option<Estimate> {
    let mut value = 0.0;
    // For each stratum and batch that has samples, how far they pull the sum from what the stratum's mean would give.
    let mut pulls: Vec<Vec<Option<f64>>> = Vec::new();
    let mut is_bounded = true;
    for &(sign, strata) in terms {
        let all = sum(strata.iter().flatten());
        if all.count == 0.0 {
            return None;
        }
        value += sign * all.total / all.count;
        pulls.resize(strata.len(), Vec::new());
        for (batches, pulls) in strata.iter().zip(&mut pulls).filter(|(batches, _)| !batches.is_empty()) {
            let stratum = sum(batches);
            is_bounded &= batches.iter().all(|batch| batch.count < stratum.count);
            pulls.resize(batches.len(), None);
            for (batch, pull) in batches.iter().zip(pulls).filter(|(batch, _)| batch.count > 0.0) {
                let excess = batch.total - batch.count * stratum.total / stratum.count;
                *pull.get_or_insert(0.0) += sign * excess / all.count;
            }
        }
    }
    let variance = |pulls: &Vec<Option<f64>>| {
        let count = pulls.iter().flatten().count() as f64;
        let squares: f64 = pulls.iter().flatten().map(|pull| pull * pull).sum();
        Variance { amount: squares * count / (count - 1.0), freedom: count - 1.0 }
    };
    let error = is_bounded.then(|| half_width(pulls.iter().filter(|pulls| !pulls.is_empty()).map(variance)));
    Some(Estimate { value, error })
}

fn sum<'a>(batches: impl IntoIterator<Item = &'a Batch>) -> Batch {
    let add = |sum: Batch, batch: &Batch| Batch { total: sum.total + batch.total, count: sum.count + batch.count };
    batches.into_iter().fold(Batch::default(), add)
}
