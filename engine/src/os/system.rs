//! What each operating system must provide in its own way.

use std::convert::Infallible;
use std::ffi::{CStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command};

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

    /// How many more bytes this process and its children can take, within the machine and any container.
    fn memory_left() -> Option<u64>;

    /// How many more threads or processes they can start. It may be less than the truth if it is in the thousands.
    fn threads_left() -> Option<u64>;

    /// Copies `content` into a file that has no name and that nobody can change.
    fn sealed_copy(content: &mut impl Read) -> io::Result<File>;

    /// Whether a file is on a network file system.
    fn is_on_network(file: &File) -> bool;

    /// A path that leads to this very executable, even if its file has been replaced since it started.
    fn own_executable() -> PathBuf;

    /// A path by which this process can open one of its descriptors again.
    fn descriptor_path(descriptor: Descriptor) -> PathBuf;

    /// A path by which a child can open a descriptor of this process, even through a wrapper that closes descriptors.
    fn descriptor_path_for_child(descriptor: Descriptor) -> PathBuf;

    /// Sets the name under which `ps` shows this process.
    fn name_process(name: &CStr);

    /// Has this process killed when the thread that started it ends. Fails if the parent is gone already.
    fn end_with(parent: ProcessId) -> io::Result<()>;

    /// Makes this process a *keeper*: it runs `worker`, kills all that the worker leaves running, and ends as it did.
    fn run_keeper(host: ProcessId, worker: Command) -> io::Result<Infallible>;

    /// Tells a keeper to kill its worker.
    fn stop_keeper(keeper: &Child);

    /// Closes every descriptor but `kept`, which must include all that Rust values own.
    fn close_all_but(kept: &[Descriptor]) -> io::Result<()>;

    /// Puts this process, which must have one thread, in the sandbox for good. Names each protection that is missing.
    /// Unless it `may_set_timers`, the process then has no way to send itself SIGKILL.
    fn confine(also_readable: &[OsString], may_set_timers: bool) -> Vec<String>;

    /// Whether a process in the sandbox could read this file.
    fn is_readable_when_confined(path: &Path) -> bool;

    /// Has this process write one of the messages if it dies of that cause. Call it on the main thread.
    fn report_crashes(messages: CrashMessages);

    /// Whether this thread's last failed call was an allocation.
    fn allocation_failed() -> bool;

    /// Forgets a failed allocation that this thread has survived.
    fn forget_failed_allocation();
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
    /// What counts against its memory limit.
    pub writable: u64,
    pub peak_address_space: u64,
    pub threads: u64,
}

/// Where a dying process writes, and the message for each cause. A signal handler cannot allocate, so they are made
/// beforehand.
pub(crate) struct CrashMessages {
    pub descriptor: Descriptor,
    pub out_of_memory: Vec<u8>,
    pub stack_overflow: Vec<u8>,
}
