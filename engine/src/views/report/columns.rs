//! A table of text whose columns line up in a terminal.

use std::io::{self, Write};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::labels::labels;

/// The widest line of a report.
pub(super) const WIDTH: usize = 100;
const GAP: &str = "  ";

pub(super) struct Columns {
    rows: Vec<Vec<String>>,
    /// The columns of names, which are aligned left.
    names: Range<usize>,
}

impl Columns {
    /// Each row has a cell for each heading.
    pub fn new(headings: &[String], rows: &[Vec<String>], names: Range<usize>) -> Self {
        let labels = labels(rows.iter().flat_map(|row| &row[names.clone()]).map(String::as_str));
        let labelled = |row: &Vec<String>| {
            let mut row = row.clone();
            row[names.clone()].iter_mut().for_each(|name| *name = labels[name.as_str()].clone());
            row
        };
        Self { rows: [headings.to_vec()].into_iter().chain(rows.iter().map(labelled)).collect(), names }
    }

    /// Columns that do not fit go into further tables below, each of which has the names again.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns: Vec<_> = (0..self.rows[0].len()).map(|column| self.padded(column)).collect();
        let (keys, mut rest) = columns.split_at(self.names.end);
        let width = |columns: &[Vec<String>]| columns.iter().map(|cells| cells[0].width() + GAP.len()).sum::<usize>();
        loop {
            let fits = |&count: &usize| count == 1 || width(keys) + width(&rest[..count]) <= WIDTH + GAP.len();
            let (shown, left) = rest.split_at((1..=rest.len()).take_while(fits).count());
            for row in 0..self.rows.len() {
                let cells: Vec<_> = keys.iter().chain(shown).map(|cells| cells[row].as_str()).collect();
                writeln!(out, "{}", cells.join(GAP).trim_end())?;
            }
            if left.is_empty() {
                return Ok(());
            }
            writeln!(out)?;
            rest = left;
        }
    }

    /// A column's cells, all of one width. Figures with errors line up at the sign.
    fn padded(&self, column: usize) -> Vec<String> {
        let cells = self.rows.iter().map(|row| row[column].as_str());
        let is_name = self.names.contains(&column);
        let error = |cell: &str| cell.split_once('±').filter(|_| !is_name).map(|(_, error)| error.width());
        let widest_error = cells.clone().filter_map(error).max().unwrap_or(0);
        let cells: Vec<_> =
            cells.map(|cell| cell.to_owned() + &" ".repeat(error(cell).map_or(0, |own| widest_error - own))).collect();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        let pad = |cell: &String| {
            let padding = " ".repeat(width - cell.width());
            if is_name { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        cells.iter().map(pad).collect()
    }
}
