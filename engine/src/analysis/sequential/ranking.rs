//! What `compare` has found about more than two players, or about two against a pool.

use super::criterion::{Finding, Outcome};
use crate::analysis::luck::Basis;
use crate::plan::PlayerId;

pub(crate) struct Ranking {
    /// The contenders, by how many of the others each one leads.
    pub players: Vec<RankedPlayer>,
    /// Each two contenders, in the order of the config.
    pub pairs: Vec<RankedPair>,
    pub pool: Vec<PlayerId>,
    pub games: u64,
    /// Whether every deal of a file has been played.
    pub is_out_of_deals: bool,
}

pub(crate) struct RankedPlayer {
    pub id: PlayerId,
    pub games: u64,
    /// Its points per game in the rounds that it played, adjusted where that is valid.
    pub points: Option<f64>,
    pub faults: u64,
    pub is_disqualified: bool,
    /// If it is too lucky: chance would do as well at most once in so many runs.
    pub too_lucky: Option<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct RankedPair {
    pub a: PlayerId,
    pub b: PlayerId,
    pub finding: Finding,
    pub basis: Basis,
}

impl RankedPair {
    /// The one that is ahead, whether or not that is clear.
    pub fn leader(&self) -> PlayerId {
        let is_behind =
            self.finding.outcome == Outcome::Worse || self.finding.lead.is_some_and(|lead| lead.value < 0.0);
        if is_behind { self.b } else { self.a }
    }
}

impl Ranking {
    /// How `a` did against `b`, whichever is the earlier in the config.
    pub fn pair(&self, a: PlayerId, b: PlayerId) -> Option<RankedPair> {
        let index = self.pairs.binary_search_by_key(&(a.min(b), a.max(b)), |pair| (pair.a, pair.b)).ok()?;
        let found = self.pairs[index];
        Some(if a < b { found } else { RankedPair { a, b, finding: found.finding.reversed(), ..found } })
    }

    /// The first player of the config against the best ranked of the others.
    pub fn first_against_best(&self) -> Option<RankedPair> {
        self.players.iter().find_map(|other| self.pair(PlayerId(0), other.id))
    }

    /// A player that the first of the config has proved worse than.
    pub fn better_than_first(&self) -> Option<PlayerId> {
        let mut pairs = self.players.iter().filter_map(|other| self.pair(PlayerId(0), other.id));
        pairs.find(|pair| pair.finding.outcome == Outcome::Worse).map(|pair| pair.b)
    }
}
