//! Which of a ladder's games to play next.
//!
//! A pairing belongs to the later of its players. Newcomers get a first few games against everyone. After that the turn
//! goes to the players that have had the least of the machine's time, so that a slow one holds up nobody. That is
//! time by the wall clock, since a player that sleeps is charged nothing.

use std::time::Duration;

use itertools::Itertools;

use crate::plan::{GROUP_SIZE, PlayerId};
use crate::referee::Stripe;
use crate::results::Results;

/// A newcomer is first ranked on at least so many games in each pairing.
const FIRST_GAMES: u64 = 8;
/// It goes before the others only until it has had this much time.
const NEWCOMER_TIME: Duration = Duration::from_secs(20);
/// Newcomers play for this long before the next games are chosen, and other players for this long.
const NEWCOMERS_PORTION: Duration = Duration::from_secs(2);
const LONGEST_PORTION: Duration = Duration::from_secs(30);
/// A player's turn is so many times as long as all its earlier ones.
const GROWTH: u32 = 3;
/// It is at most this long, unless one round takes longer.
const LONGEST_TURN: Duration = Duration::from_secs(10);
/// But it is at least so many times as long as starting its workers takes.
const PLAY_PER_START: u32 = 40;

/// The games to play before choosing again.
pub(super) struct Portion {
    pub stripes: Vec<Stripe>,
    pub is_for_newcomers: bool,
}

/// A player that has rounds left, with the pairings that belong to it.
struct Owner {
    player: PlayerId,
    rounds: u64,
    pairings: Vec<usize>,
    spent: Duration,
}

impl Portion {
    /// The next games of those that count, or `None` if all are played.
    pub fn next(results: &Results) -> Option<Self> {
        let mut owners = owners(results);
        let is_for_newcomers = owners.iter().any(Owner::is_newcomer);
        owners.retain(|owner| owner.is_newcomer() == is_for_newcomers);
        let least = owners.iter().map(|owner| owner.spent).min()?;
        owners.retain(|owner| owner.spent <= least + turn_length(least));
        owners.sort_by_key(|owner| owner.spent);
        Some(Self { stripes: stripes(results, &owners, |owner| owner.next_rounds(results)), is_for_newcomers })
    }

    /// All the games that are not played, or `None` if there are none.
    pub fn rest(results: &Results) -> Option<Self> {
        let stripes = stripes(results, &owners(results), |_| results.header.manifest.rounds);
        (!stripes.is_empty()).then_some(Self { stripes, is_for_newcomers: false })
    }

    /// After this long it starts no more games, since a player may have become slower than it was.
    pub fn time_allowed(&self) -> Duration {
        if self.is_for_newcomers { NEWCOMERS_PORTION } else { LONGEST_PORTION }
    }

    pub fn games(&self) -> u64 {
        self.stripes.iter().map(|stripe| stripe.indexes.end - stripe.indexes.start).sum()
    }
}

impl Owner {
    fn is_newcomer(&self) -> bool {
        self.rounds == 0 && self.spent < NEWCOMER_TIME
    }

    /// How many rounds it is to have played after its next turn.
    fn next_rounds(&self, results: &Results) -> u64 {
        let plan = &results.header.plan;
        if self.rounds == 0 {
            return FIRST_GAMES.div_ceil(plan.games_per_round());
        }
        let load_time = |player: PlayerId| Duration::from_nanos(results.header.manifest.builds[player.index()].load_ns);
        let starts: Duration = self.pairings.iter().map(|&pairing| load_time(plan.players(pairing)[0])).sum();
        let turn = turn_length(self.spent).max((starts + load_time(self.player)) * PLAY_PER_START);
        let more = self.rounds as f64 * turn.as_secs_f64() / self.spent.as_secs_f64();
        self.rounds.saturating_add((more as u64).max(1))
    }
}

fn turn_length(spent: Duration) -> Duration {
    spent.saturating_mul(GROWTH).min(LONGEST_TURN)
}

/// The players that have rounds left, in order of arrival.
fn owners(results: &Results) -> Vec<Owner> {
    let plan = &results.header.plan;
    let is_unfinished =
        |&pairing: &usize| results.rounds_played(plan.later_player(pairing)) < results.header.manifest.rounds;
    let by_player = plan.pairings().filter(is_unfinished).into_group_map_by(|&pairing| plan.later_player(pairing));
    let owner = |(player, pairings): (PlayerId, Vec<usize>)| {
        let spent = pairings.iter().map(|&pairing| results.ladder_pairings()[pairing].spent).sum();
        Owner { player, rounds: results.rounds_played(player), pairings, spent }
    };
    by_player.into_iter().map(owner).sorted_by_key(|owner| owner.player).collect()
}

/// The missing games that take each owner to its `rounds`. A group of owners meets one opponent after another, so that
/// their workers stay alive.
fn stripes(results: &Results, owners: &[Owner], rounds: impl Fn(&Owner) -> u64) -> Vec<Stripe> {
    let plan = &results.header.plan;
    let mut stripes = Vec::new();
    for group in owners.chunks(GROUP_SIZE.into()) {
        let ends = group.iter().flat_map(|owner| {
            let end = rounds(owner).saturating_mul(plan.games_per_round());
            owner.pairings.iter().map(move |&pairing| (pairing, end))
        });
        let opponent = |pairing| plan.players(pairing).split_last().map(|(_, others)| others);
        for (pairing, end) in ends.sorted_by_key(|&(pairing, _)| opponent(pairing)) {
            let end = end.min(plan.count_before(pairing, results.cutoffs.end(plan, pairing)));
            stripes
                .extend(results.ladder_pairings()[pairing].gaps_before(end).map(|indexes| Stripe { pairing, indexes }));
        }
    }
    stripes
}
