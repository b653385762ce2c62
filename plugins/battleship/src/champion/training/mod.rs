//! Rebuilds the champion's networks by reinforcement learning on uniform boards. `examples/train.rs` runs it.

mod chances;
mod critic;
mod episode;
mod learner;

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Layout, Rules};

use self::critic::{Critic, SHIPS};
use self::episode::Episode;
use self::learner::Learner;
use crate::vector::{Avx2, widened};

/// The games at the start in which only the critic learns, and how many of them make a step.
const WARM_UP: usize = 8000;
const WARM_UP_BATCH: usize = 8;
const BATCH: usize = 64;

/// A training run on one sea. The same rules, length and seed give the same network.
pub struct Training {
    boards: Box<dyn Iterator<Item = Layout>>,
    actor: Learner,
    critic: Critic,
    episode: Episode,
    played: usize,
    length: usize,
}

/// Shots a board with the luck taken off, which has the same expectation as the plain mean and far less noise.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// The mean.
    pub shots: f64,
    /// Its 95% half-width.
    pub error: f64,
}

impl Training {
    /// A run of `length` games. `None` if the sea has over 128 cells or the fleet over 5 ships.
    pub fn new(rules: Rules, length: usize, seed: u64) -> Option<Self> {
        let mut rng = Rng::new(seed);
        (rules.cell_count() <= 128 && rules.ships().len() <= SHIPS).then(|| Self {
            boards: Box::new(Layout::uniform(rules, rng.next_u64())),
            actor: Learner::new(&mut rng),
            critic: Critic::new(&mut rng),
            episode: Episode::new(&rules, rng),
            played: 0,
            length,
        })
    }

    /// Plays the next games, each on a new board. Those past the run's length only measure: they teach nothing, and
    /// always take the cell of most merit.
    pub fn play(&mut self, games: usize) -> Score {
        let (mut sum, mut squares) = (0.0, 0.0);
        for _ in 0..games {
            let Some(layout) = self.boards.next() else { break };
            let shots = f64::from(widened(
                Avx2::detect(),
                #[inline(always)]
                || self.play_one(&layout),
            ));
            sum += shots;
            squares += shots * shots;
        }
        let (games, shots) = (games as f64, sum / games as f64);
        Score { shots, error: 1.96 * ((squares / games - shots * shots) / games).sqrt() }
    }

    /// The network as it stands, in the form of the files in `weights/`.
    pub fn weights(&mut self) -> Vec<u8> {
        self.actor.network.matrices().into_iter().flatten().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    #[inline(always)]
    fn play_one(&mut self, layout: &Layout) -> f32 {
        self.played += 1;
        let left = 1.0 - self.played as f32 / self.length as f32;
        let temperature = if left < 0.0 { 1e-9 } else { 0.008 + 0.017 * left };
        let shots = self.episode.play(layout, &self.actor.network, &self.critic, temperature);
        if left >= 0.0 {
            let warm = self.played > WARM_UP;
            self.episode.teach(warm.then_some(&mut self.actor), &mut self.critic);
            // Large steps find the way, and small ones average out the noise.
            let rate = left * (0.002 + 0.008 / (1.0 + self.played as f32 / 50_000.0));
            if self.played.is_multiple_of(if warm { BATCH } else { WARM_UP_BATCH }) {
                self.critic.misses.step(0.5 * rate);
                self.critic.worth.step(rate);
                if warm {
                    self.actor.step(rate);
                }
            }
        }
        shots
    }
}
