//! A player for tests of the referee, with no process and no clock.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use super::agent::{Agent, AgentFactory};
use super::death::{AgentError, Death};
use super::reply::{Answer, Reply};
use super::request::{Call, Request};
use crate::os::CancelToken;

/// What a fake knows when it is asked for a turn.
pub(crate) struct Situation {
    pub seed: u64,
    /// How many turns it has had in this game.
    pub turn: u32,
    /// How many games its agent has open.
    pub open: usize,
    /// How many agents were started before this one.
    pub earlier_agents: usize,
    /// How many games its agent has ended.
    pub earlier_games: usize,
}

/// What a fake does in a turn.
pub(crate) enum Action {
    /// It makes this move, and is charged a microsecond.
    Move(u32),
    /// It makes this move, and from now on counts as using threads.
    MoveWithThreads(u32),
    Return(i32),
    Die(Death),
}

/// Starts agents that ask a function what to do.
pub(crate) struct Fake<F> {
    decide: F,
    /// For each agent so far, the seed of each game that it has begun.
    pub begun: Mutex<Vec<Vec<u64>>>,
}

impl<F: Fn(Situation) -> Action + Sync> Fake<F> {
    pub fn new(decide: F) -> Self {
        Self { decide, begun: Mutex::default() }
    }
}

impl<F: Fn(Situation) -> Action + Sync> AgentFactory for Fake<F> {
    fn start(&self, _cancel: &CancelToken) -> Result<Box<dyn Agent + '_>, AgentError> {
        let mut begun = self.begun.lock().unwrap();
        let earlier_agents = begun.len();
        begun.push(Vec::new());
        Ok(Box::new(FakeAgent { fake: self, earlier_agents, open: HashMap::new(), uses_threads: false }))
    }

    fn interleaves(&self) -> bool {
        true
    }
}

struct FakeAgent<'a, F> {
    fake: &'a Fake<F>,
    earlier_agents: usize,
    /// The seed and the turns so far of each open game, by slot.
    open: HashMap<usize, (u64, u32)>,
    uses_threads: bool,
}

impl<F: Fn(Situation) -> Action> FakeAgent<'_, F> {
    fn play(&mut self, slot: usize, reply: &mut Reply) -> Result<(), AgentError> {
        let (seed, turn) = self.open[&slot];
        self.open.insert(slot, (seed, turn + 1));
        let open = self.open.len();
        let earlier_games = self.fake.begun.lock().unwrap()[self.earlier_agents].len() - open;
        let situation = Situation { seed, turn, open, earlier_agents: self.earlier_agents, earlier_games };
        let action = (self.fake.decide)(situation);
        self.uses_threads |= matches!(action, Action::MoveWithThreads(_));
        match action {
            Action::Move(word) | Action::MoveWithThreads(word) => {
                reply.push(Answer { result: 1, charged_ns: 1000, moves: &[word] });
            }
            Action::Return(result) => reply.push(Answer { result, ..Answer::ERROR }),
            Action::Die(death) => return Err(AgentError::Died(death)),
        }
        Ok(())
    }
}

impl<F: Fn(Situation) -> Action> Agent for FakeAgent<'_, F> {
    fn answer(&mut self, request: &mut Request, _allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        for (slot, call) in request.calls() {
            match call {
                Call::Begin { seed, .. } => {
                    assert!(self.open.insert(slot, (seed, 0)).is_none(), "slot {slot} is begun twice");
                    self.fake.begun.lock().unwrap()[self.earlier_agents].push(seed);
                    reply.push(Answer::free(&[]));
                }
                Call::Play { .. } => self.play(slot, reply)?,
                Call::End { .. } => {
                    assert!(self.open.remove(&slot).is_some(), "slot {slot} is ended, and is not open");
                    reply.push(Answer::free(&[]));
                }
            }
        }
        Ok(())
    }

    fn uses_threads(&self) -> bool {
        self.uses_threads
    }
}
