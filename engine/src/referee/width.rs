//! How many games an agent has open at once.
//!
//! Width spreads the cost of a message over many calls. It has its own costs: the games crowd the cache, and all are
//! lost to a kill. So it starts at one, and grows only as far as it pays.

use crate::agents::MemoryUse;
use crate::games::GameKind;

const MAX_WIDTH: f64 = 512.0;
/// A message's cost is small beside this much thought.
const BATCH_NS: f64 = 60_000.0;
/// This width costs the cache little, and saves nine tenths of the messages.
const CHEAP_WIDTH: f64 = 16.0;
/// All open games together should take no longer than this.
const IN_FLIGHT_NS: f64 = 100_000_000.0;
/// In a duel, a player whose calls average more than this in most games gets one in a message. Its calls would run
/// warmer, and so be charged less, in the pairings whose other player also allows several.
const LONGEST_SHARED_CALL_NS: f64 = 2_000.0;
/// This is roughly the referee's own work on a call.
const REFEREE_NS: f64 = 100.0;
/// The moving averages reach back about so many games.
const GAMES_AVERAGED: u32 = 32;

#[derive(Debug)]
pub(super) struct Width {
    width: usize,
    ceiling: usize,
    games_averaged: u32,
    /// These three are moving averages over finished games.
    game_ns: f64,
    calls: f64,
    /// Games are counted, so that one cold or paused game does not hold a quick player back.
    slow_share: f64,
}

impl Default for Width {
    fn default() -> Self {
        Self { width: 1, ceiling: usize::MAX, games_averaged: 0, game_ns: 0.0, calls: 0.0, slow_share: 0.0 }
    }
}

impl Width {
    pub fn get(&self) -> usize {
        self.width
    }

    /// Takes in a finished game. Adding one for each game doubles the width in the time that a game takes.
    /// `is_crowded` is asked before each doubling whether memory is running short.
    pub fn finished(&mut self, kind: GameKind, charged_ns: u64, calls: u32, is_crowded: impl FnOnce() -> bool) {
        self.add_to_averages(charged_ns as f64, f64::from(calls));
        let worth_a_message = (BATCH_NS * self.calls / self.game_ns).clamp(CHEAP_WIDTH, MAX_WIDTH);
        let useful = worth_a_message.min(IN_FLIGHT_NS / self.game_ns);
        let depends_on_opponent = kind == GameKind::Duel && self.slow_share > 0.5;
        let limit = if depends_on_opponent { 1 } else { self.ceiling.min(useful as usize).max(1) };
        let is_about_to_double = self.width < limit && self.width.is_power_of_two();
        if is_about_to_double && is_crowded() {
            self.ceiling = self.width;
        }
        self.width = (self.width + 1).min(limit).min(self.ceiling);
    }

    fn add_to_averages(&mut self, charged_ns: f64, calls: f64) {
        self.games_averaged = GAMES_AVERAGED.min(self.games_averaged + 1);
        let weight = 1.0 / f64::from(self.games_averaged);
        let is_slow = charged_ns > LONGEST_SHARED_CALL_NS * calls;
        self.game_ns += weight * (charged_ns + REFEREE_NS * calls - self.game_ns);
        self.calls += weight * (calls - self.calls);
        self.slow_share += weight * (f64::from(is_slow) - self.slow_share);
    }
}

/// Whether the games that an agent has had open took so much memory that twice as many might not fit.
pub(super) fn is_crowded(memory: MemoryUse) -> bool {
    let grown = memory.now.peak_address_space.saturating_sub(memory.at_start.peak_address_space);
    grown > memory.limit_bytes.saturating_sub(memory.at_start.writable) / 4
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled_width(kind: GameKind, call_ns: u64, crowded_from: usize) -> usize {
        let mut width = Width::default();
        for _ in 0..5000 {
            let is_crowded = width.get() >= crowded_from;
            width.finished(kind, 50 * call_ns, 50, || is_crowded);
        }
        width.get()
    }

    #[test]
    fn quick_strategies_go_wide_and_slow_ones_do_not() {
        let widths = [10, 10_000, 10_000_000].map(|call_ns| settled_width(GameKind::Solo, call_ns, usize::MAX));
        assert_eq!(widths, [MAX_WIDTH as usize, CHEAP_WIDTH as usize, 1]);
    }

    #[test]
    fn in_a_duel_only_the_quickest_go_wide() {
        assert_eq!(
            [10, 3_000].map(|call_ns| settled_width(GameKind::Duel, call_ns, usize::MAX)),
            [MAX_WIDTH as usize, 1]
        );
    }

    #[test]
    fn a_cold_first_game_and_a_paused_one_cost_a_quick_player_one_step() {
        let mut width = Width::default();
        for game_ns in [2_000_000, 50_000, 50_000, 5_000_000, 50_000, 50_000] {
            width.finished(GameKind::Duel, game_ns, 50, || false);
        }
        assert_eq!(width.get(), 6);
    }

    #[test]
    fn width_stops_growing_when_memory_runs_short() {
        assert_eq!(settled_width(GameKind::Solo, 10, 8), 8);
    }
}
