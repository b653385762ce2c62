//! What host and worker tell each other apart from calls. No seed, board or path of the tournament is in it.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::agents::strategy::{StrategyInfo, StrategySetup};
use crate::config::{CommandLine, Isolation};
use crate::os::files::Descriptor;
use crate::os::process::Exit;

/// The host's first message.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct WorkerSetup {
    pub isolation: Isolation,
    pub memory_bytes: u64,
    pub program: WorkerProgram,
    /// The inherited snapshot of the `data` file.
    pub data: Option<Descriptor>,
    /// With `None`, the worker only lists its strategies.
    pub strategy: Option<StrategySetup>,
}

/// What a worker is to run.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum WorkerProgram {
    Library(LibrarySetup),
    Command(CommandLine),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct LibrarySetup {
    /// The inherited snapshot of the library, or `None` for the built-in strategies.
    pub snapshot: Option<Descriptor>,
    /// Whether the library's calls go to its own functions before the C library's.
    pub binds_itself: bool,
    /// Libraries outside the system's folders that it needs.
    pub dependencies: Vec<OsString>,
    pub may_set_timers: bool,
}

/// The worker's first message. It is sent before the plugin is loaded, and so can be believed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    /// The process whose time and memory are the player's.
    pub pid: u32,
    pub missing_protections: Vec<String>,
}

/// The worker's second message: its strategies (none, if it was told to open one), or why it cannot play.
pub(super) type Loaded = Result<Vec<StrategyInfo>, String>;

/// Why a worker can answer no more. It is the worker's last message, and may come at any time.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Failure {
    OutOfMemory,
    StackOverflow,
    /// Its command has ended, with no answer to the request `asked`.
    Exited {
        exit: Exit,
        asked: String,
    },
    /// Its command wrote something that the line protocol does not allow.
    Garbled(String),
    /// Its command would never have answered.
    Silent(String),
}
