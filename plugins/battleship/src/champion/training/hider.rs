//! Rebuilds the weights of the hider `trained`.
//!
//! In each round the opponent plays boards that are drawn by the present weights. A class of placements, or a kind of
//! contact, gains weight if its boards took more shots than the rest. Against an informed opponent, that settles where
//! every class in use draws as many shots as any other. Then the hider has no better habit, and the hunter no better
//! answer.

use ringside_sdk::battleship::{Layout, Rules};
use ringside_sdk::{Params, Player, Result, Rng};

use crate::champion::guard::AGAINST_HABITS;
use crate::champion::{Champion, ChampionPlayer};
use crate::density::{Density, DensityPlayer};
use crate::hiders::Sampler;
use crate::hiding_weights::{CLASSES, HidingWeights, Opponent, WEIGHTS, class, contact, neighbours};

const ROUNDS: usize = 50;
/// The last rounds are averaged, which takes out most of their noise.
const AVERAGED_ROUNDS: usize = 30;
/// One shot more than the mean adds this to the logarithm of a weight.
const RATE: f32 = 0.1;
/// The logarithms lose this share in each round, so that a weight which matters little does not drift.
const INFORMED_DECAY: f32 = 0.02;
/// An unaware opponent never answers a habit, so without a larger share the hider would end with a few layouts.
const UNAWARE_DECAY: f32 = 0.04;
/// Each weight is taken to have had so many more boards of the mean length, which steadies the rare ones.
const CAUTION: f32 = 8.0;
/// Nothing is ever ruled out.
const LEAST_WEIGHT: f32 = 0.02;
/// Contacts come several at a time, so their weights move by this share of the rate, and stay within these bounds.
const CONTACT_RATE: f32 = 0.5;
const CONTACT_WEIGHTS: [f32; 2] = [0.25, 4.0];

/// One table of the hider's weights.
pub struct HiderTable {
    /// The opponent's mean shots in the last rounds of training.
    pub shots: f32,
    rules: Rules,
    weights: HidingWeights,
}

impl HiderTable {
    /// Trains a table on about so many boards.
    pub fn train(rules: Rules, opponent: Opponent, boards: usize, seed: u64) -> Result<Self> {
        let decay = if opponent == Opponent::Unaware { UNAWARE_DECAY } else { INFORMED_DECAY };
        let mut rng = Rng::new(seed);
        let mut table = Self { shots: 0.0, rules, weights: HidingWeights::EVEN };
        let mut mean = Self { shots: 0.0, rules, weights: HidingWeights([0.0; WEIGHTS]) };
        for round in 0..ROUNDS {
            let excess = table.play_round(opponent, boards.div_ceil(ROUNDS), &mut rng)?;
            for (index, weight) in table.weights.0.iter_mut().enumerate() {
                let rate = if index < CLASSES { RATE } else { CONTACT_RATE * RATE };
                *weight = weight.powf(1.0 - decay) * (rate * excess[index]).exp();
            }
            normalise(&rules, &mut table.weights);
            if let Some(earlier) = round.checked_sub(ROUNDS - AVERAGED_ROUNDS) {
                let share = 1.0 / (earlier + 1) as f32;
                mean.weights = mean.weights.towards(&table.weights, share);
                mean.shots += share * (table.shots - mean.shots);
            }
        }
        Ok(mean)
    }

    /// The table in the form of `weights/hider.f32`.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights.0.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Endless boards that are drawn by the table.
    pub fn boards(&self, seed: u64) -> impl Iterator<Item = Result<Layout>> + use<> {
        let mut sampler = Sampler::new(self.rules, self.weights.clone());
        let mut rng = Rng::new(seed);
        std::iter::repeat_with(move || sampler.draw(&mut rng))
    }

    /// A champion with a guard of this strength against the table.
    pub fn champion(&self, guard: f32) -> Result<ChampionPlayer> {
        let mut champion = ChampionPlayer::open(Params::from_values(&[]), None)?;
        champion.guard = guard;
        champion.start = Some(champion.new_start(&self.rules, &self.weights)?);
        Ok(champion)
    }

    /// Notes the mean shots a board, and gives how many more the boards with each weight took.
    fn play_round(&mut self, opponent: Opponent, boards: usize, rng: &mut Rng) -> Result<[f32; WEIGHTS]> {
        let mut champion = self.champion(if opponent == Opponent::Informed { AGAINST_HABITS } else { 0.0 })?;
        let mut density = DensityPlayer::open(Params::from_values(&[]), None)?;
        let mut total = 0.0;
        let mut uses = [0.0; WEIGHTS];
        let mut sums = [0.0; WEIGHTS];
        for layout in self.boards(rng.next_u64()).take(boards) {
            let layout = layout?;
            let mut shots = layout.hunt::<Champion>(&mut champion, rng.next_u64())?.len() as f32;
            if opponent == Opponent::Unaware {
                shots = shots.midpoint(layout.hunt::<Density>(&mut density, 0)?.len() as f32);
            }
            total += shots;
            for index in weights_used(&layout) {
                uses[index] += 1.0;
                sums[index] += shots;
            }
        }
        self.shots = total / boards as f32;
        Ok(std::array::from_fn(|index| (sums[index] - self.shots * uses[index]) / (uses[index] + CAUTION)))
    }
}

/// Where the factors of the layout's chance stand in a table.
fn weights_used(layout: &Layout) -> Vec<usize> {
    let rules = layout.rules();
    let mut used = Vec::new();
    for ship in rules.ships() {
        let placement = layout.placement(ship);
        used.push(class(rules, placement));
        let around = placement.cells().flat_map(|cell| neighbours(rules, cell));
        let earlier = around.filter_map(|cell| layout.ship_at(cell)).filter(|&other| other < ship);
        used.extend(earlier.map(|other| contact(rules, ship, other)));
    }
    used
}

/// Scales the weights of each ship's placements to a mean of 1, and keeps all weights within their bounds.
fn normalise(rules: &Rules, weights: &mut HidingWeights) {
    for ship in rules.ships() {
        let classes: Vec<_> = rules.placements(rules.length(ship)).map(|placement| class(rules, placement)).collect();
        let mean = classes.iter().map(|&class| weights.0[class]).sum::<f32>() / classes.len() as f32;
        for class in (0..CLASSES).filter(|class| classes.contains(class)) {
            weights.0[class] = (weights.0[class] / mean).max(LEAST_WEIGHT);
        }
    }
    for weight in &mut weights.0[CLASSES..] {
        *weight = weight.clamp(CONTACT_WEIGHTS[0], CONTACT_WEIGHTS[1]);
    }
}
