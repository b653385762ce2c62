//! A running command and its two pipes: lines in, lines out, and why none came.
//!
//! Nothing here has a deadline. The host's watchdog ends any wait that goes on too long.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use crate::agents::worker::messages::Failure;
use crate::config::CommandLine;
use crate::os::process::{self, ProcessId};
use crate::os::{Monitor, ProcessMonitor, pipes};

/// This is five times the longest legal turn.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How often to ask why a program is silent.
const CHECK_SILENCE_EVERY: Duration = Duration::from_millis(50);

pub(super) struct RunningProgram {
    child: Child,
    monitor: ProcessMonitor,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    /// The first word of the latest request.
    asked: String,
}

impl RunningProgram {
    /// Starts the program, or says why it cannot.
    pub fn start(command: &CommandLine) -> Result<Self, String> {
        let CommandLine { program, arguments, folder } = command;
        std::env::set_current_dir(folder)
            .map_err(|error| format!("cannot enter its folder {}: {error}; check `folder`", folder.display()))?;
        // In a group of its own, a script's `kill 0` reaches only its own processes.
        let spawned = process::spawn_in_own_group(
            Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()),
        );
        let mut child = spawned.map_err(|error| why_not_started(command, &error))?;
        let requests = child.stdin.take().expect("its input is piped");
        let answers = BufReader::new(child.stdout.take().expect("its output is piped"));
        let monitor = ProcessMonitor::new(ProcessId::of(&child));
        Ok(Self { child, monitor, requests, answers, asked: String::new() })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Sends a request. If the program has gone, [`RunningProgram::read_line`] finds out how.
    pub fn send(&mut self, request: &str) {
        request.split(' ').next().unwrap_or_default().clone_into(&mut self.asked);
        let _ = self.requests.write_all(format!("{request}\n").as_bytes());
    }

    /// Waits for the program's next line.
    pub fn read_line(&mut self) -> Result<String, Failure> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            while !self.has_output(CHECK_SILENCE_EVERY) {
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
                return Err(Failure::Garbled(cause));
            }
        }
        Ok(String::from_utf8_lossy(&line).into_owned())
    }

    /// Lets the program go back to waiting, so that its CPU clock is exact.
    pub fn await_idle(&self) {
        self.monitor.await_leaving_core();
    }

    /// Closes the program's input, and waits for it to exit.
    pub fn close(mut self) -> io::Result<()> {
        drop(self.requests);
        self.child.wait().map(drop)
    }

    /// Kills the program before its pipes close, lest its complaint about that be taken for the cause of its fault.
    pub fn kill(&mut self) {
        process::kill_group(&mut self.child);
    }

    fn has_output(&self, timeout: Duration) -> bool {
        !self.answers.buffer().is_empty() || pipes::wait(self.answers.get_ref(), None, None, timeout).stdout
    }

    /// Fails if no more output can come. What was written just before the program stopped still counts.
    fn explain_silence(&mut self, unfinished: &[u8]) -> Result<(), Failure> {
        let failure = match self.child.try_wait() {
            // One of its children may be holding the pipe open.
            Ok(Some(status)) => Failure::Exited { exit: status.into(), asked: self.asked.clone() },
            _ if self.monitor.waits_for_input(&self.requests) => {
                let cure = if unfinished.is_empty() { "answer every request" } else { "end the line with a newline" };
                Failure::Silent(format!(
                    "it waits for input, but its answer to `{}` has not arrived; {cure}, and flush standard output",
                    self.asked
                ))
            }
            _ => return Ok(()),
        };
        if self.has_output(Duration::ZERO) { Ok(()) } else { Err(failure) }
    }

    /// A program's output closes a moment before its exit can be seen.
    fn await_exit(&mut self) -> Failure {
        let asked = self.asked.clone();
        loop {
            let is_idle = self.monitor.waits_for_input(&self.requests);
            match self.child.try_wait() {
                Ok(Some(status)) => return Failure::Exited { exit: status.into(), asked },
                Ok(None) if !is_idle => std::thread::sleep(Duration::from_millis(1)),
                _ => return Failure::Garbled(format!("it closed its standard output before it answered `{asked}`")),
            }
        }
    }
}

fn why_not_started(CommandLine { program, folder, .. }: &CommandLine, error: &io::Error) -> String {
    let is_path = program.contains('/');
    let exists = folder.join(program).is_file();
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
