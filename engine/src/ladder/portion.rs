//! Which of a ladder's games to play next.
//!
//! Each pairing has an owner, whose time it uses. A newcomer first gets a few games in a few of its pairings, the quick
//! ones first. After that the owners that have had the least time get a share, so that a slow one holds up nobody.

use std::time::Duration;

use itertools::Itertools;

use super::pace::Pace;
use crate::analysis::stats::Moments;
use crate::plan::{GROUP_SIZE, PlayerId};
use crate::referee::Stripe;
use crate::results::Results;
use crate::results::ladder::{LadderGames, Series};

/// A newcomer is first ranked on at least so many games, against each of so many opponents. A few games take nearly as
/// many messages as hundreds, so meeting everyone twice would double the work.
const FIRST_GAMES: u64 = 8;
const FIRST_OPPONENTS: usize = 12;
/// A slow pairing goes before the others only while its owner has had less than this time.
const NEWCOMER_TIME: Duration = Duration::from_secs(20);
/// Newcomers play for this long before the next games are chosen.
const NEWCOMERS_PORTION: Duration = Duration::from_secs(2);
/// Other portions end after this long, since a player may have become slower than it was.
const LONGEST_PORTION: Duration = Duration::from_secs(30);
/// An owner's share is so many times as long as all its earlier ones.
const GROWTH: u32 = 3;
/// A share is at most this long, unless one round takes longer.
const LONGEST_SHARE: Duration = Duration::from_secs(10);
/// Whatever the other limits say, a share is at least so many times as long as starting its workers takes.
const PLAY_PER_START: u32 = 40;

/// The games to play before choosing again.
pub(super) struct Portion {
    pub series: Series,
    pub stripes: Vec<Stripe>,
    pub is_for_newcomers: bool,
}

/// A player with the pairings that it owns.
#[derive(Clone)]
struct Owner {
    player: PlayerId,
    /// The pairings that have games left, in each series.
    ranked: Vec<usize>,
    practice: Vec<usize>,
    /// How many of all its ranked pairings have played a round.
    met: usize,
    /// The time that all of its pairings have taken.
    spent: Duration,
}

impl Portion {
    /// The next games among the players that `can_play`, or `None` if all of those are played.
    pub fn next(games: &LadderGames, can_play: impl Fn(PlayerId) -> bool) -> Option<Self> {
        let &LadderGames { field, ranked, practice } = games;
        let pace = Pace::new(field, ranked);
        let mut owners = owners(games, &pace, can_play);
        let is_quick = |pairing| !ranked.header.plan.players(pairing).iter().any(|&player| pace.is_slow(player));
        let for_newcomers = Self::for_newcomers(ranked, &owners, |_, pairing| is_quick(pairing))
            .or_else(|| Self::for_newcomers(ranked, &owners, |owner, _| owner.spent < NEWCOMER_TIME));
        if for_newcomers.is_some() {
            return for_newcomers;
        }
        let least = owners.first()?.spent;
        owners.retain(|owner| owner.spent <= least + share_after(least));
        Self::of(practice, Series::Practice, &owners, |_| practice.header.manifest.rounds)
            .or_else(|| Self::of(ranked, Series::Ranked, &owners, |owner| owner.next_rounds(ranked)))
    }

    /// The first games of the owners that have met too few opponents, in pairings that are wanted.
    fn for_newcomers(ranked: &Results, owners: &[Owner], is_wanted: impl Fn(&Owner, usize) -> bool) -> Option<Self> {
        let plan = &ranked.header.plan;
        let with_first_pairings = |owner: &Owner| {
            let mut pairings = owner.ranked.clone();
            pairings.retain(|&pairing| ranked.rounds_of(pairing) == 0 && is_wanted(owner, pairing));
            // This order spreads the opponents over the field, and gives newcomers the same ones.
            pairings.sort_by_key(|&pairing| plan.players(pairing)[0].0.reverse_bits());
            pairings.truncate(FIRST_OPPONENTS.saturating_sub(owner.met));
            (!pairings.is_empty()).then(|| Owner { ranked: pairings, ..owner.clone() })
        };
        let newcomers = owners.iter().filter_map(with_first_pairings).collect_vec();
        let first_rounds = FIRST_GAMES.div_ceil(plan.games_per_round());
        let portion = Self::of(ranked, Series::Ranked, &newcomers, |_| first_rounds)?;
        Some(Self { is_for_newcomers: true, ..portion })
    }

    /// The missing games that take each owner's pairings to its `rounds`, if there are any. A group of owners meets one
    /// opponent after another, so that their workers stay alive.
    fn of(results: &Results, series: Series, owners: &[Owner], rounds: impl Fn(&Owner) -> u64) -> Option<Self> {
        let plan = &results.header.plan;
        let mut stripes = Vec::new();
        for group in owners.chunks(GROUP_SIZE.into()) {
            let mut planned = Vec::new();
            for owner in group {
                let end = rounds(owner).saturating_mul(plan.games_per_round());
                let pairings = if series == Series::Ranked { &owner.ranked } else { &owner.practice };
                for &pairing in pairings {
                    let opponent = plan.players(pairing).iter().find(|&&player| player != owner.player);
                    planned.push((opponent, pairing, end.min(results.games_wanted(pairing))));
                }
            }
            planned.sort_by_key(|&(opponent, ..)| opponent);
            for (_, pairing, end) in planned {
                let gaps = results.ladder_pairings()[pairing].gaps_before(end);
                stripes.extend(gaps.map(|indexes| Stripe { pairing, indexes }));
            }
        }
        (!stripes.is_empty()).then_some(Self { series, stripes, is_for_newcomers: false })
    }

    /// For how long the portion may start games.
    pub fn time_allowed(&self) -> Duration {
        if self.is_for_newcomers { NEWCOMERS_PORTION } else { LONGEST_PORTION }
    }

    pub fn games(&self) -> u64 {
        self.stripes.iter().map(|stripe| stripe.indexes.end - stripe.indexes.start).sum()
    }
}

impl Owner {
    /// How many rounds its ranked pairings are to have played after its next share.
    fn next_rounds(&self, ranked: &Results) -> u64 {
        let mut round_seconds = Moments::default();
        for &pairing in &self.ranked {
            let rounds = ranked.rounds_of(pairing);
            if rounds > 0 {
                round_seconds.add(ranked.ladder_pairings()[pairing].spent.as_secs_f64() / rounds as f64);
            }
        }
        if round_seconds.count() == 0 {
            return 1;
        }
        let load_time = |player: PlayerId| Duration::from_nanos(ranked.header.manifest.builds[player.index()].load_ns);
        let opponents = self.ranked.iter().map(|&pairing| ranked.header.plan.players(pairing)[0]);
        let start_time: Duration = opponents.chain([self.player]).map(load_time).sum();
        let share = share_after(self.spent).max(start_time * PLAY_PER_START);
        let more = share.as_secs_f64() / (round_seconds.mean() * self.ranked.len() as f64);
        let played = self.ranked.iter().map(|&pairing| ranked.rounds_of(pairing)).min().unwrap_or(0);
        played.saturating_add((more as u64).max(1))
    }
}

fn share_after(spent: Duration) -> Duration {
    spent.saturating_mul(GROWTH).min(LONGEST_SHARE)
}

/// The owners that have games left. The one that has had the least time comes first.
fn owners(games: &LadderGames, pace: &Pace, can_play: impl Fn(PlayerId) -> bool) -> Vec<Owner> {
    let without_pairings =
        |player| Owner { player, ranked: Vec::new(), practice: Vec::new(), met: 0, spent: Duration::ZERO };
    let mut owners = games.ranked.header.players().map(without_pairings).collect_vec();
    for (series, results) in [(Series::Ranked, games.ranked), (Series::Practice, games.practice)] {
        for (pairing, stored) in results.ladder_pairings().iter().enumerate() {
            let players = results.header.plan.players(pairing);
            let owner = &mut owners[pace.owner(players).index()];
            owner.spent += stored.spent;
            owner.met += usize::from(series == Series::Ranked && results.rounds_of(pairing) > 0);
            let has_games_left = results.rounds_of(pairing) < results.header.manifest.rounds;
            if has_games_left && players.iter().all(|&player| can_play(player)) {
                let open = if series == Series::Ranked { &mut owner.ranked } else { &mut owner.practice };
                open.push(pairing);
            }
        }
    }
    owners.retain(|owner| !owner.ranked.is_empty() || !owner.practice.is_empty());
    owners.sort_by_key(|owner| owner.spent);
    owners
}
