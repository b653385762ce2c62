//! The [`System`] on Linux.

mod allowed_calls;
mod filter;
mod limits;
mod monitor;
mod procfs;
mod sandbox;
mod stat_trap;

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::Signal;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::files::Descriptor;
use super::process::ProcessId;
use super::{Core, CpuClocks, Gap, Monitor, Sandbox, System, clocks, worker_process};

pub(super) struct Linux;

impl System for Linux {
    fn name(&self) -> &'static str {
        "linux"
    }

    fn has_sandbox(&self) -> bool {
        true
    }

    fn cpu_clocks(&self) -> CpuClocks {
        if clocks::cpu_clock_is_coarse() { CpuClocks::Coarse } else { CpuClocks::Exact }
    }

    fn gaps(&self) -> Vec<Gap> {
        Vec::new()
    }

    fn monitor(&self, process: ProcessId) -> Box<dyn Monitor> {
        Box::new(monitor::LinuxMonitor::new(process))
    }

    fn processor(&self) -> String {
        procfs::processor()
    }

    fn cores(&self) -> Vec<Core> {
        let allowed = sched_getaffinity(None).unwrap_or_else(|_| CpuSet::new());
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).map(Core).collect()
    }

    fn keep_to(&self, core: Core) {
        let mut only = CpuSet::new();
        only.set(core.0);
        let _ = sched_setaffinity(None, &only);
    }

    fn lower_priority(&self) {
        // On Linux the nice value is a thread's own, whatever POSIX says: see setpriority(2).
        let _ = rustix::process::setpriority_process(None, 19);
    }

    fn memory_left(&self) -> Option<u64> {
        limits::memory_left()
    }

    fn threads_left(&self) -> Option<u64> {
        limits::threads_left()
    }

    fn sealed_copy(&self, content: &mut dyn Read) -> io::Result<File> {
        let mut file =
            File::from(rustix::fs::memfd_create("ringside", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        io::copy(content, &mut file)?;
        rustix::fs::fcntl_add_seals(&file, SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE)?;
        Ok(file)
    }

    fn files_being_written(&self) -> Vec<PathBuf> {
        procfs::files_being_written()
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    fn descriptor_path(&self, holder: Option<ProcessId>, descriptor: Descriptor) -> Option<PathBuf> {
        let holder = holder.map_or("self".into(), |holder| holder.0.as_raw_pid().to_string());
        Some(format!("/proc/{holder}/fd/{descriptor}").into())
    }

    fn name_process(&self, name: &CStr) {
        let _ = rustix::thread::set_name(name);
    }

    fn signal_when_parent_ends(&self, signal: Signal) -> bool {
        rustix::process::set_parent_process_death_signal(Some(signal)).is_ok()
    }

    fn adopt_orphans(&self) -> bool {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok()
    }

    fn own_children(&self) -> Vec<ProcessId> {
        procfs::children(rustix::process::getpid()).into_iter().map(ProcessId).collect()
    }

    fn close_all_but(&self, kept: &[Descriptor]) -> io::Result<()> {
        procfs::open_descriptors().map(|open| worker_process::close_unless_kept(&open, kept))
    }

    fn confine(&self, sandbox: Sandbox) -> Vec<Gap> {
        sandbox::confine(sandbox)
    }

    fn make_output_claim_terminal(&self) {
        let _ = filter::answer_terminal_queries();
    }

    fn is_readable_when_confined(&self, path: &Path, installed: &[PathBuf]) -> bool {
        sandbox::exposes(path, installed)
    }
}
