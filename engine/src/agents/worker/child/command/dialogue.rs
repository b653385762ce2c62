//! A running command and its two pipes: lines in, lines out, and why none came.
//!
//! Nothing here has a deadline. The host's watchdog ends any wait that goes on too long.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::agents::worker::setup::Breach;
use crate::config::CommandLine;
use crate::os::linux::peer::Peer;

/// Five times the longest legal turn.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How often to ask why a program is silent.
const LOOK_EVERY: Duration = Duration::from_millis(50);

pub(super) struct Dialogue {
    child: Child,
    peer: Peer,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    /// The first word of the latest request.
    asked: String,
}

impl Dialogue {
    /// Starts the program, or says why it cannot.
    pub fn start(command: &CommandLine) -> Result<Self, String> {
        let CommandLine { program, arguments, folder } = command;
        std::env::set_current_dir(folder)
            .map_err(|error| format!("cannot enter its folder {}: {error}; check `folder`", folder.display()))?;
        // In a group of its own, a script's `kill 0` reaches only its own processes.
        let spawned =
            Command::new(program).args(arguments).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| why_not_started(command, &error))?;
        let (Some(requests), Some(answers)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both pipes were asked for");
        };
        let peer = Peer::new(Pid::from_child(&child));
        Ok(Self { child, peer, requests, answers: BufReader::new(answers), asked: String::new() })
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Sends a request. If the program has gone, [`Dialogue::listen`] finds out how.
    pub fn say(&mut self, request: &str) {
        request.split(' ').next().unwrap_or_default().clone_into(&mut self.asked);
        let _ = self.requests.write_all(format!("{request}\n").as_bytes());
    }

    /// Waits for the program's next line.
    pub fn listen(&mut self) -> Result<String, Breach> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            while !self.has_output(LOOK_EVERY) {
                self.explain_silence(&line)?;
            }
            let arrived = self.answers.fill_buf().unwrap_or_default();
            let length = arrived.iter().position(|&byte| byte == b'\n').map_or(arrived.len(), |end| end + 1);
            line.extend_from_slice(&arrived[..length]);
            self.answers.consume(length);
            if length == 0 {
                return Err(self.await_exit());
            }
            if line.len() > MAX_LINE_BYTES {
                let cause = format!("it answered `{}` with a garbled line, past the limit of 1 MB", self.asked);
                return Err(Breach::Garbled(cause));
            }
        }
        Ok(String::from_utf8_lossy(&line).into_owned())
    }

    /// Lets the program go back to waiting, so that its CPU clock is exact.
    pub fn settle(&self) {
        self.peer.settle();
    }

    /// Closes the program's input, and waits for it to exit.
    pub fn hang_up(mut self) -> io::Result<()> {
        drop(self.requests);
        self.child.wait().map(drop)
    }

    /// Kills the program before its pipes close, lest its complaint about that be taken for the cause of its fault.
    pub fn cut_off(&mut self) {
        // Once it has been reaped, its number may be a stranger's.
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process_group(self.pid(), Signal::KILL);
        }
    }

    fn has_output(&self, patience: Duration) -> bool {
        let mut pipe = [PollFd::new(self.answers.get_ref(), PollFlags::IN)];
        !self.answers.buffer().is_empty() || poll(&mut pipe, Timespec::try_from(patience).ok().as_ref()) == Ok(1)
    }

    /// Fails if no more output can come. What was written just before the program stopped still counts.
    fn explain_silence(&mut self, unfinished: &[u8]) -> Result<(), Breach> {
        let breach = match self.child.try_wait() {
            // One of its children may be holding the pipe open.
            Ok(Some(status)) => Breach::Exited { status: status.into_raw(), asked: self.asked.clone() },
            _ if self.peer.starves_on(self.requests.as_fd()) => {
                let cure = if unfinished.is_empty() { "answer every request" } else { "end the line with a newline" };
                Breach::Silent(format!(
                    "it waits for input, but its answer to `{}` has not arrived; {cure}, and flush standard output",
                    self.asked
                ))
            }
            _ => return Ok(()),
        };
        if self.has_output(Duration::ZERO) { Ok(()) } else { Err(breach) }
    }

    /// A program's output closes a moment before its exit can be seen.
    fn await_exit(&mut self) -> Breach {
        let asked = self.asked.clone();
        loop {
            let is_idle = self.peer.starves_on(self.requests.as_fd());
            match self.child.try_wait() {
                Ok(Some(status)) => return Breach::Exited { status: status.into_raw(), asked },
                Ok(None) if !is_idle => std::thread::sleep(Duration::from_millis(1)),
                _ => return Breach::Garbled(format!("it closed its standard output before it answered `{asked}`")),
            }
        }
    }
}

fn why_not_started(CommandLine { program, folder, .. }: &CommandLine, error: &io::Error) -> String {
    let (is_path, exists) = (program.contains('/'), folder.join(program).is_file());
    match error.kind() {
        io::ErrorKind::NotFound if is_path && exists => {
            format!("the interpreter that {program} names is missing; check its #! line, which must not end in CR LF")
        }
        io::ErrorKind::NotFound if exists => format!("{program} is not on the PATH; write \"./{program}\""),
        io::ErrorKind::NotFound if program.contains(' ') => {
            format!("there is no program {program:?}; give each word its own quotes, like [\"python3\", \"bot.py\"]")
        }
        io::ErrorKind::NotFound if is_path => format!("there is no {program} in {}; check the path", folder.display()),
        io::ErrorKind::NotFound => format!("there is no program {program} on the PATH; install it, or give its path"),
        io::ErrorKind::PermissionDenied => {
            format!("{program} is not executable; run `chmod +x` on it, or put its interpreter first in `command`")
        }
        _ => format!("cannot start {program}: {error}; if it is a script, put its interpreter first in `command`"),
    }
}
