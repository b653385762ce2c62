//! A table of text whose columns line up in a terminal.

use std::io::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::words::printable;

/// A longer name loses its middle, so that tables keep to 100 columns.
const NAME_WIDTH: usize = 24;

pub(super) struct Columns {
    rows: Vec<Vec<String>>,
    /// The one column of names, which is aligned left.
    names: usize,
}

impl Columns {
    pub fn new(headings: Vec<String>, names: usize) -> Self {
        Self { rows: vec![headings], names }
    }

    pub fn push(&mut self, mut row: Vec<String>) {
        row[self.names] = shortened(&printable(&row[self.names]));
        self.rows.push(row);
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = |column| self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
        let widths: Vec<_> = (0..).map_while(width).collect();
        for row in &self.rows {
            let pad = |(column, cell): (usize, &String)| {
                let padding = " ".repeat(widths[column] - cell.width());
                if column == self.names { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            };
            writeln!(out, "{}", row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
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
