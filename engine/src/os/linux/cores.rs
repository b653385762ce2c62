//! Keeps a lane and its workers on one core.

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// A core that this process may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core(usize);

impl Core {
    pub fn all() -> Vec<Self> {
        let allowed = sched_getaffinity(None).unwrap_or_else(|_| CpuSet::new());
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).map(Self).collect()
    }

    /// Confines the calling thread, and the processes that it starts, to this core. Failing costs only speed.
    pub fn occupy(self) {
        let mut only = CpuSet::new();
        only.set(self.0);
        let _ = sched_setaffinity(None, &only);
    }
}
