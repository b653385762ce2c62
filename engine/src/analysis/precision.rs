//! How well each player's points per game are known.

use super::strata;
use crate::analysis::stats::{Batches, Estimate, Moments};
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::{Header, Record};

/// About how many batches all the players have between them.
const BATCHES: usize = 1 << 16;
const FEWEST_BATCHES: usize = 64;

/// The sums from which the errors come. Each list has an item for each player.
pub(super) enum Precision {
    /// No player meets a deal twice, so its samples are independent. They are kept apart by stratum.
    Independent(Vec<Vec<Moments>>),
    /// A player starts from the same opening and seed against each opponent, so those rounds share their luck.
    SharedOpenings(Vec<Batches>),
}

impl Precision {
    pub fn new(header: &Header) -> Self {
        let players = header.config.players.len();
        let sizes = header.config.rules.sizes().len();
        let meets_each_deal_once = match header.config.game.kind {
            GameKind::Solo => true,
            GameKind::Duel => header.plan.pairings().len() <= 1,
        };
        if meets_each_deal_once {
            return Self::Independent(vec![vec![Moments::default(); strata::count(header)]; players]);
        }
        let batches = (BATCHES / (players * sizes)).max(FEWEST_BATCHES).min(header.manifest.rounds as usize);
        Self::SharedOpenings(vec![Batches::new(sizes, batches); players])
    }

    /// Takes in one pairing's games from one deal.
    pub fn add(&mut self, header: &Header, games: &[Record]) {
        let spec = games[0].spec;
        for (side, player) in header.plan.players(spec.pairing).iter().enumerate() {
            let points = games.iter().map(|game| game.points_of_side(header, side)).sum::<f64>() / games.len() as f64;
            match self {
                Self::Independent(players) => players[player.index()][strata::of(header, &spec)].add(points),
                Self::SharedOpenings(players) => players[player.index()].add(spec.size, spec.round, points),
            }
        }
    }

    pub fn error(&self, player: PlayerId) -> Option<f64> {
        match self {
            Self::Independent(players) => Moments::stratified(&players[player.index()])?.error,
            Self::SharedOpenings(players) => players[player.index()].estimate()?.error,
        }
    }

    pub fn error_at(&self, player: PlayerId, size: usize) -> Option<f64> {
        match self {
            Self::Independent(players) => players[player.index()][size].estimate()?.error,
            Self::SharedOpenings(players) => players[player.index()].estimate_of(size)?.error,
        }
    }

    /// The gap in the standings, `a` less `b`. That is their `paired` difference unless they have other opponents.
    pub fn difference(&self, a: PlayerId, b: PlayerId, paired: impl Fn() -> Option<Estimate>) -> Option<Estimate> {
        match self {
            Self::Independent(_) => paired(),
            Self::SharedOpenings(players) => players[a.index()].minus(&players[b.index()]),
        }
    }
}
