//! The report for a terminal.

use std::io::{self, Write};

use super::blocks::{Block, Table};
use super::columns::{self, Columns};
use crate::words::printable;

pub(super) fn write(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 && !matches!(blocks[index - 1], Block::Title(_)) {
            writeln!(out)?;
        }
        match block {
            Block::Title(title) => wrap(title, "", out)?,
            Block::Sentences(sentences) => sentences.iter().try_for_each(|sentence| wrap(sentence, "", out))?,
            Block::Quoting(sentence, quoted) => {
                wrap(sentence, "", out)?;
                quoted.lines().try_for_each(|line| wrap(line, "  ", out))?;
            }
            Block::Drawing(caption, lines) => {
                wrap(caption, "", out)?;
                lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
            }
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    if !table.caption.is_empty() {
        wrap(&table.caption, "", out)?;
    }
    Columns::new(&table.headings, &table.rows, table.names.clone()).write(out)
}

fn wrap(text: &str, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    let options = textwrap::Options::new(columns::WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    writeln!(out, "{}", textwrap::fill(&printable(text), options.initial_indent(indent).subsequent_indent(indent)))
}
