//! A library's worker with an open strategy: requests go in, and replies come out with the kernel's figures for them.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::claim::{self, Claim};
use super::command::RunningCommand;
use super::options::WorkerOptions;
use super::plugin::Plugin;
use super::process::{Launch, Process};
use super::watchdog::Watchdog;
use crate::agents::death::{AgentError, Death};
use crate::agents::reply::Reply;
use crate::agents::request::{Request, is_one_turn};
use crate::agents::strategy::{StrategyInfo, StrategySetup};
use crate::agents::wire::ENTRY_WORDS;
use crate::agents::worker::child::MOST_MESSAGES_UNREAD;
use crate::agents::worker::messages::{Loaded, Refusal};
use crate::config::Clock;
use crate::games::FaultKind;
use crate::os::{CancelToken, clocks, signals};

/// A worker that has threads, or no limit on allocation, is weighed after using this much CPU time. That is too
/// little to start very many, or to fill much memory.
const WEIGH_EVERY_NS: u64 = 1_000_000;
/// After a turn that took less than this, the host may leave the audit to a later message.
const QUICK_EXCHANGE_NS: u64 = 50_000;
/// The last entry of a reply holds two clock readings.
const READINGS_WORDS: usize = 4;
const MAX_LISTING_WORDS: usize = 1 << 20;

/// The host's handle on a worker. The process ends when this is dropped, or when the thread that started it ends.
pub(in crate::agents) struct Worker {
    pub process: Process,
    pub clock: Clock,
    longest_turn: usize,
    /// What the player's CPU clock read when it was last weighed.
    weighed_at_ns: u64,
    /// How many exchanges have passed since the host read that clock.
    messages_unread: u32,
}

/// What is known of the time that one request and its reply took.
pub(in crate::agents) struct Exchange {
    pub claim: Claim,
    /// The length of the two messages together.
    pub words: usize,
    /// The host's last reading of the CPU clock of all the player's threads, and its reading after this exchange. After
    /// a quick turn it may take none.
    pub cpu_ns: Option<RangeInclusive<u64>>,
    /// The host's readings of the wall clock, before the request and after the reply.
    pub wall_ns: RangeInclusive<u64>,
    /// Whether the host was stopped meanwhile, as by Ctrl-Z.
    pub was_suspended: bool,
}

impl Plugin {
    /// Has a worker load the plugin and list its strategies.
    pub fn strategies(&self, options: &WorkerOptions) -> Result<Vec<StrategyInfo>, AgentError> {
        let launch = Launch { plugin: self, options, data: None, strategy: None, cancel: &CancelToken::default() };
        if self.is_command() {
            return RunningCommand::list(launch);
        }
        let mut strategies = Process::launch(launch, |mut process| load(&mut process))?;
        for entry in strategies.iter_mut().filter(|strategy| strategy.classic) {
            entry.name = self.short_name();
        }
        Ok(strategies)
    }
}

/// Waits until a library has opened the strategy that it was given, or else has listed them all.
fn load(process: &mut Process) -> Result<Vec<StrategyInfo>, AgentError> {
    let loaded: Loaded = process.read_json(Watchdog::for_loading(process.options.ready_within), MAX_LISTING_WORDS)?;
    process.check_footprint()?;
    loaded.map_err(|Refusal { cause, fails_unconfined_too }| {
        process.kill(Death { fails_unconfined_too, ..Death::new(FaultKind::Error, cause) })
    })
}

impl Worker {
    /// Starts a worker, and waits until its strategy is open.
    pub fn start(launch: Launch, strategy: &StrategySetup) -> Result<Self, AgentError> {
        Process::launch(launch, |mut process| {
            load(&mut process)?;
            process.mark_ready()?;
            let weighed_at_ns = process.cpu_ns;
            Ok(Self {
                process,
                clock: strategy.clock,
                longest_turn: strategy.longest_turn(),
                weighed_at_ns,
                messages_unread: 0,
            })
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
        let watchdog = Watchdog::for_calls(self.clock, allowed, calls);
        let max_words = ENTRY_WORDS + READINGS_WORDS + calls * (ENTRY_WORDS + self.longest_turn);
        self.process.output.begin_call(request.label);
        self.process.resume();

        let resumptions = signals::resumptions();
        let sent_ns = clocks::wall_ns();
        self.process.ask(&mut request.outbox, watchdog, max_words)?;
        let wall_ns = sent_ns..=clocks::wall_ns();
        let was_suspended = resumptions != signals::resumptions();
        let waited_ns = wall_ns.end() - wall_ns.start();
        let is_quick = waited_ns < QUICK_EXCHANGE_NS && !was_suspended && is_one_turn(request.outbox.payload());
        self.messages_unread += 1;
        let is_reading_due = !is_quick || self.messages_unread >= MOST_MESSAGES_UNREAD;
        let mut cpu_ns = is_reading_due.then(|| self.read_cpu_clock());

        // A wait that a stop has stretched says nothing of the player, so then even the wall clock charges CPU time.
        let most_ns = match &cpu_ns {
            Some(cpu_ns) if was_suspended => cpu_ns.end() - cpu_ns.start(),
            _ => waited_ns,
        };
        let mut words = request.outbox.words();
        let claim = self.process.read_reply(|payload| {
            words += payload.len();
            claim::decode(payload, calls, most_ns, reply)
        })?;
        if claim.process_cpu_ns.is_some() && cpu_ns.is_none() {
            cpu_ns = Some(self.read_cpu_clock());
        }
        self.check_resources(&claim)?;
        reply.printed = self.process.output.end_call();
        Ok(Exchange { claim, words, cpu_ns, wall_ns, was_suspended })
    }

    fn read_cpu_clock(&mut self) -> RangeInclusive<u64> {
        self.messages_unread = 0;
        self.process.read_cpu_clock()
    }

    /// Ends the worker if it has taken too many threads, or if a call has failed for lack of memory or threads.
    fn check_resources(&mut self, claim: &Claim) -> Result<(), AgentError> {
        let has_threads = claim.other_threads_ns > 0 || self.process.footprint_at_start.threads > 1;
        let needs_weighing = has_threads || self.process.lacks_allocation_limit();
        if needs_weighing && self.process.cpu_ns - self.weighed_at_ns >= WEIGH_EVERY_NS {
            self.weighed_at_ns = self.process.cpu_ns;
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
}
