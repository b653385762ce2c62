//! Whose disqualification, or escape from it, hung on the order of the pairings.
//!
//! Faults count in id order. So a fault against an opponent that is disqualified later counts, while the games against
//! one that is out already are never played. A solo game has no opponents, and so no such order.

use std::collections::BTreeMap;

use statrs::distribution::{Binomial, DiscreteCDF};

use super::standing::Standing;
use crate::games::Seat;
use crate::plan::{Cutoffs, GameSpec, PlayerId};
use crate::results::Header;

/// A fate is reported if the other one has at least this chance. It is low, since a fault rate is only roughly known.
const LEAST_CHANCE: f64 = 0.01;

/// A player whose fate another order of the config might have changed.
pub(crate) struct OrderedFate {
    pub player: PlayerId,
    /// The disqualified opponents that it faulted against, or that it was spared.
    pub opponents: Vec<PlayerId>,
    pub cause: Cause,
}

pub(crate) enum Cause {
    /// It is disqualified, and this many of its faults were against those opponents.
    CountedFaults(u64),
    /// It is not disqualified, and another order would have given it about this many more games against them.
    SparedGames(u64),
}

/// Each player's faults against each disqualified opponent.
#[derive(Default)]
pub(super) struct FaultOrder(BTreeMap<[PlayerId; 2], u64>);

impl FaultOrder {
    pub fn add_fault(&mut self, header: &Header, cutoffs: &Cutoffs, spec: &GameSpec, seat: Seat) {
        let player = header.plan.player(spec, seat);
        for &opponent in header.plan.players(spec.pairing) {
            if opponent != player && cutoffs.is_disqualified(opponent) {
                *self.0.entry([player, opponent]).or_default() += 1;
            }
        }
    }

    /// `played` has each player's games that stand, whether or not they count.
    pub fn fates(
        &self,
        header: &Header,
        cutoffs: &Cutoffs,
        standings: &[Standing],
        played: &[u64],
    ) -> Vec<OrderedFate> {
        let Some(max_faults) = header.config.limits.max_faults else { return Vec::new() };
        // A shard counts each pairing apart, and only the merged run disqualifies for good.
        if header.manifest.shard.is_some() {
            return Vec::new();
        }
        // In stages, a player's matches come in an order that results decide.
        if header.plan.stage_rules().is_some() {
            return Vec::new();
        }
        let unplayed = unplayed_games(header, cutoffs, played);
        let fate = |row: &Standing| self.fate(row, max_faults, played[row.id.index()], &unplayed[row.id.index()]);
        standings.iter().filter(|row| row.faults > 0).filter_map(fate).collect()
    }

    /// Finds whether the player's fate might have been the other one, had it gone on faulting at the same rate.
    fn fate(&self, row: &Standing, max_faults: u64, played: u64, unplayed: &Unplayed) -> Option<OrderedFate> {
        let player = row.id;
        let fault_rate = row.faults as f64 / played as f64;
        let further_faults = Binomial::new(fault_rate, unplayed.games).ok()?;
        if row.disqualified {
            let by_opponent = self.0.range([player, PlayerId(0)]..=[player, PlayerId(u16::MAX)]);
            let faults: u64 = by_opponent.clone().map(|(_, faults)| faults).sum();
            let faults_to_spare = max_faults.checked_sub(row.faults - faults)?;
            let opponents = by_opponent.map(|(&[_, opponent], _)| opponent).collect();
            let might_survive = further_faults.cdf(faults_to_spare) >= LEAST_CHANCE;
            might_survive.then_some(OrderedFate { player, opponents, cause: Cause::CountedFaults(faults) })
        } else {
            let faults_to_spare = max_faults.checked_sub(row.faults)?;
            let might_be_out = 1.0 - further_faults.cdf(faults_to_spare) >= LEAST_CHANCE;
            let cause = Cause::SparedGames(unplayed.games);
            might_be_out.then(|| OrderedFate { player, opponents: unplayed.opponents.clone(), cause })
        }
    }
}

/// The games that a player did not play, but would have under the order that favours its other fate.
#[derive(Clone, Default)]
struct Unplayed {
    games: u64,
    opponents: Vec<PlayerId>,
}

/// A disqualified player would have played on against those that are still in. One that is still in would have met
/// the disqualified first, for as many games as they lasted.
fn unplayed_games(header: &Header, cutoffs: &Cutoffs, played: &[u64]) -> Vec<Unplayed> {
    let plan = &header.plan;
    let mut unplayed = vec![Unplayed::default(); played.len()];
    for pairing in plan.pairings() {
        let &[a, b] = plan.players(pairing) else { break };
        let (out, still_in) = match [a, b].map(|id| cutoffs.is_disqualified(id)) {
            [true, false] => (a, b),
            [false, true] => (b, a),
            _ => continue,
        };
        let before_cutoff = cutoffs.games_before_end(plan, pairing);
        let all = plan.games_per_pairing();
        for (player, opponent, possible) in [(out, still_in, all), (still_in, out, all.min(played[out.index()]))] {
            if possible > before_cutoff {
                unplayed[player.index()].games += possible - before_cutoff;
                unplayed[player.index()].opponents.push(opponent);
            }
        }
    }
    unplayed
}
