//! Tables for spreadsheets and data frames. Their columns are named as the keys of the JSON are.

use std::collections::BTreeSet;
use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::caveats::{self, Caveat, CaveatKind};
use super::feedback::rejected_name;
use super::{grades, hiders, json};
use crate::analysis::Summary;
use crate::games::GameKind;
use crate::results::Header;
use crate::words::printable;

pub(super) fn standings(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let mut columns = vec!["rank", "player", "games", "points_per_game", "points_error", "points", "base", "penalty"];
    columns.extend([header.config.game.score, "median", "time_ns", "faults", "disqualified"]);
    if header.config.game.kind == GameKind::Duel {
        columns.extend(["wins", "draws", "losses", "rating", "rating_error"]);
    }
    columns.push("caveats");
    if header.config.game.kind == GameKind::Solo {
        columns.extend(["adjusted_points_per_game", "adjusted_error", "too_lucky"]);
    }
    columns.extend(super::stages::json::standing_keys(header));
    columns.extend(grades::COLUMNS);
    let hider_columns = hiders::csv_columns(summary);
    columns.extend(hider_columns.iter().map(String::as_str));
    let caveats = caveats::of(header, summary);
    let players_kinds = kinds_by_player(header, &caveats);
    let run_kinds = caveats.iter().filter(|caveat| caveat.is_of_run()).map(|caveat| caveat.kind).collect();
    let has_foreign_name = header.manifest.rejected.iter().any(|entry| !rejected_name(entry).is_ascii());
    let mut writer = CsvWriter::with_mark(has_foreign_name || needs_mark(header), &columns, out)?;
    for (row, rank) in summary.standings.iter().zip(1..) {
        let mut cells = json::standing(header, row, rank);
        cells["caveats"] = kind_names(&players_kinds[row.id.index()]).into();
        grades::add_to_standing(&mut cells, header, row);
        hiders::add_to_hunter(&mut cells, summary, row);
        writer.push(columns.iter().map(|&column| &cells[column]))?;
    }
    for mut cells in hiders::csv_rows(header, summary) {
        cells["caveats"] = kind_names(&run_kinds).into();
        writer.push(columns.iter().map(|&column| &cells[column]))?;
    }
    for cells in header.manifest.rejected.iter().map(grades::rejected) {
        writer.push(columns.iter().map(|&column| &cells[column]))?;
    }
    writer.finish()
}

/// For each player, the kinds of caveat that are about it or about the whole run.
fn kinds_by_player(header: &Header, caveats: &[Caveat]) -> Vec<BTreeSet<CaveatKind>> {
    let everyone: Vec<_> = header.players().collect();
    let mut kinds = vec![BTreeSet::new(); everyone.len()];
    for caveat in caveats {
        let players = if caveat.is_of_run() { &everyone } else { &caveat.players };
        for player in players {
            kinds[player.index()].insert(caveat.kind);
        }
    }
    kinds
}

fn kind_names(kinds: &BTreeSet<CaveatKind>) -> String {
    kinds.iter().map(|kind| json!(kind).as_str().unwrap_or_default().to_owned()).join(" ")
}

pub(super) fn comparisons(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let mut columns = vec!["a", "b", "samples", "difference", "difference_error"];
    let mut counts = Vec::new();
    if header.config.game.kind == GameKind::Duel {
        columns.extend(["score", "elo", "elo_error", "los"]);
        counts.extend(["pentanomial_0", "pentanomial_1", "pentanomial_2", "pentanomial_3", "pentanomial_4"]);
    }
    let mut last_columns = vec!["clock_error", "total_error"];
    if header.config.game.kind == GameKind::Solo {
        last_columns.extend(["adjusted_difference", "adjusted_difference_error"]);
    }
    let mut writer = CsvWriter::new(header, &[&columns[..], &counts, &last_columns].concat(), out)?;
    for pair in &summary.comparisons {
        let row = json::comparison(header, pair);
        let cells = columns.iter().map(|&column| &row[column]);
        let cells = cells.chain(row["pentanomial"].as_array().into_iter().flatten());
        writer.push(cells.chain(last_columns.iter().map(|&column| &row[column])))?;
    }
    writer.finish()
}

/// Writes JSON values as cells that no spreadsheet will run.
pub(super) struct CsvWriter<'a>(::csv::Writer<&'a mut dyn Write>);

impl<'a> CsvWriter<'a> {
    pub fn new(header: &Header, columns: &[&str], out: &'a mut dyn Write) -> io::Result<Self> {
        Self::with_mark(needs_mark(header), columns, out)
    }

    fn with_mark(has_mark: bool, columns: &[&str], out: &'a mut dyn Write) -> io::Result<Self> {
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
fn needs_mark(header: &Header) -> bool {
    let config = &header.config;
    !config.players.iter().chain(config.hiders.iter().flatten()).all(|player| player.name().is_ascii())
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
