//! Minimises a noisy function on the unit cube, by a separable natural evolution strategy.
//!
//! It goes by ranks, so it needs no scale for the loss, and a forfeit cannot outweigh the rest. Each axis has its own
//! step, which shrinks only while candidates can be told apart. So noise does not freeze the search.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const FIRST_STEP: f64 = 0.2;
const LONGEST_STEP: f64 = 0.4;

pub(crate) struct Search {
    axes: Vec<Axis>,
    /// For each candidate on offer, its offset along each axis, in steps.
    offsets: Vec<Vec<f64>>,
    generations: usize,
    chance: ChaCha12Rng,
}

struct Axis {
    step: f64,
    shortest_step: f64,
    /// Its centre at the start, and after each generation.
    path: Vec<f64>,
}

impl Axis {
    fn centre(&self) -> f64 {
        self.path[self.path.len() - 1]
    }
}

impl Search {
    /// Each axis is where to start, and the shortest step that is worth taking.
    pub fn new(axes: impl IntoIterator<Item = (f64, f64)>, seed: u64) -> Self {
        let axis =
            |(start, shortest_step)| Axis { step: FIRST_STEP.max(shortest_step), shortest_step, path: vec![start] };
        let axes = axes.into_iter().map(axis).collect();
        Self { axes, offsets: Vec::new(), generations: 0, chance: ChaCha12Rng::seed_from_u64(seed) }
    }

    /// How many candidates make a generation.
    pub fn population(&self) -> usize {
        8 + 2 * (1.5 * (self.axes.len() as f64).ln()) as usize
    }

    /// A new generation, in pairs that mirror each other about the centre.
    pub fn candidates(&mut self) -> Vec<Vec<f64>> {
        self.offsets.clear();
        for _ in 0..self.population() / 2 {
            let offset: Vec<_> = self.axes.iter().map(|_| normal(&mut self.chance)).collect();
            let mirrored = offset.iter().map(|along| -along).collect();
            self.offsets.extend([mirrored, offset]);
        }
        let place = |(axis, along): (&Axis, &f64)| (axis.centre() + axis.step * along).clamp(0.0, 1.0);
        self.offsets.iter().map(|offset| self.axes.iter().zip(offset).map(place).collect()).collect()
    }

    /// Takes the loss of each of the last candidates.
    pub fn learn(&mut self, losses: &[f64]) {
        let utilities = utilities(losses);
        let dimensions = self.axes.len() as f64;
        let step_rate = (3.0 + dimensions.ln()) / (5.0 * dimensions.sqrt());
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let weighted_sum = |power| -> f64 {
                let candidates = self.offsets.iter().zip(&utilities);
                candidates.map(|(offset, utility)| utility * offset[index].powi(power)).sum()
            };
            let centre = axis.centre() + axis.step * weighted_sum(1);
            let growth = (step_rate / 2.0 * weighted_sum(2)).exp();
            axis.path.push(centre.clamp(0.0, 1.0));
            axis.step = (axis.step * growth).min(LONGEST_STEP).max(axis.shortest_step);
        }
        self.generations += 1;
    }

    /// The mean centre of the last third of the generations, in which much of the noise cancels.
    pub fn guess(&self) -> Vec<f64> {
        let recent = self.generations.div_ceil(3).max(1);
        let mean_centre = |axis: &Axis| axis.path.iter().rev().take(recent).sum::<f64>() / recent as f64;
        self.axes.iter().map(mean_centre).collect()
    }
}

/// Weights that sum to zero and fall evenly with rank. Equal losses get equal weights.
fn utilities(losses: &[f64]) -> Vec<f64> {
    let count = losses.len() as f64;
    let worse_less_better = |own: &f64| losses.iter().map(|other| f64::from(other.total_cmp(own) as i8)).sum::<f64>();
    losses.iter().map(|own| 2.0 * worse_less_better(own) / (count * count)).collect()
}

/// A standard normal variable, by Box and Muller's method.
pub(super) fn normal(chance: &mut impl Rng) -> f64 {
    let mut uniform = || (f64::from(chance.next_u32()) + 0.5) / 2f64.powi(32);
    (-2.0 * uniform().ln()).sqrt() * (std::f64::consts::TAU * uniform()).cos()
}
