//! Ratings fitted jointly over a field (Bradley–Terry).

use std::f64::consts::LN_10;

use itertools::Itertools;

use super::cholesky::{Cholesky, add_scaled};
use super::mean::{Variance, half_width};
use super::{Estimate, Pentanomial};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;

/// Each player's Elo above the `anchor`, or with none above the mean of the field, from the rounds of each two that met.
///
/// A player with no rounds has none, and may not be the anchor. Nobody has one if the field falls into groups that never
/// met.
pub(crate) fn ratings(players: usize, pairings: &[PairingRounds], anchor: Option<usize>) -> Vec<Option<Estimate>> {
    let mut opponents = vec![0usize; players];
    for &([a, b], _) in pairings {
        opponents[a] += 1;
        opponents[b] += 1;
    }
    let model = Model { pairings, opponents };
    if !model.is_connected() {
        return vec![None; players];
    }
    let strengths = model.fit();
    let curvature = model.curvature(&strengths);
    let scatter: Vec<_> = pairings.iter().map(|pairing| model.scatter(pairing, &strengths)).collect();
    // The fit bends towards the rounds, and so hides one round's scatter for each rating that it is free to choose.
    let rounds: f64 = pairings.iter().map(|(_, rounds)| rounds.rounds() as f64).sum();
    let rated_players = model.opponents.iter().filter(|&&count| count > 0).count();
    let freedom = rounds + 1.0 - rated_players as f64;
    let zero = anchor.map_or(0.0, |anchor| strengths[anchor]);
    let rate = |player: usize| {
        if anchor == Some(player) {
            return Estimate { value: 0.0, error: Some(0.0) };
        }
        // The error is the sandwich estimate, which sums how far each pairing's scatter moves this rating.
        let mut influence = vec![0.0; players];
        influence[player] = 1.0;
        if let Some(anchor) = anchor {
            influence[anchor] = -1.0;
        }
        curvature.solve(&mut influence);
        let moved = |(([a, b], _), scatter): (&PairingRounds, &f64)| scatter * (influence[*a] - influence[*b]).powi(2);
        let variance: f64 = pairings.iter().zip(&scatter).map(moved).sum();
        let error = (variance > 0.0 && freedom > 0.0)
            .then(|| half_width([Variance { amount: variance * rounds / freedom, freedom }]) * ELO_PER_LOG_ODDS);
        Estimate { value: (strengths[player] - zero) * ELO_PER_LOG_ODDS, error }
    };
    (0..players).map(|player| (model.opponents[player] > 0).then(|| rate(player))).collect()
}

/// Two players that met, and their rounds from the side of the first.
type PairingRounds = ([usize; 2], Pentanomial);

/// The rounds to which the ratings are fitted.
struct Model<'a> {
    pairings: &'a [PairingRounds],
    /// How many opponents each player has met.
    opponents: Vec<usize>,
}

impl Model<'_> {
    fn is_connected(&self) -> bool {
        let mut groups: Vec<_> = (0..self.opponents.len()).collect();
        for &([a, b], _) in self.pairings {
            let kept = groups[a];
            let merged = groups[b];
            if kept != merged {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
        self.pairings.iter().map(|&([a, _], _)| groups[a]).all_equal()
    }

    /// The drawn games that are added to a pairing, about one for each player, so that a clean sweep stays finite.
    fn prior(&self, [a, b]: [usize; 2]) -> f64 {
        1.0 / self.opponents[a].min(self.opponents[b]) as f64
    }

    /// The likeliest strengths, in log odds, by Newton's method.
    fn fit(&self) -> Vec<f64> {
        /// Where the likelihood is nearly flat, a longer step could overshoot.
        const LONGEST_STEP: f64 = 2.0;
        let mut strengths = vec![0.0; self.opponents.len()];
        for _ in 0..200 {
            let mut step = vec![0.0; strengths.len()];
            for &(pair, rounds) in self.pairings {
                let expected = expected(pair, &strengths);
                let surplus = rounds.sum(|score| 2.0 * (score - expected)) + self.prior(pair) * (0.5 - expected);
                step[pair[0]] += surplus;
                step[pair[1]] -= surplus;
            }
            self.curvature(&strengths).solve(&mut step);
            let length = self.pairings.iter().map(|&([a, b], _)| (step[a] - step[b]).abs()).fold(0.0, f64::max);
            add_scaled(&mut strengths, &step, (LONGEST_STEP / length).min(1.0));
            if length < 1e-6 {
                break;
            }
        }
        strengths
    }

    fn curvature(&self, strengths: &[f64]) -> Cholesky {
        // The constant pins the mean rating at 0, and the identity does so for those who have not played.
        let row = |player: usize| {
            let shared = |other: usize| self.opponents[player] > 0 && self.opponents[other] > 0;
            (0..strengths.len()).map(|other| f64::from(shared(other) || other == player) / 100.0).collect()
        };
        let mut matrix: Vec<Vec<f64>> = (0..strengths.len()).map(row).collect();
        for &(pair @ [a, b], rounds) in self.pairings {
            let expected = expected(pair, strengths);
            let weight = (2.0 * rounds.rounds() as f64 + self.prior(pair)) * expected * (1.0 - expected);
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                matrix[row][column] += sign * weight;
            }
        }
        Cholesky::of(matrix)
    }

    /// The variance of a pairing's wins, taken round by round.
    fn scatter(&self, &(pair, rounds): &PairingRounds, strengths: &[f64]) -> f64 {
        let expected = expected(pair, strengths);
        rounds.sum(|score| (2.0 * (score - expected)).powi(2)) + self.prior(pair) / 4.0
    }
}

fn expected([a, b]: [usize; 2], strengths: &[f64]) -> f64 {
    1.0 / (1.0 + (strengths[b] - strengths[a]).exp())
}
