//! The process between the host and any worker but a sandboxed library's. It sees to it that nothing outlives the run.
//!
//! A worker may start processes, and those may leave their group or session. The keeper adopts all that are orphaned,
//! and kills them when the worker ends, when the host asks, or when the host itself is killed.
#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command};
use std::ptr;
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};

use super::procfs;
use crate::os::process::ProcessId;
use crate::os::{KeeperDuties, worker_process};

/// This signal tells a keeper to kill its worker.
const STOP_REQUEST: Signal = Signal::USR1;
/// A process cannot fill fresh memory much faster than this.
const FASTEST_BYTES_PER_MS: u64 = 4 << 20;

/// Has the kernel send `signal` when the thread that started this process ends. Fails if the parent is gone already.
pub(super) fn signal_when_parent_ends(parent: ProcessId, signal: Signal) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(signal))?;
    if process::getppid() == Some(parent.0) { Ok(()) } else { Err(io::Error::other("its parent is gone")) }
}

pub(super) fn stop(keeper: &Child) {
    // A keeper that has been stopped would not hear the request.
    for signal in [STOP_REQUEST, Signal::CONT] {
        let _ = process::kill_process(Pid::from_child(keeper), signal);
    }
}

/// Runs `worker` with this process's descriptors, and then ends as the worker did.
pub(super) fn run(host: ProcessId, mut worker: Command, duties: &KeeperDuties) -> io::Result<std::convert::Infallible> {
    let signals = block_all_signals();
    signal_when_parent_ends(host, STOP_REQUEST)?;
    process::set_child_subreaper(Some(process::getpid()))?;
    let worker = Pid::from_child(&worker.spawn()?);
    // Outside the host's group, the keeper survives a SIGKILL to that group. It leaves the session too: otherwise the
    // worker's exit could orphan the group, and the kernel hangs up on an orphaned group that has a stopped member.
    process::setsid()?;
    // Only the pipes are closed. A command opens its `data` through this process, in case a wrapper has closed its own.
    worker_process::close_unless_kept(&[0, 1, 2], &[]);

    let mut exit = None;
    while reap(worker, &mut exit) && exit.is_none() {
        let next_weighing = duties.resident_bytes.map(|limit| stop_if_too_large(worker, limit));
        if next_signal(&signals, next_weighing) == STOP_REQUEST.as_raw() {
            let _ = process::kill_process(worker, Signal::KILL);
        }
    }
    while reap(worker, &mut exit) {
        for orphan in procfs::children(process::getpid()) {
            let _ = process::kill_process(orphan, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    if let Some(folder) = &duties.folder {
        let _ = std::fs::remove_dir_all(folder);
    }
    if let Some(signal) = exit.and_then(WaitStatus::terminating_signal) {
        worker_process::forbid_core_dumps()?;
        die_of(signal);
    }
    std::process::exit(exit.and_then(WaitStatus::exit_status).unwrap_or(1))
}

/// Returns how long the worker can safely be left alone. The host finds a stopped one too large, and ends it.
fn stop_if_too_large(worker: Pid, limit_bytes: u64) -> Duration {
    let resident = procfs::footprint(worker).resident;
    if resident > limit_bytes {
        let _ = process::kill_process(worker, Signal::STOP);
    }
    Duration::from_millis((limit_bytes.saturating_sub(resident) / FASTEST_BYTES_PER_MS).clamp(20, 1000))
}

/// Collects the children that have ended, noting how the worker did. False once there is no child left.
fn reap(worker: Pid, exit: &mut Option<WaitStatus>) -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((pid, status))) if pid == worker => *exit = Some(status),
            Ok(Some(_)) => {}
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

fn block_all_signals() -> libc::sigset_t {
    // SAFETY: the set is filled before it is read.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        all
    }
}

/// Returns -1 if the timeout passes first.
fn next_signal(signals: &libc::sigset_t, timeout: Option<Duration>) -> libc::c_int {
    let timespec = |time: Duration| libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos().into() };
    let timeout = timeout.map(timespec);
    // SAFETY: the set is valid, and the details and the timeout may be left out.
    unsafe { libc::sigtimedwait(signals, ptr::null_mut(), timeout.as_ref().map_or(ptr::null(), ptr::from_ref)) }
}

fn die_of(signal: libc::c_int) {
    // SAFETY: restoring a default action installs no code, and zeroes are an empty signal set.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut());
    }
}
