//! How the host takes Ctrl-C and Ctrl-Z.
#![allow(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The exit status of an interrupted command.
pub(crate) const INTERRUPTED_STATUS: u8 = 130;

static INTERRUPTS: AtomicU32 = AtomicU32::new(0);
static LISTENERS: AtomicU32 = AtomicU32::new(0);
static RESUMPTIONS: AtomicU32 = AtomicU32::new(0);

/// Makes SIGINT, SIGTERM and SIGHUP end the program with status 130: at once, unless a token from
/// [`CancelToken::on_interrupt`](super::CancelToken::on_interrupt) is alive.
pub(crate) fn catch_interrupts() {
    // Under nohup a hang-up is meant to change nothing.
    let hang_up = (!is_ignored(libc::SIGHUP)).then_some(libc::SIGHUP);
    for signal in [libc::SIGINT, libc::SIGTERM].into_iter().chain(hang_up) {
        on(signal, || {
            interrupt();
            if LISTENERS.load(Relaxed) == 0 {
                signal_hook::low_level::exit(INTERRUPTED_STATUS.into());
            }
        });
    }
    // A file size limit then shows as a failed write, like a full disk.
    on(libc::SIGXFSZ, || {});
}

/// Hears of the interrupts that come during its life, which then do not end the program.
pub(super) struct Listener {
    earlier_interrupts: u32,
}

impl Listener {
    pub fn new() -> Self {
        let earlier_interrupts = INTERRUPTS.load(Relaxed);
        LISTENERS.fetch_add(1, Relaxed);
        Self { earlier_interrupts }
    }

    pub fn is_interrupted(&self) -> bool {
        INTERRUPTS.load(Relaxed) != self.earlier_interrupts
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        LISTENERS.fetch_sub(1, Relaxed);
    }
}

/// Cancels every token that listens for interrupts, as SIGINT does. A raw terminal sends no signal for Ctrl-C.
pub(crate) fn interrupt() {
    INTERRUPTS.fetch_add(1, Relaxed);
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
