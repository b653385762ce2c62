//! The system's clocks, in nanoseconds.
#![allow(unsafe_code)]

use std::sync::LazyLock;

/// A CPU clock that never advances by less than this cannot time a call.
const COARSE_STEP_NS: u64 = 200_000;
/// A CPU clock that has stood still for this long has advanced by no step.
const LONGEST_STEP_NS: u64 = 100_000_000;

/// On macOS the usual monotonic clock counts whole microseconds, which is longer than a fast strategy's move.
const MONOTONIC: libc::clockid_t =
    if cfg!(target_vendor = "apple") { libc::CLOCK_MONOTONIC_RAW } else { libc::CLOCK_MONOTONIC };

/// The monotonic clock. It needs no system call, and so is some forty times cheaper to read than the others.
#[inline]
pub(crate) fn wall_ns() -> u64 {
    read(MONOTONIC)
}

/// The CPU time of the calling thread.
pub(crate) fn thread_cpu_ns() -> u64 {
    read(libc::CLOCK_THREAD_CPUTIME_ID)
}

/// The CPU time of all of this process's threads, living or ended.
pub(crate) fn process_cpu_ns() -> u64 {
    read(libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// Whether CPU clocks advance in large steps, as gVisor's do by 10 ms. It has to be tried, since `clock_getres` claims
/// a nanosecond there too.
pub(super) fn cpu_clock_is_coarse() -> bool {
    // An interrupt can stretch one step of a fine clock, but hardly three.
    static IS_COARSE: LazyLock<bool> =
        LazyLock::new(|| (0..3).all(|_| cpu_clock_step_ns().is_none_or(|step| step >= COARSE_STEP_NS)));
    *IS_COARSE
}

fn cpu_clock_step_ns() -> Option<u64> {
    let deadline = wall_ns() + LONGEST_STEP_NS;
    let before = thread_cpu_ns();
    loop {
        match thread_cpu_ns().saturating_sub(before) {
            0 if wall_ns() > deadline => return None,
            0 => {}
            step => return Some(step),
        }
    }
}

/// A clock's reading, or 0 once the process that it belongs to is gone.
#[inline]
pub(super) fn read(clock: libc::clockid_t) -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a place for the answer.
    unsafe { libc::clock_gettime(clock, &mut time) };
    (time.tv_sec as u64).wrapping_mul(1_000_000_000).wrapping_add(time.tv_nsec as u64)
}
