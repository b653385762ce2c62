//! The observations that a sequential test on points reads.

use crate::analysis::luck::{self, Basis, RunLuck};
use crate::analysis::stats::Moments;
use crate::plan::PlayerId;
use crate::results::{Header, Record};

/// How many points per game fewer the first of two players has.
///
/// Sizes differ in both mean and spread, so one *cycle*, a round on every size, makes one observation. Cycles are
/// independent and alike, as a sequential test needs.
pub(super) struct Leads {
    plain: Cycles,
    adjusted: Cycles,
    /// This is `None` if the test goes by plain points whatever happens.
    luck: Option<RunLuck>,
}

#[derive(Default)]
struct Cycles {
    whole: Moments,
    /// The sum over the cycle that is not yet whole.
    pending: f64,
}

impl Leads {
    pub fn new(header: &Header, is_plain: bool) -> Self {
        let luck = if is_plain { None } else { RunLuck::of(header) };
        Self { plain: Cycles::default(), adjusted: Cycles::default(), luck }
    }

    pub fn basis(&self) -> Basis {
        self.luck.as_ref().map_or(Basis::Plain, |luck| luck.basis(&[PlayerId(0), PlayerId(1)]))
    }

    /// The observations on the current basis. After a fallback they are all plain, the earlier ones too.
    pub fn cycles(&self) -> &Moments {
        if self.basis() == Basis::Adjusted { &self.adjusted.whole } else { &self.plain.whole }
    }

    /// Takes the next whole sample, and returns whether it ends a cycle.
    pub fn add(&mut self, header: &Header, sample: &[Record]) -> bool {
        let sizes = header.config.rules.sizes().len();
        let games = (sizes * header.config.game.kind.seats()) as f64;
        let ends_cycle = sample[0].spec.size + 1 == sizes;
        let plain = |game: &Record| {
            let seating = header.plan.seating(&game.spec);
            lead(seating.map(|(seat, player)| (player, game.points(header, seat))))
        };
        self.plain.add(sample.iter().map(plain).sum::<f64>() / games, ends_cycle);
        if self.basis() == Basis::Adjusted
            && let Some(luck) = &mut self.luck
        {
            let lucks = luck::measure(&*luck.model(), sample);
            let adjusted = luck.add(header, sample, &lucks);
            self.adjusted.add(lead(adjusted) / games, ends_cycle);
        }
        ends_cycle
    }
}

impl Cycles {
    fn add(&mut self, part: f64, ends_cycle: bool) {
        self.pending += part;
        if ends_cycle {
            self.whole.add(std::mem::take(&mut self.pending));
        }
    }
}

/// The second player's points less the first's.
fn lead(points: impl IntoIterator<Item = (PlayerId, f64)>) -> f64 {
    points.into_iter().map(|(player, points)| if player.index() == 0 { -points } else { points }).sum()
}
