//! How much thought a move is worth. Work is counted in nodes and not by the clock, so that games repeat.

use std::time::Duration;

use ringside_sdk::{Clock, Game};

use super::Settings;

/// About what a node takes on one core of an AMD EPYC, in the exact search and in Nimstring.
const SOLVING_NODE_MS: f64 = 70e-6;
const NIMSTRING_NODE_MS: f64 = 130e-6;
/// A game plans on this much of its limit, so a machine several times slower still keeps within it.
const SHARE_OF_LIMIT: f64 = 0.15;
/// Longer searches would overflow the tables.
const MOST_MS: f64 = 30_000.0;
/// This stands in for a penalty of 0, to keep the sums finite.
const NO_PENALTY: f64 = 1e-12;
/// However many searches a game has, together they may add this many times the percent allowed to one.
const SEARCHES_A_GAME: f64 = 4.0;
/// A search this short is allowed even when the game's time for searches is spent. It is enough for the last dozen
/// chains.
const LEAST_GRANT_MS: f64 = 0.15;
/// An exact search gains about this many squares over the other methods at most, however large the board.
const SOLVING_STAKE: f64 = 6.0;
/// Control that is worth no more than this margin is not what decides a game.
const NEGLIGIBLE_CONTROL: i32 = 4;
/// Keeping every chain's rank fresh takes this much time, and saves this much of the score.
const THOROUGH_MS_A_LINE: f64 = 0.001;
const THOROUGH_GAIN_PERCENT: f64 = 3.0;

/// The work that one search may do.
pub(super) struct NodeAllowance {
    granted: i64,
    spent: i64,
    ms_each: f64,
}

impl NodeAllowance {
    #[cfg(test)]
    pub(super) fn unlimited() -> Self {
        Self { granted: i64::MAX / 4, spent: 0, ms_each: 0.0 }
    }

    pub(super) fn left(&self) -> usize {
        (self.granted - self.spent).max(0) as usize
    }

    #[inline]
    pub(super) fn spend(&mut self) {
        self.spent += 1;
    }

    /// Gives `None` once the nodes have run out, so that a search can stop with `?`.
    #[inline]
    pub(super) fn check(&self) -> Option<()> {
        (self.spent < self.granted).then_some(())
    }

    /// Grants as much again, to finish work that would otherwise be wasted.
    pub(super) fn extend(&mut self) {
        self.granted *= 2;
    }
}

pub(super) struct Budget {
    settings: Settings,
    limit: Duration,
    /// The time that adds 1% to the score. It is vast if there is no penalty.
    percent_ms: f64,
    /// The time that is left for all of the game's searches.
    pool_ms: f64,
    least_grant_ms: f64,
    /// The squares that the opponent is expected to take from now on, and in all.
    still_to_concede: f64,
    conceded_in_all: f64,
}

impl Budget {
    pub(super) fn new(game: &Game, settings: Settings) -> Self {
        let penalty_per_ms = game.penalty_per_ms.max(settings.least_penalty / 100.0).max(NO_PENALTY);
        let percent_ms = 0.01 / penalty_per_ms;
        let planned_ms = (SHARE_OF_LIMIT * game.limit.as_secs_f64() * 1e3).min(MOST_MS);
        Self {
            settings,
            limit: game.limit,
            percent_ms,
            pool_ms: planned_ms.min(SEARCHES_A_GAME * (settings.fight_effort + settings.solve_effort) * percent_ms),
            least_grant_ms: LEAST_GRANT_MS.min(planned_ms / 8.0).min(percent_ms / 4.0),
            still_to_concede: 0.0,
            conceded_in_all: 0.0,
        }
    }

    pub(super) fn affords_thorough_ranks(&self, lines: usize) -> bool {
        lines as f64 * THOROUGH_MS_A_LINE <= self.pool_ms.min(THOROUGH_GAIN_PERCENT * self.percent_ms)
    }

    pub(super) fn begin_turn(&mut self, clock: Clock, conceded: usize, squares_left: usize) {
        // On a machine far slower than planned for, a game that does not repeat is better than a forfeit.
        if clock.used() > self.limit.mul_f64(0.6) {
            self.pool_ms = 0.0;
            self.least_grant_ms = 0.0;
        }
        self.still_to_concede = squares_left as f64 / 4.0;
        self.conceded_in_all = (conceded as f64 + self.still_to_concede).max(1.0);
    }

    /// Grants nodes to an exact search that is forecast to need so many, or gives `None` if it is not worth starting.
    pub(super) fn for_solving(&self, forecast: f64) -> Option<NodeAllowance> {
        self.grant(forecast, SOLVING_NODE_MS, self.settings.solve_effort, self.still_to_concede.min(SOLVING_STAKE))
    }

    /// Grants nodes to a Nimstring search, when control is likely to be worth this margin.
    pub(super) fn for_nimstring(&self, forecast: f64, control: i32) -> Option<NodeAllowance> {
        let stake = self.still_to_concede.min(f64::from(control - NEGLIGIBLE_CONTROL));
        self.grant(forecast, NIMSTRING_NODE_MS, self.settings.fight_effort, stake).filter(|_| stake > 0.0)
    }

    /// Charges the game's budget for the nodes that a search has spent.
    pub(super) fn settle(&mut self, nodes: NodeAllowance) {
        self.pool_ms -= nodes.spent as f64 * nodes.ms_each;
    }

    /// Time costs a share of all the squares conceded, but can save only those that are at stake.
    fn grant(&self, forecast: f64, ms_each: f64, effort: f64, stake: f64) -> Option<NodeAllowance> {
        let worth_ms = effort * stake / self.conceded_in_all * self.percent_ms;
        let granted = worth_ms.min(self.pool_ms / 3.0).max(self.least_grant_ms) / ms_each;
        let may_finish = forecast <= granted * self.settings.optimism.exp2();
        may_finish.then_some(NodeAllowance { granted: granted as i64, spent: 0, ms_each })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The budget as a game of 16 squares begins, when all that the opponent will take is at stake.
    fn budget(limit_ms: u64, penalty_per_ms: f64, used_ms: u64) -> Budget {
        let game = Game::new(0, 0, Duration::from_millis(limit_ms), penalty_per_ms);
        let mut budget = Budget::new(&game, Settings { solve_effort: 2.0, optimism: 0.0, ..Settings::default() });
        budget.begin_turn(Clock::from_nanos(used_ms * 1_000_000), 0, 16);
        budget
    }

    fn granted_ms(budget: &Budget) -> f64 {
        budget.for_solving(0.0).unwrap().left() as f64 * SOLVING_NODE_MS
    }

    #[test]
    fn a_search_may_cost_its_effort_in_percent() {
        for (penalty, ms) in [(0.01, 2.0), (0.001, 20.0), (0.04, 0.5)] {
            assert!((granted_ms(&budget(10_000, penalty, 0)) - ms).abs() < 0.001, "{penalty}");
        }
    }

    #[test]
    fn with_no_penalty_a_hundred_searches_stay_well_within_the_limit() {
        let mut budget = budget(1000, 0.0, 0);
        let mut total_ms = 0.0;
        assert!(granted_ms(&budget) > 20.0);
        for _ in 0..100 {
            total_ms += granted_ms(&budget);
            let nodes = budget.for_solving(0.0).unwrap();
            budget.settle(NodeAllowance { spent: nodes.granted, ..nodes });
        }
        assert!(total_ms < 250.0, "{total_ms}");
    }

    #[test]
    fn nothing_is_searched_when_the_clock_is_nearly_spent() {
        assert!(budget(1000, 0.0, 900).for_solving(1.0).is_none());
    }
}
