//! Keeps one player from using up the threads that the system allows, which all workers draw on.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::agents::death::Death;
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::os::{CancelToken, clocks, system};

const MAX_THREADS: u64 = 1024;
/// A worker may have this many threads, however few the system allows.
const MODEST_THREADS: u64 = 64;
/// With fewer threads left than this, anyone's failure may be for lack of them.
const FEWEST_LEFT: u64 = 8;
/// A worker's threads are all gone this long after it is found to have too many.
const FREEING_NS: u64 = 200_000_000;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The names by which a user knows the limit.
const THREAD_LIMIT: &str = "the system's limit on threads (`ulimit -u`, or a container's `pids.max`)";

/// When the last shortage that a worker caused was over, on the wall clock. The limit covers every run of this process.
static SHORTAGE_ENDED_NS: AtomicU64 = AtomicU64::new(0);

/// A worker may have a third of the threads that were free before the first one started. The figure is fixed, so that
/// neither an opponent nor the number of jobs decides whether a player has too many.
static SHARE: LazyLock<u64> =
    LazyLock::new(|| system().threads_left().map_or(u64::MAX, |left| MODEST_THREADS.max(left / 3)));

/// The most threads that any worker has been seen with, and the name of its plugin.
static MOST_SEEN: Mutex<(u64, String)> = Mutex::new((0, String::new()));

/// Refuses a worker that has too many threads.
pub(super) fn check(threads: u64, plugin_name: &str) -> Result<(), Death> {
    let share = *SHARE;
    if threads > share {
        SHORTAGE_ENDED_NS.store(clocks::wall_ns() + FREEING_NS, Relaxed);
        let cause = format!("it ran {threads} threads, and may have only {share} under {THREAD_LIMIT}");
        return Err(Death::new(FaultKind::Memory, cause));
    }
    if threads > MAX_THREADS {
        return Err(Death::new(FaultKind::Memory, format!("it ran more than the limit of {MAX_THREADS} threads")));
    }
    let mut most_seen = MOST_SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    if threads > most_seen.0 {
        *most_seen = (threads, plugin_name.into());
    }
    Ok(())
}

/// The end of a message that says why a run cannot go on.
pub(crate) fn thread_shortage() -> String {
    let holder = match &*MOST_SEEN.lock().unwrap_or_else(PoisonError::into_inner) {
        (threads @ 2.., name) => format!(", and {name:?} has the most, with {threads} in a worker"),
        _ => String::new(),
    };
    format!("{THREAD_LIMIT} is used up{holder}; raise it, stop other programs, or lower --jobs")
}

/// Whether threads have run out, now or at some time since this reading of the wall clock.
pub(super) fn have_run_out_since(wall_ns: u64) -> bool {
    system().threads_left().is_some_and(|left| left < FEWEST_LEFT) || SHORTAGE_ENDED_NS.load(Relaxed) > wall_ns
}

/// Waits until there are threads for a new worker.
pub(super) fn await_room(cancel: &CancelToken) -> Result<()> {
    LazyLock::force(&SHARE);
    let started = Instant::now();
    while have_run_out_since(clocks::wall_ns()) {
        cancel.check()?;
        if started.elapsed() > LONGEST_WAIT {
            return Err(Error::Failed(format!("cannot start a worker: {}", thread_shortage())));
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
