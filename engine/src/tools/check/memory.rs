//! Checks whether a worker's memory grows from game to game.
//!
//! One worker plays the same few games over and over, and its memory is measured after each *batch* of games. Most
//! caches are full after the first batch. A cache that goes a little deeper on each visit is not, so growth counts as a
//! leak only if it goes on when one single game is repeated many times.

use std::time::{Duration, Instant};

use super::reruns::Baseline;
use super::{Grade, Verdict};
use crate::error::Result;
use crate::tools::rerun::{Order, Rerunner, Script};
use crate::words::{bytes, counted, thousands};

/// This many batches are played after the first, which only fills the caches.
const MEASURED_BATCHES: u64 = 3;
/// The allocator asks the kernel for some 130 kB at a time, so batches this long show a leak of 1 kB a game.
const BATCH_GAMES: usize = 160;
/// If a batch repeats one game fewer times than this, a cache may still be filling, so growth proves no leak.
const FEWEST_REPEATS: usize = 30;

pub(super) fn verdict(baseline: &Baseline, repeats: bool) -> Result<Verdict> {
    let player = &baseline.played.player;
    let worker = match Rerunner::in_worker(&baseline.played.header.config, player)? {
        Ok(worker) => worker,
        Err(failure) => return Ok(Grade::Fail.because(failure.to_string())),
    };
    if worker.memory().is_none() {
        return Ok(Grade::Skip.because("this system does not tell how much memory a process holds"));
    }
    let mut long_run = LongRun { worker, games: 0 };
    let trend = match long_run.trend(&baseline.scripts, baseline.time_limit / 2)? {
        Ok(trend) => trend,
        Err(verdict) => return Ok(verdict),
    };
    let Some(bytes_per_game) = trend.growth else {
        let games = counted(long_run.games, "game");
        return Ok(Grade::Pass.because(format!("{} after {games}, and not growing", bytes(trend.size))));
    };
    let one_game_trend = match long_run.trend(&baseline.scripts[..1], baseline.time_limit)? {
        Ok(trend) => trend,
        Err(verdict) => return Ok(verdict),
    };
    // With moves that vary, even one game can go on filling a cache. And a command's language may collect its garbage
    // later than this check can wait.
    let keeps_growing = one_game_trend.growth.is_some() && one_game_trend.batch_games >= FEWEST_REPEATS;
    let is_library = !player.plugin.is_command();
    let is_leak = keeps_growing && repeats && is_library;
    let limit_mb = player.options.memory_mb;
    let growth = format!(
        "it grows by about {} a game, which would pass the limit of {limit_mb} MB in some {} more",
        bytes(bytes_per_game),
        thousands((limit_mb << 20).saturating_sub(one_game_trend.size) / bytes_per_game),
    );
    Ok(if is_leak {
        Grade::Fail.because(growth + "\nFree in `end` all that a game allocates.")
    } else {
        Grade::Warn.because(growth + "\nThis may be a cache that is still filling; see that it has a bound.")
    })
}

/// One worker that plays the same games over and over.
struct LongRun<'a> {
    worker: Rerunner<'a>,
    games: u64,
}

struct Trend {
    /// The worker's writable bytes after the last batch.
    size: u64,
    /// The bytes added by each game, if every batch after the first added some.
    growth: Option<u64>,
    /// The number of games in each batch.
    batch_games: usize,
}

impl LongRun<'_> {
    /// Plays equal batches, each of about `time_limit` at most. The inner error is the verdict on a worker that failed.
    fn trend(&mut self, scripts: &[Script], time_limit: Duration) -> Result<Result<Trend, Verdict>> {
        let started = Instant::now();
        let mut sizes = Vec::new();
        let mut batch_games = BATCH_GAMES;
        for _ in 0..=MEASURED_BATCHES {
            for (script, count) in scripts.iter().cycle().take(batch_games).zip(1..) {
                let rerun = self.worker.feed(std::slice::from_ref(script), Order::Forward, Some(time_limit))?;
                if let Some(failure) = rerun.failure {
                    let games = counted(self.games, "game");
                    return Ok(Err(Grade::Fail.because(format!("it fails after {games} in one worker: {failure}"))));
                }
                self.games += 1;
                if sizes.is_empty() && started.elapsed() > time_limit {
                    batch_games = count;
                    break;
                }
            }
            sizes.push(self.worker.memory().map_or(0, |memory| memory.now.writable));
        }
        let size = sizes[sizes.len() - 1];
        let is_growing = sizes.is_sorted_by(|earlier, later| earlier < later);
        let growth = is_growing.then(|| (size - sizes[0]).div_ceil(MEASURED_BATCHES * batch_games as u64));
        Ok(Ok(Trend { size, growth, batch_games }))
    }
}
