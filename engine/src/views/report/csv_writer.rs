//! Writing CSV that is safe to open in a spreadsheet, whatever the players are named.

use std::io::{self, Write};

use serde_json::Value;

use crate::results::Header;
use crate::words::printable;

/// Writes JSON values as cells that no spreadsheet will run.
pub(super) struct CsvWriter<'a>(::csv::Writer<&'a mut dyn Write>);

impl<'a> CsvWriter<'a> {
    pub fn new(header: &Header, columns: &[&str], out: &'a mut dyn Write) -> io::Result<Self> {
        Self::with_mark(needs_mark(header), columns, out)
    }

    /// Like [`Self::new`], but the caller says whether the file starts with a byte order mark.
    pub fn with_mark(has_mark: bool, columns: &[&str], out: &'a mut dyn Write) -> io::Result<Self> {
        if has_mark {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let mut writer = ::csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|&column| cell(&column.into()))).map_err(unwrapped)?;
        Ok(Self(writer))
    }

    pub fn push<'v>(&mut self, cells: impl IntoIterator<Item = &'v Value>) -> io::Result<()> {
        self.0.write_record(cells.into_iter().map(cell)).map_err(unwrapped)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Excel takes a file for UTF-8 only by its byte order mark. Simple readers trip on that, so it is there only if a name
/// needs it.
pub(super) fn needs_mark(header: &Header) -> bool {
    let config = &header.config;
    let mut players = config.players.iter().chain(config.hiders.iter().flatten());
    players.any(|player| !player.name().is_ascii())
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => guarded(&printable(text)),
        other => other.to_string(),
    }
}

/// Puts a `'` before each sign that could start a formula, whether or not the cell is quoted.
///
/// A spreadsheet may be set to part cells at other characters than commas, and a cell then starts after any of them.
/// Tabs and line breaks are spelled out by now.
fn guarded(text: &str) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    const SEPARATORS: [char; 3] = [',', ';', '|'];
    let is_padding = |character: char| character.is_whitespace() || character == '"';
    let mut safe = String::new();
    let mut starts_cell = true;
    let mut starts_word = true;
    for (index, character) in text.char_indices() {
        if SIGNS.contains(&character) {
            // Where spaces part cells, a lone sign or a signed number is no formula, and prose has many of those.
            let mut word = text[index + character.len_utf8()..].chars().take_while(|&next| next != ' ');
            let is_number = word.all(|next| next.is_ascii_digit() || matches!(next, '.' | ',' | ';' | ')'));
            let could_be_formula = starts_cell || (starts_word && !is_number);
            if could_be_formula {
                safe.push('\'');
            }
        }
        safe.push(character);
        starts_cell = SEPARATORS.contains(&character) || (starts_cell && is_padding(character));
        starts_word = character.is_whitespace() || (starts_word && character == '"');
    }
    safe
}

/// Keeps the kind of an I/O error, so that a closed pipe is still known for one.
fn unwrapped(error: ::csv::Error) -> io::Error {
    match error.into_kind() {
        ::csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_separator_lets_a_formula_start_a_cell() {
        for (text, expected) in [
            ("=1+1", "'=1+1"),
            (" -1", " '-1"),
            ("a;=1+1", "a;'=1+1"),
            ("a; \"@SUM(A1);+1", "a; \"'@SUM(A1);'+1"),
            ("a,=1|-1", "a,'=1|'-1"),
            ("a =1+1", "a '=1+1"),
            ("a\t=1+1", r"a\t=1+1"),
            ("＝1+1", "'＝1+1"),
        ] {
            assert_eq!(cell(&text.into()), expected);
        }
    }

    #[test]
    fn ordinary_names_and_reasons_are_left_as_they_are() {
        for text in ["hunt-target", "density,lattice=-0.1", "`play` returned -5; x = 2", "ann@home"] {
            assert_eq!(cell(&text.into()), text);
        }
    }
}
