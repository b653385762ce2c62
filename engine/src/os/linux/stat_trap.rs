//! Answers those `stat` calls of a sandboxed library that it cannot do without.
//!
//! With a path, the call would give away any file's size and dates, so it never reaches the kernel. Two uses of it are
//! trapped, and answered here with no more rights than the library has:
//!
//! - Some versions of glibc spell `fstat` as `newfstatat(fd, "", …)`, and a filter cannot see that the path is empty.
//! - When the loader misses a library in a folder, it asks whether the folder exists, and never looks there again if not.
//!
//! A trap kills a thread that has blocked signals. So any other `stat` is left to the allow-list, which refuses it.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::mem::offset_of;
use std::ops::Range;

use libc::{c_char, c_int, c_long, c_void, seccomp_data};
use rustix::fs::{CWD, Mode, OFlags};
use rustix::io::Errno;
use seccompiler::sock_filter;

/// This is how glibc asked about a path before version 2.33.
#[cfg(target_arch = "x86_64")]
const OLD_STAT: c_long = libc::SYS_stat;
#[cfg(not(target_arch = "x86_64"))]
const OLD_STAT: c_long = libc::SYS_newfstatat;

pub(super) fn install() -> Result<(), seccompiler::Error> {
    // SAFETY: zeroes are a valid `sigaction`, and the handler makes only calls that a signal handler may.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_trap as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER;
        libc::sigaction(libc::SIGSYS, &action, std::ptr::null_mut());
    }
    seccompiler::apply_filter(&filter(loader_code().unwrap_or_default()))
}

/// The filter is written out, because `seccompiler` cannot test where a call comes from. It reads only the low half of
/// each value, which is enough since a needless trap gives nothing away.
fn filter(loader: Range<u64>) -> [sock_filter; 10] {
    use libc::{BPF_ABS, BPF_ALU, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_SUB};
    let step = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let load = |offset: usize| step(BPF_LD | BPF_ABS, offset as u32);
    // A jump skips `jt` steps if its test holds, and `jf` steps if not.
    let jump = |test: u32, k, jt, jf| sock_filter { jt, jf, ..step(BPF_JMP | test, k) };
    [
        load(offset_of!(seccomp_data, nr)),
        jump(BPF_JEQ, libc::SYS_newfstatat as u32, 0, 2),
        load(offset_of!(seccomp_data, args) + 3 * size_of::<u64>()),
        jump(BPF_JSET, libc::AT_EMPTY_PATH as u32, 4, 1),
        jump(BPF_JEQ, OLD_STAT as u32, 0, 4),
        load(offset_of!(seccomp_data, instruction_pointer)),
        step(BPF_ALU | BPF_SUB, loader.start as u32),
        jump(BPF_JGE, (loader.end - loader.start) as u32, 1, 0),
        step(BPF_RET, libc::SECCOMP_RET_TRAP),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW),
    ]
}

/// The addresses of the dynamic loader's code.
fn loader_code() -> Option<Range<u64>> {
    // SAFETY: the kernel has mapped the start of the loader's file at this address for good, with its headers.
    let (base, segments) = unsafe {
        let base = libc::getauxval(libc::AT_BASE);
        let header = (base as *const libc::Elf64_Ehdr).as_ref()?;
        (base, std::slice::from_raw_parts((base + header.e_phoff) as *const libc::Elf64_Phdr, header.e_phnum.into()))
    };
    let code = segments.iter().find(|segment| segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_X != 0)?;
    let start = base + code.p_vaddr;
    Some(start..start + code.p_memsz)
}

extern "C" fn on_trap(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the trapped thread's registers, and these are what the caller meant for the kernel. The
    // C library gives each thread a valid `errno`.
    unsafe {
        let ([descriptor, path, facts], result) = registers(&mut *context.cast());
        let errno = libc::__errno_location();
        let saved = *errno;
        *result = match answer(descriptor as c_int, path as *const c_char, facts as *mut libc::stat) {
            Ok(()) => 0,
            Err(error) => -error.raw_os_error(),
        } as _;
        *errno = saved;
    }
}

/// # Safety
/// `path` is null or a string, and `facts` has room for the answer.
unsafe fn answer(descriptor: c_int, path: *const c_char, facts: *mut libc::stat) -> Result<(), Errno> {
    // SAFETY: the caller's promises. Zeroes are a valid `stat`.
    unsafe {
        if path.is_null() || *path == 0 {
            let has_failed = libc::syscall(libc::SYS_fstat, descriptor, facts) < 0;
            return if has_failed { Err(Errno::from_raw_os_error(*libc::__errno_location())) } else { Ok(()) };
        }
        if descriptor != libc::AT_FDCWD {
            return Err(Errno::PERM);
        }
        check_exists(CStr::from_ptr(path))?;
        // The loader asks only about folders, and reads nothing but the kind.
        facts.write(std::mem::zeroed());
        (*facts).st_mode = libc::S_IFDIR;
    }
    Ok(())
}

/// Landlock refuses to open a path only once the kernel has found it.
fn check_exists(path: &CStr) -> Result<(), Errno> {
    // The filter allows `openat`, and not `open`.
    match rustix::fs::openat(CWD, path, OFlags::RDONLY | OFlags::NONBLOCK, Mode::empty()) {
        Ok(_) | Err(Errno::ACCESS) => Ok(()),
        Err(error) => Err(error),
    }
}

/// A trapped call's descriptor, path and buffer, and the place for its result.
#[cfg(target_arch = "x86_64")]
fn registers(context: &mut libc::ucontext_t) -> ([usize; 3], &mut i64) {
    let all = &mut context.uc_mcontext.gregs;
    let [first, second, third] = [libc::REG_RDI, libc::REG_RSI, libc::REG_RDX].map(|at| all[at as usize] as usize);
    // The place for the result still holds the call's number.
    let result = &mut all[libc::REG_RAX as usize];
    let arguments = if *result == OLD_STAT { [libc::AT_FDCWD as usize, first, second] } else { [first, second, third] };
    (arguments, result)
}

#[cfg(target_arch = "aarch64")]
fn registers(context: &mut libc::ucontext_t) -> ([usize; 3], &mut u64) {
    let all = &mut context.uc_mcontext.regs;
    ([0, 1, 2].map(|index| all[index] as usize), &mut all[0])
}
