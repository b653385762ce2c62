//! One player's place in a game loop: its agent, and what the loop has learned of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::blame::OpenCase;
use super::leak::LeakWatch;
use super::width::Width;
use crate::agents::{Agent, AgentError, AgentFactory, Death, MemoryUse};
use crate::games::FaultKind;
use crate::os::CancelToken;

pub(crate) struct Side<'a> {
    /// It is started when it is first needed, and again after it dies.
    pub(super) agent: Option<Box<dyn Agent + 'a>>,
    factory: Option<&'a dyn AgentFactory>,
    /// Whether the player is held to one game at a time. Its sides in all lanes share this.
    is_held: Arc<AtomicBool>,
    pub(super) open_case: Option<OpenCase>,
    pub(super) history: AgentHistory,
}

/// What the loop has learned of a side's present agent.
#[derive(Default)]
pub(super) struct AgentHistory {
    pub width: Width,
    pub leak_watch: LeakWatch,
    /// Whether the agent is to be replaced as soon as it has no game open.
    pub is_retiring: bool,
    /// Whether the loop has already acted on its use of threads.
    pub is_known_for_threads: bool,
    /// Whether the source has already been told of its unreported time.
    pub is_known_for_unreported_time: bool,
}

impl<'a> Side<'a> {
    pub fn new(factory: &'a dyn AgentFactory, is_held: Arc<AtomicBool>) -> Self {
        Self { agent: None, factory: Some(factory), is_held, open_case: None, history: AgentHistory::default() }
    }

    /// A side that has only this agent, and one game open at a time unless the loop's mode says otherwise.
    pub fn of_agent(agent: Box<dyn Agent + 'a>) -> Self {
        let history = AgentHistory::default();
        Self { agent: Some(agent), factory: None, is_held: Arc::default(), open_case: None, history }
    }

    /// `None` unless an agent with a memory limit is running.
    pub fn memory(&self) -> Option<MemoryUse> {
        self.agent.as_ref()?.memory()
    }

    /// Takes out its agent, after starting one if need be.
    pub(super) fn take_agent(&mut self, cancel: &CancelToken) -> Result<Box<dyn Agent + 'a>, AgentError> {
        match (self.agent.take(), self.factory) {
            (Some(agent), _) => Ok(agent),
            (None, Some(factory)) => factory.start(cancel),
            (None, None) => Err(AgentError::Died(Death::new(FaultKind::Crash, "it has died"))),
        }
    }

    /// Ends its agent, if that is not gone already. The next call starts another.
    pub(super) fn drop_agent(&mut self) {
        self.agent = None;
        self.history = AgentHistory::default();
    }

    pub(super) fn interleaves(&self) -> bool {
        self.factory.is_some_and(AgentFactory::interleaves)
    }

    pub(super) fn attributes_output(&self) -> bool {
        self.factory.is_some_and(AgentFactory::attributes_output)
    }

    /// How many games it should have open.
    pub(super) fn games_wanted(&self) -> usize {
        if self.interleaves() && !self.is_held.load(Relaxed) { self.history.width.get() } else { 1 }
    }

    pub(super) fn hold_to_one_game(&self) {
        self.is_held.store(true, Relaxed);
    }

    pub(super) fn pause(&mut self) {
        if let Some(agent) = &mut self.agent {
            agent.pause();
        }
    }
}
