//! How a worker came to an end, in words for its author.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use crate::agents::worker::setup::Breach;
use crate::error::Error;
use crate::games::FaultKind;

/// What the runtimes of Python, Java, C++, Rust and Go print as they die for lack of memory.
const OUT_OF_MEMORY: &[&str] = &["MemoryError", "std::bad_alloc", "memory allocation of", "out of memory"];

/// Why a worker gave no answer.
#[derive(Debug)]
pub(crate) enum AgentError {
    /// Its plugin is to blame.
    Died(Death),
    /// The host is, or the user has interrupted.
    Host(Error),
}

impl AgentError {
    pub fn into_death(self) -> Result<Death, Error> {
        match self {
            Self::Died(death) => Ok(death),
            Self::Host(error) => Err(error),
        }
    }
}

impl From<Error> for AgentError {
    fn from(error: Error) -> Self {
        Self::Host(error)
    }
}

#[derive(Debug)]
pub(crate) struct Death {
    pub kind: FaultKind,
    pub cause: String,
    /// The time of a call that was cut off for taking too long.
    pub charged: Duration,
    /// The last lines that the plugin printed.
    pub output: String,
}

impl Death {
    pub fn new(kind: FaultKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), charged: Duration::ZERO, output: String::new() }
    }

    pub fn out_of_memory(limit_mb: u64) -> Self {
        Self::new(FaultKind::Memory, format!("it ran out of memory at the limit of {limit_mb} MB (`memory_mb`)"))
    }

    pub(super) fn of_exit(status: Option<ExitStatus>, output: &str) -> Self {
        let cause = match (status.and_then(|status| status.code()), status.and_then(|status| status.signal())) {
            (Some(code), _) => format!("it exited with status {code}"),
            (_, Some(libc::SIGABRT)) if output.contains("panicked at") => "it panicked".into(),
            (_, Some(libc::SIGABRT)) if output.contains("foreign exception") => {
                "a C++ exception escaped from it; catch it before the call returns".into()
            }
            (_, Some(libc::SIGKILL)) | (_, None) => "it was killed, or closed its pipe to the host".into(),
            (_, Some(signal)) => {
                let meaning = match signal {
                    libc::SIGSEGV | libc::SIGBUS => ", a bad memory access",
                    libc::SIGABRT => ", an abort",
                    libc::SIGFPE => ", such as from a division by zero",
                    libc::SIGILL => ", an illegal instruction",
                    _ => "",
                };
                let name = signal_hook::low_level::signal_name(signal)
                    .map_or_else(|| format!("signal {signal}"), String::from);
                format!("it died of {name}{meaning}")
            }
        };
        Self::new(FaultKind::Crash, cause)
    }

    pub(super) fn of_breach(breach: Breach, output: &str, memory_mb: u64) -> Self {
        // A traceback's quotations of the source are indented.
        let mut own_lines = output.lines().filter(|line| !line.starts_with(char::is_whitespace));
        let is_starved = own_lines.any(|line| OUT_OF_MEMORY.iter().any(|sign| line.contains(sign)));
        match breach {
            Breach::Garbled(cause) => Self::new(FaultKind::Crash, cause),
            Breach::Silent(cause) => Self::new(FaultKind::Timeout, cause),
            Breach::Exited { .. } if is_starved => Self::out_of_memory(memory_mb),
            Breach::Exited { status, asked } => {
                let death = Self::of_exit(Some(ExitStatus::from_raw(status)), output);
                Self { cause: format!("{}, leaving `{asked}` unanswered", death.cause), ..death }
            }
        }
    }

    /// The cause, with what the plugin last printed.
    pub fn detail(&self) -> String {
        with_output(&self.cause, &self.output)
    }
}

/// A fault's cause, followed by the plugin's last lines if it printed any.
pub(crate) fn with_output(cause: &str, output: &str) -> String {
    if output.is_empty() { cause.into() } else { format!("{cause}; its last output was:\n{output}") }
}
