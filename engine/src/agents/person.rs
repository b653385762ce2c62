//! A person, who has no clock and may give a game up.

use std::time::Duration;

use super::agent::Agent;
use super::death::AgentError;
use super::reply::{Answer, Reply};
use super::request::{Call, Request};

/// Its function waits for the person's next turn, and returns `None` if the person gives the game up.
pub(crate) struct PersonAgent<F>(pub F);

impl<F: FnMut() -> Option<Vec<u32>>> Agent for PersonAgent<F> {
    fn answer(&mut self, request: &mut Request, _allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        for (_, call) in request.calls() {
            let turn = match call {
                Call::Play { .. } => (self.0)(),
                _ => Some(Vec::new()),
            };
            reply.push(turn.as_deref().map_or(Answer::ERROR, Answer::free));
        }
        Ok(())
    }
}
