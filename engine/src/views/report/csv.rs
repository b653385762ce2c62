//! Tables for spreadsheets and data frames. Their columns are named as the keys of the JSON are.

use std::collections::BTreeSet;
use std::io::{self, Write};

use itertools::Itertools;
use serde_json::json;

use super::caveats::{self, Caveat, CaveatKind};
use super::csv_writer::{CsvWriter, needs_mark};
use super::feedback::rejected_name;
use super::{grades, hiders, json, stages};
use crate::analysis::Summary;
use crate::games::GameKind;
use crate::results::Header;

pub(super) fn standings(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let hider_columns = hiders::csv_columns(summary);
    let mut columns = standing_columns(header);
    columns.extend(hider_columns.iter().map(String::as_str));
    let caveats = caveats::of(header, summary);
    let players_kinds = kinds_by_player(header, &caveats);
    let run_kinds = caveats.iter().filter(|caveat| caveat.is_of_run()).map(|caveat| caveat.kind).collect();
    let rejected_name_needs_mark = header.manifest.rejected.iter().any(|entry| !rejected_name(entry).is_ascii());
    let mut writer = CsvWriter::with_mark(rejected_name_needs_mark || needs_mark(header), &columns, out)?;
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

/// The columns of the standings, but for those about hiders.
fn standing_columns(header: &Header) -> Vec<&'static str> {
    let mut columns = vec!["rank", "player", "games", "points_per_game", "points_error", "points", "base", "penalty"];
    columns.extend([header.config.game.score, "median", "time_ns", "faults", "disqualified"]);
    if header.config.game.kind == GameKind::Duel {
        columns.extend(["wins", "draws", "losses", "rating", "rating_error"]);
    }
    columns.push("caveats");
    if header.config.game.kind == GameKind::Solo {
        columns.extend(["adjusted_points_per_game", "adjusted_error", "too_lucky"]);
    }
    columns.extend(stages::json::standing_keys(header));
    columns.extend(grades::COLUMNS);
    columns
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
