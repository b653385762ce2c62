//! What a worker process does to itself before any plugin is loaded.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;

use memmap2::{Mmap, MmapOptions};
use rustix::process::{self, Resource, Rlimit};

use super::files::Descriptor;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Every plugin gets this much stack, whatever the user's `ulimit -s`.
pub(super) const STACK_BYTES: u64 = 8 << 20;

/// Moves the host's two pipes off standard input and output, where a plugin's printing would disturb them, and
/// returns them. What the plugin prints joins standard error, a line at a time so that a crash loses none.
pub(crate) fn take_pipes() -> io::Result<(File, File)> {
    let moved = |pipe| rustix::io::fcntl_dupfd_cloexec(pipe, 3).map(File::from);
    let requests = moved(rustix::stdio::stdin())?;
    let replies = moved(rustix::stdio::stdout())?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(rustix::stdio::stderr())?;
    // SAFETY: C's `stdout` is open, and has not been used yet.
    unsafe { libc::setvbuf(stdout, ptr::null_mut(), libc::_IOLBF, 0) };
    Ok((requests, replies))
}

/// Sends on a line that the plugin has not finished.
pub(crate) fn flush_output() {
    // SAFETY: C's `stdout` stays valid even if the plugin has closed it.
    unsafe { libc::fflush(stdout) };
}

/// Empties the buffers of all of C's streams, which takes longer.
pub(crate) fn flush_all_output() {
    // SAFETY: a null stream stands for every open one.
    unsafe { libc::fflush(ptr::null_mut()) };
}

pub(crate) fn descriptor_of(pipe: &File) -> Descriptor {
    pipe.as_raw_fd()
}

/// Closes the `open` descriptors that are not `kept`, which must include all that Rust values own.
pub(super) fn close_unless_kept(open: &[Descriptor], kept: &[Descriptor]) {
    for &descriptor in open.iter().filter(|descriptor| !kept.contains(descriptor)) {
        // SAFETY: no Rust value owns it. One that is closed already fails harmlessly.
        unsafe { libc::close(descriptor) };
    }
}

/// Maps a snapshot that the host passed on. Being read-only, it does not count against the memory limit.
pub(crate) fn map_snapshot(descriptor: Descriptor) -> io::Result<Mmap> {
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

/// Gives the host's pipes back to standard input and output, for the program that this process is about to become.
pub(crate) fn return_pipes(requests: &File, replies: &File) -> io::Result<()> {
    rustix::stdio::dup2_stdin(requests)?;
    Ok(rustix::stdio::dup2_stdout(replies)?)
}

/// Moves to a new process group, which Ctrl-C does not reach, and where a script's `kill 0` reaches only its own
/// processes. Interrupts can then have their default actions again.
pub(crate) fn start_own_group() -> io::Result<()> {
    process::setpgid(None, None)?;
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: restoring a default action installs no code.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    Ok(())
}

/// Limits the stack and any `writable_bytes` of memory, and turns core files off.
pub(crate) fn limit_resources(writable_bytes: Option<u64>) -> io::Result<()> {
    writable_bytes.map_or(Ok(()), |bytes| lower_limit(Resource::Data, bytes))?;
    lower_limit(Resource::Stack, STACK_BYTES)?;
    lower_limit(Resource::Core, 0)
}

/// Limits the size of any file that is written, and how many may be open.
pub(crate) fn limit_files(file_bytes: u64, open_files: u64) -> io::Result<()> {
    lower_limit(Resource::Fsize, file_bytes)?;
    lower_limit(Resource::Nofile, open_files)
}

fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
    Ok(process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}
