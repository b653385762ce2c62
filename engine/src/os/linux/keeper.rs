//! The process between the host and an unconfined worker, which sees to it that nothing outlives the run.
//!
//! An unconfined plugin may start processes, and those may leave their group or session. The keeper adopts all that
//! are orphaned, and kills them when the worker ends, when the host asks, or when the host itself is killed.
#![allow(unsafe_code)]

use std::io;
use std::process::Command;
use std::ptr;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions, WaitStatus};

use super::{procfs, startup};

/// Tells a keeper to kill its worker.
pub(crate) const DISMISS: Signal = Signal::USR1;

/// Runs `worker` with this process's descriptors, and then ends as the worker did.
pub(crate) fn keep(host: Pid, mut worker: Command) -> io::Result<std::convert::Infallible> {
    let signals = block_all_signals();
    startup::tie_to(host, DISMISS)?;
    process::set_child_subreaper(Some(process::getpid()))?;
    let worker = Pid::from_child(&worker.spawn()?);
    // Outside the host's group, the keeper survives a SIGKILL to that group. It leaves the session too: otherwise the
    // worker's exit could orphan the group, and the kernel hangs up on an orphaned group that has a stopped member.
    process::setsid()?;
    startup::close_all_but(&[])?;

    let mut ending = None;
    while reap(worker, &mut ending) && ending.is_none() {
        if next_signal(&signals) == DISMISS.as_raw() {
            let _ = process::kill_process(worker, Signal::KILL);
        }
    }
    while reap(worker, &mut ending) {
        for orphan in procfs::children(process::getpid()) {
            let _ = process::kill_process(orphan, Signal::KILL);
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    if let Some(signal) = ending.and_then(WaitStatus::terminating_signal) {
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        die_of(signal);
    }
    std::process::exit(ending.and_then(WaitStatus::exit_status).unwrap_or(1))
}

/// Collects the children that have ended, noting how the worker did. False once there is no child left.
fn reap(worker: Pid, ending: &mut Option<WaitStatus>) -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((pid, status))) if pid == worker => *ending = Some(status),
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

fn next_signal(signals: &libc::sigset_t) -> libc::c_int {
    // SAFETY: the set is valid, and the details may be left out.
    unsafe { libc::sigwaitinfo(signals, ptr::null_mut()) }
}

fn die_of(signal: libc::c_int) {
    // SAFETY: restoring a default action installs no code, and zeroes are an empty signal set.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut());
    }
}
