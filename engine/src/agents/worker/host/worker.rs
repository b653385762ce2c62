//! A worker with an open strategy: requests go in, and replies come out with the kernel's figures for them.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::claim::{self, Claim};
use super::options::WorkerOptions;
use super::plugin::Plugin;
use super::process::{Launch, Process};
use super::watchdog::Watchdog;
use crate::agents::agent::MemoryUse;
use crate::agents::death::{AgentError, Death};
use crate::agents::reply::Reply;
use crate::agents::request::Request;
use crate::agents::strategy::StrategySetup;
use crate::agents::wire::ENTRY_WORDS;
use crate::agents::worker::child::MAX_BATCH_NS;
use crate::config::Clock;
use crate::games::FaultKind;
use crate::input::Snapshot;
use crate::os::{CancelToken, Footprint, Monitor, ProcessMonitor, clocks, signals};

/// A worker with threads has them counted after using this much CPU time, which is too little to start very many.
const COUNT_THREADS_EVERY_NS: u64 = 1_000_000;
/// The last entry of a reply holds two clock readings.
const READINGS_WORDS: usize = 4;

/// The host's handle on a worker. The process ends when this is dropped, or when the thread that started it ends.
pub(in crate::agents) struct Worker {
    process: Process,
    pub clock: Clock,
    longest_turn: usize,
    /// The kernel's figure for the player's CPU time, at the end of the last exchange.
    pub cpu_ns: u64,
    /// What `cpu_ns` was when its threads were last counted.
    threads_counted_at_ns: u64,
    footprint_at_start: Footprint,
    is_paused: bool,
}

/// What is known of the time that one request and its reply took.
pub(in crate::agents) struct Exchange {
    pub claim: Claim,
    /// The length of the two messages together.
    pub words: usize,
    /// The host's readings of the CPU clock of all the player's threads, after the last exchange and after this one.
    pub cpu_ns: RangeInclusive<u64>,
    /// The host's readings of the wall clock, before the request and after the reply.
    pub wall_ns: RangeInclusive<u64>,
    /// Whether the host was stopped meanwhile, as by Ctrl-Z.
    pub was_suspended: bool,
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
        let (process, _) = Process::load(Launch { plugin, options, data, strategy: Some(strategy), cancel })?;
        let cpu_ns = process.monitor.cpu_ns();
        let footprint_at_start = process.monitor.footprint();
        options.check_size(footprint_at_start.writable)?;
        let longest_turn = strategy.longest_turn();
        Ok(Self {
            process,
            clock: strategy.clock,
            longest_turn,
            cpu_ns,
            threads_counted_at_ns: cpu_ns,
            footprint_at_start,
            is_paused: false,
        })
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
        let max_words = ENTRY_WORDS + READINGS_WORDS + calls * (ENTRY_WORDS + self.longest_turn);
        if std::mem::take(&mut self.is_paused) {
            self.process.monitor.set_stopped(false);
        }

        let resumptions = signals::resumptions();
        let sent_ns = clocks::wall_ns();
        self.process.ask(&mut request.outbox, watchdog, self.cpu_ns, max_words)?;
        let wall_ns = sent_ns..=clocks::wall_ns();
        let was_suspended = resumptions != signals::resumptions();
        // The clock of a process that has died since its reply reads 0.
        let cpu_now_ns = self.process.monitor.cpu_ns().max(self.cpu_ns);
        let cpu_ns = std::mem::replace(&mut self.cpu_ns, cpu_now_ns)..=cpu_now_ns;

        // A wait that a stop has stretched says nothing of the player, so then even the wall clock charges CPU time.
        let longest = if was_suspended { &cpu_ns } else { &wall_ns };
        let most_ns = longest.end() - longest.start();
        let mut words = request.outbox.words();
        let claim = self.process.read_reply(|payload| {
            words += payload.len();
            claim::decode(payload, calls, most_ns, reply)
        })?;
        self.check_resources(&claim)?;
        Ok(Exchange { claim, words, cpu_ns, wall_ns, was_suspended })
    }

    /// Ends the worker if it has taken too many threads, or if a call has failed for lack of memory or threads.
    fn check_resources(&mut self, claim: &Claim) -> Result<(), AgentError> {
        let has_threads = claim.other_threads_ns > 0 || self.footprint_at_start.threads > 1;
        if has_threads && self.cpu_ns - self.threads_counted_at_ns >= COUNT_THREADS_EVERY_NS {
            self.threads_counted_at_ns = self.cpu_ns;
            self.process.check_footprint()?;
        }
        let death = if claim.lacked_memory {
            Death::out_of_memory(self.process.options.memory_mb)
        } else if claim.has_error && self.process.may_lack_threads() {
            Death::new(FaultKind::Error, "a call failed")
        } else {
            return Ok(());
        };
        Err(self.process.kill(Death { charged: Duration::from_nanos(claim.calls_ns), ..death }))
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
