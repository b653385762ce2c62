//! Shares a tuning's games and deals between the search and the confirmation.

use std::ops::Range;

use super::evaluation::Evaluator;
use crate::config::Tune;
use crate::error::{Error, Result};
use crate::games::{Dealer, MAX_GAMES};
use crate::words::thousands;

/// One in so many of the games, and of a file's deals, is kept for the confirmation.
const HELD_BACK_ONE_IN: u64 = 5;
const FEWEST_GENERATIONS: u64 = 10;
/// An evaluation's points are held in memory, round by round.
const MOST_ROUNDS: u64 = 1 << 18;

/// How the games are spent.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub generations: u64,
    /// How many rounds each candidate of a generation plays.
    pub(super) rounds: u64,
    /// This is a multiple of `confirming_deals`, since a short file's deals are played again with other seeds.
    pub(super) confirming_rounds: u64,
    pub(super) confirming_deals: u64,
    pub games: u64,
    pub(super) searched_deals: Range<u64>,
    /// Only the confirmation plays these deals.
    pub(super) held_back_deals: Range<u64>,
}

impl Budget {
    pub(super) fn new(tune: &Tune, evaluator: &Evaluator, population: u64, varied_params: u64) -> Result<Self> {
        let (searched_deals, held_back_deals) = split_deals(&*evaluator.stages.tournament.dealer)?;
        let per_round = evaluator.games_per_round();
        let total_rounds = tune.games.value / per_round;
        // The confirmation plays each round twice: with the starting params, and with the tuned ones.
        let affordable = (total_rounds / HELD_BACK_ONE_IN / 2).min(MOST_ROUNDS);
        let confirming_deals = affordable.min(held_back_deals.end - held_back_deals.start).max(1);
        let confirming_rounds = affordable - affordable % confirming_deals;
        let searching_rounds = total_rounds - 2 * confirming_rounds;
        if searching_rounds / population < FEWEST_GENERATIONS {
            let rounds = (FEWEST_GENERATIONS * population * HELD_BACK_ONE_IN).div_ceil(HELD_BACK_ONE_IN - 1);
            let needed = thousands(rounds * per_round);
            let cure = "raise `games`, or tune with fewer opponents or sizes";
            return Err(tune.games.error(format_args!("this search needs at least {needed} games; {cure}")));
        }
        // The starting params and the current guess play in each generation too, to show the progress.
        let players = population + 2;
        let rounds_each = searching_rounds / players;
        // More params need more generations. Games beyond that are better spent on ranking each one surely.
        let most_generations = (45 + 5 * varied_params).min(150);
        let rounds = rounds_each.div_ceil(most_generations).min(MOST_ROUNDS);
        let generations = rounds_each / rounds;
        let games = (generations * players * rounds + 2 * confirming_rounds) * per_round;
        Ok(Self { generations, rounds, confirming_rounds, confirming_deals, games, searched_deals, held_back_deals })
    }
}

/// The rounds whose deals the search plays, and those whose deals are held back.
fn split_deals(dealer: &dyn Dealer) -> Result<(Range<u64>, Range<u64>)> {
    let Some((file, deals)) = dealer.file().zip(dealer.listed()) else {
        return Ok((0..MAX_GAMES, MAX_GAMES..2 * MAX_GAMES));
    };
    let fewest = 2 * HELD_BACK_ONE_IN;
    if deals < fewest {
        let cause = format_args!(
            "tuning needs {fewest} distinct deals or more, to hold some back, and this has {deals}; add more"
        );
        return Err(Error::at(&file.file, cause));
    }
    let searched = deals - deals / HELD_BACK_ONE_IN;
    Ok((0..searched, searched..deals))
}
