//! Keeps one player from using up the threads that the system allows, which all workers draw on.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::agents::death::Death;
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::os::{CancelToken, Os, System, clocks};

const MAX_THREADS: u64 = 1024;
/// A worker may have this many threads, however few that leaves.
const MODEST_THREADS: u64 = 64;
/// With fewer threads left than this, anyone's failure may be for lack of them.
const FEWEST_LEFT: u64 = 8;
/// A worker's threads are all gone this long after it is found to have too many.
const FREEING_NS: u64 = 200_000_000;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The names by which a user knows the limit.
pub(crate) const THREAD_LIMIT: &str = "the system's limit on threads (`ulimit -u`, or a container's `pids.max`)";

/// When the last shortage that a worker caused was over, on the wall clock. The limit covers every run of this process.
static SHORTAGE_ENDED_NS: AtomicU64 = AtomicU64::new(0);

/// Refuses a worker that has too many threads, or more than it leaves for everyone else.
pub(super) fn check(threads: u64) -> Result<(), Death> {
    let left = (threads > MODEST_THREADS).then(Os::threads_left).flatten();
    if let Some(left) = left.filter(|&left| left < threads) {
        SHORTAGE_ENDED_NS.store(clocks::wall_ns() + FREEING_NS, Relaxed);
        let cause = format!("it ran {threads} threads, which left only {left} for the others under {THREAD_LIMIT}");
        return Err(Death::new(FaultKind::Memory, cause));
    }
    if threads > MAX_THREADS {
        return Err(Death::new(FaultKind::Memory, format!("it ran more than the limit of {MAX_THREADS} threads")));
    }
    Ok(())
}

/// Whether threads have run out, now or at some time since this reading of the wall clock.
pub(super) fn have_run_out_since(wall_ns: u64) -> bool {
    Os::threads_left().is_some_and(|left| left < FEWEST_LEFT) || SHORTAGE_ENDED_NS.load(Relaxed) > wall_ns
}

/// Waits until there are threads for a new worker.
pub(super) fn await_room(cancel: &CancelToken) -> Result<()> {
    let started = Instant::now();
    while have_run_out_since(clocks::wall_ns()) {
        cancel.check()?;
        if started.elapsed() > LONGEST_WAIT {
            let cure = "raise it, stop other programs, or lower --jobs";
            return Err(Error::Failed(format!("cannot start a worker: {THREAD_LIMIT} is used up; {cure}")));
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
