//! A library, or a built-in strategy, in a worker that times its own calls.

use std::time::Duration;

use super::agent::{Agent, MemoryUse};
use super::death::AgentError;
use super::reply::Reply;
use super::request::Request;
use super::time_audit::TimeAudit;
use super::worker::host::{Exchange, Worker};
use crate::config::ClockKind;
use crate::os::Monitor;

pub(super) struct LibraryAgent {
    worker: Worker,
    audit: TimeAudit,
    /// The kernel's figure for the time spent waiting for a core, when it was last looked up.
    queued_ns: u64,
}

impl LibraryAgent {
    pub fn new(worker: Worker) -> Self {
        Self { worker, audit: TimeAudit::for_this_machine(), queued_ns: 0 }
    }

    /// How much of a wait was surely not spent queueing for a core. It is looked up only if the claim falls well short.
    fn time_not_queued(&mut self, waited_ns: u64, claimed_ns: u64) -> u64 {
        /// The kernel does not count waking an idle core as queueing.
        const WAKING_NS: u64 = 1_000_000;
        let falls_short = waited_ns > claimed_ns + WAKING_NS;
        let Some(total) = falls_short.then(|| self.worker.monitor().queued_ns()).flatten() else { return 0 };
        let queued = total.saturating_sub(std::mem::replace(&mut self.queued_ns, total));
        waited_ns.saturating_sub(queued + WAKING_NS)
    }
}

impl Agent for LibraryAgent {
    fn answer(&mut self, request: &mut Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        let Exchange { claim, words, cpu_ns, waited_ns } = self.worker.exchange(request, allowed, reply)?;
        reply.charge(match (self.worker.clock.kind, waited_ns) {
            (ClockKind::Cpu, _) => self.audit.settle_cpu(&claim, words, cpu_ns),
            (ClockKind::Wall, None) => 0,
            (ClockKind::Wall, Some(waited_ns)) => {
                let busy_ns = self.time_not_queued(waited_ns, claim.calls_ns);
                self.audit.settle_wall(&claim, words, busy_ns, cpu_ns.min(waited_ns))
            }
        });
        Ok(())
    }

    /// With no other threads, a worker does nothing between calls anyway.
    fn pause(&mut self) {
        if self.audit.uses_threads() {
            self.worker.pause();
        }
    }

    fn needs_one_game(&self) -> bool {
        self.audit.uses_threads() || self.audit.is_distrusted()
    }

    fn is_distrusted(&self) -> bool {
        self.audit.is_distrusted()
    }

    fn memory(&self) -> Option<MemoryUse> {
        Some(self.worker.memory())
    }

    fn last_output(&mut self) -> String {
        self.worker.last_output()
    }

    fn forget_output(&mut self) {
        self.worker.forget_output();
    }
}
