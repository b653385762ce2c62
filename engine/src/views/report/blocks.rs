//! The report for people as paragraphs and tables, which the terminal and Markdown each lay out in their own way.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// One part of the report. Its text is raw: whoever lays it out must make it safe.
pub(super) enum Block {
    Title(String),
    /// Each sentence starts a line.
    Sentences(Vec<String>),
    /// A sentence that ends by quoting a plugin's or a loader's own lines.
    Quoting(String, String),
    Table(Table),
    /// A caption, and lines whose layout must be kept.
    Drawing(String, Vec<String>),
}

pub(super) struct Table {
    pub caption: String,
    pub headings: Vec<String>,
    /// The columns of players' names. These and the columns before them say which row is which.
    pub names: Range<usize>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// A table whose first column has the names.
    pub fn new(caption: &str, headings: &[&str], rows: Vec<Vec<String>>) -> Self {
        let headings = headings.iter().map(|&heading| heading.into()).collect();
        Self { caption: caption.into(), headings, names: 0..1, rows }
    }

    /// The table as a block, unless it has no rows.
    pub fn into_block(self) -> Option<Block> {
        (!self.rows.is_empty()).then_some(Block::Table(self))
    }

    /// Lines up a last column of words on the left, where figures line up on the right.
    pub fn ending_in_words(mut self) -> Self {
        let mut cells: Vec<_> =
            self.rows.iter_mut().chain([&mut self.headings]).flat_map(|row| row.last_mut()).collect();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        for cell in &mut cells {
            let padding = " ".repeat(width - cell.width());
            cell.push_str(&padding);
        }
        self
    }
}
