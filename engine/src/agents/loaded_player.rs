//! A player of a tournament, with all that it takes to start an agent for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::agent::{Agent, AgentFactory};
use super::command::CommandAgent;
use super::death::AgentError;
use super::library::LibraryAgent;
use super::strategy::StrategySetup;
use super::time_audit::TimeAccounts;
use super::worker::host::{Launch, Plugin, RunningCommand, Worker, WorkerOptions};
use crate::config::ClockKind;
use crate::input::Snapshot;
use crate::os::{CancelToken, Gap};

#[derive(Clone)]
pub(crate) struct LoadedPlayer {
    pub plugin: Arc<Plugin>,
    pub data: Option<Arc<Snapshot>>,
    pub options: WorkerOptions,
    pub setup: StrategySetup,
    pub interleaves: bool,
    /// Whether it is a four-function contest entry.
    pub classic: bool,
    pub time_accounts: TimeAccounts,
}

/// What opening a player once has shown.
pub(crate) struct TestStart {
    /// How long loading and `open` took.
    pub load_time: Duration,
    pub gaps: Vec<Gap>,
    /// Whether it is a command that has started other processes, whose time its clock does not charge.
    pub has_uncharged_children: bool,
}

impl LoadedPlayer {
    /// Opens the strategy in a worker, and closes it again.
    pub fn test_start(&self) -> Result<TestStart, AgentError> {
        let started = Instant::now();
        let cancel = CancelToken::default();
        let process = if self.plugin.is_command() {
            RunningCommand::start(self.launch(&cancel), &self.setup)?.process
        } else {
            Worker::start(self.launch(&cancel), &self.setup)?.process
        };
        let load_time = started.elapsed();
        let children_are_free = self.plugin.is_command() && self.setup.clock.kind == ClockKind::Cpu;
        Ok(TestStart {
            load_time,
            gaps: process.gaps.clone(),
            has_uncharged_children: children_are_free && process.monitor.has_children(),
        })
    }

    pub(super) fn launch<'a>(&'a self, cancel: &'a CancelToken) -> Launch<'a> {
        let data = self.data.as_deref();
        Launch { plugin: &self.plugin, options: &self.options, data, strategy: Some(&self.setup), cancel }
    }
}

impl AgentFactory for LoadedPlayer {
    fn start(&self, cancel: &CancelToken) -> Result<Box<dyn Agent + '_>, AgentError> {
        if self.plugin.is_command() {
            return Ok(Box::new(CommandAgent::start(self, cancel)?));
        }
        let worker = Worker::start(self.launch(cancel), &self.setup)?;
        Ok(Box::new(LibraryAgent::new(worker, self.time_accounts.clone())))
    }

    fn interleaves(&self) -> bool {
        self.interleaves
    }

    fn attributes_output(&self) -> bool {
        self.options.attributes_output()
    }
}
