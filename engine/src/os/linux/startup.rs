//! Starting a worker process, and what it does to itself before any plugin is loaded.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr;

use memmap2::{Mmap, MmapOptions};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// The same for every plugin, whatever the user's `ulimit -s`.
pub(super) const STACK_BYTES: u64 = 8 << 20;

/// This very executable, even if its file has been replaced since, run as `ringside ROLE PARENT`.
pub(crate) fn own_command(role: &str) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("ringside").arg(role).arg(std::process::id().to_string());
    command
}

/// Has the kernel send `signal` when the thread that started this process ends. Fails if the parent is gone already.
pub(crate) fn tie_to(parent: Pid, signal: Signal) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(signal))?;
    if process::getppid() == Some(parent) { Ok(()) } else { Err(io::Error::other("its parent is gone")) }
}

/// Moves the host's two pipes off standard input and output, where a plugin's printing would disturb them, and
/// returns them. What the plugin prints joins standard error, a line at a time so that a crash loses none.
pub(crate) fn take_pipes() -> io::Result<(File, File)> {
    let moved = |pipe| rustix::io::fcntl_dupfd_cloexec(pipe, 3).map(File::from);
    let pipes = (moved(rustix::stdio::stdin())?, moved(rustix::stdio::stdout())?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(rustix::stdio::stderr())?;
    // SAFETY: C's `stdout` is open, and has not been used yet.
    unsafe { libc::setvbuf(stdout, ptr::null_mut(), libc::_IOLBF, 0) };
    Ok(pipes)
}

/// Sends on a line that the plugin has not finished.
pub(crate) fn flush_output() {
    // SAFETY: C's `stdout` stays valid even if the plugin has closed it.
    unsafe { libc::fflush(stdout) };
}

/// Closes every descriptor but `kept`, which must include all that Rust values own. The user's shell may have left
/// one open on the boards file.
pub(crate) fn close_all_but(kept: &[RawFd]) -> io::Result<()> {
    let number = |entry: fs::DirEntry| entry.file_name().to_str()?.parse().ok();
    let open: Vec<RawFd> = fs::read_dir("/proc/self/fd")?.flatten().filter_map(number).collect();
    for descriptor in open.into_iter().filter(|descriptor| !kept.contains(descriptor)) {
        // SAFETY: no Rust value owns it. The listing's own descriptor is closed by now, and fails harmlessly.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// Maps a snapshot that the host passed on. Being read-only, it does not count against the memory limit.
pub(crate) fn map_snapshot(descriptor: RawFd) -> io::Result<Mmap> {
    // SAFETY: the descriptor was inherited and is still open. Its file is sealed, so the bytes cannot change.
    unsafe { MmapOptions::new().map_copy_read_only(&BorrowedFd::borrow_raw(descriptor)) }
}

/// Leaves interrupts to the host, so that they never look like a plugin's crash.
pub(crate) fn leave_interrupts_to_host() {
    // SAFETY: zeroes are an empty signal set, and ignoring a signal installs no code.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut());
    }
}

/// Goes on ignoring interrupts, but by catching them, so that a program started from here has their default actions.
pub(crate) fn pass_on_default_interrupts() -> io::Result<()> {
    let catch = |signal| signal_hook::flag::register(signal, std::sync::Arc::default()).map(drop);
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().try_for_each(catch)
}

/// Limits writable memory and the stack, and turns core files off.
pub(crate) fn limit_resources(memory_bytes: u64) -> io::Result<()> {
    for (resource, wanted) in [(Resource::Data, memory_bytes), (Resource::Stack, STACK_BYTES), (Resource::Core, 0)] {
        let limit = Some(process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
        process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

/// Raises the host's limit on open files as far as it may, and returns it.
pub(crate) fn open_files_allowed() -> u64 {
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(1 << 16).max(current.unwrap_or(u64::MAX));
    let raised = process::setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    raised.map_or(current.unwrap_or(u64::MAX), |()| wanted)
}
