//! The worker of a command player: a bridge between the host's frames and the program's lines.
//!
//! The host is given the program's process to watch, so the bridge's own time and memory are nobody's.

mod dialogue;
mod protocol;

use std::io;
use std::time::Instant;

use dialogue::Dialogue;
use protocol::{Answer, Declarations};

use super::Link;
use crate::agents::worker::setup::{Breach, Hello, Loaded, Setup, StrategySetup};
use crate::agents::worker::wire::{self, Call, Entry, Outbox};
use crate::config::{ClockKind, CommandLine};
use crate::os::linux::startup;

/// Why the bridge stops before the host has hung up.
enum Stop {
    Breach(Breach),
    Link(io::Error),
}

impl From<Breach> for Stop {
    fn from(breach: Breach) -> Self {
        Self::Breach(breach)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Link(error)
    }
}

/// Starts the program, and serves until the host hangs up or the program breaks the protocol.
pub(super) fn serve(link: &mut Link, setup: &Setup, command: &CommandLine) -> io::Result<()> {
    let kept = [0, 1, 2].into_iter().chain(link.descriptors()).chain(setup.data);
    startup::close_all_but(&kept.collect::<Vec<_>>())?;
    startup::limit_resources(setup.memory_bytes)?;
    startup::pass_on_default_interrupts()?;
    let started = Dialogue::start(command);
    let pid = started.as_ref().map_or_else(|_| rustix::process::getpid(), Dialogue::pid).as_raw_pid();
    link.send(&mut Outbox::json(&Hello { pid, missing_protections: Vec::new() })?)?;
    let mut dialogue = match started {
        Ok(dialogue) => dialogue,
        Err(cause) => return link.send(&mut Outbox::json(&Loaded::Err(cause))?),
    };
    match converse(link, setup, &mut dialogue) {
        Ok(()) => dialogue.hang_up(),
        Err(Stop::Breach(breach)) => {
            dialogue.cut_off();
            link.send_as(wire::BREACH, &mut Outbox::json(&breach)?)?;
            // While the bridge lives the program is not reaped, so the host can still read its clock.
            while link.receive()? {
                link.inbox.advance();
            }
            Ok(())
        }
        Err(Stop::Link(error)) => Err(error),
    }
}

fn converse(link: &mut Link, setup: &Setup, dialogue: &mut Dialogue) -> Result<(), Stop> {
    let loaded = load(setup, dialogue)?;
    dialogue.settle();
    link.send(&mut Outbox::json(&loaded)?)?;
    let Some(terms) = setup.terms.as_ref().filter(|_| loaded.is_ok()) else { return Ok(()) };
    let mut reply = Outbox::default();
    while link.receive()? {
        // A command has one game open, so a request holds one call.
        let (_, call) = Entry::take(&mut link.inbox.payload()).and_then(Call::decode).map_err(io::Error::from)?;
        reply.clear();
        relay(call, terms, dialogue, &mut reply)?;
        reply.push(Entry { head: 0, value: 0, words: &[] });
        link.inbox.advance();
        link.send(&mut reply)?;
    }
    Ok(())
}

/// Asks what the program offers, and opens one of those if there are terms.
fn load(setup: &Setup, dialogue: &mut Dialogue) -> Result<Loaded, Breach> {
    dialogue.say(protocol::HELLO);
    let mut declarations = Declarations::default();
    let offers = loop {
        match declarations.take(&dialogue.listen()?)? {
            Some(Ok(offers)) => break offers,
            Some(refusal) => return Ok(refusal),
            None => {}
        }
    };
    let Some(terms) = &setup.terms else { return Ok(Ok(offers)) };
    let Some(offer) = offers.get(terms.strategy) else { return Ok(Err("it no longer lists this strategy".into())) };
    // Through the bridge's own descriptor, the file also opens in a process that a wrapper has started.
    let data = setup.data.map(|descriptor| format!("/proc/{}/fd/{descriptor}", std::process::id()));
    dialogue.say(&protocol::open(offer, &terms.params, data.as_deref()));
    Ok(match protocol::acknowledgement("open", &dialogue.listen()?)? {
        Answer::Done(_) => Ok(Vec::new()),
        Answer::Error(text) => Err(format!("it answered `open` with an error: {text}")),
    })
}

/// Makes one call, and adds its entry to the reply.
fn relay(call: Call, terms: &StrategySetup, dialogue: &mut Dialogue, reply: &mut Outbox) -> Result<(), Breach> {
    let (request, asked) = (protocol::request(call, terms), Instant::now());
    dialogue.say(&request);
    let line = dialogue.listen()?;
    let value = match terms.clock.kind {
        ClockKind::Wall => asked.elapsed().as_nanos() as u64,
        // The host reads the program's CPU clock itself.
        ClockKind::Cpu => {
            dialogue.settle();
            0
        }
    };
    let (result, moves) = match protocol::answer(call, &line)? {
        Answer::Done(moves) => (moves.len() as i32, moves),
        Answer::Error(text) => {
            eprintln!("{text}");
            (-1, Vec::new())
        }
    };
    let words = if moves.len() <= terms.longest_turn() { &moves[..] } else { &[] };
    reply.push(Entry { head: result as u32, value, words });
    Ok(())
}
