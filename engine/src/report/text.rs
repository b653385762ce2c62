//! The report for a terminal.

use std::io::{self, Write};

use super::Summary;
use super::columns::Columns;
use crate::results::Header;
use crate::words::{counted, printable, thousands, time};

/// So many sizes fit beside a name.
const SIZES_PER_TABLE: usize = 7;

pub(super) fn write(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let config = &header.config;
    let seed = config.seed.map_or(0, |seed| seed.0);
    writeln!(
        out,
        "{}: {}, {}, seed {seed}",
        printable(&config.name),
        config.game.title,
        counted(summary.games, "game")
    )?;
    if !summary.is_complete() {
        let cure = header
            .manifest
            .shard
            .map_or("`ringside resume` plays the rest".into(), |shard| format!("this is shard {shard}"));
        writeln!(out, "Incomplete: the tournament has {}; {cure}.", counted(summary.planned, "game"))?;
    }
    let (rate, clock) = (config.clock.penalty_percent_per_ms, config.clock.kind.name());
    writeln!(
        out,
        "Figures are per game. Points are base plus {rate}% for each ms of {clock} time; lower is better.\n"
    )?;
    standings(header, summary).write(out)?;
    for pair in summary.standings.windows(2).filter(|pair| pair[0].lead.is_some_and(|lead| !lead.is_clear())) {
        writeln!(out, "{} and {} cannot be told apart.", printable(&pair[0].name), printable(&pair[1].name))?;
    }
    by_size(header, summary, out)?;
    if let [Some(overall), newcomer] = summary.prizes(header) {
        writeln!(
            out,
            "\nOverall prize: {}\nNewcomer's prize: {}",
            printable(overall),
            printable(newcomer.unwrap_or("none"))
        )?;
    }
    troubles(header, summary, out)
}

fn standings(header: &Header, summary: &Summary) -> Columns {
    let meets = header.config.game.seats > 1;
    let headings = ["#", "Player", "Games", "Points", "Base", "Penalty", "Time", "Faults", "Won", "Drawn", "Lost"];
    let mut table = Columns::new(headings[..if meets { 11 } else { 8 }].iter().map(|&text| text.into()).collect(), 1);
    for (row, rank) in summary.standings.iter().zip(1..) {
        let tally = &row.total;
        let mut cells = vec![
            if row.disqualified { "DQ".into() } else { format!("{rank}") },
            row.name.clone(),
            thousands(tally.games),
        ];
        cells.extend([tally.points, tally.base as f64, tally.penalty()].map(|total| figure(tally.per_game(total))));
        cells.extend([tally.time_per_game().map_or("-".into(), time), thousands(row.faults)]);
        if meets {
            cells.extend([tally.wins, tally.draws, tally.losses].map(thousands));
        }
        table.push(cells);
    }
    table
}

fn by_size(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let sizes = header.config.rules.sizes();
    for first in (0..sizes.len()).step_by(SIZES_PER_TABLE).filter(|_| sizes.len() > 1) {
        let shown = first..sizes.len().min(first + SIZES_PER_TABLE);
        let labels = sizes[shown.clone()].iter().map(|size| size.label());
        let mut table = Columns::new(["Points by size".into()].into_iter().chain(labels).collect(), 0);
        for row in summary.standings.iter().filter(|row| !row.disqualified) {
            let points =
                row.by_size[shown.clone()].iter().map(|tally| figure(tally.estimate().map(|points| points.value)));
            table.push([row.name.clone()].into_iter().chain(points).collect());
        }
        writeln!(out)?;
        table.write(out)?;
    }
    Ok(())
}

fn troubles(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let mut notes = Vec::new();
    for row in &summary.standings {
        let Some((id, fault)) =
            row.first_fault.as_ref().and_then(|game| Some((game.fixture.id.0, game.fault.as_ref()?)))
        else {
            continue;
        };
        let verdict = if row.disqualified { "is disqualified after" } else { "has" };
        let (name, faults, kind) = (printable(&row.name), counted(row.faults, "fault"), fault.kind.name());
        notes.push(format!("{name} {verdict} {faults}. The first ({kind}) was in game {id},\n{}", fault.detail));
    }
    notes.extend(
        header
            .manifest
            .rejected
            .iter()
            .map(|entry| format!("{} was rejected:\n{}", printable(&entry.file), entry.reason)),
    );
    notes.extend(
        header
            .manifest
            .missing_protections
            .iter()
            .map(|missing| format!("The sandbox was incomplete: the kernel lacked {missing}.")),
    );
    notes.extend(header.manifest.processors_warning().map(|warning| format!("Warning: {warning}.")));
    for note in notes {
        writeln!(out, "\n{}", note.lines().map(printable).collect::<Vec<_>>().join("\n  "))?;
    }
    Ok(())
}

fn figure(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}
