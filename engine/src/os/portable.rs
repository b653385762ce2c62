//! The [`System`] on POSIX calls alone. It confines nothing, and cannot look into another process.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ChildStdin;

use super::files::Descriptor;
use super::process::{self, ProcessId};
use super::{Activity, Core, CpuClocks, Footprint, Gap, Monitor, Sandbox, System, clocks, worker_process};

pub(super) struct Portable;

impl System for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }

    fn has_sandbox(&self) -> bool {
        false
    }

    fn cpu_clocks(&self) -> CpuClocks {
        if clocks::cpu_clock_is_coarse() { CpuClocks::Coarse } else { CpuClocks::OwnOnly }
    }

    fn gaps(&self) -> Vec<Gap> {
        vec![Gap::Sandbox, Gap::Footprints]
    }

    fn monitor(&self, process: ProcessId) -> Box<dyn Monitor> {
        Box::new(PortableMonitor(process))
    }

    fn processor(&self) -> String {
        format!("{} ({})", std::env::consts::ARCH, std::env::consts::OS)
    }

    fn cores(&self) -> Vec<Core> {
        Vec::new()
    }

    fn keep_to(&self, _: Core) {}

    /// POSIX gives a priority only to a whole process.
    fn lower_priority(&self) {}

    fn memory_left(&self) -> Option<u64> {
        None
    }

    fn threads_left(&self) -> Option<u64> {
        None
    }

    fn sealed_copy(&self, content: &mut dyn Read) -> io::Result<File> {
        let mut file = tempfile::tempfile()?;
        io::copy(content, &mut file)?;
        Ok(file)
    }

    fn files_being_written(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    fn descriptor_path(&self, _: Option<ProcessId>, _: Descriptor) -> Option<PathBuf> {
        None
    }

    fn name_process(&self, _: &CStr) {}

    fn signal_when_parent_ends(&self, _: rustix::process::Signal) -> bool {
        false
    }

    fn adopt_orphans(&self) -> bool {
        false
    }

    fn own_children(&self) -> Vec<ProcessId> {
        Vec::new()
    }

    /// POSIX cannot list descriptors, and nothing is secret from an unconfined player. So this closes only the first
    /// few, which leaves room under a command's limit on open files.
    fn close_all_but(&self, kept: &[Descriptor]) -> io::Result<()> {
        worker_process::close_unless_kept(&Vec::from_iter(0..1024), kept);
        Ok(())
    }

    fn confine(&self, _: Sandbox) -> Vec<Gap> {
        vec![Gap::Sandbox]
    }

    fn make_output_claim_terminal(&self) {}

    fn is_readable_when_confined(&self, _: &Path, _: &[PathBuf]) -> bool {
        false
    }
}

struct PortableMonitor(ProcessId);

impl Monitor for PortableMonitor {
    fn cpu_ns(&self) -> u64 {
        0
    }

    fn queued_ns(&self) -> Option<u64> {
        None
    }

    fn activity(&self) -> Activity {
        Activity::Unknown
    }

    fn footprint(&self) -> Option<Footprint> {
        None
    }

    fn has_children(&self) -> bool {
        false
    }

    fn deleted_file_bytes(&self, _: &Path) -> u64 {
        0
    }

    /// Its keeper has made it the leader of a group.
    fn set_stopped(&self, stopped: bool) {
        let _ = rustix::process::kill_process_group(self.0.0, process::stop_or_continue(stopped));
    }

    fn await_leaving_core(&self) {}

    fn waits_for_input(&self, _: &ChildStdin) -> bool {
        false
    }
}
