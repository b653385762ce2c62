//! Reads the practice boards without being told their rules, which a player learns only when a game begins.

use ringside_sdk::battleship::{Layout, guess_rules, read_boards};
use ringside_sdk::text::{self, ReadError};

/// The boards after these would teach nothing more, and are not read.
const MOST_BOARDS: usize = 100_000;

/// The file's layouts, once for each set of rules that fits all of them.
pub(super) fn read(data: &[u8]) -> Result<Vec<Vec<Layout>>, String> {
    let mut readings = Vec::new();
    let mut errors = Vec::new();
    for rules in guess_rules(data) {
        match read_boards(rules, data).take(MOST_BOARDS).collect() {
            Ok(layouts) => readings.push(layouts),
            Err(error) => errors.push(error),
        }
    }
    if !readings.is_empty() {
        return Ok(readings);
    }
    // The rules under which the most lines could be read are the likeliest to be the right ones.
    let furthest = errors.iter().rev().max_by_key(|error| match error {
        ReadError::Invalid { line, .. } => *line,
        ReadError::Io(_) => 0,
    });
    Err(furthest.map_or_else(|| why_no_rules_fit(data), ReadError::to_string))
}

fn why_no_rules_fit(data: &[u8]) -> String {
    match text::rows(data).next() {
        None => "it holds no boards; `ringside boards generate` writes some".into(),
        Some(Err(error)) => error.to_string(),
        Some(Ok((line, _))) => format!(
            "line {line}: no sea fits this board; sides run from 2 to 26, and a fleet has 1 to 16 ships of 2 cells or more"
        ),
    }
}
