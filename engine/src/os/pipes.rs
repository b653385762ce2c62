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
    let of_stdout = || PollFd::new(stdout, PollFlags::IN);
    let of_stderr = stderr.map(|pipe| PollFd::new(pipe, PollFlags::IN));
    let of_stdin = stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT));
    // The entries past `watched` only fill the array. They are not polled, as macOS reports a repeated descriptor once.
    let mut pipes = [of_stdout(), of_stdout(), of_stdout()];
    let mut watched = 1;
    for pipe in [of_stderr, of_stdin].into_iter().flatten() {
        pipes[watched] = pipe;
        watched += 1;
    }
    let _ = poll(&mut pipes[..watched], Timespec::try_from(timeout).ok().as_ref());
    Readable { stdout: !pipes[0].revents().is_empty(), stderr: stderr.is_some() && !pipes[1].revents().is_empty() }
}
