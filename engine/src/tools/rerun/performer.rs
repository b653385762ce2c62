//! The two ways to reach a strategy: through a worker, or in this process.

use std::time::Duration;

use super::Script;
use crate::agents::worker::child::Callee;
use crate::agents::worker::host::{AgentError, Death, LoadedPlayer, Reply, Worker};
use crate::agents::worker::{Call, Request, StrategySetup};
use crate::error::Result;
use crate::games::FaultKind;
use crate::os::linux::procfs::Footprint;

pub(crate) trait Performer {
    /// Makes one call, and returns the moves if it asks for a turn. After error it must get no further call.
    fn call(&mut self, slot: usize, call: Call) -> Result<Vec<u32>, AgentError>;
}

/// A fresh worker, confined as in a tournament.
pub(crate) struct InWorker {
    worker: Worker,
    limit: Duration,
    memory_mb: u64,
    request: Request,
    reply: Reply,
}

impl InWorker {
    pub fn start(entrant: &LoadedPlayer) -> Result<Self, AgentError> {
        let (limit, memory_mb) = (entrant.terms.clock.limit, entrant.quarters.memory_mb);
        Ok(Self {
            worker: Worker::start(entrant)?,
            limit,
            memory_mb,
            request: Request::default(),
            reply: Reply::default(),
        })
    }

    pub fn footprint(&self) -> Footprint {
        self.worker.footprint()
    }

    /// Feeds a whole game without waiting for each answer, which is far quicker. The strategy must be known to keep
    /// to the script.
    pub fn recite(&mut self, script: &Script) -> Result<(), AgentError> {
        let mut calls = &script.calls()[..];
        while !calls.is_empty() {
            calls = &calls[self.exchange(0, calls)?.len()..];
        }
        Ok(())
    }

    /// The moves from the first of these calls, and from as many more as the worker got to.
    fn exchange(&mut self, slot: usize, calls: &[Call]) -> Result<Vec<Vec<u32>>, AgentError> {
        self.request.clear();
        calls.iter().for_each(|&call| self.request.push(slot, call));
        self.worker.exchange(&mut self.request, self.limit, &mut self.reply)?;
        let turns = match self.reply.is_starved() {
            true => Err(Death::out_of_memory(self.memory_mb)),
            false => {
                calls.iter().zip(self.reply.answers()).map(|(&call, it)| turn(call, it.result, it.moves)).collect()
            }
        };
        turns.map_err(|death| AgentError::Died(Death { output: self.worker.last_output(), ..death }))
    }
}

impl Performer for InWorker {
    fn call(&mut self, slot: usize, call: Call) -> Result<Vec<u32>, AgentError> {
        Ok(self.exchange(slot, &[call])?.concat())
    }
}

/// A strategy in this process, whose crash is ours.
pub(crate) struct InProcess<'a> {
    callee: Box<dyn Callee + 'a>,
    moves: Vec<u32>,
}

impl<'a> InProcess<'a> {
    pub fn new(callee: Box<dyn Callee + 'a>, terms: &StrategySetup) -> Self {
        Self { callee, moves: vec![0; terms.longest_turn()] }
    }
}

impl Performer for InProcess<'_> {
    fn call(&mut self, slot: usize, call: Call) -> Result<Vec<u32>, AgentError> {
        let result = self.callee.call(slot, call, &mut self.moves);
        turn(call, result, &self.moves).map_err(AgentError::Died)
    }
}

fn turn(call: Call, result: i32, moves: &[u32]) -> Result<Vec<u32>, Death> {
    match (call, usize::try_from(result)) {
        (_, Err(_)) => Err(Death::new(FaultKind::Error, format!("the call returned {result}"))),
        (Call::Play { .. }, Ok(count)) => moves.get(..count).map(Vec::from).ok_or_else(|| {
            Death::new(FaultKind::Illegal, format!("it claims {count} moves, which is more than `move_capacity`"))
        }),
        _ => Ok(Vec::new()),
    }
}
