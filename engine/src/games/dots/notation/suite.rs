//! A suite: positions with their best lines, one on each row as `LINES | BEST LINES`.
//!
//! Two kinds of comment apply to the rows below them. `# size 6` gives their size, and `## Title` names their group.

use std::io::{self, Write};
use std::path::Path;

use ringside_sdk::dots::Grid;

use super::{Complaint, DrawnLines, MOST_BYTES, label, line_numbers, numbers_text, stated_size, without_comment};
use crate::error::{Error, Result};
use crate::input::read_whole;

/// A spreadsheet leaves these around the text of a row.
const PADDING: [char; 5] = [' ', '\t', ',', ';', '"'];

pub(crate) struct Suite {
    /// What messages call it.
    pub name: String,
    pub rows: Vec<SuiteRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SuiteRow {
    /// Its line in the file, from 1.
    pub line: usize,
    /// This is empty for a row that has no title above it.
    pub group: String,
    pub position: DrawnLines,
    pub best: Vec<u32>,
    pub comment: String,
}

/// What a player did in one position.
pub(crate) enum SuiteAnswer {
    /// The first line of a legal turn.
    Line(u32),
    /// Why a game would have been forfeited.
    Fault(String),
}

impl SuiteAnswer {
    pub fn passes(&self, row: &SuiteRow) -> bool {
        matches!(self, Self::Line(line) if row.best.contains(line))
    }
}

impl Suite {
    /// Reads a file. `size` is that of rows that state none.
    pub fn read(path: &Path, size: Option<Grid>) -> Result<Self> {
        Self::of_text(path, &read_whole(path, MOST_BYTES)?, size)
    }

    pub fn bundled() -> Result<Self> {
        Self::of_text("the bundled suite".as_ref(), ringside_dots_strategies::GRADED_SUITE, None)
    }

    fn of_text(path: &Path, text: &str, size: Option<Grid>) -> Result<Self> {
        let rows = parse(text, size).map_err(|(line, cause)| Error::at_line(path, line, cause))?;
        Ok(Self { name: path.display().to_string(), rows })
    }

    /// Writes rows with the sizes and titles that they need.
    pub fn write(rows: &[SuiteRow], out: &mut dyn Write) -> io::Result<()> {
        for of_size in rows.chunk_by(|one, next| one.position.grid == next.position.grid) {
            writeln!(out, "# size {}", label(of_size[0].position.grid))?;
            for group in of_size.chunk_by(|one, next| one.group == next.group) {
                writeln!(out, "## {}", group[0].group)?;
                for SuiteRow { position, best, comment, .. } in group {
                    writeln!(out, "# {comment}\n{} | {}", numbers_text(&position.lines), numbers_text(best))?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn parse(text: &str, mut size: Option<Grid>) -> Result<Vec<SuiteRow>, Complaint> {
    let mut rows = Vec::new();
    let mut group = "";
    let mut comment = "";
    for (line, whole) in (1..).zip(text.lines()) {
        let row = without_comment(whole).trim_matches(PADDING);
        let remark = whole.split_once('#').map_or("", |(_, remark)| remark.trim_matches(PADDING));
        if let Some(stated) = stated_size(whole) {
            size = Some(stated.map_err(|cause| (line, cause))?);
        } else if row.is_empty() {
            match remark.strip_prefix('#') {
                Some(title) => group = title.trim_start_matches(['#', ' ']),
                None => comment = remark,
            }
        } else {
            let (position, best) = parse_row(row, size).map_err(|cause| (line, cause))?;
            let above = std::mem::take(&mut comment);
            let comment = if remark.is_empty() { above } else { remark }.into();
            rows.push(SuiteRow { line, group: group.into(), position, best, comment });
        }
    }
    if rows.is_empty() {
        return Err((1, "there is no position in it; write one on each row, like `3 17 40 | 5 22`".into()));
    }
    Ok(rows)
}

fn parse_row(row: &str, size: Option<Grid>) -> Result<(DrawnLines, Vec<u32>), String> {
    let (lines, best) =
        row.split_once('|').ok_or("the row has no `|`; write it like `3 17 40 | 5 22`, best lines last")?;
    let grid =
        size.ok_or("the suite does not tell the board's size; give --size, or write `# size 6` above this row")?;
    let cure = "; mend the row, or check its size";
    let position = DrawnLines::new(grid, line_numbers(lines)?).map_err(|cause| cause + cure)?;
    let best = line_numbers(best.trim_end_matches('|'))?;
    let board = position.board();
    let is_free = |number: u32| grid.line(number).is_some_and(|line| !board.is_drawn(line));
    if let Some(number) = best.iter().find(|&&number| !is_free(number)) {
        return Err(format!("on {} dots, the best line {number} is not a free line{cure}", label(grid)));
    }
    if best.is_empty() {
        return Err("no best line follows the `|`; `ringside solve` finds them".into());
    }
    Ok((position, best))
}
