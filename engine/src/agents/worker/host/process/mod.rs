//! A worker's process: waited for under a watchdog, and always reaped.

mod launch;

use std::io::{self, Write};
use std::process::{Child, ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

pub(super) use launch::Launch;

use super::options::WorkerOptions;
use super::output::Output;
use super::watchdog::{Observation, Watchdog};
use super::{cause_of_death, threads};
use crate::agents::death::{Accident, AgentError, Death};
use crate::agents::wire::{self, Garbled, Inbox, Outbox};
use crate::config::Isolation;
use crate::error::Error;
use crate::games::FaultKind;
use crate::os::process::Exit;
use crate::os::{Activity, CancelToken, Monitor, Os, ProcessMonitor, System, clocks, pipes, signals};

/// A worker takes three pipes and a handle on its process.
pub(crate) const DESCRIPTORS_PER_WORKER: u64 = 4;
const MAX_FAILURE_WORDS: usize = 1024;
const CHECK_FOOTPRINT_EVERY: Duration = Duration::from_millis(50);
/// How long `close` may take.
const CLOSING_LIMIT: Duration = Duration::from_millis(200);
/// A worker whose pipe has closed is given this long to finish exiting.
const EXITING_LIMIT: Duration = Duration::from_secs(5);

pub(super) struct Process {
    /// The worker, or its keeper.
    child: Child,
    plugin_name: String,
    pub options: WorkerOptions,
    /// Watches the process whose time and memory are the player's.
    pub monitor: ProcessMonitor,
    pub output: Output,
    pub missing_protections: Vec<String>,
    /// What to tell the author if the player runs out of time while it is blocked.
    advice_if_blocked: &'static str,
    /// Whether the sandbox leaves the player no way to send itself SIGKILL.
    cannot_kill_itself: bool,
    /// When the latest wait for a reply began, on the wall clock.
    asked_ns: u64,
    cancel: CancelToken,
    requests: Option<ChildStdin>,
    replies: ChildStdout,
    inbox: Inbox,
    /// The serial number of the reply that is awaited.
    serial: u32,
    footprint_checked: Instant,
}

impl Process {
    /// Sends a request and waits for a whole reply, which [`Process::read_reply`] then reads. The watchdog is shown
    /// the CPU time past `cpu_before_ns`.
    pub fn ask(
        &mut self,
        request: &mut Outbox,
        watchdog: Watchdog,
        cpu_before_ns: u64,
        max_words: usize,
    ) -> Result<(), AgentError> {
        self.wait(request.seal(0), watchdog, cpu_before_ns, max_words)
    }

    pub fn read_reply<T>(&mut self, read: impl FnOnce(&[u32]) -> Result<T, Garbled>) -> Result<T, AgentError> {
        let read = read(self.inbox.payload());
        self.inbox.advance();
        read.map_err(|Garbled| self.kill(cause_of_death::garbled()))
    }

    fn wait(
        &mut self,
        mut unsent: &[u8],
        mut watchdog: Watchdog,
        cpu_before_ns: u64,
        max_words: usize,
    ) -> Result<(), AgentError> {
        self.serial = wire::next_serial(self.serial);
        self.output.start_request();
        self.asked_ns = clocks::wall_ns();
        let mut observed = Instant::now();
        let mut resumptions = signals::resumptions();
        while !self.has_reply(max_words).map_err(|death| self.kill(death))? {
            let now = Instant::now();
            if self.cancel.is_cancelled() {
                self.end();
                return Err(Error::Interrupted.into());
            }
            if now - observed >= watchdog.interval() {
                let was_stopped = std::mem::replace(&mut resumptions, signals::resumptions()) != resumptions;
                let passed = if was_stopped { Duration::ZERO } else { now - observed };
                self.check_time(&mut watchdog, passed, cpu_before_ns).map_err(|death| self.kill(death))?;
                observed = now;
            }
            if now - self.footprint_checked >= CHECK_FOOTPRINT_EVERY {
                self.check_footprint()?;
            }
            if !self.transfer(&mut unsent, watchdog.interval().saturating_sub(now - observed)) {
                let death = self.await_exit();
                return Err(self.kill(death));
            }
        }
        Ok(())
    }

    fn has_reply(&mut self, max_words: usize) -> Result<bool, Death> {
        match self.inbox.peek(max_words.max(MAX_FAILURE_WORDS)) {
            Ok(None) => Ok(false),
            Ok(Some(serial)) if serial == self.serial => Ok(true),
            Ok(Some(wire::FAILURE)) => {
                let failure = wire::json(self.inbox.payload()).map_err(|Garbled| cause_of_death::garbled())?;
                Err(cause_of_death::of_failure(failure, &self.output.of_request(), self.options.memory_mb))
            }
            _ => Err(cause_of_death::garbled()),
        }
    }

    /// Moves what bytes it can on all three pipes, waiting up to `timeout`. False once no reply can come.
    fn transfer(&mut self, unsent: &mut &[u8], timeout: Duration) -> bool {
        if let Some(mut requests) = self.requests.as_ref().filter(|_| !unsent.is_empty()) {
            match requests.write(unsent) {
                Ok(count) => *unsent = &unsent[count..],
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => *unsent = &[],
                Err(_) => {}
            }
        }
        let requests = self.requests.as_ref().filter(|_| !unsent.is_empty());
        let readable = pipes::wait(&self.replies, self.output.pipe.as_ref(), requests, timeout);
        if readable.stderr {
            self.output.drain();
        }
        !readable.stdout || !matches!(self.inbox.read_from(&mut self.replies), Ok(0))
    }

    fn check_time(&self, watchdog: &mut Watchdog, passed: Duration, cpu_before_ns: u64) -> Result<(), Death> {
        let activity = self.monitor.activity();
        if activity == Activity::Stopped {
            self.monitor.set_stopped(false);
        }
        let cpu = Duration::from_nanos(self.monitor.cpu_ns().saturating_sub(cpu_before_ns));
        let Err(overdue) = watchdog.check(Observation { passed, cpu, activity }) else { return Ok(()) };
        let advice = if activity == Activity::Blocked { self.advice_if_blocked } else { "" };
        Err(Death { charged: overdue.charged, ..Death::new(FaultKind::Timeout, overdue.cause + advice) })
    }

    /// Ends a worker that has too much memory or too many threads. The kernel's own limit misses pages that were
    /// written and then made read-only.
    pub fn check_footprint(&mut self) -> Result<(), AgentError> {
        self.footprint_checked = Instant::now();
        let footprint = self.monitor.footprint();
        threads::check(footprint.threads, &self.plugin_name).map_err(|death| self.end_with(death))?;
        if footprint.resident > self.options.memory_bytes() {
            return Err(self.end_with(Death::out_of_memory(self.options.memory_mb)));
        }
        Ok(())
    }

    /// Whether other processes may have left the worker without threads since it was last asked for anything.
    pub fn may_lack_threads(&self) -> bool {
        threads::have_run_out_since(self.asked_ns)
    }

    /// Finds out how a worker whose pipe has closed has died. It must not be killed first, as that would look the same
    /// as a kill from outside.
    fn await_exit(&mut self) -> Death {
        let started = Instant::now();
        while let Ok(None) = self.child.try_wait() {
            if started.elapsed() > EXITING_LIMIT || self.cancel.is_cancelled() {
                return Death::new(FaultKind::Crash, "it closed its pipe to the host");
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        let exit = self.end();
        let death = cause_of_death::of_exit(exit, &self.output.of_request());
        if exit == Exit::KILLED && self.cannot_kill_itself {
            Death { accident: Some(Accident::Killed), ..death }
        } else {
            death
        }
    }

    /// Ends a worker that has failed, and notes if a lack of threads may be the cause.
    pub fn kill(&mut self, mut death: Death) -> AgentError {
        if death.accident.is_none() && self.may_lack_threads() {
            // A worker that has taken the threads itself gets no excuse.
            match threads::check(self.monitor.footprint().threads, &self.plugin_name) {
                Ok(()) => death.accident = Some(Accident::NoThreads),
                Err(too_many) => death = too_many,
            }
        }
        self.end_with(death)
    }

    /// Ends the worker, and adds its last output to the death. After a cancellation, no death counts against it.
    fn end_with(&mut self, death: Death) -> AgentError {
        self.end();
        match self.cancel.check() {
            Ok(()) => AgentError::Died(Death { output: self.output.last_lines(), ..death }),
            Err(interrupted) => interrupted.into(),
        }
    }

    /// Kills and reaps the process. One that is already exiting keeps the status that it chose.
    fn end(&mut self) -> Exit {
        if let Ok(None) = self.child.try_wait() {
            match self.options.isolation {
                Isolation::Sandbox => _ = self.child.kill(),
                Isolation::Process => Os::stop_keeper(&self.child),
            }
        }
        self.child.wait().map_or(Exit::KILLED, Exit::from)
    }
}

impl Drop for Process {
    /// Hangs up, and gives the plugin a moment to `close`.
    fn drop(&mut self) {
        self.requests = None;
        self.monitor.set_stopped(false);
        let deadline = Instant::now() + CLOSING_LIMIT;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.inbox = Inbox::default();
            if !self.transfer(&mut &[][..], left) {
                break;
            }
        }
        self.end();
    }
}
