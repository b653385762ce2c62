//! The hiders in the report for people.

mod data;
mod maps;

pub(super) use data::{add_to_hunter, csv_columns, csv_rows, json};
pub(super) use maps::map;
use maps::maps;

use crate::analysis::{HiderStanding, Standing, Summary, most_shots_credited};
use crate::results::Header;
use crate::views::report::blocks::{Block, Table};
use crate::views::report::labels::labels;
use crate::views::report::tables::estimate;
use crate::words::{counted, thousands, time};

/// The text shows only so many of the best hiders against the hunters, and maps only so many.
const MOST_SHOWN: usize = 12;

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
