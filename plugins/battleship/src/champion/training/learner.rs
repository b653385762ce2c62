//! Gradient descent on a network.

use ringside_sdk::Rng;

use crate::champion::network::{Activations, HIDDEN, INPUTS, Layer, Network, OUTPUTS};

const MOMENTUM: f32 = 0.9;

/// A random number from 0 up to 1.
pub(super) fn fraction(rng: &mut Rng) -> f32 {
    rng.below(1 << 24) as f32 / (1 << 24) as f32
}

pub(super) struct Learner {
    pub network: Network,
    /// The direction in which to move the weights: this batch's, on top of what is left of earlier ones.
    momentum: Network,
    /// The later layers, transposed as of the last step.
    second_columns: Vec<[f32; HIDDEN]>,
    last_columns: Vec<[f32; HIDDEN]>,
}

impl Learner {
    /// A network with random hidden layers, whose outputs are all 0.
    pub(super) fn new(inputs: usize, rng: &mut Rng) -> Self {
        let mut network = Network::from_bytes(inputs, &[]);
        for layer in [&mut network.first, &mut network.second] {
            let reach = (4.0 / layer.0.len() as f32).sqrt();
            layer.0.as_flattened_mut().fill_with(|| reach * (2.0 * fraction(rng) - 1.0));
        }
        Self::resume(network)
    }

    /// Goes on from a network that has learnt already.
    pub(super) fn resume(network: Network) -> Self {
        let momentum = Network::from_bytes(network.first.0.len() - 1, &[]);
        Self { second_columns: network.second.columns(), last_columns: network.last.columns(), network, momentum }
    }

    /// Notes that the outputs for these inputs should move by `change`.
    #[inline(always)]
    pub(super) fn add_gradient(&mut self, inputs: &[f32; INPUTS], activations: &Activations, change: &[f32; OUTPUTS]) {
        accumulate(&mut self.momentum.last, &activations.second, change);
        let change = passed_back(&self.last_columns, &activations.second, change);
        accumulate(&mut self.momentum.second, &activations.first, &change);
        let change = passed_back(&self.second_columns, &activations.first, &change);
        accumulate(&mut self.momentum.first, inputs, &change);
    }

    /// Moves each layer by `rate` along every principal direction of its momentum, however faint (the Muon method).
    #[inline(always)]
    pub(super) fn step(&mut self, rate: f32) {
        self.network.first.descend(&mut self.momentum.first, rate);
        self.network.second.descend(&mut self.momentum.second, rate);
        self.network.last.descend(&mut self.momentum.last, rate);
        self.second_columns = self.network.second.columns();
        self.last_columns = self.network.last.columns();
    }
}

#[inline(always)]
fn add_scaled<const WIDTH: usize>(sum: &mut [f32; WIDTH], row: &[f32; WIDTH], scale: f32) {
    for unit in 0..WIDTH {
        sum[unit] += row[unit] * scale;
    }
}

#[inline(always)]
fn accumulate<const WIDTH: usize>(momentum: &mut Layer<WIDTH>, inputs: &[f32], change: &[f32; WIDTH]) {
    let change = *change;
    let rows = momentum.0.len() - 1;
    for (row, &input) in momentum.0[..rows].iter_mut().zip(inputs) {
        add_scaled(row, &change, input);
    }
    add_scaled(&mut momentum.0[rows], &change, 1.0);
}

#[inline(always)]
fn passed_back(columns: &[[f32; HIDDEN]], inputs: &[f32; HIDDEN], change: &[f32]) -> [f32; HIDDEN] {
    let mut passed = [0.0; HIDDEN];
    for (column, &change) in columns.iter().zip(change) {
        add_scaled(&mut passed, column, change);
    }
    for (passed, &input) in passed.iter_mut().zip(inputs) {
        *passed = if input > 0.0 { *passed } else { 0.0 };
    }
    passed
}

impl<const WIDTH: usize> Layer<WIDTH> {
    fn columns(&self) -> Vec<[f32; HIDDEN]> {
        (0..WIDTH).map(|unit| std::array::from_fn(|input| self.0[input][unit])).collect()
    }

    #[inline(always)]
    fn descend(&mut self, momentum: &mut Self, rate: f32) {
        let norm = momentum.0.as_flattened().iter().map(|weight| weight * weight).sum::<f32>().sqrt() + 1e-12;
        let mut step: Vec<_> = momentum.0.iter().map(|row| row.map(|weight| weight / norm)).collect();
        // Each round of this Newton-Schulz iteration takes every singular value nearer to 1.
        for _ in 0..10 {
            let mut gram = [[0.0; WIDTH]; WIDTH];
            for row in &step {
                for (sum, &scale) in gram.iter_mut().zip(row) {
                    add_scaled(sum, row, scale);
                }
            }
            for row in &mut step {
                let mut next = row.map(|weight| 1.8 * weight);
                for (gram, &scale) in gram.iter().zip(&*row) {
                    add_scaled(&mut next, gram, -0.8 * scale);
                }
                *row = next;
            }
        }
        self.0.iter_mut().zip(&step).for_each(|(row, step)| add_scaled(row, step, rate));
        momentum.0.as_flattened_mut().iter_mut().for_each(|weight| *weight *= MOMENTUM);
    }
}
