//! The system calls that a confined process may make. Any other returns an error.

use std::collections::BTreeMap;
use std::error::Error;

use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{Eq, Lt, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::{allowed_calls, stat_trap};
use crate::os::Sandbox;

/// An argument's index, a comparison, and the value to compare its low 32 bits with.
type Test = (u8, SeccompCmpOp, c_int);

/// Calls, each with the rules of which its arguments must meet one. With no rules, any arguments do.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

impl Calls {
    fn any_of(calls: &[c_long]) -> Self {
        Self(calls.iter().map(|&call| (call, Vec::new())).collect())
    }

    /// Adds the call for when its arguments pass all of the tests.
    fn add(&mut self, call: c_long, tests: &[Test]) -> Result<(), BackendError> {
        let rule = SeccompRule::new(tests.iter().map(condition).collect::<Result<_, _>>()?)?;
        self.0.entry(call).or_default().push(rule);
        Ok(())
    }

    /// Adds the call for when one argument has any of these values.
    fn add_values(&mut self, call: c_long, argument: u8, values: &[c_int]) -> Result<(), BackendError> {
        values.iter().try_for_each(|&value| self.add(call, &[(argument, Eq, value)]))
    }

    fn apply(self, listed: SeccompAction, rest: SeccompAction) -> Result<(), Box<dyn Error>> {
        let architecture = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(self.0, rest, listed, architecture)?;
        let program: BpfProgram = filter.try_into()?;
        Ok(seccompiler::apply_filter(&program)?)
    }
}

/// Where filters disagree the kernel obeys the strictest. The allow-list goes in last, since it forbids adding more.
pub(super) fn install(sandbox: Sandbox) -> Result<(), Box<dyn Error>> {
    // C libraries fall back from these on ENOSYS alone. `clone3` hides its flags where a filter cannot see them.
    let mut absent = Calls::any_of(&[libc::SYS_clone3]);
    let mut allowed = Calls::any_of(&allowed_calls::in_sandbox(sandbox));
    allow_own_process(&mut allowed, matches!(sandbox, Sandbox::Library { may_set_timers: true, .. }))?;
    match sandbox {
        Sandbox::Library { .. } => {
            absent.add(libc::SYS_sched_getaffinity, &[(0, Ne, 0)])?;
            stat_trap::install()?;
            allow_loading(&mut allowed)?;
            // Of two errors the kernel returns the later filter's, which would undo `answer_terminal_queries`.
            add_terminal_queries(&mut allowed)?;
        }
        Sandbox::Command(_) => allow_files(&mut allowed)?,
        Sandbox::Build(_) => {
            allow_files(&mut allowed)?;
            allow_compilers(&mut allowed)?;
        }
    }
    absent.apply(SeccompAction::Errno(libc::ENOSYS as u32), SeccompAction::Allow)?;

    // A plugin that asks for SIGKILL dies of SIGSYS. A death by SIGKILL is then known to be somebody else's doing.
    let mut self_kills = Calls::default();
    for (call, signal_argument) in [(libc::SYS_kill, 1), (libc::SYS_tgkill, 2)] {
        self_kills.add(call, &[(0, Eq, own_id()), (signal_argument, Eq, libc::SIGKILL)])?;
    }
    self_kills.apply(SeccompAction::KillProcess, SeccompAction::Allow)?;
    allowed.apply(SeccompAction::Allow, SeccompAction::Errno(libc::EPERM as u32))
}

/// Has the question whether the output is a terminal succeed, without being put to the kernel.
pub(super) fn answer_terminal_queries() -> Result<(), Box<dyn Error>> {
    let mut queries = Calls::default();
    add_terminal_queries(&mut queries)?;
    queries.apply(SeccompAction::Errno(0), SeccompAction::Allow)
}

fn add_terminal_queries(calls: &mut Calls) -> Result<(), BackendError> {
    for output in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
        calls.add(libc::SYS_ioctl, &[(0, Eq, output), (1, Eq, libc::TCGETS as c_int)])?;
    }
    Ok(())
}

/// Allows the calls whose arguments can show that they touch only this process.
fn allow_own_process(calls: &mut Calls, may_set_timers: bool) -> Result<(), BackendError> {
    // Shared and stack-like mappings escape the memory limit.
    calls.add(libc::SYS_mmap, &[none_of(3, libc::MAP_SHARED | libc::MAP_GROWSDOWN | libc::MAP_HUGETLB)])?;
    calls.add(libc::SYS_madvise, &[(2, Lt, libc::MADV_HWPOISON)])?;
    calls.add(libc::SYS_clone, &[all_of(0, libc::CLONE_THREAD)])?;
    for call in [libc::SYS_kill, libc::SYS_tgkill] {
        calls.add(call, &[(0, Eq, own_id())])?;
    }
    // A filter cannot see which signal a timer will send.
    let timers = may_set_timers.then_some(libc::SYS_timer_create);
    for call in [libc::SYS_clock_gettime, libc::SYS_clock_getres, libc::SYS_clock_nanosleep].into_iter().chain(timers) {
        // A negative id names a task: with bit 2 set a thread, which the kernel requires to be one of our own.
        calls.add(call, &[none_of(0, c_int::MIN)])?;
        calls.add(call, &[all_of(0, 4)])?;
        // This is how C libraries name the calling process: as 0, or by its id.
        calls.add_values(call, 0, &[0, own_id()].map(|process| !process << 3 | 2))?;
    }
    calls.add_values(libc::SYS_prctl, 0, &[libc::PR_SET_NAME, libc::PR_GET_NAME])?;
    calls.add_values(libc::SYS_fcntl, 1, &[libc::F_GETFD, libc::F_GETFL])?;
    let no_new_limit = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Eq, 0)?;
    calls.0.insert(libc::SYS_prlimit64, vec![SeccompRule::new(vec![condition(&(0, Eq, 0))?, no_new_limit])?]);
    Ok(())
}

fn allow_loading(calls: &mut Calls) -> Result<(), BackendError> {
    // Landlock lets O_PATH through, and `fstat` would then tell a file's size.
    let beyond_reading = libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC | libc::O_PATH | libc::O_TMPFILE;
    calls.add(libc::SYS_openat, &[none_of(2, beyond_reading)])
}

fn allow_files(calls: &mut Calls) -> Result<(), BackendError> {
    // Each call that opens a file, with the place of its flags, and each that makes a folder, with that of its mode.
    #[cfg(target_arch = "x86_64")]
    let (opens, mkdirs) =
        ([(libc::SYS_openat, 2), (libc::SYS_open, 1)], [(libc::SYS_mkdirat, 2), (libc::SYS_mkdir, 1)]);
    #[cfg(not(target_arch = "x86_64"))]
    let (opens, mkdirs) = ([(libc::SYS_openat, 2)], [(libc::SYS_mkdirat, 2)]);
    for (call, flags) in opens {
        // Landlock would let a file be emptied that is opened only to read, or in mode 3 for neither.
        calls.add(call, &[none_of(flags, libc::O_ACCMODE | libc::O_TRUNC)])?;
        for mode in [libc::O_WRONLY, libc::O_RDWR] {
            calls.add(call, &[masked(flags, libc::O_ACCMODE, mode)])?;
        }
    }
    for (call, mode) in mkdirs {
        // The host must be able to weigh and remove whatever is in the scratch folder.
        calls.add(call, &[all_of(mode, libc::S_IRWXU as c_int)])?;
    }
    // Java maps its class library as shared.
    calls.add(libc::SYS_mmap, &[none_of(3, libc::MAP_ANONYMOUS | libc::MAP_GROWSDOWN | libc::MAP_HUGETLB)])?;
    calls.add_values(libc::SYS_fcntl, 1, &[libc::F_DUPFD, libc::F_DUPFD_CLOEXEC, libc::F_SETFD, libc::F_SETFL])?;
    let requests = [libc::TCGETS, libc::FIONBIO, libc::FIONREAD, libc::FIOCLEX, libc::FIONCLEX];
    calls.add_values(libc::SYS_ioctl, 1, &requests.map(|request| request as c_int))?;
    // The two ends of these pairs reach only each other, whereas a datagram can be sent to any address.
    for kind in [libc::SOCK_STREAM, libc::SOCK_SEQPACKET] {
        calls.add(libc::SYS_socketpair, &[(0, Eq, libc::AF_UNIX), masked(1, 0xf, kind)])?;
    }
    Ok(())
}

fn allow_compilers(calls: &mut Calls) -> Result<(), BackendError> {
    let shared = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID;
    calls.add(libc::SYS_clone, &[none_of(0, !(shared | libc::CSIGNAL))])
}

fn own_id() -> c_int {
    std::process::id() as c_int
}

fn masked(argument: u8, mask: c_int, value: c_int) -> Test {
    (argument, MaskedEq(mask as u32 as u64), value)
}

fn none_of(argument: u8, bits: c_int) -> Test {
    masked(argument, bits, 0)
}

fn all_of(argument: u8, bits: c_int) -> Test {
    masked(argument, bits, bits)
}

fn condition((argument, comparison, value): &Test) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, comparison.clone(), (*value as u32).into())
}
