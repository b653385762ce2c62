//! How a worker is confined.

use std::time::Duration;

use crate::agents::death::{AgentError, Death};
use crate::config::Isolation;
use crate::games::FaultKind;

#[derive(Clone, Debug)]
pub(crate) struct WorkerOptions {
    pub isolation: Isolation,
    pub memory_mb: u64,
    /// How long it may take to be ready: to load and open a strategy, or to finish a build.
    pub ready_within: Duration,
    /// What the plugin prints is passed on under this name, if there is one.
    pub echo_as: Option<String>,
    /// Whether each reply brings what its call printed.
    pub keeps_output: bool,
}

impl WorkerOptions {
    /// Whether it matters which call printed what.
    pub fn attributes_output(&self) -> bool {
        self.keeps_output || self.echo_as.is_some()
    }

    pub(super) fn memory_bytes(&self) -> u64 {
        self.memory_mb << 20
    }

    /// Refuses a plugin that takes more than the limit before its first game. The kernel's own limit misses a library's
    /// zeroed data, which the loader maps over a range that it has reserved.
    pub(super) fn check_size(&self, bytes: u64) -> Result<(), AgentError> {
        if bytes <= self.memory_bytes() {
            return Ok(());
        }
        let cause = format!(
            "with its static data it takes {} MB, and the limit is {} MB; shrink its arrays, or raise `memory_mb`",
            bytes.div_ceil(1 << 20),
            self.memory_mb
        );
        Err(AgentError::Died(Death::new(FaultKind::Memory, cause)))
    }
}
