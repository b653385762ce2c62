//! A player as one game loop has it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::width::Width;
use crate::agents::{Agent, AgentError, AgentFactory, Death, MemoryUse};
use crate::games::FaultKind;
use crate::os::CancelToken;

pub(crate) struct Side<'a> {
    /// It is started when it is first needed, and again after it dies.
    pub(super) agent: Option<Box<dyn Agent + 'a>>,
    factory: Option<&'a dyn AgentFactory>,
    pub(super) width: Width,
    /// Whether the player is held to one game at a time. Its sides in all lanes share this.
    is_held: Arc<AtomicBool>,
    /// How its agent died with several games open, until a retry shows which game was to blame.
    pub(super) unexplained_death: Option<String>,
}

impl<'a> Side<'a> {
    pub fn new(factory: &'a dyn AgentFactory, is_held: Arc<AtomicBool>) -> Self {
        Self { agent: None, factory: Some(factory), width: Width::default(), is_held, unexplained_death: None }
    }

    /// A side that has only this agent, and one game open at a time unless the loop's mode says otherwise.
    pub fn of_agent(agent: Box<dyn Agent + 'a>) -> Self {
        let is_held = Arc::default();
        Self { agent: Some(agent), factory: None, width: Width::default(), is_held, unexplained_death: None }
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

    /// How many games it should have open.
    pub(super) fn games_wanted(&self) -> usize {
        let interleaves = self.factory.is_some_and(AgentFactory::interleaves);
        if interleaves && !self.is_held.load(Relaxed) { self.width.get() } else { 1 }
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
