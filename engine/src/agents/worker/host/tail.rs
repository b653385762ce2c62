//! The last lines that a plugin has printed, less the stack frames that would push an exception out of them.

use std::collections::VecDeque;

use crate::words::shortened;

/// A fault quotes this many lines.
const QUOTED_LINES: usize = 6;
/// The cause of a death is looked for in this many.
const KEPT_LINES: usize = 20;
const LONGEST_LINE: usize = 250;
/// Java and Node.js list the innermost frames first, and so many of each list are kept.
const KEPT_FRAMES: usize = 3;

#[derive(Default)]
pub(super) struct Tail {
    lines: VecDeque<String>,
    /// How many lines have been added since the mark.
    since_mark: usize,
    /// How many of the latest lines were stack frames.
    frames: usize,
}

impl Tail {
    pub fn add(&mut self, line: &str) {
        let line = line.trim_end();
        let frame = frame(line);
        self.frames = match frame {
            _ if line.is_empty() => return,
            Some(Frame::Runtime) => return,
            Some(Frame::Player) => self.frames + 1,
            None => 0,
        };
        if self.frames > KEPT_FRAMES {
            return;
        }
        // The oldest line's room is used again, since some plugins print with every move.
        let mut kept =
            if self.lines.len() == KEPT_LINES { self.lines.pop_front().unwrap_or_default() } else { String::new() };
        kept.clear();
        kept.push_str(&shortened(line, LONGEST_LINE));
        self.lines.push_back(kept);
        self.since_mark += 1;
    }

    pub fn mark(&mut self) {
        self.since_mark = 0;
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.frames = 0;
    }

    pub fn since_mark(&self) -> String {
        self.last(self.since_mark)
    }

    pub fn last_lines(&self) -> String {
        let quoted = self.last(QUOTED_LINES);
        // Node.js follows an error's message with its properties.
        match self.lines.iter().rposition(|line| names_exception(line)) {
            Some(index) if index + QUOTED_LINES < self.lines.len() => format!("{}\n…\n{quoted}", self.lines[index]),
            _ => quoted,
        }
    }

    fn last(&self, count: usize) -> String {
        let lines = self.lines.iter().skip(self.lines.len().saturating_sub(count));
        lines.map(|line| line.replace('\t', "    ")).collect::<Vec<_>>().join("\n")
    }
}

fn names_exception(line: &str) -> bool {
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    first_word.ends_with("Error") || first_word.ends_with("Exception")
}

/// Whose code a line of a stack trace is about.
enum Frame {
    Player,
    Runtime,
}

fn frame(line: &str) -> Option<Frame> {
    let text = line.trim_start();
    let is_native = text.split_once(": 0x").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
    let is_elision = text.starts_with("... ") && text.ends_with(" more");
    if is_native || is_elision || line.starts_with("Node.js v") {
        return Some(Frame::Runtime);
    }
    let place = text.strip_prefix("at ").filter(|_| text.len() < line.len())?;
    let is_runtimes = ["java.base/", "jdk.", "node:"].iter().any(|start| place.starts_with(start));
    Some(if is_runtimes || place.contains("(node:") { Frame::Runtime } else { Frame::Player })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_outlasts_any_number_of_frames() {
        let mut tail = Tail::default();
        tail.add("java.lang.IndexOutOfBoundsException: 7");
        (0..9).for_each(|_| tail.add("\tat java.base/java.util.ArrayList.get(ArrayList.java:427)"));
        (0..1000).for_each(|depth| tail.add(&format!("\tat Bot.search(Bot.java:{depth})")));
        let frames = (0..3).map(|depth| format!("\n    at Bot.search(Bot.java:{depth})")).collect::<String>();
        assert_eq!(tail.last_lines(), format!("java.lang.IndexOutOfBoundsException: 7{frames}"));
    }

    #[test]
    fn a_players_own_lines_are_no_frames() {
        let mut tail = Tail::default();
        (0..9).for_each(|depth| tail.add(&format!("at depth {depth}")));
        assert_eq!(tail.last_lines().lines().collect::<Vec<_>>()[4..], ["at depth 7", "at depth 8"]);
    }
}
