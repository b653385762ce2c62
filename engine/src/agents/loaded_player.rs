//! A player of a tournament, with all that it takes to start an agent for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::agent::{Agent, AgentFactory};
use super::command::CommandAgent;
use super::death::AgentError;
use super::library::LibraryAgent;
use super::strategy::StrategySetup;
use super::time_audit::TimeAccounts;
use super::worker::host::{Plugin, Worker, WorkerOptions};
use crate::config::ClockKind;
use crate::input::Snapshot;
use crate::os::{CancelToken, Monitor};

#[derive(Clone)]
pub(crate) struct LoadedPlayer {
    pub plugin: Arc<Plugin>,
    pub data: Option<Arc<Snapshot>>,
    pub options: WorkerOptions,
    pub setup: StrategySetup,
    pub interleaves: bool,
    pub time_accounts: TimeAccounts,
}

/// What opening a player once has shown.
pub(crate) struct TestStart {
    /// How long loading and `open` took.
    pub load_time: Duration,
    pub missing_protections: Vec<String>,
    /// Whether it is a command that has started other processes, whose time its clock does not charge.
    pub has_uncharged_children: bool,
}

impl LoadedPlayer {
    /// Opens the strategy in a worker, and closes it again.
    pub fn test_start(&self) -> Result<TestStart, AgentError> {
        let started = Instant::now();
        let worker = self.start_worker(&CancelToken::default())?;
        let load_time = started.elapsed();
        let children_are_free = self.plugin.command().is_some() && self.setup.clock.kind == ClockKind::Cpu;
        Ok(TestStart {
            load_time,
            missing_protections: worker.missing_protections().to_vec(),
            has_uncharged_children: children_are_free && worker.monitor().has_children(),
        })
    }

    fn start_worker(&self, cancel: &CancelToken) -> Result<Worker, AgentError> {
        Worker::start(&self.plugin, &self.options, self.data.as_deref(), &self.setup, cancel)
    }
}

impl AgentFactory for LoadedPlayer {
    fn start(&self, cancel: &CancelToken) -> Result<Box<dyn Agent + '_>, AgentError> {
        let worker = self.start_worker(cancel)?;
        Ok(match self.plugin.command() {
            Some(_) => Box::new(CommandAgent(worker)),
            None => Box::new(LibraryAgent::new(worker, self.time_accounts.clone())),
        })
    }

    fn interleaves(&self) -> bool {
        self.interleaves
    }
}
