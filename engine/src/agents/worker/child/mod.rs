//! The worker's end: confine the process, load the plugin, and answer requests until the host hangs up.

mod classic;
mod command;
mod instance;
mod library;
mod session;
mod stopwatch;

use std::fs::File;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, RawFd};

pub(crate) use library::Library;
use rustix::process::{Pid, Signal};
pub(super) use session::MAX_BATCH_NS;
pub(super) use stopwatch::LONG_CALL_NS;

use super::setup::{Hello, Loaded, Setup};
use super::wire::{self, Call, Inbox, Outbox};
use crate::config::Isolation;
use crate::os::linux::last_words::LastWords;
use crate::os::linux::{sandbox, startup};

/// An opened strategy.
pub(crate) trait Callee {
    /// Makes one call for the game in `slot`, and returns its result. `moves` has room for the longest turn.
    fn call(&mut self, slot: usize, call: Call, moves: &mut [u32]) -> i32;
}

/// The two pipes to the host.
struct Link {
    requests: File,
    replies: File,
    inbox: Inbox,
    sent: u32,
}

impl Link {
    /// Waits for a whole frame. False when the host has hung up.
    fn receive(&mut self) -> io::Result<bool> {
        while self.inbox.peek(usize::MAX)?.is_none() {
            match self.inbox.read_from(&self.requests) {
                Ok(0) => return Ok(false),
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(true)
    }

    fn send(&mut self, outbox: &mut Outbox) -> io::Result<()> {
        self.sent = wire::next_serial(self.sent);
        self.send_as(self.sent, outbox)
    }

    fn send_as(&mut self, serial: u32, outbox: &mut Outbox) -> io::Result<()> {
        self.replies.write_all(outbox.seal(serial))
    }

    fn descriptors(&self) -> [RawFd; 2] {
        [self.requests.as_raw_fd(), self.replies.as_raw_fd()]
    }
}

impl From<wire::Garbled> for io::Error {
    fn from(_: wire::Garbled) -> Self {
        io::Error::other("the host's request is garbled")
    }
}

/// The whole life of a worker process.
pub(crate) fn serve(parent: Pid) -> io::Result<()> {
    startup::tie_to(parent, Signal::KILL)?;
    startup::leave_interrupts_to_host();
    let (requests, replies) = startup::take_pipes()?;
    // The pipes stay open until the exit, since the host kills a worker that closes them, and a plugin may have exit
    // handlers to run.
    let mut link = ManuallyDrop::new(Link { requests, replies, inbox: Inbox::default(), sent: 0 });
    if !link.receive()? {
        return Ok(());
    }
    let setup: Setup = wire::json(link.inbox.payload())?;
    link.inbox.advance();
    if let Some(command) = &setup.command {
        return command::serve(&mut link, &setup, command);
    }

    let data = setup.data.map(startup::map_snapshot).transpose()?;
    let pipes = link.descriptors();
    startup::close_all_but(&[0, 1, 2].into_iter().chain(pipes).chain(setup.library).collect::<Vec<_>>())?;
    let words = |serial| Outbox::default().seal(serial).to_vec();
    LastWords {
        descriptor: pipes[1],
        out_of_memory: words(wire::OUT_OF_MEMORY),
        stack_overflow: words(wire::STACK_OVERFLOW),
    }
    .prepare();
    startup::limit_resources(setup.memory_bytes)?;
    let missing_protections = match setup.isolation {
        Isolation::Sandbox => sandbox::confine(&setup.dependencies),
        Isolation::Process => Vec::new(),
    };
    link.send(&mut Outbox::json(&Hello { pid: std::process::id() as i32, missing_protections })?)?;

    // From here on, the plugin's code may have run.
    let library = setup.library.map_or_else(Library::built_in, |file| {
        Library::load(format!("/proc/self/fd/{file}").as_ref(), setup.binds_itself)
    });
    let Some(terms) = &setup.terms else {
        let loaded: Loaded = library.map(|library| library.offers());
        return link.send(&mut Outbox::json(&loaded)?);
    };
    match library.and_then(|library| library.open(terms, data.as_deref())) {
        Ok(mut callee) => session::run(&mut link, terms, &mut *callee, stopwatch::OwnClocks),
        Err(cause) => link.send(&mut Outbox::json(&Loaded::Err(cause))?),
    }
}
