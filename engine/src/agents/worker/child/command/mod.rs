//! The worker of a command player: a bridge between the host's frames and the program's lines.
//!
//! The host is given the program's process to watch, so no player is charged for the bridge's own time and memory.

mod program;
mod protocol;

use std::io;
use std::time::Instant;

use program::RunningProgram;
use protocol::{Declarations, Response};

use super::link::Link;
use crate::agents::wire::{self, Entry, Outbox};
use crate::agents::worker::messages::{Failure, Hello, Loaded, WorkerSetup};
use crate::agents::{Call, StrategySetup};
use crate::config::{ClockKind, CommandLine};
use crate::os::{Os, System, worker_process};

/// Why the bridge stops before the host has hung up.
enum Stop {
    Failure(Failure),
    Link(io::Error),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Link(error)
    }
}

/// Starts the program, and serves until the host hangs up or the program breaks the protocol.
pub(super) fn serve(link: &mut Link, setup: &WorkerSetup, command: &CommandLine) -> io::Result<()> {
    Os::close_all_but(&link.descriptors_with(setup.data))?;
    worker_process::limit_resources(setup.memory_bytes)?;
    worker_process::pass_on_default_interrupts()?;
    let started = RunningProgram::start(command);
    let pid = started.as_ref().map_or_else(|_| std::process::id(), RunningProgram::pid);
    link.send_json(&Hello { pid, missing_protections: Vec::new() })?;
    let mut program = match started {
        Ok(program) => program,
        Err(cause) => return link.send_json(&Loaded::Err(cause)),
    };
    match relay_requests(link, setup, &mut program) {
        Ok(()) => program.close(),
        Err(Stop::Failure(failure)) => {
            program.kill();
            link.send_as(wire::FAILURE, &mut Outbox::json(&failure)?)?;
            // While the bridge lives the program is not reaped, so the host can still read its clock.
            while link.receive()? {
                link.inbox.advance();
            }
            Ok(())
        }
        Err(Stop::Link(error)) => Err(error),
    }
}

fn relay_requests(link: &mut Link, setup: &WorkerSetup, program: &mut RunningProgram) -> Result<(), Stop> {
    let loaded = load(setup, program)?;
    program.await_idle();
    link.send_json(&loaded)?;
    let Some(strategy) = setup.strategy.as_ref().filter(|_| loaded.is_ok()) else { return Ok(()) };
    let mut reply = Outbox::default();
    while link.receive()? {
        // A command has one game open, so a request holds one call.
        let (_, call) = Entry::take(&mut link.inbox.payload()).and_then(Call::decode).map_err(io::Error::from)?;
        reply.clear();
        relay(call, strategy, program, &mut reply)?;
        reply.push(Entry { head: 0, value: 0, words: &[] });
        link.inbox.advance();
        link.send(&mut reply)?;
    }
    Ok(())
}

/// Asks which strategies the program has, and opens one of those if the host has named one.
fn load(setup: &WorkerSetup, program: &mut RunningProgram) -> Result<Loaded, Failure> {
    program.send(protocol::HELLO);
    let mut declarations = Declarations::default();
    let strategies = loop {
        match declarations.take(&program.read_line()?)? {
            Some(Ok(strategies)) => break strategies,
            Some(refusal) => return Ok(refusal),
            None => {}
        }
    };
    let Some(strategy) = &setup.strategy else { return Ok(Ok(strategies)) };
    let Some(info) = strategies.get(strategy.strategy) else {
        return Ok(Err("it no longer lists this strategy".into()));
    };
    let data = setup.data.map(|descriptor| Os::descriptor_path_for_child(descriptor).display().to_string());
    program.send(&protocol::open(info, &strategy.params, data.as_deref()));
    Ok(match protocol::acknowledgement("open", &program.read_line()?)? {
        Response::Done(_) => Ok(Vec::new()),
        Response::Error(text) => Err(format!("it answered `open` with an error: {text}")),
    })
}

/// Makes one call, and adds its entry to the reply.
fn relay(
    call: Call,
    strategy: &StrategySetup,
    program: &mut RunningProgram,
    reply: &mut Outbox,
) -> Result<(), Failure> {
    let request = protocol::request(call, strategy);
    let asked = Instant::now();
    program.send(&request);
    let line = program.read_line()?;
    let value = match strategy.clock.kind {
        ClockKind::Wall => asked.elapsed().as_nanos() as u64,
        // The host reads the program's CPU clock itself.
        ClockKind::Cpu => {
            program.await_idle();
            0
        }
    };
    let (result, moves) = match protocol::answer(call, &line)? {
        Response::Done(moves) => (moves.len() as i32, moves),
        Response::Error(text) => {
            eprintln!("{text}");
            (-1, Vec::new())
        }
    };
    let words = if moves.len() <= strategy.longest_turn() { &moves[..] } else { &[] };
    reply.push(Entry { head: result as u32, value, words });
    Ok(())
}
