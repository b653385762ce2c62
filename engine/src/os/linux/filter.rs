//! The system calls that a sandboxed plugin may make. Any other returns an error.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::error::Error;

use libc::{c_int, c_long, c_void};
use seccompiler::SeccompCmpOp::{Eq, Lt, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// An argument's index, a comparison, and the value to compare its low 32 bits with.
type Test = (u8, SeccompCmpOp, c_int);

/// Calls that can touch only the process itself, whatever their arguments.
#[rustfmt::skip]
const HARMLESS: &[c_long] = {
    use libc::*;
    &[
        // Its own descriptors: two pipes to the host, its output, and libraries opened for reading.
        SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_fstat, SYS_close,
        // Memory.
        SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap,
        // Threads.
        SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_exit, SYS_exit_group,
        // Signals and timers of its own.
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
        SYS_rt_sigpending, SYS_sigaltstack, SYS_restart_syscall, SYS_setitimer, SYS_getitimer, SYS_timer_settime,
        SYS_timer_gettime, SYS_timer_delete,
        // Waiting, and the time.
        SYS_nanosleep, SYS_ppoll, SYS_pselect6, SYS_gettimeofday, SYS_times, SYS_getrusage,
        // Facts that C libraries ask for.
        SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getcpu, SYS_getrandom,
        SYS_sysinfo, SYS_uname,
        // The other filters decide these.
        SYS_clone3, SYS_sched_getaffinity, SYS_newfstatat,
    ]
};

#[cfg(target_arch = "x86_64")]
const HARMLESS_ON_THIS_PROCESSOR: &[c_long] =
    &[libc::SYS_pause, libc::SYS_alarm, libc::SYS_time, libc::SYS_poll, libc::SYS_select, libc::SYS_getrlimit];
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_ON_THIS_PROCESSOR: &[c_long] = &[];

/// Where filters disagree the kernel obeys the strictest. The allow-list goes in last, since it forbids adding more.
pub(super) fn install(may_set_timers: bool) -> Result<(), Box<dyn Error>> {
    // C libraries fall back from these on ENOSYS alone. `clone3` hides its flags where a filter cannot see them.
    let absent = [(libc::SYS_clone3, vec![]), (libc::SYS_sched_getaffinity, vec![rule(&[(0, Ne, 0)])?])];
    apply(absent.into(), SeccompAction::Errno(libc::ENOSYS as u32), SeccompAction::Allow)?;
    catch_stat();
    apply([(libc::SYS_newfstatat, vec![])].into(), SeccompAction::Trap, SeccompAction::Allow)?;
    // A plugin that asks for SIGKILL dies of SIGSYS. A death by SIGKILL is then known to be somebody else's doing.
    let self_kills = [(libc::SYS_kill, 1), (libc::SYS_tgkill, 2)];
    let mut fatal = BTreeMap::new();
    for (call, signal_argument) in self_kills {
        fatal.insert(call, vec![rule(&[(0, Eq, std::process::id() as c_int), (signal_argument, Eq, libc::SIGKILL)])?]);
    }
    apply(fatal, SeccompAction::KillProcess, SeccompAction::Allow)?;
    apply(allow_list(may_set_timers)?, SeccompAction::Allow, SeccompAction::Errno(libc::EPERM as u32))
}

fn allow_list(may_set_timers: bool) -> Result<BTreeMap<c_long, Vec<SeccompRule>>, Box<dyn Error>> {
    let mut calls: BTreeMap<_, _> =
        HARMLESS.iter().chain(HARMLESS_ON_THIS_PROCESSOR).map(|&call| (call, vec![])).collect();
    let mut allow = |call, tests: &[Test]| rule(tests).map(|rule| calls.entry(call).or_default().push(rule));
    let bits = |argument, mask: c_int, value| (argument, MaskedEq(mask as u32 as u64), value);

    // Landlock lets O_PATH through, and `fstat` would then tell a file's size.
    let beyond_reading = libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC | libc::O_PATH | libc::O_TMPFILE;
    allow(libc::SYS_openat, &[bits(2, beyond_reading, 0)])?;
    // Shared and stack-like mappings escape the memory limit.
    allow(libc::SYS_mmap, &[bits(3, libc::MAP_SHARED | libc::MAP_GROWSDOWN | libc::MAP_HUGETLB, 0)])?;
    allow(libc::SYS_madvise, &[(2, Lt, libc::MADV_HWPOISON)])?;
    allow(libc::SYS_clone, &[bits(0, libc::CLONE_THREAD, libc::CLONE_THREAD)])?;
    for call in [libc::SYS_kill, libc::SYS_tgkill] {
        allow(call, &[(0, Eq, std::process::id() as c_int)])?;
    }
    // A filter cannot see which signal a timer will send.
    let timers = may_set_timers.then_some(libc::SYS_timer_create);
    for call in [libc::SYS_clock_gettime, libc::SYS_clock_getres, libc::SYS_clock_nanosleep].into_iter().chain(timers) {
        // A negative id names a task: with bit 2 set a thread, which the kernel requires to be one of our own.
        allow(call, &[bits(0, c_int::MIN, 0)])?;
        allow(call, &[bits(0, 4, 4)])?;
        // This is how C libraries name the calling process: as 0, or by its id.
        for process in [0, std::process::id() as c_int] {
            allow(call, &[(0, Eq, !process << 3 | 2)])?;
        }
    }
    for option in [libc::PR_SET_NAME, libc::PR_GET_NAME] {
        allow(libc::SYS_prctl, &[(0, Eq, option)])?;
    }
    for command in [libc::F_GETFD, libc::F_GETFL] {
        allow(libc::SYS_fcntl, &[(1, Eq, command)])?;
    }
    let no_new_limit = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Eq, 0)?;
    calls.insert(libc::SYS_prlimit64, vec![SeccompRule::new(vec![condition(&(0, Eq, 0))?, no_new_limit])?]);
    Ok(calls)
}

fn condition((argument, comparison, value): &Test) -> Result<SeccompCondition, seccompiler::BackendError> {
    SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, comparison.clone(), (*value as u32).into())
}

fn rule(tests: &[Test]) -> Result<SeccompRule, seccompiler::BackendError> {
    SeccompRule::new(tests.iter().map(condition).collect::<Result<_, _>>()?)
}

fn apply(
    calls: BTreeMap<c_long, Vec<SeccompRule>>,
    listed: SeccompAction,
    rest: SeccompAction,
) -> Result<(), Box<dyn Error>> {
    let program: BpfProgram =
        SeccompFilter::new(calls, rest, listed, std::env::consts::ARCH.try_into()?)?.try_into()?;
    Ok(seccompiler::apply_filter(&program)?)
}

/// The loader needs `fstat`, which glibc spells `newfstatat(fd, "", …)`. A filter cannot see that the path is empty,
/// and with any other path the call gives away a file's size and dates. So it traps, and this handler answers it.
fn catch_stat() {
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
