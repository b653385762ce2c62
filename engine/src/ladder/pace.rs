//! How long each of a ladder's players takes, and so whose time a pairing uses.
//!
//! This is time by the wall clock, since a player that sleeps is charged nothing.

use std::time::Duration;

use crate::plan::PlayerId;
use crate::results::Results;
use crate::results::ladder::Field;

/// A player is slow if it takes longer than this for a round.
const SLOW_ROUND: Duration = Duration::from_secs(1);
/// It is much slower than another if it takes so many times as long.
const MUCH_SLOWER: u32 = 2;

/// The time that each player takes for a round.
pub(super) struct Pace(Vec<Duration>);

impl Pace {
    /// A player goes by the quickest of its pairings, and until it has one by its check.
    pub fn new(field: &Field, ranked: &Results) -> Self {
        let plan = &ranked.header.plan;
        let mut measured = vec![None::<Duration>; field.members.len()];
        for (pairing, games) in ranked.ladder_pairings().iter().enumerate() {
            // A pairing that was broken off soon, before any game ended, says nothing of its players' speed.
            if games.count() == 0 && games.spent < SLOW_ROUND {
                continue;
            }
            let game_time = games.spent.div_f64(games.count().max(1) as f64);
            for player in plan.players(pairing) {
                let least = measured[player.index()].get_or_insert(game_time);
                *least = game_time.min(*least);
            }
        }
        let game_times =
            measured.into_iter().zip(&field.members).map(|(time, member)| time.unwrap_or(member.game_time));
        Self(game_times.map(|time| time.saturating_mul(plan.games_per_round() as u32)).collect())
    }

    pub fn is_slow(&self, player: PlayerId) -> bool {
        self.0[player.index()] > SLOW_ROUND
    }

    /// The later of a pairing's players, unless the earlier is the one that makes it slow.
    pub fn owner(&self, players: &[PlayerId]) -> PlayerId {
        let earlier = players[0];
        let later = players[players.len() - 1];
        let is_much_slower = self.0[earlier.index()] / MUCH_SLOWER > self.0[later.index()];
        if self.is_slow(earlier) && is_much_slower { earlier } else { later }
    }
}
