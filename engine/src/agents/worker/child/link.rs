//! The worker's two pipes to the host.

use std::fs::File;
use std::io::{self, Write};

use crate::agents::wire::{self, Inbox, Outbox};
use crate::os::files::Descriptor;
use crate::os::worker_process;

pub(super) struct Link {
    requests: File,
    replies: File,
    pub inbox: Inbox,
    /// The serial number of the last frame that was sent.
    serial: u32,
}

impl Link {
    /// Takes over standard input and output.
    pub fn open() -> io::Result<Self> {
        let (requests, replies) = worker_process::take_pipes()?;
        Ok(Self { requests, replies, inbox: Inbox::default(), serial: 0 })
    }

    /// Waits for a whole frame. False when the host has hung up.
    pub fn receive(&mut self) -> io::Result<bool> {
        while self.inbox.peek(usize::MAX)?.is_none() {
            match self.inbox.read_from(&self.requests) {
                Ok(0) => return Ok(false),
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(true)
    }

    pub fn send(&mut self, outbox: &mut Outbox) -> io::Result<()> {
        self.serial = wire::next_serial(self.serial);
        self.replies.write_all(outbox.seal(self.serial))
    }

    pub fn send_json(&mut self, message: &impl serde::Serialize) -> io::Result<()> {
        self.send(&mut Outbox::json(message)?)
    }

    /// Makes the pipes standard input and output again.
    pub fn give_back(&self) -> io::Result<()> {
        worker_process::return_pipes(&self.requests, &self.replies)
    }

    pub fn reply_descriptor(&self) -> Descriptor {
        worker_process::descriptor_of(&self.replies)
    }

    /// The descriptors that a worker keeps: the standard three, its two pipes, and one more if it is given.
    pub fn descriptors_with(&self, other: Option<Descriptor>) -> Vec<Descriptor> {
        let requests = worker_process::descriptor_of(&self.requests);
        [0, 1, 2, requests, self.reply_descriptor()].into_iter().chain(other).collect()
    }
}

impl From<wire::Garbled> for io::Error {
    fn from(_: wire::Garbled) -> Self {
        io::Error::other("the host's request is garbled")
    }
}
