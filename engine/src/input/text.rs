//! Text in any common encoding and with any line end. A config is decoded whole, and the SDK streams other files.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use ringside_sdk::text::{self, ReadError};

use super::spaces::is_invisible;
use super::{Fingerprint, Hashing};
use crate::error::{Error, Result};
use crate::os::files;
use crate::words;

/// Ctrl-Z, which ends old DOS files.
const DOS_END: char = '\u{1a}';

/// Turns UTF-8 or UTF-16, with or without a byte order mark, into plain UTF-8. Bad bytes become U+FFFD.
fn decoded(bytes: &[u8]) -> impl Read {
    // A config starts with an ASCII character, so without a mark UTF-16 shows as one zero byte.
    let encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(bytes)
}

/// A whole file's text, with LF for every line end, and with any fence blanked out.
pub(super) fn normalised(bytes: &[u8]) -> io::Result<String> {
    let text = io::read_to_string(decoded(bytes))?.replace("\r\n", "\n").replace('\r', "\n");
    let lines = text.trim_end_matches(DOS_END).split('\n');
    let lines = lines.map(|line| if is_fence(line) { "" } else { line });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// Whether this is the line of backticks that comes along when text is copied out of Markdown.
fn is_fence(line: &str) -> bool {
    let visible = line.replace(is_invisible, "");
    visible.trim().strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphanumeric))
}

/// A file of boards or openings, which is hashed as it is read.
pub(crate) type TextFile = Hashing<Box<dyn Read>>;

impl TextFile {
    pub fn open(path: &Path) -> Result<Self> {
        files::open_to_read(path).map(Self::new).map_err(|error| Error::unreadable(path, &error))
    }
}

/// Streams a file's rows to `each`, whose complaint comes back with the file's name and the line's number.
pub(crate) fn read_rows(path: &Path, mut each: impl FnMut(&str) -> Result<(), String>) -> Result<Fingerprint> {
    let mut file = TextFile::open(path)?;
    for row in text::rows(&mut file) {
        let (line, text) = row.map_err(|error| read_error(path, error))?;
        each(&text).map_err(|cause| Error::at_line(path, line, cause))?;
    }
    Ok(file.finish(path))
}

/// Reads a small text file whole, with its spacing. Invisible characters are dropped, and other spaces made plain.
pub(crate) fn read_whole(path: &Path, most_bytes: u64) -> Result<String> {
    let bytes = read_past_limit(path, most_bytes)?;
    if bytes.len() as u64 > most_bytes {
        let limit = words::bytes(most_bytes);
        return Err(Error::at(path.display(), format_args!("it is past the limit of {limit}; check the path")));
    }
    let text = normalised(&bytes).map_err(|error| Error::unreadable(path, &error))?;
    let plain = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    Ok(text.chars().filter(|&c| !is_invisible(c)).map(plain).collect())
}

/// Reads a file up to one byte past the limit, which is enough to show that it is too large.
pub(super) fn read_past_limit(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error| Error::unreadable(path, &error);
    let file = files::open_to_read(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Adds the file's name to an error from one of the SDK's parsers.
pub(crate) fn read_error(path: &Path, error: ReadError) -> Error {
    match error {
        ReadError::Io(error) => Error::unreadable(path, &error),
        ReadError::Invalid { line, cause } => Error::at_line(path, line, cause),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    /// Gives a few bytes at a time, so that characters and line ends are split between reads.
    struct SlowReader<'a>(&'a [u8], usize);

    impl Read for SlowReader<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let room = self.1.min(buffer.len());
            self.0.read(&mut buffer[..room])
        }
    }

    fn rows(bytes: &[u8], step: usize) -> Result<Vec<(u64, String)>, String> {
        let rows = text::rows(SlowReader(bytes, step)).collect::<Result<_, _>>();
        rows.map_err(|error| read_error("f".as_ref(), error).to_string())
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
