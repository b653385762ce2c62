//! A table of text whose columns line up in a terminal.

use std::io::{self, Write};
use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::words::printable;

/// The widest line of a report.
pub(super) const WIDTH: usize = 100;
/// A longer name loses its middle.
const NAME_WIDTH: usize = 24;
const GAP: &str = "  ";

pub(super) struct Columns {
    rows: Vec<Vec<String>>,
    /// The columns of names, which are aligned left.
    names: Range<usize>,
}

impl Columns {
    pub fn new(headings: Vec<String>, names: Range<usize>) -> Self {
        Self { rows: vec![headings], names }
    }

    /// The row has a cell for each heading.
    pub fn push(&mut self, mut row: Vec<String>) {
        row[self.names.clone()].iter_mut().for_each(|name| *name = shortened(&printable(name)));
        self.rows.push(row);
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
        let (cells, is_name) = (self.rows.iter().map(|row| row[column].as_str()), self.names.contains(&column));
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

fn shortened(name: &str) -> String {
    fn fitting(characters: impl Iterator<Item = char>, mut room: usize) -> Vec<char> {
        characters
            .take_while(|c| room.checked_sub(c.width().unwrap_or(0)).inspect(|&left| room = left).is_some())
            .collect()
    }
    if name.width() <= NAME_WIDTH {
        return name.into();
    }
    let (start, end) = (fitting(name.chars(), NAME_WIDTH / 2), fitting(name.chars().rev(), NAME_WIDTH / 2 - 1));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}
