//! What a plugin prints. It is drained so that the plugin never waits, and only its end is kept.

use std::io::{self, Read, Write};
use std::process::ChildStderr;

use crate::words::printable;

const KEPT_BYTES: usize = 1500;
const KEPT_LINES: usize = 6;
/// A pipe's usual capacity, so that one read takes all that a dead worker left.
const READ_BYTES: usize = 1 << 16;

pub(super) struct Output {
    /// `None` once every writer has closed it.
    pub pipe: Option<ChildStderr>,
    tail: Vec<u8>,
    /// How many bytes have come since the last request.
    fresh: usize,
    echo_as: Option<String>,
    /// The start of a line that is yet to be echoed.
    unfinished: Vec<u8>,
}

impl Output {
    pub fn new(pipe: ChildStderr, echo_as: Option<String>) -> Self {
        Self { pipe: Some(pipe), tail: Vec::new(), fresh: 0, echo_as, unfinished: Vec::new() }
    }

    /// Reads once without waiting, so that endless printing cannot hold the host.
    pub fn drain(&mut self) {
        let mut buffer = [0; READ_BYTES];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => {
                self.fresh += count;
                self.tail.extend_from_slice(&buffer[count.saturating_sub(KEPT_BYTES)..count]);
                self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
                if self.echo_as.is_some() {
                    self.unfinished.extend_from_slice(&buffer[..count]);
                    let whole = self.unfinished.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
                    self.echo(if self.unfinished.len() > READ_BYTES { self.unfinished.len() } else { whole });
                }
            }
            _ => {}
        }
    }

    pub fn start_request(&mut self) {
        self.fresh = 0;
    }

    /// The end of what was printed since the last request.
    pub fn of_request(&mut self) -> String {
        self.drain();
        String::from_utf8_lossy(&self.tail[self.tail.len().saturating_sub(self.fresh)..]).into()
    }

    pub fn forget(&mut self) {
        self.tail.clear();
    }

    pub fn last_lines(&mut self) -> String {
        self.drain();
        let tail = String::from_utf8_lossy(&self.tail);
        let lines: Vec<_> = tail.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n")
    }

    fn echo(&mut self, length: usize) {
        let name = printable(self.echo_as.as_deref().unwrap_or_default());
        let text = String::from_utf8_lossy(&self.unfinished[..length]);
        let lines: String =
            text.lines().map(|line| format!("[{name}] {}\n", printable(&line.replace('\t', "    ")))).collect();
        let _ = io::stderr().write_all(lines.as_bytes());
        self.unfinished.drain(..length);
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.drain();
        self.echo(self.unfinished.len());
    }
}
