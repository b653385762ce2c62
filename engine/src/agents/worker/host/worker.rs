//! A worker with an open strategy: requests go in, and replies come out with the kernel's figures for them.

use std::time::{Duration, Instant};

use super::claim::{self, Claim};
use super::options::WorkerOptions;
use super::plugin::Plugin;
use super::process::Process;
use super::watchdog::Watchdog;
use crate::agents::agent::MemoryUse;
use crate::agents::death::{AgentError, Death};
use crate::agents::reply::Reply;
use crate::agents::request::Request;
use crate::agents::strategy::StrategySetup;
use crate::agents::wire::ENTRY_WORDS;
use crate::agents::worker::child::MAX_BATCH_NS;
use crate::config::Clock;
use crate::input::Snapshot;
use crate::os::{CancelToken, Footprint, Monitor, ProcessMonitor, signals};

/// It dies when it is dropped, and with the thread that started it.
pub(in crate::agents) struct Worker {
    process: Process,
    pub clock: Clock,
    longest_turn: usize,
    /// The kernel's figure at the end of the last exchange.
    cpu_ns: u64,
    footprint_at_start: Footprint,
    is_paused: bool,
}

/// What is known of the time that one request and its reply took.
pub(in crate::agents) struct Exchange {
    pub claim: Claim,
    /// The length of the two messages together.
    pub words: usize,
    /// The kernel's figure for all of the player's threads, since the last exchange.
    pub cpu_ns: u64,
    /// How long the host waited. It is `None` if the host was stopped meanwhile, as by Ctrl-Z.
    pub waited_ns: Option<u64>,
}

impl Worker {
    /// Starts a worker, and waits until its strategy is open.
    pub fn start(
        plugin: &Plugin,
        options: &WorkerOptions,
        data: Option<&Snapshot>,
        strategy: &StrategySetup,
        cancel: &CancelToken,
    ) -> Result<Self, AgentError> {
        let (process, _) = Process::load(plugin, options, data, Some(strategy), cancel)?;
        let cpu_ns = process.monitor.cpu_ns();
        let footprint_at_start = process.monitor.footprint();
        options.check_size(footprint_at_start.writable)?;
        let longest_turn = strategy.longest_turn();
        Ok(Self { process, clock: strategy.clock, longest_turn, cpu_ns, footprint_at_start, is_paused: false })
    }

    /// Fills `reply` with the worker's answers, and with the charges that it claims for them.
    pub fn exchange(
        &mut self,
        request: &mut Request,
        allowed: Duration,
        reply: &mut Reply,
    ) -> Result<Exchange, AgentError> {
        let calls = request.count;
        let earlier_calls = Duration::from_nanos(if calls > 1 { MAX_BATCH_NS } else { 0 });
        let watchdog = Watchdog::for_calls(self.clock, allowed + earlier_calls);
        let max_words = ENTRY_WORDS + calls * (ENTRY_WORDS + self.longest_turn);
        if std::mem::take(&mut self.is_paused) {
            self.process.monitor.set_stopped(false);
        }

        let resumptions = signals::resumptions();
        let sent = Instant::now();
        self.process.ask(&mut request.outbox, watchdog, self.cpu_ns, max_words)?;
        let waited_ns = Some(sent.elapsed().as_nanos() as u64).filter(|_| resumptions == signals::resumptions());
        let cpu_ns = self.process.monitor.cpu_ns().saturating_sub(self.cpu_ns);
        self.cpu_ns += cpu_ns;

        // A wait that a stop has stretched says nothing of the player, so then even the wall clock charges CPU time.
        let most_ns = waited_ns.unwrap_or(cpu_ns);
        let mut words = request.outbox.words();
        let claim = self.process.read_reply(|payload| {
            words += payload.len();
            claim::decode(payload, calls, most_ns, reply)
        })?;
        if claim.lacked_memory {
            let death = Death::out_of_memory(self.process.options.memory_mb);
            return Err(self.process.kill(Death { charged: Duration::from_nanos(claim.calls_ns), ..death }));
        }
        Ok(Exchange { claim, words, cpu_ns, waited_ns })
    }

    /// Stops the player's process until the next exchange.
    pub fn pause(&mut self) {
        if !std::mem::replace(&mut self.is_paused, true) {
            self.process.monitor.set_stopped(true);
        }
    }

    pub fn monitor(&self) -> &ProcessMonitor {
        &self.process.monitor
    }

    pub fn memory(&self) -> MemoryUse {
        let limit_bytes = self.process.options.memory_bytes();
        MemoryUse { limit_bytes, at_start: self.footprint_at_start, now: self.process.monitor.footprint() }
    }

    pub fn last_output(&mut self) -> String {
        self.process.output.last_lines()
    }

    pub fn forget_output(&mut self) {
        self.process.output.forget();
    }

    pub fn missing_protections(&self) -> &[String] {
        &self.process.missing_protections
    }
}
