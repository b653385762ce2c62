//! The lines that one call prints, or their start and their end if there are too many.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::words::{counted, shortened};

/// So many bytes are kept of the first lines, and as many of the last.
const HALF_BYTES: usize = 4 << 10;
/// A line is cut to this many characters, which fit in either half whatever their script.
const LONGEST_LINE: usize = 1000;

#[derive(Default)]
pub(super) struct Excerpt {
    first: Vec<String>,
    first_bytes: usize,
    left_out: u64,
    last: VecDeque<String>,
    last_bytes: usize,
}

impl Excerpt {
    pub fn add(&mut self, line: &str) {
        let line = shortened(line, LONGEST_LINE).into_owned();
        let bytes = line.len() + 1;
        if self.last.is_empty() && self.first_bytes + bytes <= HALF_BYTES {
            self.first_bytes += bytes;
            self.first.push(line);
            return;
        }
        self.last_bytes += bytes;
        self.last.push_back(line);
        while self.last_bytes > HALF_BYTES
            && let Some(oldest) = self.last.pop_front()
        {
            self.last_bytes -= oldest.len() + 1;
            self.left_out += 1;
        }
    }

    /// `None` if nothing was printed.
    pub fn into_text(self) -> Option<String> {
        let gap = (self.left_out > 0).then(|| format!("[{} left out]", counted(self.left_out, "line")));
        (!self.first.is_empty()).then(|| self.first.iter().chain(&gap).chain(&self.last).join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_first_and_last_lines_and_counts_the_rest() {
        let mut excerpt = Excerpt::default();
        (0..10_000).for_each(|number| excerpt.add(&format!("{number:07}")));
        let text = excerpt.into_text().unwrap();
        let lines: Vec<_> = text.lines().collect();
        // A line takes 8 bytes, so each half has 512.
        assert_eq!(lines[511..514], ["0000511", "[8,976 lines left out]", "0009488"]);
        assert_eq!((lines[0], lines[1024], lines.len()), ("0000000", "0009999", 1025));
    }

    #[test]
    fn the_longest_line_in_the_widest_script_is_kept_in_part() {
        let mut excerpt = Excerpt::default();
        excerpt.add(&"🙂".repeat(5000));
        assert_eq!(excerpt.into_text().unwrap().chars().count(), LONGEST_LINE + 1);
    }
}
