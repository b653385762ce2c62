//! Learns the weights of `shape` by policy gradient, against a player of random cheapest gifts.
//!
//! No search takes part: a game's cost is what the learner would concede if it then won control.

use ringside_sdk::Rng;
use ringside_sdk::dots::{Grid, Line};

use super::shape::{self, FEATURES};
use crate::solver::graph::{ChainGraph, LONG, Port};

type Weights = [f32; FEATURES];

const SIZES: [usize; 3] = [6, 8, 10];
const STEPS: usize = 7000;
const GAMES_A_STEP: usize = 32;
/// A weight of 1 makes a gift e times as likely while learning, and is stored as this, up to the limit of a byte.
const SCALE: f32 = 3.0;

/// Plays one game from an opening and returns its cost. Adds the gradient of its moves' log likelihood to `gradient`.
fn play(opening: &ChainGraph, weights: &Weights, gradient: &mut Weights, rng: &mut Rng) -> f32 {
    let mut graph = opening.clone();
    let mut chains: Vec<Port> = (0..graph.port_count() as u16).map(Port).collect();
    let mut cost = 0.0;
    let mut last_decline_cost = 0.0;
    let mut is_learners_turn = false;
    loop {
        chains.append(&mut graph.changed);
        chains.retain(|&port| graph.is_end(port) && graph.name(port) == port);
        chains.sort();
        chains.dedup();
        let Some(shortest) = chains.iter().map(|&chain| graph.length(chain)).min() else {
            return cost - last_decline_cost;
        };
        let gift = if shortest >= LONG {
            *chains.iter().min_by_key(|&&chain| shape::rank(&graph, chain, 0)).unwrap()
        } else if is_learners_turn {
            sample(&graph, &chains, weights, gradient, rng)
        } else {
            let mut picks = std::iter::repeat_with(|| rng.pick(&chains).unwrap());
            picks.find(|&chain| graph.length(chain) == shortest).unwrap()
        };
        if shortest >= LONG {
            last_decline_cost = if graph.is_loop(gift) { 4.0 } else { 2.0 };
            cost += last_decline_cost;
        } else {
            // Who must give the unavoidable short chains depends on the fight for control, so they are shared.
            cost += f32::from(graph.length(gift)) - f32::from(shortest) / 2.0;
        }
        graph.draw(gift.line());
        is_learners_turn = !is_learners_turn;
    }
}

/// Draws a short chain by the softmax of the scores.
fn sample(graph: &ChainGraph, chains: &[Port], weights: &Weights, gradient: &mut Weights, rng: &mut Rng) -> Port {
    let mut odds = Vec::with_capacity(chains.len());
    for &chain in chains.iter().filter(|&&chain| graph.length(chain) < LONG) {
        let mut score = 0.0;
        shape::features(graph, chain, |feature| score += weights[feature]);
        odds.push((chain, f64::from(score).exp()));
    }
    let total: f64 = odds.iter().map(|&(_, odds)| odds).sum();
    let mut rest = total * rng.below(1 << 30) as f64 / f64::from(1 << 30);
    let mut chosen = odds[0].0;
    for (chain, odds) in odds {
        if rest >= 0.0 {
            chosen = chain;
        }
        rest -= odds;
        if odds > total * 1e-4 {
            shape::features(graph, chain, |feature| gradient[feature] -= (odds / total) as f32);
        }
    }
    shape::features(graph, chosen, |feature| gradient[feature] += 1.0);
    chosen
}

fn opening(size: usize, rng: &mut Rng) -> ChainGraph {
    let grid = Grid::new(size, size).unwrap();
    let mut graph = ChainGraph::new(grid);
    for _ in 0..3 + rng.below(2) {
        graph.draw(Line(rng.below(grid.line_count()) as u16));
    }
    graph
}

/// Returns the table for `weights.rs`. Now and then it tells `report` the steps so far, and the squares that recent
/// games cost.
pub fn learn_weights(mut report: impl FnMut(usize, f32)) -> Vec<i8> {
    let mut rng = Rng::new(1);
    let mut weights = [0.0; FEATURES];
    let mut momentum = [0.0; FEATURES];
    let mut variance = [0.0_f32; FEATURES];
    let mut recent_cost = 0.0;
    for step in 0..STEPS {
        let mut ascent = [0.0; FEATURES];
        for size in SIZES {
            let games = [(); GAMES_A_STEP].map(|()| {
                let mut gradient = [0.0; FEATURES];
                let cost = play(&opening(size, &mut rng), &weights, &mut gradient, &mut rng);
                (cost, gradient)
            });
            let mean = games.iter().map(|(cost, _)| cost).sum::<f32>() / GAMES_A_STEP as f32;
            for (cost, gradient) in games {
                ascent.iter_mut().zip(gradient).for_each(|(sum, slope)| *sum += slope * (1.0 - cost / mean));
            }
            recent_cost += (mean - recent_cost) / 300.0;
        }
        // The step is that of the Adam optimiser, with a rate that falls to nothing.
        let rate = 0.15 * (1.0 - step as f32 / STEPS as f32);
        for (feature, slope) in ascent.into_iter().enumerate() {
            momentum[feature] += (slope - momentum[feature]) * 0.1;
            variance[feature] += (slope * slope - variance[feature]) * 0.01;
            weights[feature] += rate * momentum[feature] / (variance[feature].sqrt() + 0.2);
        }
        if step % 1000 == 999 {
            report(step + 1, recent_cost);
        }
    }
    weights.iter().map(|weight| (weight * SCALE).round() as i8).collect()
}
