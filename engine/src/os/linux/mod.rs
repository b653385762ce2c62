//! The [`System`] on Linux.

mod allowed_calls;
mod crash_report;
mod filter;
mod keeper;
mod limits;
mod monitor;
mod procfs;
mod sandbox;
mod stat_trap;

use std::convert::Infallible;
use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::Signal;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::files::Descriptor;
use super::process::ProcessId;
use super::{Core, CrashMessages, KeeperDuties, Sandbox, System, worker_process};

pub(crate) struct Linux;

impl System for Linux {
    type Monitor = monitor::LinuxMonitor;

    fn processor() -> String {
        procfs::processor()
    }

    fn cores() -> Vec<Core> {
        let allowed = sched_getaffinity(None).unwrap_or_else(|_| CpuSet::new());
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).map(Core).collect()
    }

    fn keep_to(core: Core) {
        let mut only = CpuSet::new();
        only.set(core.0);
        let _ = sched_setaffinity(None, &only);
    }

    fn lower_priority() {
        // On Linux the nice value is a thread's own, whatever POSIX says: see setpriority(2).
        let _ = rustix::process::setpriority_process(None, 19);
    }

    fn memory_left() -> Option<u64> {
        limits::memory_left()
    }

    fn threads_left() -> Option<u64> {
        limits::threads_left()
    }

    fn sealed_copy(content: &mut impl Read) -> io::Result<File> {
        let mut file =
            File::from(rustix::fs::memfd_create("ringside", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        io::copy(content, &mut file)?;
        rustix::fs::fcntl_add_seals(&file, SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE)?;
        Ok(file)
    }

    fn files_being_written() -> Vec<PathBuf> {
        procfs::files_being_written()
    }

    fn own_executable() -> PathBuf {
        "/proc/self/exe".into()
    }

    fn descriptor_path(holder: Option<ProcessId>, descriptor: Descriptor) -> PathBuf {
        let holder = holder.map_or("self".into(), |holder| holder.0.as_raw_pid().to_string());
        format!("/proc/{holder}/fd/{descriptor}").into()
    }

    fn name_process(name: &CStr) {
        let _ = rustix::thread::set_name(name);
    }

    fn end_with(parent: ProcessId) -> io::Result<()> {
        keeper::signal_when_parent_ends(parent, Signal::KILL)
    }

    fn run_keeper(host: ProcessId, worker: Command, duties: &KeeperDuties) -> io::Result<Infallible> {
        keeper::run(host, worker, duties)
    }

    fn stop_keeper(keeper: &Child) {
        keeper::stop(keeper);
    }

    fn close_all_but(kept: &[Descriptor]) -> io::Result<()> {
        procfs::open_descriptors().map(|open| worker_process::close_unless_kept(&open, kept))
    }

    fn confine(sandbox: Sandbox) -> Vec<String> {
        sandbox::confine(sandbox)
    }

    fn pass_output_for_terminal() {
        let _ = filter::answer_terminal_queries();
    }

    fn is_readable_when_confined(path: &Path, installed: &[PathBuf]) -> bool {
        sandbox::exposes(path, installed)
    }

    fn report_crashes(messages: CrashMessages) {
        crash_report::install(messages);
    }

    fn allocation_failed() -> bool {
        crash_report::allocation_failed()
    }

    fn forget_failed_allocation() {
        crash_report::forget_failed_allocation();
    }
}
