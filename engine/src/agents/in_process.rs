//! A library in this process, where a debugger can see it. It has no clock, and its crash is the engine's.

use std::time::Duration;

use super::agent::Agent;
use super::death::AgentError;
use super::reply::{Answer, Reply};
use super::request::Request;
use super::strategy::StrategySetup;
use super::worker::child::{Library, OpenStrategy, written};

pub(crate) struct InProcessAgent<'a> {
    strategy: Box<dyn OpenStrategy + 'a>,
    /// Room for the longest turn.
    moves: Vec<u32>,
}

impl<'a> InProcessAgent<'a> {
    /// Opens a strategy of the library, or says why it cannot. `data` must be aligned to 16 bytes.
    pub fn open(library: Library, setup: &'a StrategySetup, data: Option<&'a [u8]>) -> Result<Self, String> {
        Ok(Self { strategy: library.open(setup, data)?, moves: vec![0; setup.longest_turn()] })
    }
}

impl Agent for InProcessAgent<'_> {
    fn answer(&mut self, request: &mut Request, _allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        for (slot, call) in request.calls() {
            let result = self.strategy.call(slot, call, &mut self.moves);
            reply.push(Answer { result, charged_ns: 0, moves: written(call, result, &self.moves) });
        }
        Ok(())
    }
}
