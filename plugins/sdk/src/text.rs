//! Text files with one item on each line, such as boards files, however people save them.

use std::io::{self, BufReader, Bytes, Read};
use std::{error, fmt};

/// This is far above the longest row of a real file, and low enough that a file with no line ends is refused at once.
const MAX_LINE_UNITS: usize = 1 << 20;

const LINE_FEED: u16 = b'\n' as u16;
const CARRIAGE_RETURN: u16 = b'\r' as u16;
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Old DOS files end with Ctrl-Z.
const DOS_END: char = '\u{1a}';

/// A spreadsheet saves these for a formula that failed. Taken for a comment, one would hide the rest of its row.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

/// Why a file could not be read.
#[derive(Debug)]
pub enum ReadError {
    /// The reader failed.
    Io(io::Error),
    /// The file's text is wrong.
    Invalid {
        /// The line at fault, counted from 1.
        line: u64,
        /// What is wrong there, and how to mend it.
        cause: String,
    },
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(formatter),
            Self::Invalid { line, cause } => write!(formatter, "line {line}: {cause}"),
        }
    }
}

impl error::Error for ReadError {}

/// Streams the lines that hold something, each with its number, trimmed and without its `#` comment.
///
/// The text may be UTF-8 or UTF-16, with any line end. Lines are counted from 1. Stop at the first error.
///
/// ```
/// let mut rows = ringside_sdk::text::rows(&b"# A title\r\n 3 17 # a note"[..]);
/// assert_eq!(rows.next().unwrap().unwrap(), (2, "3 17".to_owned()));
/// ```
///
/// This is only for the engine, and is no promise.
#[doc(hidden)]
pub fn rows<'a>(reader: impl Read + 'a) -> impl Iterator<Item = Result<(u64, String), ReadError>> + 'a {
    let mut lines = Lines::new(Box::new(reader));
    std::iter::from_fn(move || lines.next_row().transpose())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// Splits a stream into lines. A *unit* is a byte of UTF-8, or two bytes of UTF-16.
struct Lines<'a> {
    bytes: Bytes<BufReader<Box<dyn Read + 'a>>>,
    /// These bytes were read to find the encoding, and are still to be used. The next one is last.
    peeked: Vec<u8>,
    encoding: Encoding,
    /// Whether the previous line ended in CR, so that an LF now is part of the same line end.
    after_carriage_return: bool,
    line_number: u64,
}

impl<'a> Lines<'a> {
    fn new(reader: Box<dyn Read + 'a>) -> Self {
        let bytes = BufReader::new(reader).bytes();
        Self { bytes, peeked: Vec::new(), encoding: Encoding::Utf8, after_carriage_return: false, line_number: 0 }
    }

    fn next_row(&mut self) -> Result<Option<(u64, String)>, ReadError> {
        if self.line_number == 0 {
            self.detect_encoding().map_err(ReadError::Io)?;
        }
        while let Some(text) = self.next_line().map_err(ReadError::Io)? {
            let line = self.line_number;
            if let Some(content) = content(&text).map_err(|cause| ReadError::Invalid { line, cause })? {
                return Ok(Some((line, content.to_owned())));
            }
        }
        Ok(None)
    }

    fn detect_encoding(&mut self) -> io::Result<()> {
        self.peeked = self.bytes.by_ref().take(2).collect::<io::Result<_>>()?;
        // These files start with an ASCII character, so UTF-16 without a byte order mark shows as one zero byte.
        self.encoding = match self.peeked[..] {
            [0xff, 0xfe] | [1..=255, 0] => Encoding::Utf16LittleEndian,
            [0xfe, 0xff] | [0, 1..=255] => Encoding::Utf16BigEndian,
            _ => Encoding::Utf8,
        };
        self.peeked.reverse();
        Ok(())
    }

    /// Reads up to LF, CR LF or CR, or to just past the longest line allowed. Bad bytes become U+FFFD.
    fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut units = Vec::with_capacity(128);
        self.line_number += 1;
        while units.len() <= MAX_LINE_UNITS {
            let unit = self.next_unit()?;
            let follows_return = std::mem::replace(&mut self.after_carriage_return, unit == Some(CARRIAGE_RETURN));
            match unit {
                None if units.is_empty() => return Ok(None),
                Some(LINE_FEED) if follows_return => {}
                None | Some(LINE_FEED | CARRIAGE_RETURN) => break,
                Some(unit) => units.push(unit),
            }
        }
        if self.encoding != Encoding::Utf8 {
            return Ok(Some(String::from_utf16_lossy(&units)));
        }
        let bytes: Vec<_> = units.iter().map(|&unit| unit as u8).collect();
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.next_byte()? else { return Ok(None) };
        let combine = match self.encoding {
            Encoding::Utf8 => return Ok(Some(first.into())),
            Encoding::Utf16LittleEndian => u16::from_le_bytes,
            Encoding::Utf16BigEndian => u16::from_be_bytes,
        };
        let unit = self.next_byte()?.map(|second| combine([first, second]));
        Ok(Some(unit.unwrap_or(char::REPLACEMENT_CHARACTER as u16)))
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        self.peeked.pop().map(Ok).or_else(|| self.bytes.next()).transpose()
    }
}

/// What a line holds, if anything.
fn content(line: &str) -> Result<Option<&str>, String> {
    if line.len() > MAX_LINE_UNITS || line.contains('\0') {
        return Err("this is not a text file with one item on each line; save it as plain text".into());
    }
    let (text, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
    if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| comment.starts_with(**error)) {
        return Err(format!("{error} is a spreadsheet's error; mend that cell"));
    }
    // A byte order mark also turns up in the middle of files that were joined.
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, BYTE_ORDER_MARK | DOS_END));
    // Excel may name its separator on a line of its own, and saves an empty row as separators alone.
    let cells = text.trim_start_matches('"').strip_prefix("sep=").unwrap_or(text);
    let is_empty = cells.chars().all(is_separator);
    let is_markdown_fence =
        text.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphanumeric));
    Ok((!is_empty && !is_markdown_fence).then_some(text))
}

/// People space a row's cells out, and spreadsheets put commas, semicolons and quotes between them.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}
