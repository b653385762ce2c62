//! How the host takes Ctrl-C and Ctrl-Z.
#![allow(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The exit status of an interrupted command.
pub(crate) const INTERRUPTED_STATUS: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicU32 = AtomicU32::new(0);
static RESUMPTIONS: AtomicU32 = AtomicU32::new(0);

/// Makes SIGINT, SIGTERM and SIGHUP end the program with status 130: at once, unless a [`Deferral`] is alive.
pub(crate) fn catch_interrupts() {
    // Under nohup a hang-up is meant to change nothing.
    let hang_up = (!is_ignored(libc::SIGHUP)).then_some(libc::SIGHUP);
    for signal in [libc::SIGINT, libc::SIGTERM].into_iter().chain(hang_up) {
        on(signal, || {
            interrupt();
            if DEFERRALS.load(Relaxed) == 0 {
                signal_hook::low_level::exit(INTERRUPTED_STATUS.into());
            }
        });
    }
    // A file size limit then shows as a failed write, like a full disk.
    on(libc::SIGXFSZ, || {});
}

/// While one lives, an interrupt only sets [`interrupted`], so that its owner can finish in good order.
pub(crate) struct Deferral(());

impl Deferral {
    pub fn new() -> Self {
        DEFERRALS.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, Relaxed);
    }
}

/// While one lives, an interrupt does not end the program, so that its owner can finish in good order.
pub(crate) struct Listener {
    _deferral: Deferral,
}

impl Listener {
    pub fn new() -> Self {
        Self { _deferral: Deferral::new() }
    }

    pub fn is_interrupted(&self) -> bool {
        interrupted()
    }
}

/// Asks every run to stop, as Ctrl-C does.
pub(crate) fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// How often the host has been continued after a stop. If this changes across a wait, the wait's length means nothing.
pub(crate) fn resumptions() -> u32 {
    static COUNTING: Once = Once::new();
    COUNTING.call_once(|| on(libc::SIGCONT, || _ = RESUMPTIONS.fetch_add(1, Relaxed)));
    RESUMPTIONS.load(Relaxed)
}

/// Stops the whole job, as Ctrl-Z does, and returns once it is continued.
pub(crate) fn suspend() {
    let before = resumptions();
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
    // Another thread may take the signal a moment later. A job that no shell controls is not stopped at all.
    for _ in (0..50).take_while(|_| resumptions() == before) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

fn on(signal: libc::c_int, action: fn()) {
    // SAFETY: every action in this file only touches atomics or calls `_exit`, as a signal handler may.
    let _ = unsafe { signal_hook::low_level::register(signal, action) };
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
