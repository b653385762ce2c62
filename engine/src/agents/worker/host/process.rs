//! A worker's process: started, waited for under a watchdog, and always reaped.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, Signal, kill_process, pidfd_open, pidfd_send_signal};

use super::output::Output;
use super::watchdog::{Look, Watchdog};
use super::{AgentError, Death, Plugin, WorkerOptions, roles};
use crate::agents::worker::setup::{Hello, Loaded, Setup};
use crate::agents::worker::wire::{self, Garbled, Inbox, Outbox};
use crate::agents::worker::{StrategyInfo, StrategySetup};
use crate::config::Isolation;
use crate::error::Error;
use crate::games::FaultKind;
use crate::input::Snapshot;
use crate::os::linux::clocks::KernelClock;
use crate::os::linux::procfs::{self, Activity};
use crate::os::linux::{keeper, signals};

/// Three pipes and a handle on the process.
pub(crate) const DESCRIPTORS_PER_WORKER: u64 = 4;
const MAX_JSON_WORDS: usize = 1 << 20;
const MAX_BREACH_WORDS: usize = 1024;
const MAX_THREADS: u64 = 1024;
const WEIGH_EVERY: Duration = Duration::from_millis(50);
/// How long `close` may take.
const PARTING: Duration = Duration::from_millis(200);

pub(super) struct Process {
    /// The worker, or its keeper.
    child: Child,
    quarters: WorkerOptions,
    pub is_command: bool,
    /// The process whose time and memory are the player's.
    pid: Pid,
    /// Signals go through this, so that they cannot reach a stranger that has been given the same number.
    handle: Option<OwnedFd>,
    cpu: Option<KernelClock>,
    requests: Option<ChildStdin>,
    replies: ChildStdout,
    output: Output,
    inbox: Inbox,
    received: u32,
    weighed: Instant,
    pub missing_protections: Vec<String>,
}

impl Process {
    /// Starts a worker and has it load the plugin: to open a strategy if there are terms, else to list them all.
    pub fn load(
        plugin: &Plugin,
        quarters: &WorkerOptions,
        data: Option<&Snapshot>,
        terms: Option<&StrategySetup>,
    ) -> Result<(Self, Vec<StrategyInfo>), AgentError> {
        quarters.admit(plugin.static_bytes())?;
        let failed = |cause: String| Error::Failed(format!("cannot start a worker: {cause}"));
        let (mut process, mut setup) =
            Self::spawn(plugin, quarters, data, terms).map_err(|error| failed(error.to_string()))?;
        // No plugin has run yet, so none is to blame.
        let hello: Hello = process.ask_json(Some(&mut setup)).map_err(|error| match error {
            AgentError::Died(death) => failed(death.detail()),
            AgentError::Host(error) => error,
        })?;
        process.pid = Pid::from_raw(hello.pid).unwrap_or(process.pid);
        process.handle = pidfd_open(process.pid, PidfdFlags::empty()).ok();
        process.cpu = KernelClock::of_process(process.pid);
        process.missing_protections = hello.missing_protections;
        match process.ask_json::<Loaded>(None)? {
            Ok(offers) => Ok((process, offers)),
            Err(cause) => Err(process.kill(Death::new(FaultKind::Error, cause))),
        }
    }

    fn spawn(
        plugin: &Plugin,
        quarters: &WorkerOptions,
        data: Option<&Snapshot>,
        terms: Option<&StrategySetup>,
    ) -> io::Result<(Self, Outbox)> {
        let is_command = plugin.command().is_some();
        let isolation = if is_command { Isolation::Process } else { quarters.isolation };
        let quarters = WorkerOptions { isolation, ..quarters.clone() };
        let library = plugin.snapshot.as_ref().map(Snapshot::inheritable).transpose()?;
        let data = data.map(Snapshot::inheritable).transpose()?;
        let setup = Outbox::json(&Setup {
            isolation: quarters.isolation,
            memory_bytes: quarters.memory_bytes(),
            library: library.as_ref().map(crate::os::files::Inheritable::descriptor),
            binds_itself: plugin.can_bind_itself(),
            command: plugin.command().cloned(),
            dependencies: plugin.dependencies.iter().map(Into::into).collect(),
            data: data.as_ref().map(crate::os::files::Inheritable::descriptor),
            terms: terms.cloned(),
        })?;
        let mut child = roles::command(plugin, quarters.isolation)?.spawn()?;
        let (Some(requests), Some(replies), Some(output)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("a worker's command asks for all three pipes");
        };
        for pipe in [requests.as_fd(), replies.as_fd(), output.as_fd()] {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        let process = Self {
            pid: Pid::from_child(&child),
            child,
            handle: None,
            cpu: None,
            requests: Some(requests),
            replies,
            output: Output::new(output, quarters.echo_as.clone()),
            inbox: Inbox::default(),
            quarters,
            is_command,
            received: 0,
            weighed: Instant::now(),
            missing_protections: Vec::new(),
        };
        Ok((process, setup))
    }

    fn ask_json<T: serde::de::DeserializeOwned>(&mut self, request: Option<&mut Outbox>) -> Result<T, AgentError> {
        self.wait(request.map_or(&[], |outbox| outbox.seal(0)), Watchdog::for_loading(), 0, MAX_JSON_WORDS)?;
        self.take(wire::json)
    }

    /// Sends a request and waits for a whole reply, which [`Process::take`] then reads. The watchdog is shown the CPU
    /// time past `cpu_before_ns`.
    pub fn ask(
        &mut self,
        request: &mut Outbox,
        watchdog: Watchdog,
        cpu_before_ns: u64,
        max_words: usize,
    ) -> Result<(), AgentError> {
        self.wait(request.seal(0), watchdog, cpu_before_ns, max_words)
    }

    pub fn take<T>(&mut self, read: impl FnOnce(&[u32]) -> Result<T, Garbled>) -> Result<T, AgentError> {
        let read = read(self.inbox.payload());
        self.inbox.advance();
        read.map_err(|Garbled| self.kill(garbled()))
    }

    fn wait(
        &mut self,
        mut unsent: &[u8],
        mut watchdog: Watchdog,
        cpu_before_ns: u64,
        max_words: usize,
    ) -> Result<(), AgentError> {
        self.received = wire::next_serial(self.received);
        self.output.start_request();
        let (mut looked, mut resumptions) = (Instant::now(), signals::resumptions());
        while !self.has_reply(max_words).map_err(|death| self.kill(death))? {
            let now = Instant::now();
            if signals::interrupted() {
                self.end();
                return Err(Error::Interrupted.into());
            }
            if now - looked >= watchdog.interval() {
                let stopped = std::mem::replace(&mut resumptions, signals::resumptions()) != resumptions;
                let passed = if stopped { Duration::ZERO } else { now - looked };
                self.look(&mut watchdog, passed, cpu_before_ns).map_err(|death| self.kill(death))?;
                looked = now;
            }
            if now - self.weighed >= WEIGH_EVERY {
                self.weighed = now;
                self.weigh().map_err(|death| self.kill(death))?;
            }
            if !self.transfer(&mut unsent, watchdog.interval().saturating_sub(now - looked)) {
                let (status, output) = (self.end(), self.output.of_request());
                return Err(self.kill(Death::of_exit(status, &output)));
            }
        }
        Ok(())
    }

    fn has_reply(&mut self, max_words: usize) -> Result<bool, Death> {
        match self.inbox.peek(if self.is_command { max_words.max(MAX_BREACH_WORDS) } else { max_words }) {
            Ok(None) => Ok(false),
            Ok(Some(serial)) if serial == self.received => Ok(true),
            Ok(Some(wire::OUT_OF_MEMORY)) => Err(Death::out_of_memory(self.quarters.memory_mb)),
            Ok(Some(wire::STACK_OVERFLOW)) => Err(Death::new(FaultKind::Crash, "it died of SIGSEGV, a stack overflow")),
            Ok(Some(wire::BREACH)) if self.is_command => {
                let breach = wire::json(self.inbox.payload()).map_err(|Garbled| garbled())?;
                Err(Death::of_breach(breach, &self.output.of_request(), self.quarters.memory_mb))
            }
            _ => Err(garbled()),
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
        // A pipe that needs no watching is stood in for by the replies.
        let replies = || PollFd::new(&self.replies, PollFlags::IN);
        let output = self.output.pipe.as_ref().map_or_else(replies, |pipe| PollFd::new(pipe, PollFlags::IN));
        let room = self.requests.as_ref().filter(|_| !unsent.is_empty());
        let mut pipes = [replies(), output, room.map_or_else(replies, |pipe| PollFd::new(pipe, PollFlags::OUT))];
        let _ = poll(&mut pipes[..2 + usize::from(room.is_some())], Timespec::try_from(timeout).ok().as_ref());
        let [replied, printed, _] = pipes.map(|pipe| !pipe.revents().is_empty());
        if printed {
            self.output.drain();
        }
        !replied || !matches!(self.inbox.read_from(&mut self.replies), Ok(0))
    }

    fn look(&self, watchdog: &mut Watchdog, passed: Duration, cpu_before_ns: u64) -> Result<(), Death> {
        let activity = procfs::activity(self.pid);
        if activity == Activity::Stopped {
            self.set_stopped(false);
        }
        let cpu = Duration::from_nanos(self.cpu_ns().saturating_sub(cpu_before_ns));
        let verdict = watchdog.check(Look { passed, cpu, activity });
        let waits = self.is_command && activity == Activity::Blocked;
        let cure = if waits { "; a command must flush standard output after each answer" } else { "" };
        verdict.map_err(|late| Death { charged: late.charged, ..Death::new(FaultKind::Timeout, late.cause + cure) })
    }

    /// The kernel's own limit misses pages that were written and then made read-only, and threads' kernel memory.
    fn weigh(&self) -> Result<(), Death> {
        let footprint = procfs::footprint(self.pid);
        if footprint.threads > MAX_THREADS {
            return Err(Death::new(FaultKind::Memory, format!("it ran more than the limit of {MAX_THREADS} threads")));
        }
        if footprint.resident > self.memory_bytes() {
            Err(Death::out_of_memory(self.quarters.memory_mb))
        } else {
            Ok(())
        }
    }

    /// Ends the worker. Whatever seems to go wrong after an interrupt is nobody's fault.
    fn kill(&mut self, death: Death) -> AgentError {
        self.end();
        if signals::interrupted() {
            Error::Interrupted.into()
        } else {
            AgentError::Died(Death { output: self.output.last_lines(), ..death })
        }
    }

    /// A process that is already exiting keeps the status that it chose.
    fn end(&mut self) -> Option<ExitStatus> {
        if let Ok(None) = self.child.try_wait() {
            let signals: &[_] = match self.quarters.isolation {
                Isolation::Sandbox => &[Signal::KILL],
                Isolation::Process => &[keeper::DISMISS, Signal::CONT],
            };
            signals.iter().for_each(|&signal| _ = kill_process(Pid::from_child(&self.child), signal));
        }
        self.child.wait().ok()
    }

    pub fn set_stopped(&self, stopped: bool) {
        if let Some(handle) = &self.handle {
            let _ = pidfd_send_signal(handle, if stopped { Signal::STOP } else { Signal::CONT });
        }
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    pub fn cpu_ns(&self) -> u64 {
        self.cpu.map_or(0, KernelClock::read)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.quarters.memory_bytes()
    }

    pub fn last_output(&mut self) -> String {
        self.output.last_lines()
    }

    pub fn forget_output(&mut self) {
        self.output.forget();
    }
}

fn garbled() -> Death {
    Death::new(
        FaultKind::Crash,
        "its reply was garbled, so it has overwritten the worker's memory or written to its pipe",
    )
}

impl Drop for Process {
    /// Hangs up, and gives the plugin a moment to `close`.
    fn drop(&mut self) {
        self.requests = None;
        self.set_stopped(false);
        let deadline = Instant::now() + PARTING;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.inbox = Inbox::default();
            if !self.transfer(&mut &[][..], left) {
                break;
            }
        }
        self.end();
    }
}
