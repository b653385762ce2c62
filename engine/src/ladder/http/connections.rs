//! The open connections. When there are too many, an old one makes room, so that holding many open shuts nobody out.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;
use tokio::task::AbortHandle;

use crate::os::process;

const MOST_CONNECTIONS: u64 = 512;
/// Connections take at most one in so many of the descriptors, and the workers have the rest.
const DESCRIPTOR_SHARE: u64 = 4;

/// Keeps a connection from being closed for another's sake.
#[derive(Clone, Default)]
pub(super) struct Protection(Arc<AtomicBool>);

impl Protection {
    /// Call this only for an entrant's upload, of which each has one at a time.
    pub fn grant(&self) {
        self.0.store(true, Relaxed);
    }

    fn is_granted(&self) -> bool {
        self.0.load(Relaxed)
    }
}

pub(super) struct Connections {
    /// The oldest comes first.
    open: Vec<Connection>,
    most: usize,
}

struct Connection {
    peer: IpAddr,
    task: AbortHandle,
    protection: Protection,
}

impl Connections {
    pub fn new() -> Self {
        let most = MOST_CONNECTIONS.min(process::open_files_allowed() / DESCRIPTOR_SHARE);
        Self { open: Vec::new(), most: most as usize }
    }

    pub fn add<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        peer: IpAddr,
        serve_connection: impl FnOnce(Protection) -> F,
    ) {
        self.open.retain(|connection| !connection.task.is_finished());
        if self.open.len() >= self.most {
            self.close_one();
        }
        let protection = Protection::default();
        let task = tokio::spawn(serve_connection(protection.clone())).abort_handle();
        self.open.push(Connection { peer, task, protection });
    }

    /// Closes the oldest connection of the peer that has the most.
    fn close_one(&mut self) {
        let counts = self.open.iter().counts_by(|connection| connection.peer);
        let closable = self.open.iter().enumerate().filter(|(_, connection)| !connection.protection.is_granted());
        // Of equal ones `max_by_key` takes the last, which in this order is the oldest.
        if let Some((index, _)) = closable.rev().max_by_key(|(_, connection)| counts[&connection.peer]) {
            self.open.remove(index).task.abort();
        }
    }
}
