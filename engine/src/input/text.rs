//! Text in any common encoding and with any line end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Fingerprint, Hashing};
use crate::error::{Error, Result};

/// Far above the longest opening, and low enough that a file with no line ends is refused at once.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Ctrl-Z, which ends old DOS files.
const DOS_END: char = '\u{1a}';

/// What a spreadsheet saves for a formula that failed. Taken for a comment, it would silently hide the rest of its row.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

/// Turns UTF-8 or UTF-16, with or without a byte order mark, into plain UTF-8. Bad bytes become U+FFFD.
fn decoded(mut reader: impl Read) -> io::Result<impl BufRead> {
    let mut start = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut start)?;
    // Our files start with an ASCII character, so without a mark UTF-16 shows as one zero byte.
    let encoding = match start[..] {
        [0xff, 0xfe] | [1..=255, 0] => UTF_16LE,
        [0xfe, 0xff] | [0, 1..=255] => UTF_16BE,
        _ => UTF_8,
    };
    let whole = Cursor::new(start).chain(reader);
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(whole)))
}

/// A whole file's text, with LF for every line end, and with any fence blanked out.
pub(super) fn normalised(bytes: &[u8]) -> io::Result<String> {
    let text = io::read_to_string(decoded(bytes)?)?.replace("\r\n", "\n").replace('\r', "\n");
    let lines = text.trim_end_matches(DOS_END).split('\n').map(|line| if is_fence(line.trim()) { "" } else { line });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// Whether this is the line of backticks that comes along when text is copied out of Markdown.
fn is_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphanumeric))
}

/// A line that holds something, trimmed and without its comment.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub text: &'a str,
    /// Counted from 1.
    pub line: u64,
}

/// A file with one item on each line, and perhaps blank lines and `#` comments.
pub(crate) struct Rows;

impl Rows {
    /// Streams the trimmed rows to `each`, whose complaint comes back with the file's name and the line's number.
    pub fn read(path: &Path, each: impl FnMut(Row) -> Result<(), RowError>) -> Result<Fingerprint> {
        let mut file = Hashing::new(File::open(path).map_err(|error| Error::unreadable(path, &error))?);
        Self::read_from(&mut file, path, each)?;
        Ok(file.finish(path))
    }

    fn read_from(reader: impl Read, path: &Path, mut each: impl FnMut(Row) -> Result<(), RowError>) -> Result<()> {
        let unreadable = |error| Error::unreadable(path, &error);
        let mut text = decoded(reader).map_err(unreadable)?;
        let mut line = Vec::new();
        for number in 1u64.. {
            if !next_line(&mut text, &mut line).map_err(unreadable)? {
                break;
            }
            let line = String::from_utf8_lossy(&line);
            let taken = content(&line).and_then(|text| text.map_or(Ok(()), |text| each(Row { text, line: number })));
            taken.map_err(|error| error.at(path, number))?;
        }
        Ok(())
    }
}

/// What a line holds, if anything.
fn content(line: &str) -> Result<Option<&str>, RowError> {
    if line.len() > MAX_LINE_BYTES || line.contains('\0') {
        return Err("this is not a text file with one item on each line; save it as plain text".to_owned().into());
    }
    let (text, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
    if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| comment.starts_with(**error)) {
        return Err(format!("{error} is a spreadsheet's error; mend that cell").into());
    }
    // A byte order mark turns up inside files that were joined.
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | DOS_END));
    // Excel may name its separator on a line of its own, and saves an empty row as separators alone.
    let is_empty = text
        .trim_start_matches('"')
        .strip_prefix("sep=")
        .unwrap_or(text)
        .chars()
        .all(|c| c.is_whitespace() || ",;\"".contains(c));
    Ok((!is_empty && !is_fence(text)).then_some(text))
}

/// Why a row was not taken.
pub(crate) enum RowError {
    /// The row is at fault, for this reason.
    Wrong(String),
    /// It belongs to an item that began on this line, and the item is at fault.
    Earlier {
        line: u64,
        cause: String,
    },
    Other(Error),
}

impl RowError {
    /// The error for a complaint that was made on reading this line.
    pub fn at(self, path: &Path, line: u64) -> Error {
        match self {
            Self::Wrong(cause) => Error::at(format_args!("{}, line {line}", path.display()), cause),
            Self::Earlier { line, cause } => Self::Wrong(cause).at(path, line),
            Self::Other(error) => error,
        }
    }
}

impl From<String> for RowError {
    fn from(cause: String) -> Self {
        Self::Wrong(cause)
    }
}

impl From<Error> for RowError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// Reads up to LF, CR LF or CR, or to just past the longest line allowed. False at the end of the file.
fn next_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    while line.len() <= MAX_LINE_BYTES {
        let ready = text.fill_buf()?;
        if ready.is_empty() {
            return Ok(!line.is_empty());
        }
        let end = ready.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let length = end.unwrap_or(ready.len());
        line.extend_from_slice(&ready[..length]);
        let carriage_return = ready.get(length) == Some(&b'\r');
        text.consume(length + usize::from(end.is_some()));
        if carriage_return && text.fill_buf()?.first() == Some(&b'\n') {
            text.consume(1);
        }
        if end.is_some() {
            break;
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    /// Gives a few bytes at a time, so that characters and line ends are split between reads.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let room = self.1.min(buffer.len());
            self.0.read(&mut buffer[..room])
        }
    }

    fn rows(bytes: &[u8], step: usize) -> Result<Vec<(u64, String)>, String> {
        let mut rows = Vec::new();
        let read = Rows::read_from(Trickle(bytes, step), "f".as_ref(), |row| {
            rows.push((row.line, row.text.to_owned()));
            Ok(())
        });
        read.map(|()| rows).map_err(|error| error.to_string())
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn rows_keep_their_text_and_line_however_they_are_saved(
            lines in vec(("([0-9A.][0-9é 𝄞]{0,6}[0-9])?", "[ \t]{0,2}(# [a-zé#]{0,5})?"), 0..8),
            end in select(vec!["\n", "\r\n", "\r"]),
            mark in select(vec!["", "\u{feff}"]),
            encoding in 0..3,
            step in 1..9usize,
        ) {
            let text = mark.to_owned() + &lines.iter().map(|(row, tail)| format!(" {row}{tail}")).collect::<Vec<_>>().join(end);
            let bytes: Vec<u8> = match encoding {
                0 => text.into_bytes(),
                1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            let expected = (1..).zip(lines).map(|(line, (row, _))| (line, row)).filter(|(_, row)| !row.is_empty());
            prop_assert_eq!(rows(&bytes, step), Ok(expected.collect()));
        }

        #[test]
        fn arbitrary_bytes_give_trimmed_rows_or_an_error_with_a_line(
            bytes in vec(prop_oneof![any::<u8>(), select(&b"\r\n# 1\xff\xfe"[..])], 0..40),
        ) {
            match rows(&bytes, 64) {
                Ok(rows) => {
                    let is_clean = |row: &str| !row.is_empty() && row == row.trim() && !row.contains(['#', '\r', '\n']);
                    prop_assert!(rows.iter().all(|(_, row)| is_clean(row)) && rows.is_sorted_by(|a, b| a.0 < b.0));
                }
                Err(error) => prop_assert!(error.starts_with("f, line "), "{}", error),
            }
        }
    }
}
