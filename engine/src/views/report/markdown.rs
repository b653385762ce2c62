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
            Block::Drawing(caption, lines) => {
                writeln!(out, "## {}\n", escaped(caption))?;
                lines.iter().try_for_each(|line| writeln!(out, "    {}", printable(line)))?;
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

/// An invisible character that allows no line break.
const WORD_JOINER: &str = "&#8288;";
/// GitHub takes this many hexadecimal digits for the name of a commit.
const COMMIT_DIGITS: usize = 7;

/// Text in which nothing is markup or a link, wherever it stands within a line.
fn escaped(text: &str) -> String {
    let text = printable(text);
    let mut safe = String::new();
    for (index, character) in text.char_indices() {
        if is_within_link(&text[..index], &text[index..]) {
            safe += WORD_JOINER;
        }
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

/// Whether a break between the two texts would spoil something that GitHub makes a link or an emoji of.
///
/// GitHub finds those in the rendered text, where a backslash has left no trace.
fn is_within_link(before: &str, after: &str) -> bool {
    let follows = |start: &str| {
        let tail = before.as_bytes().rchunks(start.len()).next();
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(start.as_bytes()))
    };
    let is_address = (follows("www") && after.starts_with('.')) || (follows(":") && after.starts_with("//"));
    let is_issue = (follows("#") || follows("gh-")) && after.starts_with(|next: char| next.is_ascii_digit());
    let is_mention_or_email = follows("@");
    let is_in_emoji = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '+' | '-');
    let is_emoji = follows(":") && after.trim_start_matches(is_in_emoji).starts_with(':');
    is_address || is_issue || is_mention_or_email || is_emoji || is_within_commit(before, after)
}

/// Whether `before` ends with just the first digit of a word that could name a commit. A plain number is left alone.
fn is_within_commit(before: &str, after: &str) -> bool {
    let mut earlier = before.chars().rev();
    let Some(first) = earlier.next().filter(char::is_ascii_hexdigit) else { return false };
    if earlier.next().is_some_and(char::is_alphanumeric) {
        return false;
    }
    let rest = after.split(|next: char| !next.is_alphanumeric()).next().unwrap_or_default();
    let is_hash = rest.len() + 1 >= COMMIT_DIGITS && rest.chars().all(|next| next.is_ascii_hexdigit());
    is_hash && rest.chars().chain([first]).any(|digit| digit.is_ascii_alphabetic())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_github_would_link_is_broken_invisibly() {
        for (text, expected) in [
            ("WWW.a.example", "WWW^.a.example"),
            ("see https://a.example", "see https:^//a.example"),
            ("#1 a/b#23 GH-4", "#^1 a/b#^23 GH-^4"),
            ("@ann ann@a.example", r"\@^ann ann\@^a.example"),
            (":tada:", ":^tada:"),
            ("bot-9c504b3", "bot-9^c504b3"),
        ] {
            assert_eq!(escaped(text).replace(WORD_JOINER, "^"), expected);
        }
    }

    #[test]
    fn ordinary_text_is_left_as_it_is() {
        for text in ["#", "pack:greedy", "Overall prize: é", "seed 123456789", "1,234.567 ± 0.1", "defaced2x"] {
            assert_eq!(escaped(text), text);
        }
    }
}
