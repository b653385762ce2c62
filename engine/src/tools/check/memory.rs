//! Whether a worker's memory grows from game to game.
//!
//! One worker plays the same few games over and over, so that most caches are full after the first stretch. One that
//! goes a little deeper on each visit is not, so growth is a leak only if it goes on when a single game is worn out.

use std::time::{Duration, Instant};

use super::reruns::Baseline;
use super::{Mark, Verdict};
use crate::error::Result;
use crate::tools::rerun::{Order, Rerunner, Script};
use crate::words::{counted, thousands};

/// After the first.
const STRETCHES: u64 = 3;
/// The allocator asks the kernel for some 130 kB at a time, so stretches this long show a leak of 1 kB a game.
const STRETCH_GAMES: usize = 160;
/// Shorter stretches of one game may end before a cache has all of its turns.
const WEARING_GAMES: usize = 30;

pub(super) fn verdict(baseline: &Baseline, repeats: bool) -> Result<Verdict> {
    let entrant = &baseline.played.entrant;
    let worker = match Rerunner::in_worker(&baseline.played.header.config, entrant)? {
        Ok(worker) => worker,
        Err(failure) => return Ok(Mark::Fail.because(failure.to_string())),
    };
    let mut long_run = LongRun { worker, games: 0 };
    let trend = match long_run.trend(&baseline.scripts, baseline.span / 2)? {
        Ok(trend) => trend,
        Err(verdict) => return Ok(verdict),
    };
    let Some(each) = trend.growth else {
        let games = counted(long_run.games, "game");
        return Ok(Mark::Pass.because(format!("{} after {games}, and not growing", bytes(trend.size))));
    };
    let worn = match long_run.trend(&baseline.scripts[..1], baseline.span)? {
        Ok(trend) => trend,
        Err(verdict) => return Ok(verdict),
    };
    // With moves that vary, even one game can go on filling a cache. And a command's language may collect its garbage
    // later than this check can wait.
    let is_leak =
        worn.growth.is_some() && worn.stretch >= WEARING_GAMES && repeats && entrant.plugin.command().is_none();
    let limit_mb = entrant.options.memory_mb;
    let growth = format!(
        "it grows by about {} a game, which would pass the limit of {limit_mb} MB in some {} more",
        bytes(each),
        thousands((limit_mb << 20).saturating_sub(worn.size) / each),
    );
    Ok(if is_leak {
        Mark::Fail.because(growth + "\nFree in `end` all that a game allocates.")
    } else {
        Mark::Warn.because(growth + "\nThis may be a cache that is still filling; see that it has a bound.")
    })
}

/// One worker that plays the same games over and over.
struct LongRun<'a> {
    worker: Rerunner<'a>,
    games: u64,
}

struct Trend {
    /// Writable bytes at the end.
    size: u64,
    /// Bytes a game, if every stretch after the first added some.
    growth: Option<u64>,
    /// Games in each stretch.
    stretch: usize,
}

impl LongRun<'_> {
    /// Plays equal stretches of about `span` at most. The inner error is the verdict on a worker that failed.
    fn trend(&mut self, scripts: &[Script], span: Duration) -> Result<Result<Trend, Verdict>> {
        let (started, mut sizes, mut stretch) = (Instant::now(), Vec::new(), STRETCH_GAMES);
        for _ in 0..=STRETCHES {
            for (script, count) in scripts.iter().cycle().take(stretch).zip(1..) {
                if let Some(failure) =
                    self.worker.feed(std::slice::from_ref(script), Order::Forward, Some(span))?.failure
                {
                    let games = counted(self.games, "game");
                    return Ok(Err(Mark::Fail.because(format!("it fails after {games} in one worker: {failure}"))));
                }
                self.games += 1;
                if sizes.is_empty() && started.elapsed() > span {
                    stretch = count;
                    break;
                }
            }
            sizes.push(self.worker.memory().map_or(0, |memory| memory.now.writable));
        }
        let size = sizes[sizes.len() - 1];
        let is_growing = sizes.is_sorted_by(|earlier, later| earlier < later);
        let growth = is_growing.then(|| (size - sizes[0]).div_ceil(STRETCHES * stretch as u64));
        Ok(Ok(Trend { size, growth, stretch }))
    }
}

fn bytes(count: u64) -> String {
    match count {
        0..0x10_0000 => format!("{:.1} kB", count as f64 / 1024.0),
        _ => format!("{:.1} MB", count as f64 / 1024.0 / 1024.0),
    }
}
