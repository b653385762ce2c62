//! Rebuilds the champion's networks by reinforcement learning on uniform boards. `examples/train.rs` runs it.

mod chances;
mod critic;
mod episode;
mod hider;
mod learner;

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Layout, Reveal, Rules};

use self::critic::{Critic, SHIPS};
use self::episode::Episode;
pub use self::hider::HiderTable;
use self::learner::Learner;
use super::network::{HIDDEN, INPUTS, NAMED_INPUTS, Network};
pub use crate::hiding_weights::Opponent;
use crate::vector::{Avx2, with_avx2};

/// A sea's first games, in which only its critic learns, and how many of them make a step.
const WARM_UP: usize = 8000;
const WARM_UP_BATCH: usize = 8;
const BATCH: usize = 64;
/// The first rate of an actor that has learnt already. A larger one would undo that.
const RESUMED_RATE: f32 = 0.0012;
/// One game in so many is on another sea than the main ones.
const OTHER_SEA_EVERY: usize = 5;

/// A training run. The same seas, length and seed give the same network.
pub struct Training {
    /// The main seas come first.
    seas: Vec<TrainingSea>,
    mains: usize,
    actor: Learner,
    is_resumed: bool,
    played: usize,
    length: usize,
}

/// What training keeps for one sea. The actor is shared, but each critic learns the scores of its own sea.
struct TrainingSea {
    boards: Box<dyn Iterator<Item = Layout>>,
    critic: Critic,
    episode: Episode,
    played: usize,
}

/// Shots a board with the luck taken off, which has the same expectation as the plain mean and far less noise.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// The mean number of shots.
    pub shots: f64,
    /// The half-width of the mean's 95% confidence interval.
    pub error: f64,
}

impl Training {
    /// A run of `length` games, most of them on the `mains` in turn. The `others` keep the network from fitting only
    /// those. It gives `None` if a sea has over 128 cells or a fleet over 5 ships.
    ///
    /// Where hits are unnamed, it goes on from `named`, which is the network for the same seas with named hits.
    pub fn new(mains: &[Rules], others: &[Rules], named: Option<&[u8]>, length: usize, seed: u64) -> Option<Self> {
        let mut rng = Rng::new(seed);
        let seas = mains.iter().chain(others).map(|rules| TrainingSea::new(rules, &mut rng)).collect::<Option<_>>()?;
        let actor = match named {
            Some(bytes) => {
                let mut network = Network::from_bytes(NAMED_INPUTS, bytes);
                network.first.0.splice(NAMED_INPUTS..NAMED_INPUTS, [[0.0; HIDDEN]; INPUTS - NAMED_INPUTS]);
                Learner::resume(network)
            }
            None => Learner::new(NAMED_INPUTS, &mut rng),
        };
        Some(Self { seas, mains: mains.len(), actor, is_resumed: named.is_some(), played: 0, length })
    }

    /// Learns from the next games, each on a new board, and gives the score of those on the first sea.
    pub fn learn(&mut self, games: usize) -> Score {
        let games = games.min(self.length - self.played);
        Score::of((0..games).filter_map(|_| {
            with_avx2(
                Avx2::detect(),
                #[inline(always)]
                || self.learn_one(),
            )
        }))
    }

    /// Plays new boards with the cells of most merit, and learns nothing. Gives a score for each sea, the mains first.
    pub fn measure(&mut self, games: usize) -> Vec<Score> {
        let measure = |training_sea: &mut TrainingSea| {
            Score::of((0..games).filter_map(|_| {
                with_avx2(
                    Avx2::detect(),
                    #[inline(always)]
                    || training_sea.play(&self.actor, 1e-9),
                )
            }))
        };
        self.seas.iter_mut().map(measure).collect()
    }

    /// The network as it stands, in the form of the files in `weights/`.
    pub fn weights(&mut self) -> Vec<u8> {
        self.actor.network.matrices().into_iter().flatten().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Gives the game's shots if it was on the first sea.
    #[inline(always)]
    fn learn_one(&mut self) -> Option<f32> {
        self.played += 1;
        let other_sea = (self.played / OTHER_SEA_EVERY).checked_rem(self.seas.len() - self.mains);
        let other_sea = other_sea.filter(|_| self.played.is_multiple_of(OTHER_SEA_EVERY));
        let sea = other_sea.map_or(self.played % self.mains, |other| self.mains + other);
        let training_sea = &mut self.seas[sea];
        let left = 1.0 - self.played as f32 / self.length as f32;
        let shots = training_sea.play(&self.actor, 0.008 + 0.017 * left)?;

        // Large steps find the way, and small ones average out the noise.
        let rate = |played: usize| left * (0.002 + 0.008 / (1.0 + played as f32 / 50_000.0));
        training_sea.played += 1;
        let warm = training_sea.played > WARM_UP;
        training_sea.episode.teach(warm.then_some(&mut self.actor), &mut training_sea.critic);
        if training_sea.played.is_multiple_of(if warm { BATCH } else { WARM_UP_BATCH }) {
            training_sea.critic.misses.step(0.5 * rate(training_sea.played));
            training_sea.critic.worth.step(rate(training_sea.played));
        }
        if self.played.is_multiple_of(BATCH) {
            self.actor.step(if self.is_resumed { left * RESUMED_RATE } else { rate(self.played) });
        }
        (sea == 0).then_some(shots)
    }
}

impl TrainingSea {
    fn new(rules: &Rules, rng: &mut Rng) -> Option<Self> {
        (rules.cell_count() <= 128 && rules.ships().len() <= SHIPS).then(|| Self {
            boards: Box::new(Layout::uniform(*rules, rng.next_u64())),
            critic: Critic::new(if rules.reveal() == Reveal::Ship { NAMED_INPUTS } else { INPUTS }, rng),
            episode: Episode::new(rules, Rng::new(rng.next_u64())),
            played: 0,
        })
    }

    #[inline(always)]
    fn play(&mut self, actor: &Learner, temperature: f32) -> Option<f32> {
        Some(self.episode.play(&self.boards.next()?, &actor.network, &self.critic, temperature))
    }
}

impl Score {
    fn of(games: impl Iterator<Item = f32>) -> Self {
        let mut count = 0.0_f64;
        let mut sum = 0.0;
        let mut squares = 0.0;
        for shots in games.map(f64::from) {
            count += 1.0;
            sum += shots;
            squares += shots * shots;
        }
        let shots = sum / count;
        Self { shots, error: 1.96 * ((squares / count - shots * shots) / count).sqrt() }
    }
}
