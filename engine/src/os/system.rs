//! What each operating system must provide in its own way.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ChildStdin;

use rustix::process::Signal;

use super::Gap;
use super::files::Descriptor;
use super::process::ProcessId;

/// A *back end*: what one kind of operating system does for the engine.
pub(crate) trait System: Sync {
    fn name(&self) -> &'static str;

    /// Whether it tries to confine players at all. A kernel may still lack a part of the sandbox.
    fn has_sandbox(&self) -> bool;

    fn cpu_clocks(&self) -> CpuClocks;

    /// What it lacks on any machine, its clocks apart. Each worker finds out what it lacks on this one.
    fn gaps(&self) -> Vec<Gap>;

    fn monitor(&self, process: ProcessId) -> Box<dyn Monitor>;

    /// The name of this machine's processor.
    fn processor(&self) -> String;

    /// The cores that this process may use.
    fn cores(&self) -> Vec<Core>;

    /// Keeps the calling thread, and the processes that it starts, on one core. A failure costs only speed.
    fn keep_to(&self, core: Core);

    /// Lets all else go before the calling thread, and the threads that it starts. A failure costs only speed.
    fn lower_priority(&self);

    /// How many more bytes this process and its children can take, within the machine and any container.
    fn memory_left(&self) -> Option<u64>;

    /// How many more threads or processes they can start. It may be less than the truth if it is in the thousands.
    fn threads_left(&self) -> Option<u64>;

    /// Copies `content` into a file that has no name, and that no confined process can change.
    fn sealed_copy(&self, content: &mut dyn Read) -> io::Result<File>;

    /// The files that some process has open for writing, as far as this one may know.
    fn files_being_written(&self) -> Vec<PathBuf>;

    /// A path that leads to this very executable, if possible even when its file has been replaced since it started.
    fn own_executable(&self) -> io::Result<PathBuf>;

    /// A path by which any unconfined process can open a descriptor of `holder` again. With no holder, it leads to
    /// the descriptor of whichever process opens it. `None` if descriptors have no paths.
    fn descriptor_path(&self, holder: Option<ProcessId>, descriptor: Descriptor) -> Option<PathBuf>;

    /// Sets the name under which `ps` shows this process.
    fn name_process(&self, name: &CStr);

    /// Has this process sent `signal` when the thread that started it ends. Returns false if the system cannot.
    fn signal_when_parent_ends(&self, signal: Signal) -> bool;

    /// Makes this process the parent of its descendants once they are orphaned. Returns false if the system cannot.
    fn adopt_orphans(&self) -> bool;

    /// The children of this process, if it can adopt orphans.
    fn own_children(&self) -> Vec<ProcessId>;

    /// Closes every descriptor but `kept`, which must include all that Rust values own.
    fn close_all_but(&self, kept: &[Descriptor]) -> io::Result<()>;

    /// Puts this process, which must have one thread, in the sandbox for good. Names each protection that is missing.
    fn confine(&self, sandbox: Sandbox) -> Vec<Gap>;

    /// Makes this process's standard output and error claim to be terminals, if the system can. Call it before `confine`.
    fn make_output_claim_terminal(&self);

    /// Whether a process in the sandbox could read this file, if it is also let into `installed`.
    fn is_readable_when_confined(&self, path: &Path, installed: &[PathBuf]) -> bool;
}

impl dyn System {
    /// All that it is known to lack before a worker has started.
    pub fn known_gaps(&self) -> Vec<Gap> {
        let of_clocks = match self.cpu_clocks() {
            CpuClocks::Exact => None,
            CpuClocks::OwnOnly => Some(Gap::OthersCpuClocks),
            CpuClocks::Coarse => Some(Gap::FineCpuClock),
        };
        self.gaps().into_iter().chain(of_clocks).collect()
    }
}

/// Whose CPU time a process can read finely enough to charge a call by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CpuClocks {
    /// Its own, and any other process's.
    Exact,
    OwnOnly,
    /// Nobody's, since the clocks advance in large steps.
    Coarse,
}

/// What a confined process is for, which decides what it may do.
#[derive(Clone, Copy)]
pub(crate) enum Sandbox<'a> {
    /// It reads only libraries. Unless it `may_set_timers`, it has no way to send itself SIGKILL.
    Library { dependencies: &'a [PathBuf], may_set_timers: bool },
    /// It becomes a program that uses files. It can start no process, and has no way to send itself SIGKILL.
    Command(Folders<'a>),
    /// It starts compilers.
    Build(Folders<'a>),
}

/// The files that a confined program may use, beside the system's programs and libraries.
#[derive(Clone, Copy)]
pub(crate) struct Folders<'a> {
    /// Its language's installation, to read and to run.
    pub installed: &'a [PathBuf],
    /// Its own files, which a command may read and run, and a build may read and write.
    pub own: &'a Path,
    pub scratch: &'a Path,
}

/// A view of another process. One that is gone reads as idle and empty.
pub(crate) trait Monitor {
    /// The CPU time of all its threads. It is exact while they wait, and up to a scheduler tick behind while they run.
    /// It is 0 if the system has only [`CpuClocks::OwnOnly`].
    fn cpu_ns(&self) -> u64;

    /// How long its main thread and the calling thread have waited for a core, in all.
    fn queued_ns(&self) -> Option<u64>;

    fn activity(&self) -> Activity;

    /// `None` if the system does not tell.
    fn footprint(&self) -> Option<Footprint>;

    fn has_children(&self) -> bool;

    /// The size of the deleted files of `folder`'s file system that it holds. It is `u64::MAX` if that cannot be told.
    fn deleted_file_bytes(&self, folder: &Path) -> u64;

    /// Stops or continues it, and its whole process group if it leads one.
    fn set_stopped(&self, stopped: bool);

    /// Waits a moment for it to leave its core, after which [`Monitor::cpu_ns`] is exact.
    fn await_leaving_core(&self);

    /// Whether it can do nothing until more is written to its standard input. False if that cannot be told.
    fn waits_for_input(&self, input: &ChildStdin) -> bool;
}

/// A core, by the system's number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core(pub(super) usize);

/// The most that any of a process's threads is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Activity {
    /// The system does not tell.
    Unknown,
    Blocked,
    /// Stopped by a signal.
    Stopped,
    /// On a core, waiting for one, or held by a debugger.
    Runnable,
}

/// A process's memory, in bytes, and its threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    /// What it has written to and still holds.
    pub resident: u64,
    /// What it may write to, which is what counts against a library's memory limit.
    pub writable: u64,
    pub peak_address_space: u64,
    /// What it has in memory of files that it has mapped.
    pub resident_files: u64,
    /// The most that `resident` and `resident_files` have been together.
    pub peak_with_files: u64,
    pub threads: u64,
}
