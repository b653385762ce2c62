//! The host's end of a worker: start it, exchange calls with it, and charge them.

mod death;
mod elf;
mod ledger;
mod output;
mod plugin;
mod process;
mod reply;
mod roles;
mod watchdog;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use death::{AgentError, Death, with_output};
use ledger::Ledger;
pub(crate) use plugin::Plugin;
pub(crate) use process::DESCRIPTORS_PER_WORKER;
use process::Process;
pub(crate) use reply::{Answer, Reply};
pub use roles::serve_if_worker;
use watchdog::Watchdog;

use super::child::MAX_BATCH_NS;
use super::setup::StrategySetup;
use super::wire::{ENTRY_WORDS, Request};
use crate::config::{ClockKind, Isolation};
use crate::games::FaultKind;
use crate::input::Snapshot;
use crate::os::linux::procfs::{self, Footprint};
use crate::os::linux::signals;

/// How a worker is housed.
#[derive(Clone, Debug)]
pub(crate) struct WorkerOptions {
    pub isolation: Isolation,
    pub memory_mb: u64,
    /// Passes on what the plugin prints, under this name.
    pub echo_as: Option<String>,
}

impl WorkerOptions {
    fn memory_bytes(&self) -> u64 {
        self.memory_mb << 20
    }

    /// The kernel's limit misses a library's zeroed data, which the loader maps over a range that it has reserved.
    fn admit(&self, bytes: u64) -> Result<(), AgentError> {
        if bytes <= self.memory_bytes() {
            return Ok(());
        }
        let (taken, limit) = (bytes.div_ceil(1 << 20), self.memory_mb);
        let cause = format!(
            "with its static data it takes {taken} MB, and the limit is {limit} MB; shrink its arrays, or raise `memory_mb`"
        );
        Err(AgentError::Died(Death::new(FaultKind::Memory, cause)))
    }
}

/// All that it takes to start a worker for one player.
#[derive(Clone)]
pub(crate) struct LoadedPlayer {
    pub plugin: Arc<Plugin>,
    pub data: Option<Arc<Snapshot>>,
    pub quarters: WorkerOptions,
    pub terms: StrategySetup,
    pub interleaves: bool,
}

/// A running player. It dies when dropped, and with the thread that started it.
pub(crate) struct Worker {
    process: Process,
    terms: StrategySetup,
    ledger: Ledger,
    /// The kernel's figures at the end of the last exchange.
    cpu_ns: u64,
    run_delays_ns: u64,
    opened: Footprint,
}

impl Worker {
    /// Starts a worker, and waits until its strategy is open.
    pub fn start(entrant: &LoadedPlayer) -> Result<Self, AgentError> {
        let LoadedPlayer { plugin, data, quarters, terms, .. } = entrant;
        let (process, _) = Process::load(plugin, quarters, data.as_deref(), Some(terms))?;
        let (cpu_ns, opened) = (process.cpu_ns(), procfs::footprint(process.pid()));
        quarters.admit(opened.writable)?;
        Ok(Self { process, terms: terms.clone(), ledger: Ledger::for_this_machine(), cpu_ns, run_delays_ns: 0, opened })
    }

    /// Makes the request's calls, or the first few of them, and fills `reply`. `allowed` is the most time that any of
    /// their games has left. After error the worker is dead.
    pub fn exchange(&mut self, request: &mut Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        let (clock, calls, request_words) = (self.terms.clock, request.calls, request.outbox.words());
        let earlier_calls = Duration::from_nanos(if calls > 1 { MAX_BATCH_NS } else { 0 });
        let watchdog = Watchdog::for_calls(clock, allowed + earlier_calls);
        let max_words = ENTRY_WORDS + calls * (ENTRY_WORDS + self.terms.longest_turn());
        if self.rests_between_messages() {
            self.process.set_stopped(false);
        }
        let (sent, resumptions) = (Instant::now(), signals::resumptions());

        self.process.ask(&mut request.outbox, watchdog, self.cpu_ns, max_words)?;
        let waited_ns = sent.elapsed().as_nanos() as u64;
        let cpu_ns = self.process.cpu_ns().saturating_sub(self.cpu_ns);
        self.cpu_ns += cpu_ns;
        // A wait that a stop has stretched says nothing of the player, so then even the wall clock charges CPU time.
        let suspended = resumptions != signals::resumptions();
        let claim =
            self.process.take(|payload| reply.decode(payload, calls, if suspended { cpu_ns } else { waited_ns }))?;

        let words = request_words + claim.words;
        reply.add(match clock.kind {
            // A command has no figures of its own to check: all its CPU time is charged, and its bridge times the wall.
            ClockKind::Cpu if self.process.is_command => cpu_ns,
            ClockKind::Wall if self.process.is_command => 0,
            ClockKind::Cpu => self.ledger.settle_cpu(&claim, words, cpu_ns),
            ClockKind::Wall if suspended => 0,
            ClockKind::Wall => {
                let busy_ns = self.time_not_queued(waited_ns, claim.calls_ns);
                self.ledger.settle_wall(&claim, words, busy_ns, cpu_ns.min(waited_ns))
            }
        });
        if self.rests_between_messages() {
            self.process.set_stopped(true);
        }
        Ok(())
    }

    /// The wall clock does not charge what threads do between calls, and charges the opponent whose core they take.
    fn rests_between_messages(&self) -> bool {
        self.terms.clock.kind == ClockKind::Wall && self.uses_threads()
    }

    /// How much of a wait was surely not spent queueing for a core. It is looked up only if the claim falls well short.
    fn time_not_queued(&mut self, waited_ns: u64, claimed_ns: u64) -> u64 {
        /// Waking an idle core is not counted as queueing.
        const WAKING_NS: u64 = 1_000_000;
        let suspicious = waited_ns > claimed_ns + WAKING_NS;
        let Some(total) = suspicious.then(|| procfs::run_delays(self.process.pid())).flatten() else { return 0 };
        let queued = total.saturating_sub(std::mem::replace(&mut self.run_delays_ns, total));
        waited_ns.saturating_sub(queued + WAKING_NS)
    }

    /// Whether it has used other threads, whose time cannot be split among several games.
    pub fn uses_threads(&self) -> bool {
        self.ledger.uses_threads()
    }

    /// Whether its own figures have proved false, so that it is charged by the kernel's alone.
    pub fn is_distrusted(&self) -> bool {
        self.ledger.is_distrusted()
    }

    /// Whether the games that it has had open took so much memory that twice as many might not fit.
    pub fn is_crowded(&self) -> bool {
        let grown = self.footprint().peak_address_space.saturating_sub(self.opened.peak_address_space);
        grown > self.process.memory_bytes().saturating_sub(self.opened.writable) / 4
    }

    /// Whether it is a command that has started other processes, whose time its clock does not charge.
    pub fn has_uncharged_children(&self) -> bool {
        let is_at_risk = self.process.is_command && self.terms.clock.kind == ClockKind::Cpu;
        is_at_risk && !procfs::children(self.process.pid()).is_empty()
    }

    pub fn footprint(&self) -> Footprint {
        procfs::footprint(self.process.pid())
    }

    /// Holds its threads still while it has no game, so that they neither think for free nor are charged for it.
    pub fn set_resting(&mut self, resting: bool) {
        if self.uses_threads() || self.process.is_command {
            self.process.set_stopped(resting || self.rests_between_messages());
        }
    }

    /// The last lines that the plugin printed.
    pub fn last_output(&mut self) -> String {
        self.process.last_output()
    }

    /// Keeps what it has printed so far out of later faults.
    pub fn forget_output(&mut self) {
        self.process.forget_output();
    }

    pub fn missing_protections(&self) -> &[String] {
        &self.process.missing_protections
    }
}
