//! The hiders in the report for people, in JSON and in CSV.

use itertools::Itertools;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::blocks::{Block, Table};
use super::grades;
use super::labels::{labels, shortened};
use super::tables::estimate;
use crate::analysis::{HiderStanding, Standing, Summary, most_shots_credited};
use crate::results::Header;
use crate::words::{counted, printable, thousands, time};

/// The text shows only so many of the best hiders against the hunters, and maps only so many.
const MOST_SHOWN: usize = 12;
/// The maps of one row fit into so many columns.
const MAPS_WIDTH: usize = 96;
const MAP_GAP: &str = "    ";
/// From a cell that never holds a ship to a map's busiest.
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];

/// How hiders are scored.
pub(super) fn explanation(header: &Header) -> String {
    format!(
        "Hiders are ranked by the shots that their boards draw, and more are better. A hunt counts for its hider as at \
         most {} shots. A board that a hider forfeits counts for it as 0, and nobody hunts there.",
        most_shots_credited(header)
    )
}

/// The hiders' standings and how to read them. There are none in a run without hiders.
pub(super) fn standings(header: &Header, summary: &Summary) -> Vec<Block> {
    if summary.hiders.is_empty() {
        return Vec::new();
    }
    vec![Block::Table(standings_table(summary)), Block::Sentences(vec![explanation(header)])]
}

/// The hunters against the hiders, and the hiders' maps.
pub(super) fn details(header: &Header, summary: &Summary) -> Vec<Block> {
    let ranked = || summary.hiders.iter().filter(|row| row.shots_per_game().is_some());
    let shown: Vec<_> = ranked().take(MOST_SHOWN).collect();
    if shown.is_empty() {
        return Vec::new();
    }
    let which = if ranked().count() > shown.len() { format!(", for the first {MOST_SHOWN}") } else { String::new() };
    let caption = format!("Where each hider puts its ships{which}; each map is darkest at its own busiest cell");
    vec![Block::Table(crosstable(summary, &shown, &which)), Block::Drawing(caption, maps(header, &shown))]
}

fn standings_table(summary: &Summary) -> Table {
    let row = |(row, rank): (&HiderStanding, u32)| {
        vec![
            row.rank_label(rank),
            row.name.clone(),
            thousands(row.boards),
            estimate(row.shots_per_game(), 3),
            row.time_per_board().map_or("-".into(), time),
            thousands(row.faults),
        ]
    };
    Table {
        caption: "Hiders".into(),
        headings: ["#", "Hider", "Boards", "Shots", "Time", "Faults"].map(String::from).into(),
        names: 1..2,
        rows: summary.hiders.iter().zip(1..).map(row).collect(),
    }
}

fn crosstable(summary: &Summary, hiders: &[&HiderStanding], which: &str) -> Table {
    let labels = labels(hiders.iter().map(|hider| hider.name.as_str()));
    let row = |hunter: &Standing| {
        let shots = hiders.iter().map(|hider| estimate(hider.hunters[hunter.id.index()].estimate(), 2));
        [hunter.name.clone()].into_iter().chain(shots).collect()
    };
    let names = hiders.iter().map(|hider| labels[hider.name.as_str()].clone());
    Table {
        caption: format!("Shots of each hunter on each hider's boards{which}"),
        headings: ["Hunter".into()].into_iter().chain(names).collect(),
        names: 0..1,
        rows: summary.standings.iter().filter(|hunter| hunter.games() > 0).map(row).collect(),
    }
}

/// The maps side by side, each under its hider's rank. `hiders` are the first in rank.
fn maps(header: &Header, hiders: &[&HiderStanding]) -> Vec<String> {
    let cols = header.config.rules.sizes()[0].cols;
    let titled = |(hider, rank): (&&HiderStanding, u32)| {
        let title = printable(&format!("{rank} {}", hider.name)).into_owned();
        [title].into_iter().chain(map(hider, cols)).collect::<Vec<_>>()
    };
    let maps: Vec<_> = hiders.iter().zip(1..).map(titled).collect();
    let width = (2 * cols).max(16);
    let mut lines = Vec::new();
    for row in maps.chunks((MAPS_WIDTH + MAP_GAP.len()) / (width + MAP_GAP.len())) {
        lines.extend((!lines.is_empty()).then(String::new));
        let line = |line: usize| row.iter().map(|map| fitted(&map[line], width)).collect::<Vec<_>>().join(MAP_GAP);
        lines.extend((0..row[0].len()).map(|index| line(index).trim_end().to_owned()));
    }
    lines
}

/// The text, cut or padded to just this width in a terminal.
fn fitted(text: &str, width: usize) -> String {
    let text = shortened(text, width);
    let padding = width.saturating_sub(text.width());
    text + &" ".repeat(padding)
}

/// A line for each row of the sea, with two characters a cell so that it comes out square.
pub(super) fn map(hider: &HiderStanding, cols: usize) -> Vec<String> {
    let most = hider.ship_cells.iter().copied().max().unwrap_or(0).max(1);
    let shade = |&count: &u64| match (count * (SHADES.len() as u64 - 1)).div_ceil(most) as usize {
        0 => [SHADES[0], ' '],
        level => [SHADES[level]; 2],
    };
    hider.ship_cells.chunks(cols).map(|row| row.iter().flat_map(shade).collect()).collect()
}

/// How many boards a hider has forfeited, and whether they have put it out.
pub(super) fn fault_count(row: &HiderStanding) -> String {
    let faults = counted(row.faults, "fault");
    if row.disqualified {
        format!("The hider {} is disqualified after {faults}, and none of its boards is hunted.", row.name)
    } else {
        format!("The hider {} has {faults}.", row.name)
    }
}

pub(super) fn faults(summary: &Summary) -> impl Iterator<Item = Block> {
    summary.hiders.iter().filter_map(|row| {
        let hiding = row.first_fault.as_ref()?;
        let fault = hiding.fault.as_ref()?;
        let sentence =
            format!("{} The first ({}) was on board {},", fault_count(row), fault.kind.name(), hiding.spec.id.0);
        Some(Block::Quoting(sentence, fault.detail.clone()))
    })
}

/// A row of the JSON's `hiders`. `hiding` is the header of the hiders' own run.
pub(super) fn json(hiding: &Header, summary: &Summary, row: &HiderStanding, place: u32) -> Value {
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
        "setup": super::json::player(hiding, row.id),
    })
}

/// The columns that the CSV of the standings gains from hiders.
pub(super) fn csv_columns(summary: &Summary) -> Vec<String> {
    let own = ["role", "boards", "shots_per_game", "shots_error", "ship_cells"].map(String::from);
    let own = own.into_iter().filter(|_| !summary.hiders.is_empty());
    own.chain(summary.hiders.iter().map(column_against)).collect()
}

fn column_against(hider: &HiderStanding) -> String {
    format!("shots_against_{}", hider.name)
}

pub(super) fn add_to_hunter(cells: &mut Value, summary: &Summary, hunter: &Standing) {
    cells["role"] = "hunter".into();
    for hider in &summary.hiders {
        cells[column_against(hider)] = hider.hunters[hunter.id.index()].estimate().map(|shots| shots.value).into();
    }
}

/// The hiders' rows in that CSV, where a hider's name is under `player`.
pub(super) fn csv_rows(header: &Header, summary: &Summary) -> impl Iterator<Item = Value> {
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
