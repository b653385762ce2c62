//! What a plugin prints. It is drained so that the plugin never waits, and unless more is asked for, only its end
//! is kept.

use std::io::{self, Read, Write};
use std::process::ChildStderr;

use super::excerpt::Excerpt;
use super::options::WorkerOptions;
use super::tail::Tail;
use crate::agents::request::CallLabel;
use crate::agents::worker::messages::JAVA_GREETING;
use crate::words::printable;

/// A pipe's usual capacity, so that one read takes all that a dead worker left.
const READ_BYTES: usize = 1 << 16;

pub(super) struct Output {
    /// `None` once every writer has closed it.
    pub pipe: Option<ChildStderr>,
    tail: Tail,
    echo_as: Option<String>,
    is_kept: bool,
    is_attributed: bool,
    /// The call that is being made, if output is attributed, with what is kept of its lines.
    call: Option<(CallLabel, Excerpt)>,
    /// The start of the paths of the worker's own files. It differs from worker to worker, and so is left out.
    own_folder: Option<String>,
    /// The start of a line whose end has not come.
    unfinished: Vec<u8>,
}

impl Output {
    pub fn new(pipe: ChildStderr, options: &WorkerOptions, own_folder: Option<String>) -> Self {
        Self {
            pipe: Some(pipe),
            tail: Tail::default(),
            echo_as: options.echo_as.clone(),
            is_kept: options.keeps_output,
            is_attributed: options.attributes_output(),
            call: None,
            own_folder,
            unfinished: Vec::new(),
        }
    }

    /// Gives all that is printed from now on to this call. What has come since the last one belongs to no game.
    #[inline]
    pub fn begin_call(&mut self, label: Option<CallLabel>) {
        if self.is_attributed {
            self.finish_all();
            self.call = label.map(|label| (label, Excerpt::default()));
        }
    }

    /// Returns what is kept of the call's output. A player prints before it answers or dies, so all is in the pipe.
    #[inline]
    pub fn end_call(&mut self) -> Option<String> {
        self.call.as_ref()?;
        self.finish_all();
        let (_, excerpt) = self.call.take()?;
        excerpt.into_text()
    }

    /// Reads once without waiting, so that endless printing cannot hold the host.
    // Inlined, its buffer would have to be probed on every wait for a reply.
    #[inline(never)]
    pub fn drain(&mut self) {
        let mut buffer = [0; READ_BYTES];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => {
                self.unfinished.extend_from_slice(&buffer[..count]);
                let whole = self.unfinished.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
                // A line with no end in sight is cut here, so that it cannot fill the host's memory.
                let length = if self.unfinished.len() > READ_BYTES { self.unfinished.len() } else { whole };
                self.finish(length);
            }
            _ => {}
        }
    }

    /// Takes in whole lines that were printed, through this pipe or another.
    pub fn add(&mut self, text: &str) {
        let text = match &self.own_folder {
            Some(folder) => text.replace(folder, "").into(),
            None => std::borrow::Cow::from(text),
        };
        let lines = text.lines().filter(|line| !line.starts_with(JAVA_GREETING));
        lines.clone().for_each(|line| self.tail.add(line));
        if let Some((_, excerpt)) = self.call.as_mut().filter(|_| self.is_kept) {
            lines.clone().for_each(|line| excerpt.add(line));
        }
        if let Some(name) = self.echo_as.as_deref().map(printable) {
            let call = self.call.as_ref().map(|(label, _)| format!(", game {}, {}", label.game.0, label.moment));
            let call = call.unwrap_or_default();
            let echoed: String =
                lines.map(|line| format!("[{name}{call}] {}\n", printable(&line.replace('\t', "    ")))).collect();
            let _ = io::stderr().write_all(echoed.as_bytes());
        }
    }

    pub fn start_request(&mut self) {
        self.tail.mark();
    }

    /// The end of what a worker that has died printed since the last request.
    pub fn of_request(&mut self) -> String {
        self.finish_all();
        self.tail.since_mark()
    }

    pub fn forget(&mut self) {
        self.finish(self.unfinished.len());
        self.tail.clear();
    }

    pub fn last_lines(&mut self) -> String {
        self.finish_all();
        self.tail.last_lines()
    }

    fn finish_all(&mut self) {
        self.drain();
        self.finish(self.unfinished.len());
    }

    /// Takes so many of the unfinished bytes for whole lines.
    fn finish(&mut self, length: usize) {
        if length > 0 {
            let bytes: Vec<_> = self.unfinished.drain(..length).collect();
            self.add(&String::from_utf8_lossy(&bytes));
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.finish_all();
    }
}
