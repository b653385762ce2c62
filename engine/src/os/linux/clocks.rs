//! The kernel's clocks, in nanoseconds.
#![allow(unsafe_code)]

use rustix::process::Pid;

/// A clock of `clock_gettime`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KernelClock(libc::clockid_t);

impl KernelClock {
    /// Needs no system call, and so is some forty times cheaper to read than the others.
    pub const WALL: Self = Self(libc::CLOCK_MONOTONIC);
    pub const THIS_THREAD: Self = Self(libc::CLOCK_THREAD_CPUTIME_ID);
    pub const THIS_PROCESS: Self = Self(libc::CLOCK_PROCESS_CPUTIME_ID);

    /// The CPU time of all of another process's threads. It is exact while they wait, and up to a scheduler tick behind
    /// while they run.
    pub fn of_process(pid: Pid) -> Option<Self> {
        let mut id = 0;
        // SAFETY: `id` is a place for the answer.
        (unsafe { libc::clock_getcpuclockid(pid.as_raw_pid(), &mut id) } == 0).then_some(Self(id))
    }

    /// The reading, or 0 once the clock's process is gone.
    #[inline]
    pub fn read(self) -> u64 {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` is a place for the answer.
        unsafe { libc::clock_gettime(self.0, &mut time) };
        (time.tv_sec as u64).wrapping_mul(1_000_000_000).wrapping_add(time.tv_nsec as u64)
    }
}
