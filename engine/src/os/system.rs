//! What each operating system must provide in its own way.

use std::convert::Infallible;
use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command};

use serde::{Deserialize, Serialize};

use super::files::Descriptor;
use super::process::ProcessId;

/// An operating system.
pub(crate) trait System {
    type Monitor: Monitor;

    /// The name of this machine's processor.
    fn processor() -> String;

    /// The cores that this process may use.
    fn cores() -> Vec<Core>;

    /// Keeps the calling thread, and the processes that it starts, on one core. A failure costs only speed.
    fn keep_to(core: Core);

    /// Lets all else go before the calling thread, and the threads that it starts. A failure costs only speed.
    fn lower_priority();

    /// How many more bytes this process and its children can take, within the machine and any container.
    fn memory_left() -> Option<u64>;

    /// How many more threads or processes they can start. It may be less than the truth if it is in the thousands.
    fn threads_left() -> Option<u64>;

    /// Copies `content` into a file that has no name and that nobody can change.
    fn sealed_copy(content: &mut impl Read) -> io::Result<File>;

    /// The files that some process has open for writing, as far as this one may know.
    fn files_being_written() -> Vec<PathBuf>;

    /// A path that leads to this very executable, even if its file has been replaced since it started.
    fn own_executable() -> PathBuf;

    /// A path by which any unconfined process can open a descriptor of `holder` again. With no holder, it leads to
    /// the descriptor of whichever process opens it.
    fn descriptor_path(holder: Option<ProcessId>, descriptor: Descriptor) -> PathBuf;

    /// Sets the name under which `ps` shows this process.
    fn name_process(name: &CStr);

    /// Has this process killed when the thread that started it ends. Fails if the parent is gone already.
    fn end_with(parent: ProcessId) -> io::Result<()>;

    /// Makes this process a *keeper*: it runs `worker`, kills all that the worker leaves running, and ends as it did.
    fn run_keeper(host: ProcessId, worker: Command, duties: &KeeperDuties) -> io::Result<Infallible>;

    /// Tells a keeper to kill its worker.
    fn stop_keeper(keeper: &Child);

    /// Closes every descriptor but `kept`, which must include all that Rust values own.
    fn close_all_but(kept: &[Descriptor]) -> io::Result<()>;

    /// Puts this process, which must have one thread, in the sandbox for good. Names each protection that is missing.
    fn confine(sandbox: Sandbox) -> Vec<String>;

    /// Makes this process's standard output and error claim to be terminals, if the system can. Call it before `confine`.
    fn pass_output_for_terminal();

    /// Whether a process in the sandbox could read this file, if it is also let into `installed`.
    fn is_readable_when_confined(path: &Path, installed: &[PathBuf]) -> bool;

    /// Has this process write one of the messages if it dies of that cause. Call it on the main thread.
    fn report_crashes(messages: CrashMessages);

    /// Whether this thread's last failed call was an allocation.
    fn allocation_failed() -> bool;

    /// Forgets a failed allocation that this thread has survived.
    fn forget_failed_allocation();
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

/// What a keeper does beside ending the worker's processes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct KeeperDuties {
    /// It removes this folder at the end.
    pub folder: Option<std::ffi::OsString>,
    /// It stops a worker that holds more memory than this, since the host looks only while it waits for that worker.
    pub resident_bytes: Option<u64>,
}

/// A view of another process. One that is gone reads as idle and empty.
pub(crate) trait Monitor {
    fn new(process: ProcessId) -> Self;

    /// The CPU time of all its threads. It is exact while they wait, and up to a scheduler tick behind while they run.
    fn cpu_ns(&self) -> u64;

    /// How long its main thread and the calling thread have waited for a core, in all.
    fn queued_ns(&self) -> Option<u64>;

    fn activity(&self) -> Activity;

    fn footprint(&self) -> Footprint;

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

/// Where a dying process writes, and the message for each cause. A signal handler cannot allocate, so they are made
/// beforehand.
pub(crate) struct CrashMessages {
    pub descriptor: Descriptor,
    pub out_of_memory: Vec<u8>,
    pub stack_overflow: Vec<u8>,
}
