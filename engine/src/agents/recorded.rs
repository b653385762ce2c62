//! An opponent that makes the turns of stored games again.

use std::collections::HashMap;
use std::time::Duration;

use super::agent::Agent;
use super::death::AgentError;
use super::reply::{Answer, Reply};
use super::request::{Call, Request};

/// One seat's turns in a stored game.
type Turns = std::vec::IntoIter<Vec<u32>>;

pub(crate) struct RecordedAgent {
    /// The games that have not begun yet.
    coming: std::vec::IntoIter<Vec<Vec<u32>>>,
    /// The turns that are left of each open game, by slot.
    open: HashMap<usize, Turns>,
}

impl RecordedAgent {
    /// Takes its turns in each game, in the order in which the games will begin.
    pub fn new(games: Vec<Vec<Vec<u32>>>) -> Self {
        Self { coming: games.into_iter(), open: HashMap::new() }
    }
}

impl Agent for RecordedAgent {
    /// A call that the record has no answer to is an error, which ends the game.
    fn answer(&mut self, request: &mut Request, _allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        for (slot, call) in request.calls() {
            let turn = match call {
                Call::Begin { .. } => {
                    self.open.insert(slot, self.coming.next().unwrap_or_default().into_iter());
                    Some(Vec::new())
                }
                Call::Play { .. } => self.open.get_mut(&slot).and_then(Iterator::next),
                Call::End { .. } => Some(Vec::new()),
            };
            reply.push(turn.as_deref().map_or(Answer::ERROR, Answer::free));
        }
        Ok(())
    }
}
