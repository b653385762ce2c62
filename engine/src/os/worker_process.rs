//! What a worker process does to itself before any plugin is loaded.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;

use memmap2::{Mmap, MmapOptions};
use rustix::process::{self, Resource, Rlimit};

use super::files::Descriptor;
use super::{Gap, crash_report};

unsafe extern "C" {
    #[cfg_attr(target_vendor = "apple", link_name = "__stdoutp")]
    static stdout: *mut libc::FILE;
}

/// Every plugin gets this much stack, whatever the user's `ulimit -s`.
pub(crate) const STACK_BYTES: u64 = 8 << 20;
/// No core file fits in this. Linux ignores every other limit, 0 too, if it pipes core dumps to a program.
const CORE_BYTES: u64 = 1;
/// This is as much as a pipe takes in one piece.
const OUTPUT_BUFFER_BYTES: usize = 4096;

/// Moves the host's two pipes off standard input and output, where a plugin's printing would disturb them, and
/// returns them. What the plugin prints joins standard error, a line at a time so that a crash loses none.
pub(crate) fn take_pipes() -> io::Result<(File, File)> {
    let moved = |pipe| rustix::io::fcntl_dupfd_cloexec(pipe, 3).map(File::from);
    let requests = moved(rustix::stdio::stdin())?;
    let replies = moved(rustix::stdio::stdout())?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(rustix::stdio::stderr())?;
    // Without a buffer the first `printf` would call `fstat`, which the sandbox cannot answer in every thread.
    let buffer = vec![0; OUTPUT_BUFFER_BYTES].leak();
    // SAFETY: C's `stdout` is open and has not been used yet, and the buffer lives for ever.
    unsafe { libc::setvbuf(stdout, buffer.as_mut_ptr(), libc::_IOLBF, buffer.len()) };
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

/// Limits the memory that this process may write to, and tries whether the limit holds. macOS may refuse it, and gVisor
/// takes it and does not keep to it.
pub(crate) fn limit_allocation(bytes: u64) -> Option<Gap> {
    let _ = lower_limit(Resource::Data, bytes);
    let too_much = usize::try_from(bytes).map_or(usize::MAX, |bytes| bytes.saturating_add(1 << 20));
    let is_granted = MmapOptions::new().len(too_much).map_anon().is_ok();
    crash_report::forget_failed_allocation();
    is_granted.then_some(Gap::AllocationLimit)
}

/// Sizes the stacks, and turns core dumps off.
pub(crate) fn limit_resources() -> io::Result<()> {
    size_stacks();
    forbid_core_dumps()
}

pub(super) fn forbid_core_dumps() -> io::Result<()> {
    fix_limit(Resource::Core, CORE_BYTES)
}

/// Gives [`STACK_BYTES`] to the main thread, to the threads that C code starts, and to any program that this becomes.
pub(crate) fn size_stacks() {
    #[cfg(target_os = "linux")]
    size_new_threads();
    // macOS refuses this to a program that was linked with a stack size of its own.
    let _ = fix_limit(Resource::Stack, STACK_BYTES);
}

/// The C library took its default from the limit when the process started, and uses 2 MB if there was none.
#[cfg(target_os = "linux")]
fn size_new_threads() {
    unsafe extern "C" {
        fn pthread_setattr_default_np(attributes: *const libc::pthread_attr_t) -> libc::c_int;
    }
    // SAFETY: the attributes are initialised before they are read, and the C library keeps a copy of them.
    unsafe {
        let mut attributes = std::mem::zeroed();
        libc::pthread_attr_init(&mut attributes);
        libc::pthread_attr_setstacksize(&mut attributes, STACK_BYTES as usize);
        pthread_setattr_default_np(&attributes);
        libc::pthread_attr_destroy(&mut attributes);
    }
}

/// Lets the workers of this process have [`STACK_BYTES`]. The error is the hard limit, if that is in the way for good.
pub(crate) fn allow_full_stacks() -> Result<(), u64> {
    let Rlimit { current, maximum } = process::getrlimit(Resource::Stack);
    let Some(too_low) = maximum.filter(|&bytes| bytes < STACK_BYTES) else { return Ok(()) };
    process::setrlimit(Resource::Stack, Rlimit { current, maximum: Some(STACK_BYTES) }).map_err(|_| too_low)
}

/// Limits the size of any file that is written, and how many may be open.
pub(crate) fn limit_files(file_bytes: u64, open_files: u64) -> io::Result<()> {
    lower_limit(Resource::Fsize, file_bytes)?;
    limit_open_files(open_files)
}

pub(crate) fn limit_open_files(count: u64) -> io::Result<()> {
    lower_limit(Resource::Nofile, count)
}

/// Sets a limit to `wanted`, and settles for the hard limit if this user may not raise that.
fn fix_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let exactly = Rlimit { current: Some(wanted), maximum: Some(wanted) };
    process::setrlimit(resource, exactly).or_else(|_| lower_limit(resource, wanted))
}

fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
    Ok(process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}
