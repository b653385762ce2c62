//! What a child process is doing, as far as that matters to one who talks to it through pipes.

use std::fs::{self, File};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::procfs::{self, Activity};

/// Many times what it takes to get from writing a line to reading the next.
const SETTLING: Duration = Duration::from_micros(200);

pub(crate) struct Peer {
    pid: Pid,
    /// Kept open, since it is read after every call.
    stat: Option<File>,
}

struct Stat {
    is_runnable: bool,
    threads: usize,
    /// Where its main thread ran last.
    core: usize,
}

impl Peer {
    pub fn new(pid: Pid) -> Self {
        Self { pid, stat: File::open(format!("/proc/{}/stat", pid.as_raw_pid())).ok() }
    }

    /// Waits a moment for it to leave its core, which is when the kernel brings its CPU clock up to date.
    pub fn settle(&self) {
        let started = Instant::now();
        while self.may_be_on_a_core() && started.elapsed() < SETTLING {}
    }

    /// Whether it can do nothing until more is written to `pipe`, its standard input. False if that cannot be told.
    pub fn starves_on(&self, pipe: BorrowedFd) -> bool {
        let file = |name: &str| format!("/proc/{}/{name}", self.pid.as_raw_pid());
        let reading_input = format!("{} 0x0 ", libc::SYS_read);
        let inode = rustix::fs::fstat(pipe).ok().map(|pipe| pipe.st_ino);
        // In this order, a read that is seen began after the pipe was emptied.
        rustix::io::ioctl_fionread(pipe) == Ok(0)
            && fs::read_to_string(file("syscall")).is_ok_and(|call| call.starts_with(&reading_input))
            && fs::metadata(file("fd/0")).is_ok_and(|input| Some(input.ino()) == inode)
            && self.stat().is_some_and(|stat| stat.threads == 1 && !stat.is_runnable)
            && procfs::children(self.pid).is_empty()
    }

    fn may_be_on_a_core(&self) -> bool {
        self.stat().is_some_and(|stat| match stat.threads {
            1 => stat.is_runnable && stat.core != rustix::thread::sched_getcpu(),
            _ => procfs::activity(self.pid) == Activity::Runnable,
        })
    }

    fn stat(&self) -> Option<Stat> {
        let mut bytes = [0; 1024];
        let length = self.stat.as_ref()?.read_at(&mut bytes, 0).ok()?;
        // The fields after the name, which may itself hold any bytes.
        let fields = bytes[..length].rsplit(|&byte| byte == b')').next()?;
        let mut fields = str::from_utf8(fields).ok()?.split_ascii_whitespace();
        let is_runnable = fields.next()? == "R";
        Some(Stat { is_runnable, threads: fields.nth(16)?.parse().ok()?, core: fields.nth(18)?.parse().ok()? })
    }
}
