//! A worker's process: waited for under a watchdog, and always reaped.

mod ending;
mod launch;
mod lines;
mod resources;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

pub(in crate::agents) use launch::Launch;

use super::cause_of_death;
use super::options::WorkerOptions;
use super::output::Output;
use super::scratch::Scratch;
use super::watchdog::{Observation, Watchdog};
use crate::agents::death::{AgentError, Death};
use crate::agents::wire::{self, Garbled, Inbox, Outbox};
use crate::error::Error;
use crate::games::FaultKind;
use crate::os::process::{Exit, ProcessId};
use crate::os::{Activity, CancelToken, Footprint, Gap, Monitor, clocks, pipes, signals};

/// A worker takes three pipes and a handle on its process.
pub(crate) const DESCRIPTORS_PER_WORKER: u64 = 4;
const MAX_FAILURE_WORDS: usize = 1024;
const CHECK_FOOTPRINT_EVERY: Duration = Duration::from_millis(50);

pub(in crate::agents) struct Process {
    /// The worker, or its keeper.
    child: Child,
    has_keeper: bool,
    plugin_name: String,
    pub options: WorkerOptions,
    /// The process whose time and memory are the player's. The `monitor` watches it.
    pub player_id: ProcessId,
    pub monitor: Box<dyn Monitor>,
    pub(super) output: Output,
    pub gaps: Vec<Gap>,
    /// Where a command can read its `data`.
    pub(super) data_path: Option<PathBuf>,
    is_command: bool,
    scratch: Option<Scratch>,
    /// The keeper removes this too, in case the host is killed.
    _folder: Option<tempfile::TempDir>,
    /// Whether the sandbox leaves the player no way to send itself SIGKILL.
    cannot_kill_itself: bool,
    is_paused: bool,
    /// This is set if it has ended without the host's doing.
    pub(super) exit: Option<Exit>,
    /// When the latest request was sent, on the wall clock.
    asked_ns: u64,
    /// When that was, or when the watchdog was last shown the worker since.
    observed: Instant,
    /// The kernel's figure for the player's CPU time at its last answer. The watchdog is shown what it has used since.
    pub cpu_ns: u64,
    cancel: CancelToken,
    requests: Option<ChildStdin>,
    replies: ChildStdout,
    inbox: Inbox,
    /// The serial number of the reply that is awaited.
    serial: u32,
    footprint_checked: Instant,
    /// The most that it has been seen to have in memory of mapped files, which do not count.
    most_file_bytes: u64,
    pub footprint_at_start: Footprint,
}

/// What ends a wait.
#[derive(Clone, Copy)]
enum Awaited<'a> {
    Frame {
        max_words: usize,
    },
    /// It comes from a command, in answer to the request `asked`.
    Line {
        asked: &'a str,
    },
}

impl Process {
    /// Sends a request and waits for a whole reply, which [`Process::read_reply`] then reads.
    pub(super) fn ask(
        &mut self,
        request: &mut Outbox,
        mut watchdog: Watchdog,
        max_words: usize,
    ) -> Result<(), AgentError> {
        self.serial = wire::next_serial(self.serial);
        self.start_request();
        self.wait(request.seal(0), &mut watchdog, Awaited::Frame { max_words })
    }

    /// Waits for a message that the worker sends unasked.
    pub(super) fn read_json<T: serde::de::DeserializeOwned>(
        &mut self,
        mut watchdog: Watchdog,
        max_words: usize,
    ) -> Result<T, AgentError> {
        self.serial = wire::next_serial(self.serial);
        self.wait(&[], &mut watchdog, Awaited::Frame { max_words })?;
        self.read_reply(wire::json)
    }

    pub(super) fn read_reply<T>(&mut self, read: impl FnOnce(&[u32]) -> Result<T, Garbled>) -> Result<T, AgentError> {
        let read = read(self.inbox.payload());
        self.inbox.advance();
        read.map_err(|Garbled| self.kill(cause_of_death::garbled()))
    }

    /// Reads the player's CPU clock, and returns this reading with the one before.
    pub fn read_cpu_clock(&mut self) -> RangeInclusive<u64> {
        // The clock of a process that has died since its reply reads 0.
        let now_ns = self.monitor.cpu_ns().max(self.cpu_ns);
        std::mem::replace(&mut self.cpu_ns, now_ns)..=now_ns
    }

    /// Stops the player's process until the next request.
    pub fn pause(&mut self) {
        if !std::mem::replace(&mut self.is_paused, true) {
            self.monitor.set_stopped(true);
        }
    }

    pub fn resume(&mut self) {
        if std::mem::take(&mut self.is_paused) {
            self.monitor.set_stopped(false);
        }
    }

    pub fn last_output(&mut self) -> String {
        self.output.last_lines()
    }

    pub fn forget_output(&mut self) {
        self.output.forget();
    }

    fn start_request(&mut self) {
        self.output.start_request();
        self.asked_ns = clocks::wall_ns();
        self.observed = Instant::now();
    }

    fn wait(&mut self, mut unsent: &[u8], watchdog: &mut Watchdog, awaited: Awaited) -> Result<(), AgentError> {
        let mut resumptions = signals::resumptions();
        // The request is sent even if a command has already written a line, which ends the wait at once.
        self.send(&mut unsent);
        while !self.has_arrived(awaited).map_err(|death| self.kill(death))? {
            let now = Instant::now();
            if self.cancel.is_cancelled() {
                self.end();
                return Err(Error::Interrupted.into());
            }
            if now - self.footprint_checked >= CHECK_FOOTPRINT_EVERY {
                self.check_footprint()?;
            }
            if now - self.observed >= watchdog.interval() {
                let earlier_resumptions = std::mem::replace(&mut resumptions, signals::resumptions());
                let was_stopped = resumptions != earlier_resumptions;
                let passed = if was_stopped { Duration::ZERO } else { now - self.observed };
                self.check_time(watchdog, passed, awaited).map_err(|death| self.kill(death))?;
                self.observed = now;
            }
            let until_next_check = watchdog.interval().saturating_sub(now - self.observed);
            if !self.transfer(&mut unsent, until_next_check) {
                let death = self.await_exit(awaited);
                return Err(self.kill(death));
            }
        }
        Ok(())
    }

    fn has_arrived(&self, awaited: Awaited) -> Result<bool, Death> {
        match awaited {
            Awaited::Frame { max_words } => self.has_reply(max_words),
            Awaited::Line { asked } => self.has_line(asked),
        }
    }

    fn has_reply(&self, max_words: usize) -> Result<bool, Death> {
        match self.inbox.peek(max_words.max(MAX_FAILURE_WORDS)) {
            Ok(None) => Ok(false),
            Ok(Some(serial)) if serial == self.serial => Ok(true),
            Ok(Some(wire::FAILURE)) => {
                let failure = wire::json(self.inbox.payload()).map_err(|Garbled| cause_of_death::garbled())?;
                Err(cause_of_death::of_failure(failure, self.options.memory_mb))
            }
            _ => Err(cause_of_death::garbled()),
        }
    }

    /// Writes as much of a request as the pipe has room for.
    fn send(&self, unsent: &mut &[u8]) {
        if let Some(mut requests) = self.requests.as_ref().filter(|_| !unsent.is_empty()) {
            match requests.write(unsent) {
                Ok(count) => *unsent = &unsent[count..],
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => *unsent = &[],
                Err(_) => {}
            }
        }
    }

    /// Moves what bytes it can on all three pipes, waiting up to `timeout`. False once no reply can come.
    fn transfer(&mut self, unsent: &mut &[u8], timeout: Duration) -> bool {
        self.send(unsent);
        let requests = self.requests.as_ref().filter(|_| !unsent.is_empty());
        let readable = pipes::wait(&self.replies, self.output.pipe.as_ref(), requests, timeout);
        if readable.stderr {
            self.output.drain();
        }
        !readable.stdout || !matches!(self.inbox.read_from(&mut self.replies), Ok(0))
    }

    fn check_time(&self, watchdog: &mut Watchdog, passed: Duration, awaited: Awaited) -> Result<(), Death> {
        // What a command wrote just before it went back to waiting still counts.
        if let Awaited::Line { asked } = awaited
            && self.waits_for_input()
            && !pipes::wait(&self.replies, None, None, Duration::ZERO).stdout
        {
            return Err(self.silence(asked));
        }
        let activity = self.monitor.activity();
        if matches!(activity, Activity::Stopped | Activity::Unknown) {
            self.monitor.set_stopped(false);
        }
        let cpu = Duration::from_nanos(self.monitor.cpu_ns().saturating_sub(self.cpu_ns));
        let Err(overdue) = watchdog.check(Observation { passed, cpu, activity }) else { return Ok(()) };
        let may_be_idle = matches!(activity, Activity::Blocked | Activity::Unknown);
        let advice = match awaited {
            Awaited::Line { asked } if may_be_idle => {
                format!("; a command must end its answer to `{asked}` with a newline, and flush standard output")
            }
            _ => String::new(),
        };
        Err(Death { charged: overdue.charged, ..Death::new(FaultKind::Timeout, overdue.cause + &advice) })
    }
}
