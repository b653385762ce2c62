//! Positions as people write them down: line numbers, a drawing in text, and other programs' saves.

mod picture;
mod save;
mod suite;
#[cfg(test)]
mod tests;

use std::path::Path;

use ringside_sdk::dots::{Board, Grid};
pub(crate) use suite::{Suite, SuiteAnswer, SuiteRow};

use super::position::DotsPosition;
use crate::error::{Error, Result};
use crate::games::Size;
use crate::input::read_whole;

/// A file of one position or of a suite is read whole, up to this size.
const MOST_BYTES: u64 = 16 << 20;

/// A board with some lines drawn, and at least one free.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DrawnLines {
    pub grid: Grid,
    pub lines: Vec<u32>,
}

/// What is wrong with a file, and in which of its lines, from 1.
type Complaint = (usize, String);

/// A row of a file that holds something, with the number of its line.
type NumberedRow<'a> = (usize, &'a str);

impl DrawnLines {
    /// The error says what is wrong with the lines.
    pub fn new(grid: Grid, lines: Vec<u32>) -> Result<Self, String> {
        DotsPosition::after_opening(grid, &lines).map_err(|cause| format!("on {} dots, {cause}", label(grid)))?;
        Ok(Self { grid, lines })
    }

    /// Reads a file in any notation. Only a list of line numbers needs to be told its size.
    pub fn read(path: &Path, size: Option<Grid>) -> Result<Self> {
        let is_save = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dbl"));
        let text = read_whole(path, MOST_BYTES)?;
        Self::parse(&text, is_save, size).map_err(|(line, cause)| Error::at_line(path, line, cause))
    }

    fn parse(text: &str, is_save: bool, size: Option<Grid>) -> Result<Self, Complaint> {
        if text.trim().is_empty() {
            return Err((1, "the file is empty; for an empty board, give --size and --lines \"\"".into()));
        }
        let rows: Vec<_> = rows(text).collect();
        let (first_line, _) = *rows.first().unwrap_or(&(1, ""));
        let (grid, lines) = if picture::is_picture(&rows) {
            picture::parse(&rows)?
        } else if is_save || rows.iter().any(|(_, row)| row.contains('(')) {
            save::parse(&rows, size)?
        } else {
            let stated = first_stated_size(text)?;
            let lines = all_line_numbers(&rows)?;
            let cause = "line numbers do not tell the board's size; give --size, or write `# size 6` above them";
            let grid = stated.or(size).ok_or((first_line, cause.into()))?;
            (grid, lines)
        };
        if let Some(size) = size.filter(|&size| size != grid) {
            let cause = format!("this position has {} dots, not {}; leave out --size", label(grid), label(size));
            return Err((first_line, cause));
        }
        Self::new(grid, lines).map_err(|cause| (first_line, cause + "; mend the position"))
    }

    pub fn board(&self) -> Board {
        let mut board = Board::new(self.grid);
        for line in self.lines.iter().filter_map(|&number| self.grid.line(number)) {
            board.draw(line);
        }
        board
    }

    /// The flags that give this position to a command.
    pub fn flags(&self) -> String {
        format!("--size {} --lines \"{}\"", label(self.grid), numbers_text(&self.lines))
    }
}

/// Reads a board's size in dots, as `--size` has it.
pub(crate) fn parse_size(text: &str) -> Result<Grid, String> {
    Size::parse(text).and_then(|(rows, cols)| Grid::new(rows, cols)).ok_or_else(|| {
        format!("give from {} to the limit of {} dots a side, written like 6 or 4x7", Grid::MIN_SIDE, Grid::MAX_SIDE)
    })
}

pub(crate) fn label(grid: Grid) -> String {
    format!("{}x{}", grid.rows(), grid.cols())
}

/// Reads a list of line numbers, however they are parted.
pub(crate) fn line_numbers(row: &str) -> Result<Vec<u32>, String> {
    let words = row.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c)).filter(|word| !word.is_empty());
    words.map(line_number).collect()
}

fn line_number(word: &str) -> Result<u32, String> {
    // A table whose rows differ in length is saved with 17.0 for 17. But 1.000 may mean a thousand.
    let digits = word.strip_suffix(".0").unwrap_or(word);
    digits.parse().map_err(|_| {
        let shown: String = word.chars().take(40).collect();
        format!("{shown:?} is not a line number; write lines like `3 17 40`, and start a title with #")
    })
}

fn all_line_numbers(rows: &[NumberedRow]) -> Result<Vec<u32>, Complaint> {
    let mut numbers = Vec::new();
    for &(line, row) in rows {
        numbers.extend(line_numbers(row).map_err(|cause| (line, cause))?);
    }
    Ok(numbers)
}

fn numbers_text(lines: &[u32]) -> String {
    lines.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
}

/// The rows that hold something, without their comments.
fn rows(text: &str) -> impl Iterator<Item = NumberedRow<'_>> {
    (1..).zip(text.lines().map(without_comment)).filter(|(_, row)| !row.is_empty())
}

fn without_comment(row: &str) -> &str {
    row.split('#').next().unwrap_or(row).trim_end()
}

fn first_stated_size(text: &str) -> Result<Option<Grid>, Complaint> {
    for (line, row) in (1..).zip(text.lines()) {
        if let Some(stated) = stated_size(row) {
            return stated.map(Some).map_err(|cause| (line, cause));
        }
    }
    Ok(None)
}

/// The size in a comment like `# size 6`, if the row is one.
fn stated_size(row: &str) -> Option<Result<Grid, String>> {
    let comment = row.trim_start_matches([' ', '\t', '"']).strip_prefix('#')?.to_lowercase();
    let size = comment.trim_start().strip_prefix("size")?.trim_matches([' ', '\t', ':', '=', ',', ';', '"']);
    let is_size = !size.is_empty() && size.chars().all(|c| c.is_ascii_digit() || "x× ".contains(c));
    is_size.then(|| parse_size(size))
}
