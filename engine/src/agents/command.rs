//! A program that speaks the line protocol. Its worker is a bridge that runs none of its code, and so needs no audit.

use std::time::Duration;

use super::agent::{Agent, MemoryUse};
use super::death::AgentError;
use super::reply::Reply;
use super::request::Request;
use super::worker::host::Worker;
use crate::config::ClockKind;

pub(super) struct CommandAgent(pub Worker);

impl Agent for CommandAgent {
    fn answer(&mut self, request: &mut Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        let exchange = self.0.exchange(request, allowed, reply)?;
        // Under the wall clock, the bridge has timed the call.
        if self.0.clock.kind == ClockKind::Cpu {
            reply.charge(exchange.cpu_ns.end() - exchange.cpu_ns.start());
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.0.pause();
    }

    fn memory(&self) -> Option<MemoryUse> {
        Some(self.0.memory())
    }

    fn last_output(&mut self) -> String {
        self.0.last_output()
    }

    fn forget_output(&mut self) {
        self.0.forget_output();
    }
}
