//! Notices an agent whose memory grows from game to game, in time to replace it before it reaches its limit.
//!
//! Otherwise the game in which it ran out would depend on how many games each worker happens to get.

use crate::agents::MemoryUse;

/// Looking at an agent's memory costs about as much as a quick game, so a steady one is looked at this seldom.
const MOST_GAMES_BETWEEN_SAMPLES: u64 = 1024;
/// An agent is replaced while it still has room for its open games, as many again, and this many more.
const SPARE_GAMES: u64 = 2;
/// One that leaks only in some games is replaced while it still has room for this many of those.
const SPARE_JUMPS: u64 = 2;

#[derive(Default)]
pub(super) struct LeakWatch {
    /// How many games the agent has finished.
    pub games: u64,
    next_sample: u64,
    last: Option<Sample>,
    /// The bytes by which it grew between two samples, the last time that it did.
    last_jump: u64,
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
        let jump = bytes.saturating_sub(last.bytes);
        let growth = jump / (self.games - last.games);
        let mean_growth = bytes.saturating_sub(memory.at_start.writable) / self.games;
        let room = memory.limit_bytes.saturating_sub(bytes);
        let games_that_fit = room / growth.max(mean_growth).max(1);
        self.next_sample = self.games + self.games_to_next_sample(games_that_fit, width);
        self.last = Some(Sample { games: self.games, bytes, width, growth });

        // More games that are open at once are no leak.
        if jump == 0 || width > last.width {
            return None;
        }
        // Nor is a table that is allocated once, so each figure is the lesser of two.
        let steady_leak = growth.min(last.growth);
        let repeated_jump = jump.min(self.last_jump);
        self.last_jump = jump;
        if room < steady_leak * (2 * width as u64 + SPARE_GAMES) {
            return Some(steady_leak.min(mean_growth));
        }
        (room < repeated_jump * SPARE_JUMPS).then_some(mean_growth)
    }

    fn games_to_next_sample(&self, games_that_fit: u64, width: usize) -> u64 {
        let gap = (games_that_fit / 16).min(self.games / 4).min(MOST_GAMES_BETWEEN_SAMPLES);
        // Open games tend to end together, so fewer than that many show nothing of the trend.
        gap.max(width as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chance::Seed;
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
    fn a_leak_in_only_some_games_is_nearly_always_noticed_in_time() {
        let runs_out = |&seed: &u64| {
            let mut chance = Seed(seed).deal(0, 0);
            let one_in = [2, 4, 30][seed as usize % 3];
            let mut bytes = MB;
            let mut next_size = |games| {
                bytes += if games > 0 && chance.below(one_in) == 0 { 12 * MB } else { 0 };
                bytes
            };
            let sizes: Vec<_> = (0..2000).map(&mut next_size).collect();
            let games = replaced_after(|games| sizes[games as usize]).unwrap();
            sizes[games as usize] > 64 * MB
        };
        assert!((0..300).filter(runs_out).count() <= 3);
    }

    #[test]
    fn a_table_or_a_cache_that_fits_is_no_leak() {
        assert_eq!(replaced_after(|games| if games == 0 { MB } else { 63 * MB }), None);
        assert_eq!(replaced_after(|games| MB + games.min(50) * MB), None);
    }
}
