//! A library, or a built-in strategy, in a worker that times its own calls.

use std::time::Duration;

use super::agent::{Agent, MemoryUse};
use super::death::AgentError;
use super::reply::Reply;
use super::request::Request;
use super::time_audit::{TimeAccounts, TimeAudit, WAKING_NS};
use super::worker::host::{Exchange, Worker};
use crate::config::ClockKind;
use crate::os::process::ProcessId;
use crate::os::{CpuClocks, system};

pub(super) struct LibraryAgent {
    worker: Worker,
    audit: TimeAudit,
    /// The kernel's figure for the time spent waiting for a core, when it was last looked up.
    queued_ns: u64,
}

impl LibraryAgent {
    pub fn new(worker: Worker, accounts: TimeAccounts) -> Self {
        let audit = TimeAudit::new(accounts, worker.clock.kind, worker.process.cpu_ns);
        Self { worker, audit, queued_ns: 0 }
    }

    /// How much of the host's wait was surely not spent queueing for a core. That is looked up only if it matters.
    fn time_not_queued(&mut self, exchange: &Exchange) -> u64 {
        let waited_ns = exchange.wall_ns.end() - exchange.wall_ns.start();
        if exchange.was_suspended || self.worker.clock.kind == ClockKind::Cpu {
            return 0;
        }
        if waited_ns <= exchange.claim.calls_ns + WAKING_NS {
            return waited_ns;
        }
        let Some(total) = self.worker.process.monitor.queued_ns() else { return 0 };
        let newly_queued_ns = total.saturating_sub(self.queued_ns);
        self.queued_ns = total;
        waited_ns.saturating_sub(newly_queued_ns)
    }
}

impl Agent for LibraryAgent {
    fn answer(&mut self, request: &mut Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        let exchange = self.worker.exchange(request, allowed, reply)?;
        reply.charge(match system().cpu_clocks() {
            CpuClocks::Exact => {
                let waiting_ns = self.time_not_queued(&exchange);
                self.audit.extra_charge(&exchange, waiting_ns)
            }
            CpuClocks::OwnOnly => self.audit.unaudited_charge(&exchange.claim),
            CpuClocks::Coarse => 0,
        });
        Ok(())
    }

    fn limit(&self) -> Option<Duration> {
        Some(self.worker.clock.limit)
    }

    /// With no other threads, a worker does nothing between calls anyway.
    fn pause(&mut self) {
        if self.audit.uses_threads() {
            self.worker.process.pause();
        }
    }

    fn uses_threads(&self) -> bool {
        self.audit.uses_threads()
    }

    fn has_unreported_time(&self) -> bool {
        self.audit.has_found_unreported_time
    }

    fn memory(&self) -> Option<MemoryUse> {
        self.worker.process.memory()
    }

    fn process(&self) -> Option<ProcessId> {
        Some(self.worker.process.player_id)
    }

    fn last_output(&mut self) -> String {
        self.worker.process.last_output()
    }

    fn forget_output(&mut self) {
        self.worker.process.forget_output();
    }
}
