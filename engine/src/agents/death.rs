//! Why an agent gave no answer, in words for its author.

use std::time::Duration;

use crate::error::Error;
use crate::games::FaultKind;
use crate::results::Fault;

/// Why an agent gave no answer.
#[derive(Debug)]
pub(crate) enum AgentError {
    /// The player has crashed, hung or run out of memory.
    Died(Death),
    /// The engine has failed, or the run is cancelled.
    Host(Error),
}

impl AgentError {
    /// The death, or else the error that must end the run.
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
    /// What a labelled call printed before the death, if the player's output is kept.
    pub printed: Option<String>,
    pub accident: Option<Accident>,
    /// Whether the player is known to fare no better outside the sandbox.
    pub fails_unconfined_too: bool,
}

/// A cause of death that is not, or may not be, the player's own doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accident {
    /// Something else killed it, as the kernel does when memory is short.
    Killed,
    /// It was killed, and could have done that itself.
    PerhapsKilled,
    /// It failed while other processes had used up the threads that the system allows.
    NoThreads,
}

impl Accident {
    /// How often the same piece of work is tried again after it.
    pub fn retries(self) -> u32 {
        match self {
            Self::Killed | Self::PerhapsKilled => 3,
            Self::NoThreads => 20,
        }
    }
}

impl Death {
    pub fn new(kind: FaultKind, cause: impl Into<String>) -> Self {
        Self {
            kind,
            cause: cause.into(),
            charged: Duration::ZERO,
            output: String::new(),
            printed: None,
            accident: None,
            fails_unconfined_too: false,
        }
    }

    pub fn out_of_memory(limit_mb: u64) -> Self {
        Self::new(FaultKind::Memory, format!("it ran out of memory at the limit of {limit_mb} MB (`memory_mb`)"))
    }

    /// The cause, with what the plugin last printed.
    pub fn detail(&self) -> String {
        with_output(&self.cause, &self.output)
    }
}

/// A fault's cause, followed by the plugin's last lines if it printed any.
pub(crate) fn with_output(cause: &str, output: &str) -> String {
    if output.is_empty() { cause.into() } else { [cause, Fault::OUTPUT_FOLLOWS, output].concat() }
}
