//! What host and worker tell each other apart from calls. No seed, board or path of the tournament is in it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::agents::strategy::{StrategyInfo, StrategySetup};
use crate::config::{CommandLine, Isolation};
use crate::input::paths;
use crate::os::Gap;
use crate::os::files::Descriptor;

/// A worker that cannot become its command writes this, and then the cause, in place of the command's first line.
pub(super) const NOT_STARTED: char = '\0';
/// Java prints this whenever it is told of the memory limit, and it is of no use to a player's author.
pub(super) const JAVA_GREETING: &str = "Picked up JAVA_TOOL_OPTIONS:";

/// The host's first message.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct WorkerSetup {
    pub isolation: Isolation,
    pub memory_bytes: u64,
    pub program: WorkerProgram,
    /// The inherited snapshot of a library, or of a zip of the files that a command or a build works on.
    pub code: Option<Descriptor>,
    /// Where the loader finds that library.
    pub library_path: Option<OsString>,
    /// The inherited snapshot of the `data` file.
    pub data: Option<Descriptor>,
    /// Where that zip is unpacked, and where a snapshot is copied to if descriptors have no paths.
    pub folder: Option<WorkerFolder>,
    /// What it may read beside the system's folders: the libraries that a library needs, or a language's installation.
    pub installed: Vec<OsString>,
    /// With `None`, a library only lists its strategies.
    pub strategy: Option<StrategySetup>,
    /// Whether all that a library prints must reach the host before the reply does.
    pub attributes_output: bool,
    /// Whether a library's calls are timed on the wall clock, whichever clock the tournament has.
    pub has_coarse_cpu_clock: bool,
}

/// What a worker is to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum WorkerProgram {
    /// With no `code`, it is the built-in strategies.
    Library(LibrarySetup),
    /// With `code`, it runs among those files and not in its own folder.
    Command(CommandLine),
    /// Each step is a program and its arguments.
    Build(Vec<Vec<String>>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LibrarySetup {
    /// Whether the library's calls go to its own functions before the C library's.
    pub binds_itself: bool,
    pub may_set_timers: bool,
    pub is_free_pascal: bool,
}

/// A folder that only one worker has, and that is removed when it ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct WorkerFolder(#[serde(with = "paths")] pub PathBuf);

impl WorkerFolder {
    /// The most that a command may keep in its scratch folder.
    pub const COMMAND_SCRATCH_BYTES: u64 = 32 << 20;
    /// The most that a build's files may come to.
    pub const BUILD_BYTES: u64 = 500 << 20;

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// The working folder, with the player's own files.
    pub fn own(&self) -> PathBuf {
        self.0.join("own")
    }

    pub fn scratch(&self) -> PathBuf {
        self.0.join("scratch")
    }
}

/// The worker's first message. It is sent before the plugin is loaded, and so can be believed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    /// The process whose time and memory are the player's.
    pub pid: u32,
    pub gaps: Vec<Gap>,
}

/// A library's second message: its strategies (none, if it was told to open one), or why it cannot play.
pub(super) type Loaded = Result<Vec<StrategyInfo>, Refusal>;

/// Why a library did not load or open.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Refusal {
    pub cause: String,
    /// Whether it would fare no better outside the sandbox.
    pub fails_unconfined_too: bool,
}

/// A bare cause is a flaw of the library itself.
impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self { cause, fails_unconfined_too: true }
    }
}

/// A build's second and last message: a zip in Base64 of what it has made, or its compiler's complaint.
pub(super) type Built = Result<String, String>;

/// Why a library's worker can answer no more. It is its last message, and may come at any time.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Failure {
    OutOfMemory,
    StackOverflow,
}
