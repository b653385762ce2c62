//! Waiting on the pipes to a child process.

use std::io;
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Which of a child's pipes have bytes to read, or have been closed.
pub(crate) struct Readable {
    pub stdout: bool,
    pub stderr: bool,
}

pub(crate) fn set_nonblocking(pipe: &impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// Waits until `stdout` or `stderr` can be read or `stdin` can be written, for `timeout` at most.
pub(crate) fn wait(
    stdout: &ChildStdout,
    stderr: Option<&ChildStderr>,
    stdin: Option<&ChildStdin>,
    timeout: Duration,
) -> Readable {
    // Standard output fills the place of a pipe that is not given.
    let of_stdout = || PollFd::new(stdout, PollFlags::IN);
    let of_stderr = stderr.map_or_else(of_stdout, |pipe| PollFd::new(pipe, PollFlags::IN));
    let of_stdin = stdin.map_or_else(of_stdout, |pipe| PollFd::new(pipe, PollFlags::OUT));
    let mut pipes = [of_stdout(), of_stderr, of_stdin];
    let watched = if stdin.is_some() { 3 } else { 1 + usize::from(stderr.is_some()) };
    let _ = poll(&mut pipes[..watched], Timespec::try_from(timeout).ok().as_ref());
    Readable { stdout: !pipes[0].revents().is_empty(), stderr: stderr.is_some() && !pipes[1].revents().is_empty() }
}
