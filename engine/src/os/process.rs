//! Starting processes, and how they end.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, PoisonError};
use std::{env, fmt, io};

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use serde::{Deserialize, Serialize};

use super::system;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProcessId(pub(super) Pid);

impl ProcessId {
    /// `None` if no process can have this number.
    pub fn new(number: u32) -> Option<Self> {
        Pid::from_raw(number.try_into().ok()?).map(Self)
    }

    pub fn of(child: &Child) -> Self {
        Self(Pid::from_child(child))
    }

    pub fn own() -> Self {
        Self(process::getpid())
    }
}

impl fmt::Display for ProcessId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.as_raw_pid().fmt(formatter)
    }
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Status(i32),
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Self = Self::Status(0);
    pub const ABORTED: Self = Self::Signal(libc::SIGABRT);
    pub const ILLEGAL_INSTRUCTION: Self = Self::Signal(libc::SIGILL);
    pub const KILLED: Self = Self::Signal(libc::SIGKILL);
    pub const TERMINATED: Self = Self::Signal(libc::SIGTERM);
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        status.code().map(Self::Status).or(status.signal().map(Self::Signal)).unwrap_or(Self::KILLED)
    }
}

/// The text completes a sentence that starts with "it", as in "it exited with status 1".
impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let signal = match *self {
            Self::Status(status) => return write!(formatter, "exited with status {status}"),
            Self::Signal(signal) => signal,
        };
        let meaning = match signal {
            libc::SIGSEGV | libc::SIGBUS => ", a bad memory access",
            libc::SIGABRT => ", an abort",
            libc::SIGFPE => ", such as from a division by zero",
            libc::SIGILL => ", an illegal instruction",
            libc::SIGXFSZ => ", for writing too large a file",
            libc::SIGSYS => ", for sending itself SIGKILL or for a forbidden system call",
            _ => "",
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(formatter, "died of {name}{meaning}"),
            None => write!(formatter, "died of signal {signal}"),
        }
    }
}

/// This very executable, run as `ringside ROLE PARENT`.
pub(crate) fn own_command(role: &str) -> io::Result<Command> {
    let mut command = Command::new(system().own_executable()?);
    command.arg0("ringside").arg(role).arg(std::process::id().to_string());
    Ok(command)
}

/// Starts a process with pipes that no other will inherit.
pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
    // macOS makes a pipe in one call, and marks it as not inherited in another.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    command.spawn()
}

/// Has this process killed when the thread that started it ends, if the system can. Fails if the parent is gone already.
pub(crate) fn end_with(parent: ProcessId) -> io::Result<()> {
    system().signal_when_parent_ends(Signal::KILL);
    check_parent(parent)
}

pub(super) fn check_parent(parent: ProcessId) -> io::Result<()> {
    if process::getppid() == Some(parent.0) { Ok(()) } else { Err(io::Error::other("its parent is gone")) }
}

pub(super) fn stop_or_continue(stopped: bool) -> Signal {
    if stopped { Signal::STOP } else { Signal::CONT }
}

/// Turns this process into a program. Returns only if that fails.
pub(crate) fn become_program(command: &mut Command) -> io::Error {
    command.exec()
}

/// Starts this program again, in this process, with a variable set. Returns only if that fails.
pub(crate) fn restart_with(variable: &str, value: &str) -> io::Error {
    match env::current_exe() {
        Ok(engine) => Command::new(engine).args(env::args_os().skip(1)).env(variable, value).exec(),
        Err(error) => error,
    }
}

/// Raises this process's limit on open files as far as it may, and returns it.
pub(crate) fn open_files_allowed() -> u64 {
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let allowed = current.unwrap_or(u64::MAX);
    // macOS may claim to have no limit, and yet refuse more than 10,240.
    let wanted = [1 << 16, 10_240].map(|files: u64| files.min(maximum.unwrap_or(u64::MAX)).max(allowed));
    let is_granted =
        |&files: &u64| process::setrlimit(Resource::Nofile, Rlimit { current: Some(files), maximum }).is_ok();
    wanted.into_iter().find(is_granted).unwrap_or(allowed)
}
