//! Two players side by side, on the samples that they share.

use crate::analysis::stats::{Distinct, Estimate, Pentanomial};
use crate::plan::PlayerId;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub a: PlayerId,
    pub b: PlayerId,
    /// How many whole rounds they have played against each other, or how many boards both have played.
    pub samples: u64,
    /// `a`'s points per game less `b`'s, which is below zero if `a` is the better. Its error is that of the samples
    /// alone, so a report shows [`Comparison::gap`].
    pub difference: Estimate,
    /// The same difference with the luck of the deals taken off, where that is valid for both.
    pub adjusted: Option<Estimate>,
    /// How far the clock alone may have moved the difference.
    pub clock_error: f64,
    /// The outcomes of their rounds from `a`'s side. A solo game has none.
    pub pentanomial: Option<Pentanomial>,
}

impl Comparison {
    /// The difference, with an error that allows for the clock as well as the samples.
    pub fn gap(&self) -> Estimate {
        self.difference.widened(self.clock_error)
    }

    /// The adjusted difference, with the same allowance.
    pub fn adjusted_gap(&self) -> Option<Estimate> {
        Some(self.adjusted?.widened(self.clock_error))
    }

    pub fn reversed(self) -> Self {
        Self {
            a: self.b,
            b: self.a,
            difference: self.difference.negated(),
            adjusted: self.adjusted.map(Estimate::negated),
            pentanomial: self.pentanomial.map(Pentanomial::reversed),
            ..self
        }
    }
}

/// A pairing whose samples are largely copies of one another, move for move, so that its errors claim too much.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repetition {
    pub pairing: usize,
    pub samples: u64,
    /// How many of the samples differ. Past a thousand, this is an estimate.
    pub distinct: u64,
}

impl Repetition {
    pub(super) fn find(pairing: usize, plays: &Distinct) -> Option<Self> {
        let samples = plays.seen();
        let distinct = plays.count();
        (4 * distinct < 3 * samples).then_some(Self { pairing, samples, distinct })
    }
}
