//! The standings, in as many columns and rows as there is room for.

use crate::analysis::Standing;
use crate::games::{Ink, Point, Style};
use crate::plan::stages::Merit;
use crate::views::screen::row::Row;
use crate::words::{shortened, thousands, time};

/// This width holds every column and a name of 16 characters.
pub(super) const FULL_WIDTH: usize = 56;
const RANK_WIDTH: usize = 4;
const SHORTEST_NAME: usize = 9;

#[derive(Clone, Copy)]
struct Column {
    heading: &'static str,
    width: usize,
    cell: fn(&Standing) -> String,
}

/// A narrow window drops the last columns first.
const COLUMNS: [Column; 4] = [
    Column {
        heading: "Points",
        width: 9,
        cell: |row| row.points_per_game().map_or("-".into(), |points| format!("{points:.3}")),
    },
    Column { heading: "Games", width: 10, cell: |row| thousands(row.games()) },
    Column { heading: "Time", width: 9, cell: |row| row.total.time_per_game().map_or("-".into(), time) },
    Column { heading: "Faults", width: 8, cell: |row| thousands(row.faults()) },
];

/// In a schedule with stages, one of these comes first.
const MATCH_POINTS: Column = Column { heading: "Matches", width: 8, cell: merit };
const LOST_IN: Column = Column { heading: "Lost in", width: 8, cell: merit };

fn merit(row: &Standing) -> String {
    match row.placing.map(|placing| placing.merit) {
        Some(Merit::Swiss { match_points, .. }) => format!("{match_points:.1}"),
        Some(Merit::Knockout { lost_in: Some(stage) }) => format!("stage {}", stage + 1),
        _ => "-".into(),
    }
}

pub(super) fn rows(standings: &[Standing], room: Point) -> Vec<Row> {
    let (first_column, footnote) = match standings.first().and_then(|row| row.placing).map(|placing| placing.merit) {
        Some(Merit::Swiss { .. }) => (Some(MATCH_POINTS), "Ranked by matches won."),
        Some(Merit::Knockout { .. }) => (Some(LOST_IN), "Ranked by the stage reached."),
        None => (None, "Per game; lower is better."),
    };
    let columns: Vec<_> = first_column.into_iter().chain(COLUMNS).collect();
    let width_of_columns =
        |count: usize| RANK_WIDTH + columns[..count].iter().map(|column| column.width).sum::<usize>();
    let count = (2..=columns.len()).rfind(|&count| width_of_columns(count) + SHORTEST_NAME <= room.x).unwrap_or(1);
    let name_width = room.x.min(FULL_WIDTH).saturating_sub(width_of_columns(count));
    let line = |rank: &str, name: &str, cell: &dyn Fn(&Column) -> String, style: Style| {
        let cells: String =
            columns[..count].iter().map(|column| format!(" {:>1$}", cell(column), column.width - 1)).collect();
        // Names that share a stem differ at their ends.
        let name = shortened(name, name_width.saturating_sub(1));
        Row::new(format!("{rank:>3} "), style).then(Row::new(name, style).fitted(name_width)).and(cells, style)
    };
    let shown = if standings.len() < room.y { standings.len() } else { room.y.saturating_sub(2) };
    let mut rows = vec![line("#", "Player", &|column| column.heading.into(), Ink::Faint.into())];
    for (row, place) in standings[..shown].iter().zip(1..) {
        let style = if place == 1 && row.has_rank() { Ink::Plain.bold() } else { Ink::Plain.into() };
        rows.push(line(&row.rank_label(place), row.player(), &|column| (column.cell)(row), style));
    }
    if shown < standings.len() {
        rows.push(Row::new(format!("    and {} more", standings.len() - shown), Ink::Faint));
    } else {
        rows.extend([Row::default(), Row::new(format!("    {footnote}"), Ink::Faint)]);
    }
    rows.truncate(room.y);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Results;

    #[test]
    fn names_with_one_stem_stay_apart_in_a_narrow_window() {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/release-1/dots.db");
        let mut standings = Results::open(file).unwrap().standings().unwrap();
        standings.iter_mut().zip(1..).for_each(|(row, number)| row.name = format!("cs101-student-{number:02}"));
        let rows = rows(&standings, Point { x: 34, y: 9 });
        assert!(rows[1].to_string().contains("-01 ") && rows[2].to_string().contains("-02 "), "{rows:?}");
    }

    #[test]
    fn a_player_with_no_game_has_no_rank() {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/release-1/dots.db");
        let mut standings = Results::open(file).unwrap().standings().unwrap();
        standings[2].total = Default::default();
        let rank = |row: &Row| row.spans()[0].0.split_whitespace().next().unwrap().to_owned();
        let ranks: Vec<_> = rows(&standings, Point { x: FULL_WIDTH, y: 4 }).iter().map(rank).collect();
        assert_eq!(ranks, ["#", "1", "2", "-"]);
    }
}
