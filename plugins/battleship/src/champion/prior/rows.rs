//! The lines of a boards file that hold cells, in every form that the engine accepts.

use std::iter;

use ringside_sdk::battleship::Rules;

const MOST_CELLS: usize = Rules::MAX_SIDE * Rules::MAX_SIDE;
pub(super) const WATER: u8 = b'.';

/// A whole board, or one row of a grid.
#[derive(Clone)]
pub(super) struct Row {
    /// Counted from 1.
    pub line: usize,
    /// Water, or a letter in upper case.
    pub cells: Vec<u8>,
}

pub(super) fn rows(data: &[u8]) -> impl Iterator<Item = Result<Row, String>> {
    let mut characters = characters(data).peekable();
    let lines = iter::from_fn(move || {
        characters.peek()?;
        let text: String = iter::from_fn(|| characters.next_if(|&c| c != '\r' && c != '\n')).collect();
        characters.next_if_eq(&'\r');
        characters.next_if_eq(&'\n');
        Some(text)
    });
    lines
        .zip(1..)
        .map(|(text, line)| row(&text, line))
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// The file's text, from UTF-8 or UTF-16. Without a byte order mark, UTF-16 shows as a zero in the first two bytes.
fn characters(data: &[u8]) -> Box<dyn Iterator<Item = char> + '_> {
    let wide = |decode: fn([u8; 2]) -> u16| {
        let units = data.as_chunks().0.iter().copied().map(decode);
        Box::new(char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
    };
    match data {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => wide(u16::from_be_bytes),
        _ => Box::new(data.utf8_chunks().flat_map(|chunk| {
            chunk.valid().chars().chain(chunk.invalid().first().map(|_| char::REPLACEMENT_CHARACTER))
        })),
    }
}

/// A byte order mark also turns up inside files that were joined, and Ctrl-Z ends old DOS files.
fn is_filler(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{feff}' | '\u{1a}')
}

fn row(text: &str, line: usize) -> Result<Row, String> {
    let text = text.split_once('#').map_or(text, |(before, _)| before);
    let bare = text.trim_matches(is_filler);
    let is_fence = bare.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphanumeric));
    let mut cells = Vec::new();
    if is_fence || bare == "sep=" {
        return Ok(Row { line, cells });
    }
    for (character, column) in text.chars().zip(1usize..) {
        if character == WATER.into() || character.is_ascii_alphabetic() {
            cells.push(character.to_ascii_uppercase() as u8);
        } else if !is_filler(character) {
            return Err(format!("line {line}, column {column}: {character:?} is neither '.' nor a ship's letter"));
        }
    }
    if cells.len() > MOST_CELLS {
        return Err(format!("line {line}: a board has at most {MOST_CELLS} cells; put each on its own line"));
    }
    Ok(Row { line, cells })
}
