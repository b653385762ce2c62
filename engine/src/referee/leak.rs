//! Notices an agent whose memory grows from game to game, in time to replace it before it reaches its limit.
//!
//! Otherwise the game in which it ran out would depend on how many games each worker happens to get.

use crate::agents::MemoryUse;

/// Looking at an agent's memory costs about as much as a quick game, so a steady one is looked at this seldom.
const MOST_GAMES_BETWEEN_SAMPLES: u64 = 1024;
/// An agent is replaced while it still has room for its open games, as many again, and this many more.
const SPARE_GAMES: u64 = 2;

#[derive(Default)]
pub(super) struct LeakWatch {
    /// How many games the agent has finished.
    pub games: u64,
    next_sample: u64,
    last: Option<Sample>,
}

struct Sample {
    games: u64,
    bytes: u64,
    width: usize,
    /// How many bytes each game added since the sample before.
    growth: u64,
}

impl LeakWatch {
    pub fn is_sample_due(&self) -> bool {
        self.games > 0 && self.games >= self.next_sample
    }

    /// Returns the bytes that each game leaks, if the agent will soon run out. `width` is how many games it has open.
    pub fn sample(&mut self, memory: MemoryUse, width: usize) -> Option<u64> {
        let last = self.last.take().unwrap_or(Sample { games: 0, bytes: memory.at_start.writable, width, growth: 0 });
        let bytes = memory.now.writable;
        let growth = bytes.saturating_sub(last.bytes) / (self.games - last.games);
        let room = memory.limit_bytes.saturating_sub(bytes);
        let games_that_fit = room / growth.max(1);
        // Open games tend to end together, so fewer than that many show nothing of the trend.
        let gap = (games_that_fit / 4).min(self.games).min(MOST_GAMES_BETWEEN_SAMPLES).max(width as u64);
        self.next_sample = self.games + gap;
        self.last = Some(Sample { games: self.games, bytes, width, growth });

        // A table that is allocated once, or more games that are open at once, are no leak.
        let leak = if width > last.width { 0 } else { growth.min(last.growth) };
        let games_left = room.checked_div(leak)?;
        (games_left < 2 * width as u64 + SPARE_GAMES).then_some(leak)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::Footprint;

    const MB: u64 = 1 << 20;

    /// The game after which an agent is replaced, given its size after so many games.
    fn replaced_after(size: impl Fn(u64) -> u64) -> Option<u64> {
        let footprint = |games| Footprint { writable: size(games), ..Footprint::default() };
        let memory = |games| MemoryUse { limit_bytes: 64 * MB, at_start: footprint(0), now: footprint(games) };
        let mut watch = LeakWatch::default();
        (1..100_000).find(|&games| {
            watch.games = games;
            watch.is_sample_due() && watch.sample(memory(games), 1).is_some()
        })
    }

    #[test]
    fn a_steady_leak_is_noticed_in_the_last_few_games_that_fit() {
        for leak in [1000, 100_000, 4 * MB, 25 * MB] {
            let fit = 63 * MB / leak;
            let games = replaced_after(|games| MB + games * leak).unwrap();
            assert!((fit.saturating_sub(3)..=fit).contains(&games), "{leak} bytes: {games} of {fit}");
        }
    }

    #[test]
    fn a_table_or_a_cache_that_fits_is_no_leak() {
        assert_eq!(replaced_after(|games| if games == 0 { MB } else { 63 * MB }), None);
        assert_eq!(replaced_after(|games| MB + games.min(50) * MB), None);
    }
}
