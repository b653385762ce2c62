//! The observations that a sequential test on points reads.

use crate::analysis::stats::Moments;
use crate::results::{Header, Record};

/// How many points per game fewer the first of two players has.
///
/// Sizes differ in both mean and spread, so one *cycle*, a round on every size, makes one observation. Cycles are
/// independent and alike, as a sequential test needs.
#[derive(Clone, Debug, Default)]
pub(super) struct Leads {
    pub cycles: Moments,
    /// The sum over the cycle that is not yet whole.
    pending: f64,
}

impl Leads {
    /// Takes the next whole sample, and returns whether it ends a cycle.
    pub fn add(&mut self, header: &Header, sample: &[Record]) -> bool {
        let sizes = header.config.rules.sizes().len();
        let seats = header.config.game.kind.seats();
        let signed = |game: &Record| {
            let points = header.plan.seating(&game.spec).map(|(seat, player)| (player, game.points(header, seat)));
            points.map(|(player, points)| if player.index() == 0 { -points } else { points }).sum::<f64>()
        };
        self.pending += sample.iter().map(signed).sum::<f64>() / (sizes * seats) as f64;
        let ends_cycle = sample[0].spec.size + 1 == sizes;
        if ends_cycle {
            self.cycles.add(std::mem::take(&mut self.pending));
        }
        ends_cycle
    }
}
