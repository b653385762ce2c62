//! Lines of text to and from a worker that has become a command.

use super::{Awaited, Process};
use crate::agents::death::{AgentError, Death};
use crate::agents::worker::host::watchdog::Watchdog;
use crate::games::FaultKind;

/// This is five times the longest legal turn.
const MAX_LINE_BYTES: usize = 1 << 20;

impl Process {
    /// Sends a request, which ends in a newline, and waits for a line. `asked` names the request in messages.
    pub(in crate::agents::worker::host) fn ask_line(
        &mut self,
        request: &str,
        asked: &str,
        watchdog: &mut Watchdog,
    ) -> Result<String, AgentError> {
        self.start_request();
        self.wait(request.as_bytes(), watchdog, Awaited::Line { asked })?;
        Ok(self.take_line())
    }

    /// Waits for a further line of the same answer.
    pub(in crate::agents::worker::host) fn next_line(
        &mut self,
        asked: &str,
        watchdog: &mut Watchdog,
    ) -> Result<String, AgentError> {
        self.wait(&[], watchdog, Awaited::Line { asked })?;
        Ok(self.take_line())
    }

    pub(super) fn has_line(&self, asked: &str) -> Result<bool, Death> {
        let arrived = self.inbox.bytes();
        if arrived[..arrived.len().min(MAX_LINE_BYTES)].contains(&b'\n') {
            return Ok(true);
        }
        if arrived.len() < MAX_LINE_BYTES {
            return Ok(false);
        }
        let cause = format!("it answered `{asked}` with a garbled line, past the limit of 1 MB");
        Err(Death::new(FaultKind::Crash, cause))
    }

    /// Whether the program can do nothing more until it is sent another request.
    pub(super) fn waits_for_input(&self) -> bool {
        self.requests.as_ref().is_some_and(|requests| self.monitor.waits_for_input(requests))
    }

    /// The death of a program that would never have answered.
    pub(super) fn silence(&self, asked: &str) -> Death {
        let cure = match asked {
            _ if !self.inbox.bytes().is_empty() => "end the line with a newline",
            "hello" => "write `strategy GAME NAME` and then `ok`",
            _ => "answer every request",
        };
        let cause = format!(
            "it waits for input, but its answer to `{asked}` has not arrived; {cure}, and flush standard output"
        );
        Death::new(FaultKind::Timeout, cause)
    }

    fn take_line(&mut self) -> String {
        let line = self.inbox.bytes().split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let length = line.len();
        let text = String::from_utf8_lossy(line).into_owned();
        self.inbox.drop_bytes(length);
        text
    }
}
