//! The report for people as paragraphs and tables, which the terminal and Markdown each lay out in their own way.

use std::ops::Range;

use super::{notes, tables};
use crate::analysis::Summary;
use crate::games::GameKind;
use crate::results::Header;

/// Its text is raw: whoever lays it out must make it safe.
pub(super) enum Block {
    Title(String),
    /// Each sentence starts a line.
    Sentences(Vec<String>),
    /// A sentence that ends by quoting a plugin's or a loader's own lines.
    Quoting(String, String),
    Table(Table),
}

pub(super) struct Table {
    pub caption: String,
    pub headings: Vec<String>,
    /// The columns of players' names. These and the columns before them say which row is which.
    pub names: Range<usize>,
    pub rows: Vec<Vec<String>>,
}

pub(super) fn of(header: &Header, summary: &Summary) -> Vec<Block> {
    let mut blocks = vec![Block::Title(notes::title(header, summary)), notes::preamble(header, summary)];
    blocks.extend([Block::Table(tables::standings(summary, true)), notes::ties(summary)]);
    let details = if header.config.game.kind == GameKind::Duel {
        [tables::results(header, summary), tables::crosstable(summary)]
    } else {
        [tables::distribution(header, summary), tables::worst(header, summary)]
    };
    let tables = [tables::comparisons(header, summary)].into_iter().chain(details);
    let tables = tables.chain(tables::by_size(header, summary, true)).chain([tables::slowest(summary)]);
    blocks.extend(tables.filter(|table| !table.rows.is_empty()).map(Block::Table));
    blocks.extend([notes::sprt(header, summary), notes::prizes(header, summary)]);
    blocks.extend(notes::troubles(header, summary));
    blocks.retain(|block| !matches!(block, Block::Sentences(sentences) if sentences.is_empty()));
    blocks
}
