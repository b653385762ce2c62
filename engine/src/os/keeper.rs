//! The process between the host and any worker but a sandboxed library's. It sees to it that nothing outlives the run.
//!
//! A worker may start processes, and those may leave their group or session. The keeper adopts all that are orphaned,
//! and kills them when the worker ends, when the host asks, or when the host itself is killed. Where the system lets it
//! adopt none, it gives the worker a process group, and kills that.
#![allow(unsafe_code)]

use std::convert::Infallible;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, ptr};

use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};
use serde::{Deserialize, Serialize};

use super::process::{ProcessId, check_parent};
use super::{Monitor, system, worker_process};

/// This signal tells a keeper to kill its worker.
const STOP_REQUEST: Signal = Signal::USR1;
/// A process cannot fill fresh memory much faster than this.
const FASTEST_BYTES_PER_MS: u64 = 4 << 20;
/// Where the system does not tell of the host's end, the keeper looks this often.
const LOOK_FOR_HOST_EVERY: Duration = Duration::from_millis(100);

/// What a keeper does beside ending the worker's processes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct KeeperDuties {
    /// It removes this folder at the end.
    pub folder: Option<OsString>,
    /// It stops a worker that holds more memory than this, since the host looks only while it waits for that worker.
    pub resident_bytes: Option<u64>,
}

/// Tells a keeper to kill its worker.
pub(crate) fn stop(keeper: &Child) {
    // A keeper that has been stopped would not hear the request.
    for signal in [STOP_REQUEST, Signal::CONT] {
        let _ = process::kill_process(Pid::from_child(keeper), signal);
    }
}

/// Runs `worker` with this process's descriptors, and then ends as the worker did.
pub(crate) fn run(host: ProcessId, mut worker: Command, duties: &KeeperDuties) -> io::Result<Infallible> {
    let signals = block_all_signals();
    let hears_of_host = system().signal_when_parent_ends(STOP_REQUEST);
    check_parent(host)?;
    let adopts_orphans = system().adopt_orphans();
    if !adopts_orphans {
        worker.process_group(0);
    }
    let worker = Pid::from_child(&worker.spawn()?);
    // Outside the host's group, the keeper survives a SIGKILL to that group. It leaves the session too: otherwise the
    // worker's exit could orphan the group, and the kernel hangs up on an orphaned group that has a stopped member.
    leave_session()?;
    // Only the pipes are closed. A command opens its `data` through this process, in case a wrapper has closed its own.
    worker_process::close_unless_kept(&[0, 1, 2], &[]);

    let monitor = system().monitor(ProcessId(worker));
    let next_look = (!hears_of_host).then_some(LOOK_FOR_HOST_EVERY);
    let mut exit = None;
    while reap(worker, &mut exit) && exit.is_none() {
        let next_weighing = duties.resident_bytes.and_then(|limit| stop_if_too_large(&*monitor, limit));
        let signal = next_signal(&signals, next_weighing.into_iter().chain(next_look).min());
        if signal == STOP_REQUEST.as_raw() || check_parent(host).is_err() {
            let _ = process::kill_process(worker, Signal::KILL);
        }
    }
    if !adopts_orphans {
        let _ = process::kill_process_group(worker, Signal::KILL);
    }
    while reap(worker, &mut exit) {
        for orphan in system().own_children() {
            let _ = process::kill_process(orphan.0, Signal::KILL);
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

/// Stops a worker that is over the limit, for the host to end it. Returns how long it can safely be left alone.
fn stop_if_too_large(worker: &dyn Monitor, limit_bytes: u64) -> Option<Duration> {
    let resident = worker.footprint()?.resident;
    if resident > limit_bytes {
        worker.set_stopped(true);
    }
    let ms_to_reach_limit = limit_bytes.saturating_sub(resident) / FASTEST_BYTES_PER_MS;
    Some(Duration::from_millis(ms_to_reach_limit.clamp(20, 1000)))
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

/// Starts a new session. It calls the C library, since gVisor answers with 0, which rustix takes for impossible.
fn leave_session() -> io::Result<()> {
    // SAFETY: it takes nothing, and returns a number.
    if unsafe { libc::setsid() } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn block_all_signals() -> libc::sigset_t {
    extern "C" fn do_nothing(_: libc::c_int) {}
    // SAFETY: the set is filled before it is read, and the handler does nothing.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        // POSIX lets a system drop a signal that has no handler and is ignored by default, even while it is blocked.
        libc::signal(libc::SIGCHLD, do_nothing as *const () as usize);
        all
    }
}

/// Waits for a signal, and returns SIGALRM if the timeout passes first. It uses a timer, as macOS has no `sigtimedwait`.
fn next_signal(signals: &libc::sigset_t, timeout: Option<Duration>) -> libc::c_int {
    let timeval = |time: Duration| libc::timeval { tv_sec: time.as_secs() as _, tv_usec: time.subsec_micros() as _ };
    let timer =
        libc::itimerval { it_interval: timeval(Duration::ZERO), it_value: timeval(timeout.unwrap_or_default()) };
    let mut signal = 0;
    // SAFETY: the timer and the set are valid, and `signal` is a place for the answer.
    unsafe {
        libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut());
        libc::sigwait(signals, &mut signal);
    }
    signal
}

fn die_of(signal: libc::c_int) {
    // SAFETY: restoring a default action installs no code, and zeroes are an empty signal set.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut());
    }
}
