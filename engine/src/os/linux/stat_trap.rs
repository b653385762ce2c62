//! Answers a sandboxed library's `fstat`, and no other `stat`.
#![allow(unsafe_code)]

use libc::{c_int, c_void};

/// The loader needs `fstat`, which glibc spells `newfstatat(fd, "", …)`. A filter cannot see that the path is empty,
/// and with any other path the call gives away a file's size and dates. So it traps, and this handler answers it.
pub(super) fn install() {
    extern "C" fn answer(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
        // SAFETY: the kernel passes the trapped thread's registers. The path is a string that the caller gave to the
        // kernel, which checks the buffer itself.
        unsafe {
            let ([descriptor, path, buffer], result) = registers(&mut *context.cast());
            let errno = libc::__errno_location();
            let saved = *errno;
            *result = if path != 0 && *(path as *const u8) != 0 {
                -libc::EPERM
            } else if libc::syscall(libc::SYS_fstat, descriptor, buffer) < 0 {
                -*errno
            } else {
                0
            } as _;
            *errno = saved;
        }
    }
    // SAFETY: zeroes are a valid `sigaction`, and the handler makes only a call that a signal handler may.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = answer as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGSYS, &action, std::ptr::null_mut());
    }
}

/// A trapped call's first three arguments, and the place for its result.
#[cfg(target_arch = "x86_64")]
fn registers(context: &mut libc::ucontext_t) -> ([usize; 3], &mut i64) {
    let all = &mut context.uc_mcontext.gregs;
    (
        [libc::REG_RDI, libc::REG_RSI, libc::REG_RDX].map(|index| all[index as usize] as usize),
        &mut all[libc::REG_RAX as usize],
    )
}

#[cfg(target_arch = "aarch64")]
fn registers(context: &mut libc::ucontext_t) -> ([usize; 3], &mut u64) {
    let all = &mut context.uc_mcontext.regs;
    ([0, 1, 2].map(|index| all[index] as usize), &mut all[0])
}
