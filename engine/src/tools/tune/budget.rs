//! Shares a tuning's games and deals between the search and the confirmation.

use std::ops::Range;

use super::heat::Track;
use crate::config::Tune;
use crate::error::{Error, Result};
use crate::games::MAX_GAMES;
use crate::words::thousands;

/// One in so many of the games, and of a file's deals, is kept for the confirmation.
const HELD_BACK: u64 = 5;
const FEWEST_GENERATIONS: u64 = 10;
/// A heat's points are held in memory, round by round.
const MOST_ROUNDS: u64 = 1 << 18;

/// How the games are spent.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub generations: u64,
    /// For each candidate of a generation.
    pub(super) rounds: u64,
    /// A multiple of `confirming_deals`: a short file's are played again, with other seeds.
    pub(super) confirming_rounds: u64,
    pub(super) confirming_deals: u64,
    pub games: u64,
    pub(super) searched_deals: Range<u64>,
    pub(super) fresh_deals: Range<u64>,
}

impl Budget {
    pub(super) fn new(tune: &Tune, track: &Track, population: u64, knobs: u64) -> Result<Self> {
        let dealer = &track.tournament.dealer;
        let (searched_deals, fresh_deals) = match dealer.file().zip(dealer.listed()) {
            Some((file, deals)) if deals < 2 * HELD_BACK => {
                let cause = format_args!("tuning needs {} deals or more, to hold some back; add more", 2 * HELD_BACK);
                return Err(Error::at(&file.file, cause));
            }
            Some((_, deals)) => (0..deals - deals / HELD_BACK, deals - deals / HELD_BACK..deals),
            None => (0..MAX_GAMES, MAX_GAMES..2 * MAX_GAMES),
        };
        let (per_round, total) = (track.games_per_round(), tune.games.value / track.games_per_round());
        let affordable = (total / HELD_BACK / 2).min(MOST_ROUNDS);
        let confirming_deals = affordable.min(fresh_deals.end - fresh_deals.start).max(1);
        let confirming_rounds = affordable - affordable % confirming_deals;
        let rounds_each = (total - 2 * confirming_rounds) / population;
        if rounds_each < FEWEST_GENERATIONS {
            let needed = thousands((FEWEST_GENERATIONS * population * HELD_BACK).div_ceil(HELD_BACK - 1) * per_round);
            let cure = "raise `games`, or tune with fewer opponents or sizes";
            return Err(tune.games.error(format_args!("this search needs at least {needed} games; {cure}")));
        }
        // More params need more generations. Games beyond that are better spent on ranking each one surely.
        let most_generations = (45 + 5 * knobs).min(150);
        let rounds = rounds_each.div_ceil(most_generations).min(MOST_ROUNDS);
        let generations = rounds_each / rounds;
        let games = (generations * population * rounds + 2 * confirming_rounds) * per_round;
        Ok(Self { generations, rounds, confirming_rounds, confirming_deals, games, searched_deals, fresh_deals })
    }
}
