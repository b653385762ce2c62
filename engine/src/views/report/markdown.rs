//! The report as Markdown, with GitHub's tables.

use std::io::{self, Write};

use super::blocks::{Block, Table};
use crate::words::printable;

pub(super) fn write(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Title(title) => writeln!(out, "# {}", escaped(title))?,
            Block::Sentences(sentences) => {
                writeln!(out, "{}", sentences.iter().map(|text| paragraph(text)).collect::<Vec<_>>().join("\n\n"))?;
            }
            Block::Quoting(sentence, quoted) => {
                writeln!(out, "{}\n", paragraph(sentence))?;
                quoted.lines().try_for_each(|line| writeln!(out, "    {}", printable(line)))?;
            }
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    if !table.caption.is_empty() {
        writeln!(out, "## {}\n", escaped(&table.caption))?;
    }
    let line = |cells: &[String]| cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | ");
    let alignments = (0..table.headings.len()).map(|column| if table.names.contains(&column) { ":--" } else { "--:" });
    writeln!(out, "| {} |\n| {} |", line(&table.headings), alignments.collect::<Vec<_>>().join(" | "))?;
    table.rows.iter().try_for_each(|row| writeln!(out, "| {} |", line(row)))
}

/// Text in which nothing is markup, wherever it stands within a line.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '@' => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

/// A sentence may start with a name, which must not start a list, a heading or a block of code.
fn paragraph(text: &str) -> String {
    let mut safe = escaped(text.trim_start());
    let digits = safe.bytes().take_while(u8::is_ascii_digit).count();
    if safe[digits..].starts_with(['#', '+', '-', '=', '.', ')']) {
        safe.insert(digits, '\\');
    }
    safe
}
