//! Predicts the noise in each sample from terms whose mean is zero, by a ridge regression on the earlier samples.

use super::cholesky::{Cholesky, add_scaled};

/// More samples than this hardly improve the weights, and so are not worth their time.
const MOST_SAMPLES: u64 = 1 << 14;
/// The weights are pulled towards their first guess with this strength, plus [`EARLY_PULL`] over the square of the
/// number of samples.
const PULL: f64 = 0.05;
const EARLY_PULL: f64 = 200.0;

/// A regression that learns from one sample at a time.
///
/// A prediction never depends on the sample that it is for, or on a later one. So it has a mean of zero however poor the
/// fit is, and the samples less their predictions can be treated as samples of the same mean, in sequential tests too.
pub(crate) struct Ridge {
    first_weights: Vec<f64>,
    /// The pull is multiplied by this.
    firmness: f64,
    weights: Vec<f64>,
    count: u64,
    next_fit: u64,
    /// The sums of the products of each two of: 1, the terms, and what the first weights leave of the sample. Row `i`
    /// starts at column `i`.
    products: Vec<Vec<f64>>,
    predicted: PredictionSums,
    /// The share of a raw prediction that has proved right so far.
    scale: f64,
}

/// How the samples have varied with their raw predictions.
#[derive(Default)]
struct PredictionSums {
    samples: f64,
    predictions: f64,
    products: f64,
    squares: f64,
}

impl Ridge {
    pub fn new(first_weights: Vec<f64>, firmness: f64) -> Self {
        Self {
            weights: first_weights.clone(),
            first_weights,
            firmness,
            count: 0,
            next_fit: 3,
            products: Vec::new(),
            predicted: PredictionSums::default(),
            scale: 1.0,
        }
    }

    pub fn predict(&self, terms: &[f32]) -> f64 {
        self.scale * dot(&self.weights, terms)
    }

    pub fn learn(&mut self, terms: &[f32], sample: f64) {
        if self.count == MOST_SAMPLES {
            return;
        }
        self.count += 1;
        self.predicted.add(dot(&self.weights, terms), sample);
        let mut row = Vec::with_capacity(terms.len() + 2);
        row.push(1.0);
        row.extend(terms.iter().copied().map(f64::from));
        row.push(sample - dot(&self.first_weights, terms));
        if self.products.is_empty() {
            self.products = (0..=terms.len()).map(|index| vec![0.0; row.len() - index]).collect();
        }
        for (index, sums) in self.products.iter_mut().enumerate() {
            add_scaled(sums, &row[index..], row[index]);
        }
        if self.count == self.next_fit {
            self.next_fit = (self.count + 1 + self.count / 4).min(MOST_SAMPLES);
            self.fit();
        }
    }

    fn fit(&mut self) {
        let count = self.count as f64;
        let pull = self.firmness * (PULL + EARLY_PULL / (count * count));
        let mut matrix = Vec::new();
        let mut changes = Vec::new();
        for (index, sums) in self.products.iter().enumerate() {
            let mut row = [&vec![0.0; index][..], sums].concat();
            // The last column is the right-hand side of the equations, and solving them turns it into the changes.
            changes.extend(row.pop());
            // The constant is the samples' mean, of which there is no first guess.
            if index > 0 {
                row[index] += pull;
            }
            matrix.push(row);
        }
        Cholesky::of(matrix).solve(&mut changes);
        self.weights.clone_from(&self.first_weights);
        add_scaled(&mut self.weights, &changes[1..], 1.0);
        self.scale = self.predicted.slope(count).clamp(0.0, 1.0);
    }
}

impl PredictionSums {
    fn add(&mut self, prediction: f64, sample: f64) {
        self.samples += sample;
        self.predictions += prediction;
        self.products += prediction * sample;
        self.squares += prediction * prediction;
    }

    /// The slope of the samples against the predictions, or 1 if those were all alike.
    fn slope(&self, count: f64) -> f64 {
        let covariance = self.products - self.predictions * self.samples / count;
        let variance = self.squares - self.predictions * self.predictions / count;
        if variance > 1e-9 { covariance / variance } else { 1.0 }
    }
}

fn dot(weights: &[f64], terms: &[f32]) -> f64 {
    weights.iter().zip(terms).map(|(weight, &term)| weight * f64::from(term)).sum()
}
