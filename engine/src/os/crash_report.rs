//! Lets a dying worker tell a refused allocation or an exhausted stack from any other crash.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::OnceLock;

use super::files::Descriptor;
use super::worker_process::STACK_BYTES;

/// Where a dying process writes, and the message for each cause. A signal handler cannot allocate, so they are made
/// beforehand.
pub(crate) struct CrashMessages {
    pub descriptor: Descriptor,
    pub out_of_memory: Vec<u8>,
    pub stack_overflow: Vec<u8>,
}

/// The messages, and an address near the top of the main thread's stack.
static INSTALLED: OnceLock<(CrashMessages, usize)> = OnceLock::new();

/// Has this process write one of the messages if it dies of that cause. Call it on the main thread.
pub(crate) fn install(messages: CrashMessages) {
    let marker = 0u8;
    let _ = INSTALLED.set((messages, (&raw const marker).addr()));
    let spare = vec![0u8; libc::SIGSTKSZ.max(1 << 16)].leak();
    // SAFETY: the spare stack lives for ever, zeroes are a valid `sigaction`, and the handlers make only calls that
    // a signal handler may.
    unsafe {
        let stack = libc::stack_t { ss_sp: spare.as_mut_ptr().cast(), ss_flags: 0, ss_size: spare.len() };
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fatal_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL] {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        libc::atexit(on_exit);
    }
}

/// Whether this thread's last failed call was an allocation.
pub(crate) fn allocation_failed() -> bool {
    std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
}

/// Forgets a failed allocation that this thread has survived.
pub(crate) fn forget_failed_allocation() {
    errno::set_errno(errno::Errno(0));
}

extern "C" fn on_exit() {
    write_message(None);
}

extern "C" fn on_fatal_signal(signal: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    let is_bad_access = matches!(signal, libc::SIGSEGV | libc::SIGBUS);
    // SAFETY: the kernel passes valid details, which for these two signals hold an address.
    write_message(is_bad_access.then(|| unsafe { (*info).si_addr() }.addr()));
    // SAFETY: with the default action back, this ends the process when the handler returns.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

fn write_message(bad_address: Option<usize>) {
    let Some((messages, stack_top)) = INSTALLED.get() else { return };
    // The marker is a little below the true top, and one large frame can land far past the end.
    let past_the_end = STACK_BYTES as usize - (1 << 20)..STACK_BYTES as usize + (100 << 20);
    let message = match bad_address {
        Some(address) if past_the_end.contains(&stack_top.wrapping_sub(address)) => &messages.stack_overflow,
        _ if allocation_failed() => &messages.out_of_memory,
        _ => return,
    };
    // SAFETY: the message is valid for its length.
    unsafe { libc::write(messages.descriptor, message.as_ptr().cast(), message.len()) };
}
