//! Text in any common encoding and with any line end.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Fingerprint, Hashing};
use crate::error::{Error, Result};

/// Far above the longest opening, and low enough that a file with no line ends is refused at once.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Turns UTF-8 or UTF-16, with or without a byte order mark, into plain UTF-8. Bad bytes become U+FFFD.
fn decoded(mut reader: impl Read) -> io::Result<impl BufRead> {
    let mut start = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut start)?;
    // Our files start with an ASCII character, so without a mark UTF-16 shows as one zero byte.
    let encoding = match start[..] {
        [1..=255, 0] => UTF_16LE,
        [0, 1..=255] => UTF_16BE,
        _ => UTF_8,
    };
    let whole = Cursor::new(start).chain(reader);
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(whole)))
}

/// A whole file's text, with LF for every line end.
pub(super) fn normalised(bytes: &[u8]) -> io::Result<String> {
    Ok(io::read_to_string(decoded(bytes)?)?.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A file with one item on each line, and perhaps blank lines and `#` comments.
pub(crate) struct Rows;

impl Rows {
    /// Streams the trimmed rows to `each`, whose complaint comes back with the file's name and the line's number.
    pub fn read(path: &Path, each: impl FnMut(&str) -> Result<(), RowError>) -> Result<Fingerprint> {
        let mut file = Hashing::new(File::open(path).map_err(|error| Error::unreadable(path, &error))?);
        Self::read_from(&mut file, path, each)?;
        Ok(file.finish(path))
    }

    fn read_from(reader: impl Read, path: &Path, mut each: impl FnMut(&str) -> Result<(), RowError>) -> Result<()> {
        let unreadable = |error| Error::unreadable(path, &error);
        let mut text = decoded(reader).map_err(unreadable)?;
        let mut line = Vec::new();
        for number in 1u64.. {
            let wrong = |cause: &dyn Display| Error::at(format_args!("{}, line {number}", path.display()), cause);
            if !next_line(&mut text, &mut line).map_err(unreadable)? {
                break;
            }
            if line.len() > MAX_LINE_BYTES || line.contains(&0) {
                return Err(wrong(&"this is not a text file with one item on each line; save it as plain text"));
            }
            let line = String::from_utf8_lossy(&line);
            // A byte order mark turns up inside files that were joined, and Ctrl-Z ends old DOS files.
            let blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
            match line.split('#').next().unwrap_or_default().trim_matches(blank) {
                "" => {}
                row => each(row).map_err(|error| match error {
                    RowError::Wrong(cause) => wrong(&cause),
                    RowError::Other(error) => error,
                })?,
            }
        }
        Ok(())
    }
}

/// Why a row was not taken.
pub(crate) enum RowError {
    /// The row is at fault, for this reason.
    Wrong(String),
    Other(Error),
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
