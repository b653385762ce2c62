//! The outcomes of rounds of two games, and the Elo that they imply.

use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc;

use super::estimate::{Estimate, Z};

/// The score per game of a round in each cell.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many rounds gave a player 0, ½, 1, 1½ and 2 wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn rounds(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The same rounds, as the opponent sees them.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The share of the games won, a draw being half a win. `None` with no rounds.
    pub fn score(&self) -> Option<f64> {
        (self.rounds() > 0).then(|| self.sum(|score| score) / self.rounds() as f64)
    }

    /// The logistic Elo difference. `None` after a clean sweep; its error is `None` if the interval reaches a sweep, or
    /// if every round ended alike.
    pub fn elo(&self) -> Option<Estimate> {
        let score = self.score()?;
        let spread = Z * self.standard_error()?;
        let ends = elo(score + spread).zip(elo(score - spread)).filter(|_| spread > 0.0);
        Some(Estimate { value: elo(score)?, error: ends.map(|(high, low)| (high - low) / 2.0) })
    }

    /// The likelihood of superiority: how probable it is that the true score is above a half.
    pub fn los(&self) -> Option<f64> {
        let lead = self.score()? - 0.5;
        let error = self.standard_error()?;
        Some(if error > 0.0 {
            erfc(-lead / error / SQRT_2) / 2.0
        } else if lead == 0.0 {
            0.5
        } else {
            // Every round ended alike. Take them as tosses of a coin whose bias was equally likely to be anything.
            0.5 + (0.5 - 0.5f64.powf(self.rounds() as f64 + 1.0)).copysign(lead)
        })
    }

    /// The sum over the rounds of a function of their score per game.
    pub(super) fn sum(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SCORES).map(|(&count, score)| count as f64 * of(score)).sum()
    }

    fn standard_error(&self) -> Option<f64> {
        let mean = self.score()?;
        Some(self.sum(|score| (score - mean).powi(2)).sqrt() / self.rounds() as f64)
    }
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}
