//! The lead of each contender over each other, round by round.

use std::collections::HashMap;

use itertools::Itertools;

use crate::analysis::luck::Basis;
use crate::analysis::stats::Moments;
use crate::plan::PlayerId;
use crate::tools::stage::Performance;

/// A figure of each round, on both kinds of points.
#[derive(Clone, Copy, Default)]
pub(super) struct RoundFigure {
    plain: Moments,
    adjusted: Moments,
}

impl RoundFigure {
    pub fn on(&self, basis: Basis) -> &Moments {
        if basis == Basis::Adjusted { &self.adjusted } else { &self.plain }
    }

    pub fn add_points(&mut self, performance: &Performance) {
        performance.plain.iter().for_each(|&points| self.plain.add(points));
        performance.adjusted.iter().for_each(|&points| self.adjusted.add(points));
    }

    fn add_leads(&mut self, first: &Performance, second: &Performance) {
        for (ours, theirs) in first.plain.iter().zip(&second.plain) {
            self.plain.add(theirs - ours);
        }
        for (ours, theirs) in first.adjusted.iter().zip(&second.adjusted) {
            self.adjusted.add(theirs - ours);
        }
    }
}

/// Two contenders are compared on the rounds that both have played. Who plays a round depends only on earlier rounds,
/// so a sequential test may read those as if there were no others.
#[derive(Default)]
pub(super) struct PairLeads(HashMap<[PlayerId; 2], RoundFigure>);

impl PairLeads {
    /// Takes the performances of one stage, in the order of the config.
    pub fn add(&mut self, performances: &[(PlayerId, &Performance)]) {
        for [&(a, first), &(b, second)] in performances.iter().array_combinations() {
            self.0.entry([a, b]).or_default().add_leads(first, second);
        }
    }

    /// How many points per game fewer the earlier of the two has.
    pub fn of(&self, pair: [PlayerId; 2]) -> RoundFigure {
        self.0.get(&pair).copied().unwrap_or_default()
    }
}
