//! The luck of every player of a run.

use std::sync::Arc;

use itertools::izip;
use roaring::RoaringBitmap;
use twox_hash::XxHash3_64;

use super::{Basis, Obstacle};
use crate::analysis::stats::{Evidence, Ridge};
use crate::games::{GameLuck, LuckModel, Seat, WAGERS};
use crate::plan::PlayerId;
use crate::results::{Header, Record};

/// A player is too lucky once chance would do as well less than once in so many runs.
const TOO_LUCKY_ODDS: f64 = 1e6;
/// A file's deals are told apart by so many bits of a hash, which take at most 2 MB.
const DEAL_HASH_BITS: u32 = 24;

/// Adjusts each player's points, by its own games on earlier deals alone. It must be shown the samples in id order.
pub(crate) struct RunLuck {
    model: Arc<dyn LuckModel>,
    players: Vec<PlayerLuck>,
    /// If the deals come from a file, the hashes of those so far. Luck on a deal that comes again is no new evidence.
    listed_deals: Option<RoaringBitmap>,
}

struct PlayerLuck {
    /// What each term of the luck is worth to this player, in points.
    weights: Ridge,
    evidence: Evidence<WAGERS>,
    has_forfeited: bool,
}

impl RunLuck {
    /// `None` if the game has no luck that can be measured, or if hiders choose the deals and so leave nothing to
    /// the chance that the model assumes.
    pub fn of(header: &Header) -> Option<Self> {
        if header.config.hiders.is_some() {
            return None;
        }
        let model = header.config.rules.luck()?;
        let player = |_| PlayerLuck {
            weights: Ridge::new(model.first_weights(), model.firmness()),
            evidence: Evidence::default(),
            has_forfeited: false,
        };
        let players = header.players().map(player).collect();
        let listed_deals = header.manifest.deals.is_some().then(RoaringBitmap::new);
        Some(Self { model, players, listed_deals })
    }

    pub fn model(&self) -> Arc<dyn LuckModel> {
        self.model.clone()
    }

    /// Takes a sample with the luck of each of its games, and gives each game's player and adjusted points. Those mean
    /// nothing for a player that has an [`obstacle`](Self::obstacle).
    pub fn add(&mut self, header: &Header, sample: &[Record], lucks: &[Option<GameLuck>]) -> Vec<(PlayerId, f64)> {
        let players: Vec<_> = sample.iter().map(|game| header.plan.player(&game.spec, Seat(0))).collect();
        let adjusted = self.add_for(&players, header, sample, lucks);
        players.into_iter().zip(adjusted).collect()
    }

    /// The same for a sample of another run, whose games count for these `players`. One player may have several games,
    /// if they are side by side.
    pub fn add_for(
        &mut self,
        players: &[PlayerId],
        header: &Header,
        sample: &[Record],
        lucks: &[Option<GameLuck>],
    ) -> Vec<f64> {
        let points = |game: &Record| game.points(header, Seat(0));
        let adjust = |(id, game, luck): (&PlayerId, &Record, &Option<GameLuck>)| {
            let weights = &self.players[id.index()].weights;
            points(game) - luck.as_ref().map_or(0.0, |luck| weights.predict(&luck.terms))
        };
        // Every game is adjusted before any is learnt from, since they share their deal.
        let adjusted = izip!(players, sample, lucks).map(adjust).collect();
        for (id, game, luck) in izip!(players, sample, lucks) {
            let player = &mut self.players[id.index()];
            player.has_forfeited |= game.fault.is_some();
            let can_be_adjusted = self.listed_deals.is_none() && !player.has_forfeited;
            if can_be_adjusted && let Some(luck) = luck {
                player.weights.learn(&luck.terms, points(game));
            }
        }
        let is_new_deal = match &mut self.listed_deals {
            Some(seen) => seen.insert(deal_hash(&sample[0])),
            None => true,
        };
        if is_new_deal {
            self.add_evidence(players, lucks);
        }
        adjusted
    }

    /// Forfeited games are evidence too, or a player could hide its luck by forfeiting.
    fn add_evidence(&mut self, players: &[PlayerId], lucks: &[Option<GameLuck>]) {
        let mut start = 0;
        for same in players.chunk_by(PartialEq::eq) {
            let games = &lucks[start..][..same.len()];
            start += same.len();
            // Games on one deal are not independent, so they share one stake.
            let returned = |wager| games.iter().map(move |luck| luck.as_ref().map_or(1.0, |luck| luck.returns[wager]));
            let mean_returns = std::array::from_fn(|wager: usize| returned(wager).sum::<f32>() / games.len() as f32);
            self.players[same[0].index()].evidence.add(mean_returns);
        }
    }

    /// Lets the games from now on be adjusted, whatever was forfeited before.
    pub fn forget_forfeits(&mut self) {
        self.players.iter_mut().for_each(|player| player.has_forfeited = false);
    }

    /// Why the player's adjusted points are not valid, if they are not.
    pub fn obstacle(&self, player: PlayerId) -> Option<Obstacle> {
        if self.listed_deals.is_some() {
            Some(Obstacle::ListedDeals)
        } else if self.too_lucky(player).is_some() {
            Some(Obstacle::TooLucky(player))
        } else {
            self.players[player.index()].has_forfeited.then_some(Obstacle::Forfeit(player))
        }
    }

    /// Which points compare these players.
    pub fn basis(&self, players: &[PlayerId]) -> Basis {
        players.iter().find_map(|&player| self.obstacle(player)).map_or(Basis::Adjusted, Basis::Fallback)
    }

    /// If the player is too lucky: chance would do as well at most once in so many runs.
    pub fn too_lucky(&self, player: PlayerId) -> Option<f64> {
        let odds = self.players[player.index()].evidence.odds();
        (odds > TOO_LUCKY_ODDS).then_some(odds)
    }
}

fn deal_hash(game: &Record) -> u32 {
    let (deal, _) = game.play.unpack().unwrap_or_default();
    let bytes: Vec<_> = deal.iter().flat_map(|word| word.to_le_bytes()).collect();
    (XxHash3_64::oneshot(&bytes) >> (64 - DEAL_HASH_BITS)) as u32
}
