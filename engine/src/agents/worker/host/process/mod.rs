//! A worker's process: waited for under a watchdog, and always reaped.

mod launch;
mod lines;
mod resources;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

pub(in crate::agents) use launch::Launch;

use super::options::WorkerOptions;
use super::output::Output;
use super::scratch::Scratch;
use super::watchdog::{Observation, Watchdog};
use super::{cause_of_death, threads};
use crate::agents::death::{Accident, AgentError, Death};
use crate::agents::wire::{self, Garbled, Inbox, Outbox};
use crate::error::Error;
use crate::games::FaultKind;
use crate::os::process::{Exit, ProcessId};
use crate::os::{Activity, CancelToken, Footprint, Gap, Monitor, clocks, keeper, pipes, signals};

/// A worker takes three pipes and a handle on its process.
pub(crate) const DESCRIPTORS_PER_WORKER: u64 = 4;
const MAX_FAILURE_WORDS: usize = 1024;
const CHECK_FOOTPRINT_EVERY: Duration = Duration::from_millis(50);
/// How long `close` may take.
const CLOSING_LIMIT: Duration = Duration::from_millis(200);
/// A worker whose pipe has closed is given this long to finish exiting.
const EXITING_LIMIT: Duration = Duration::from_secs(5);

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
        // A line that has come early does not spare a command its request.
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
                let was_stopped = std::mem::replace(&mut resumptions, signals::resumptions()) != resumptions;
                let passed = if was_stopped { Duration::ZERO } else { now - self.observed };
                self.check_time(watchdog, passed, awaited).map_err(|death| self.kill(death))?;
                self.observed = now;
            }
            if !self.transfer(&mut unsent, watchdog.interval().saturating_sub(now - self.observed)) {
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

    /// Whether other processes may have left the worker without threads since it was last asked for anything.
    pub fn may_lack_threads(&self) -> bool {
        threads::have_run_out_since(self.asked_ns)
    }

    /// Finds out how a worker whose pipe has closed has died. It must not be killed first, as that would look the same
    /// as a kill from outside.
    fn await_exit(&mut self, awaited: Awaited) -> Death {
        let started = Instant::now();
        while let Ok(None) = self.child.try_wait() {
            let has_given_up = started.elapsed() > EXITING_LIMIT || self.cancel.is_cancelled();
            let cause = match awaited {
                Awaited::Frame { .. } if has_given_up => "it closed its pipe to the host".into(),
                Awaited::Line { asked } if has_given_up || self.waits_for_input() => {
                    format!("it closed its standard output before it answered `{asked}`")
                }
                _ => {
                    // It may be waiting to print its last words.
                    self.output.drain();
                    std::thread::sleep(Duration::from_micros(200));
                    continue;
                }
            };
            return Death::new(FaultKind::Crash, cause);
        }
        let exit = self.end();
        self.exit = Some(exit);
        let output = self.output.of_request();
        let death = match awaited {
            Awaited::Frame { .. } => cause_of_death::of_exit(exit, &output),
            Awaited::Line { asked } => cause_of_death::of_command_exit(exit, asked, &output, self.options.memory_mb),
        };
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
            match threads::check(self.monitor.footprint().unwrap_or_default().threads, &self.plugin_name) {
                Ok(()) => death.accident = Some(Accident::NoThreads),
                Err(too_many) => death = too_many,
            }
        }
        self.end_with(death)
    }

    /// Ends the worker, and adds its last output to the death. After a cancellation, no death counts against it.
    fn end_with(&mut self, death: Death) -> AgentError {
        self.end();
        let printed = self.output.end_call();
        match self.cancel.check() {
            Ok(()) => AgentError::Died(Death { output: self.output.last_lines(), printed, ..death }),
            Err(interrupted) => interrupted.into(),
        }
    }

    /// Kills and reaps the process. One that is already exiting keeps the status that it chose.
    fn end(&mut self) -> Exit {
        if let Ok(None) = self.child.try_wait() {
            if self.has_keeper {
                keeper::stop(&self.child);
            } else {
                let _ = self.child.kill();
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
