//! The [`Monitor`] on Linux, which reads /proc and the process's CPU clock.
#![allow(unsafe_code)]

use std::cell::OnceCell;
use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::process::ChildStdin;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, kill_process, kill_process_group, pidfd_open, pidfd_send_signal};

use super::procfs;
use crate::os::process::{ProcessId, stop_or_continue};
use crate::os::{Activity, Footprint, Monitor, clocks};

/// This is many times what a program takes to get from writing a line to waiting for the next.
const LEAVING_CORE: Duration = Duration::from_micros(200);

pub(super) struct LinuxMonitor {
    pid: Pid,
    /// Signals go through this, so that they cannot reach a stranger that has been given the same number.
    handle: Result<OwnedFd, Errno>,
    leads_group: bool,
    cpu_clock: Option<libc::clockid_t>,
    /// Its `stat` file stays open once it has been needed, since it is then read after every call.
    stat: OnceCell<Option<File>>,
}

struct Stat {
    is_runnable: bool,
    threads: usize,
    /// Where its main thread ran last.
    core: usize,
}

impl Monitor for LinuxMonitor {
    fn cpu_ns(&self) -> u64 {
        self.cpu_clock.map_or(0, clocks::read)
    }

    fn queued_ns(&self) -> Option<u64> {
        procfs::run_delays(self.pid)
    }

    fn activity(&self) -> Activity {
        procfs::activity(self.pid)
    }

    fn footprint(&self) -> Option<Footprint> {
        Some(procfs::footprint(self.pid))
    }

    fn has_children(&self) -> bool {
        !procfs::children(self.pid).is_empty()
    }

    fn deleted_file_bytes(&self, folder: &Path) -> u64 {
        procfs::deleted_file_bytes(self.pid, folder)
    }

    fn set_stopped(&self, stopped: bool) {
        let signal = stop_or_continue(stopped);
        let is_alive = match &self.handle {
            Ok(handle) => pidfd_send_signal(handle, signal).is_ok(),
            Err(Errno::SRCH) => false,
            // Linux before 5.3 and gVisor have no such handles.
            Err(_) => kill_process(self.pid, signal).is_ok(),
        };
        // While the process lives, no other group can have its number.
        if is_alive && self.leads_group {
            let _ = kill_process_group(self.pid, signal);
        }
    }

    fn await_leaving_core(&self) {
        let started = Instant::now();
        while self.may_be_on_a_core() && started.elapsed() < LEAVING_CORE {}
    }

    fn waits_for_input(&self, input: &ChildStdin) -> bool {
        let reading_input = format!("{} 0x0 ", libc::SYS_read);
        let inode = rustix::fs::fstat(input).ok().map(|pipe| pipe.st_ino);
        // The pipe is tested first, so a read that is seen afterwards began after the pipe was emptied.
        rustix::io::ioctl_fionread(input) == Ok(0)
            && fs::read_to_string(self.path("syscall")).is_ok_and(|call| call.starts_with(&reading_input))
            && fs::metadata(self.path("fd/0")).is_ok_and(|its_input| Some(its_input.ino()) == inode)
            && self.stat().is_some_and(|stat| stat.threads == 1 && !stat.is_runnable)
            && !self.has_children()
    }
}

impl LinuxMonitor {
    pub fn new(process: ProcessId) -> Self {
        let pid = process.0;
        let mut clock = 0;
        // SAFETY: `clock` is a place for the answer.
        let has_clock = unsafe { libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) } == 0;
        // The answer is 0 if the group's leader is outside this process's namespace, which rustix does not allow for.
        // SAFETY: It takes and returns only numbers.
        let group = unsafe { libc::getpgid(pid.as_raw_pid()) };
        Self {
            pid,
            handle: pidfd_open(pid, PidfdFlags::empty()),
            leads_group: group == pid.as_raw_pid(),
            cpu_clock: has_clock.then_some(clock),
            stat: OnceCell::new(),
        }
    }

    fn path(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.pid.as_raw_pid())
    }

    fn may_be_on_a_core(&self) -> bool {
        self.stat().is_some_and(|stat| match stat.threads {
            1 => stat.is_runnable && stat.core != rustix::thread::sched_getcpu(),
            _ => self.activity() == Activity::Runnable,
        })
    }

    fn stat(&self) -> Option<Stat> {
        let file = self.stat.get_or_init(|| File::open(self.path("stat")).ok()).as_ref()?;
        let mut bytes = [0; 1024];
        let length = file.read_at(&mut bytes, 0).ok()?;
        // The fields come after the process's name, which may itself hold any bytes.
        let fields = bytes[..length].rsplit(|&byte| byte == b')').next()?;
        let mut fields = str::from_utf8(fields).ok()?.split_ascii_whitespace();
        let is_runnable = fields.next()? == "R";
        // In proc_pid_stat(5), the state is field 3, and these two are fields 20 and 39.
        let threads = fields.nth(16)?.parse().ok()?;
        let core = fields.nth(18)?.parse().ok()?;
        Some(Stat { is_runnable, threads, core })
    }
}
