//! The hiders in JSON and in CSV.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::analysis::{HiderStanding, Standing, Summary};
use crate::results::Header;
use crate::views::report::grades;

/// A row of the JSON's `hiders`. `hiding` is the header of the hiders' own run.
pub(in crate::views::report) fn json(hiding: &Header, summary: &Summary, row: &HiderStanding, place: u32) -> Value {
    let shots = row.shots_per_game();
    let against = |hunter: &Standing| {
        let games = &row.hunters[hunter.id.index()];
        let shots = games.estimate();
        json!({
            "player": hunter.name,
            "games": games.count(),
            "shots_per_game": shots.map(|shots| shots.value),
            "shots_error": shots.and_then(|shots| shots.error),
        })
    };
    let first_fault = row.first_fault.as_ref().and_then(|hiding| {
        let fault = hiding.fault.as_ref()?;
        Some(json!({ "board": hiding.spec.id.0, "kind": fault.kind, "detail": fault.detail }))
    });
    json!({
        "rank": shots.map(|_| place),
        "hider": row.name,
        "boards": row.boards,
        "shots_per_game": shots.map(|shots| shots.value),
        "shots_error": shots.and_then(|shots| shots.error),
        "lead": row.lead.map(|lead| lead.value),
        "lead_error": row.lead.and_then(|lead| lead.error),
        "time_ns": u64::try_from(row.time.as_nanos()).unwrap_or(u64::MAX),
        "faults": row.faults,
        "first_fault": first_fault,
        "disqualified": row.disqualified,
        "hunters": summary.standings.iter().map(against).collect::<Value>(),
        "ship_cells": row.ship_cells,
        "setup": crate::views::report::json::player(hiding, row.id),
    })
}

/// The columns that the CSV of the standings gains from hiders.
pub(in crate::views::report) fn csv_columns(summary: &Summary) -> Vec<String> {
    if summary.hiders.is_empty() {
        return Vec::new();
    }
    let own = ["role", "boards", "shots_per_game", "shots_error", "ship_cells"].map(String::from);
    own.into_iter().chain(summary.hiders.iter().map(column_against)).collect()
}

fn column_against(hider: &HiderStanding) -> String {
    format!("shots_against_{}", hider.name)
}

pub(in crate::views::report) fn add_to_hunter(cells: &mut Value, summary: &Summary, hunter: &Standing) {
    cells["role"] = "hunter".into();
    for hider in &summary.hiders {
        cells[column_against(hider)] = hider.hunters[hunter.id.index()].estimate().map(|shots| shots.value).into();
    }
}

/// The hiders' rows in that CSV, where a hider's name is under `player`.
pub(in crate::views::report) fn csv_rows(header: &Header, summary: &Summary) -> impl Iterator<Item = Value> {
    header.hiding().into_iter().flat_map(move |hiding| {
        summary.hiders.iter().zip(1..).map(move |(row, place)| {
            let mut cells = json(&hiding, summary, row, place);
            cells["role"] = "hider".into();
            cells["player"] = row.name.as_str().into();
            cells["ship_cells"] = row.ship_cells.iter().join(" ").into();
            grades::add_to_hider(&mut cells, &hiding.manifest.builds[row.id.index()], row);
            cells
        })
    })
}
