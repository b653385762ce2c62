//! How well each player's points per game are known.

use crate::analysis::stats::{Batches, Estimate, Moments};
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::{Header, Record};

/// About how many batches all the players have between them.
const BATCHES: usize = 1 << 16;
const FEWEST_BATCHES: usize = 64;

/// By player.
pub(super) enum Precision {
    /// No player meets a deal twice, so its samples are independent. By size.
    Independent(Vec<Vec<Moments>>),
    /// A player starts from the same opening and seed against each opponent, so those rounds share their luck.
    SharedOpenings(Vec<Batches>),
}

impl Precision {
    pub fn new(header: &Header) -> Self {
        let (players, sizes) = (header.config.players.len(), header.config.rules.sizes().len());
        if header.config.game.kind == GameKind::Solo || header.plan.pairings().len() == 1 {
            return Self::Independent(vec![vec![Moments::default(); sizes]; players]);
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
                Self::Independent(players) => players[player.index()][spec.size].add(points),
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
