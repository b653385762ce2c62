//! The one interface between the referee and whatever plays: calls go in, and answers and charges come out.

use std::time::Duration;

use super::death::AgentError;
use super::reply::Reply;
use super::request::Request;
use crate::os::process::ProcessId;
use crate::os::{CancelToken, Footprint};

/// A running player. It knows no game: moves and news are only words to it.
pub(crate) trait Agent {
    /// Makes the request's calls, or at least the first of them, and adds an answer for each to the empty `reply`.
    /// `allowed` is the most time that any of their games has left. After an error the agent must be dropped.
    fn answer(&mut self, request: &mut Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError>;

    /// The most that one game may charge it, if it was opened with a clock.
    fn limit(&self) -> Option<Duration> {
        None
    }

    /// Stops any work that it would do between calls, until the next request.
    fn pause(&mut self) {}

    /// Whether it has used other threads, whose time can be given to the right game only while no other is open.
    fn uses_threads(&self) -> bool {
        false
    }

    /// Whether it has been charged for time that it did not report.
    fn has_unreported_time(&self) -> bool {
        false
    }

    /// `None` if it has no memory limit, or the system does not tell.
    fn memory(&self) -> Option<MemoryUse> {
        None
    }

    /// The process in which the player's code runs, if it has one of its own.
    fn process(&self) -> Option<ProcessId> {
        None
    }

    /// The last lines that it has printed since [`Agent::forget_output`].
    fn last_output(&mut self) -> String {
        String::new()
    }

    fn forget_output(&mut self) {}
}

/// A player that can be started any number of times, each time with no memory of earlier games.
pub(crate) trait AgentFactory: Sync {
    /// Returns once the strategy is open. The agent must stay on the calling thread, and stops waiting on `cancel`.
    fn start(&self, cancel: &CancelToken) -> Result<Box<dyn Agent + '_>, AgentError>;

    /// Whether an agent can have several games open at once.
    fn interleaves(&self) -> bool;

    /// Whether what its agents print must be told apart by call, which takes a message for each.
    fn attributes_output(&self) -> bool {
        false
    }
}

/// An agent's memory, against its limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoryUse {
    pub limit_bytes: u64,
    /// What it held when its strategy had just been opened.
    pub at_start: Footprint,
    pub now: Footprint,
}
