//! The system calls that are allowed in each sandbox, whatever their arguments. [`super::filter`] has the others.

use libc::c_long;

use crate::os::Sandbox;

pub(super) fn in_sandbox(sandbox: Sandbox) -> Vec<c_long> {
    let library = [HARMLESS, HARMLESS_ON_THIS_PROCESSOR].concat();
    let command = [&library, FOR_PROGRAMS, FOR_PROGRAMS_ON_THIS_PROCESSOR].concat();
    match sandbox {
        Sandbox::Library { .. } => library,
        Sandbox::Command(_) => command,
        Sandbox::Build(_) => [&command, FOR_BUILDS, FOR_BUILDS_ON_THIS_PROCESSOR].concat(),
    }
}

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
        // Event loops, such as the one in Go's runtime, talk to themselves through these.
        SYS_pipe2, SYS_eventfd2, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
        // Waiting, and the time.
        SYS_nanosleep, SYS_ppoll, SYS_pselect6, SYS_gettimeofday, SYS_times, SYS_getrusage,
        // Facts that C libraries ask for.
        SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getcpu, SYS_getrandom,
        SYS_sysinfo, SYS_uname,
        // The other filters decide these.
        SYS_clone3, SYS_sched_getaffinity,
    ]
};

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_ON_THIS_PROCESSOR: &[c_long] = {
    use libc::*;
    &[SYS_pause, SYS_alarm, SYS_time, SYS_poll, SYS_select, SYS_getrlimit, SYS_pipe, SYS_epoll_create, SYS_epoll_wait]
};
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_ON_THIS_PROCESSOR: &[c_long] = &[];

/// What a program needs in order to start and to use files. Landlock decides which files, so calls that it does not
/// govern, such as `chmod`, `utime`, `setxattr` and `flock`, are left out. Only the `stat` calls get past it.
#[rustfmt::skip]
const FOR_PROGRAMS: &[c_long] = {
    use libc::*;
    &[
        SYS_execve, SYS_membarrier, SYS_capget, SYS_getcwd, SYS_chdir, SYS_fchdir,
        SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_fstatfs,
        SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_pwrite64, SYS_preadv,
        SYS_sendfile, SYS_dup, SYS_dup3,
        // Some event loops talk to themselves through a pair of sockets.
        SYS_sendto, SYS_recvfrom, SYS_getsockname, SYS_shutdown,
    ]
};

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const FOR_PROGRAMS_ON_THIS_PROCESSOR: &[c_long] = {
    use libc::*;
    &[SYS_arch_prctl, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rmdir, SYS_rename, SYS_dup2]
};
#[cfg(not(target_arch = "x86_64"))]
const FOR_PROGRAMS_ON_THIS_PROCESSOR: &[c_long] = &[];

const FOR_BUILDS: &[c_long] = &[libc::SYS_wait4, libc::SYS_waitid, libc::SYS_getppid, libc::SYS_linkat];

#[cfg(target_arch = "x86_64")]
const FOR_BUILDS_ON_THIS_PROCESSOR: &[c_long] = &[libc::SYS_fork, libc::SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const FOR_BUILDS_ON_THIS_PROCESSOR: &[c_long] = &[];
