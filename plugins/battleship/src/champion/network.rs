//! A small neural network: two hidden layers of rectified units.

use super::lanes::LANES;

/// The inputs that a network reads where each hit names its ship. Under the other rules it reads all [`INPUTS`].
pub(super) const NAMED_INPUTS: usize = 88;
pub(super) const INPUTS: usize = NAMED_INPUTS + 20;
pub(super) const HIDDEN: usize = 48;
pub(super) const OUTPUTS: usize = LANES;

/// A row of weights for each input, then a row of biases.
#[derive(Clone, Debug)]
pub(super) struct Layer<const WIDTH: usize>(pub Vec<[f32; WIDTH]>);

impl<const WIDTH: usize> Layer<WIDTH> {
    #[inline(always)]
    fn apply(&self, inputs: &[f32]) -> [f32; WIDTH] {
        let rows = self.0.len() - 1;
        let mut sums = self.0[rows];
        for (row, input) in self.0[..rows].iter().zip(inputs) {
            for unit in 0..WIDTH {
                sums[unit] += row[unit] * input;
            }
        }
        sums
    }
}

#[derive(Clone, Debug)]
pub(super) struct Network {
    pub first: Layer<HIDDEN>,
    pub second: Layer<HIDDEN>,
    pub last: Layer<OUTPUTS>,
}

/// What each layer made of one set of inputs.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "training"), expect(dead_code, reason = "only training reads the hidden layers"))]
pub(super) struct Activations {
    pub first: [f32; HIDDEN],
    pub second: [f32; HIDDEN],
    pub outputs: [f32; OUTPUTS],
}

impl Network {
    /// Reads little-endian `f32` weights, layer by layer. Those that are missing are 0.
    pub(super) fn from_bytes(inputs: usize, bytes: &[u8]) -> Self {
        let mut network = Self {
            first: Layer(vec![[0.0; HIDDEN]; inputs + 1]),
            second: Layer(vec![[0.0; HIDDEN]; HIDDEN + 1]),
            last: Layer(vec![[0.0; OUTPUTS]; HIDDEN + 1]),
        };
        let weights = network.matrices().into_iter().flatten();
        weights.zip(bytes.as_chunks().0).for_each(|(weight, &bytes)| *weight = f32::from_le_bytes(bytes));
        network
    }

    /// Each layer's weights.
    pub(super) fn matrices(&mut self) -> [&mut [f32]; 3] {
        [self.first.0.as_flattened_mut(), self.second.0.as_flattened_mut(), self.last.0.as_flattened_mut()]
    }

    #[inline(always)]
    pub(super) fn run(&self, inputs: &[f32; INPUTS]) -> Activations {
        let first = rectified(self.first.apply(inputs));
        let second = rectified(self.second.apply(&first));
        Activations { first, second, outputs: self.last.apply(&second) }
    }
}

#[inline(always)]
fn rectified(mut sums: [f32; HIDDEN]) -> [f32; HIDDEN] {
    sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
    sums
}
