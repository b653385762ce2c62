//! The standings, in as many columns and rows as there is room for.

use crate::analysis::Standing;
use crate::games::{Ink, Point, Style};
use crate::views::screen::row::Row;
use crate::words::{thousands, time};

/// Enough for every column and a name of 16.
pub(super) const FULL_WIDTH: usize = 56;
const RANK_WIDTH: usize = 4;
const SHORTEST_NAME: usize = 9;

/// A heading, a width and a cell.
type Column = (&'static str, usize, fn(&Standing) -> String);

/// The most needed first.
const COLUMNS: [Column; 4] = [
    ("Points", 9, |row| row.points_per_game().map_or("-".into(), |points| format!("{points:.3}"))),
    ("Games", 10, |row| thousands(row.games())),
    ("Time", 9, |row| row.total.time_per_game().map_or("-".into(), time)),
    ("Faults", 8, |row| thousands(row.faults())),
];

pub(super) fn rows(standings: &[Standing], room: Point) -> Vec<Row> {
    let taken = |count: usize| RANK_WIDTH + COLUMNS[..count].iter().map(|column| column.1).sum::<usize>();
    let count = (2..=COLUMNS.len()).rfind(|&count| taken(count) + SHORTEST_NAME <= room.x).unwrap_or(1);
    let name_width = room.x.min(FULL_WIDTH).saturating_sub(taken(count));
    let line = |rank: &str, name: &str, cell: &dyn Fn(&Column) -> String, style: Style| {
        let cells: String =
            COLUMNS[..count].iter().map(|column| format!(" {:>1$}", cell(column), column.1 - 1)).collect();
        Row::new(format!("{rank:>3} "), style).then(Row::new(name, style).fitted(name_width)).and(cells, style)
    };
    let shown = if standings.len() < room.y { standings.len() } else { room.y.saturating_sub(2) };
    let mut rows = vec![line("#", "Player", &|column| column.0.into(), Ink::Faint.into())];
    for (row, rank) in standings[..shown].iter().zip(1..) {
        let style = if rank == 1 { Ink::Plain.bold() } else { Ink::Plain.into() };
        let rank = if row.is_disqualified() { "DQ".into() } else { format!("{rank}") };
        rows.push(line(&rank, row.player(), &|column| column.2(row), style));
    }
    if shown < standings.len() {
        rows.push(Row::new(format!("    and {} more", standings.len() - shown), Ink::Faint));
    } else {
        rows.extend([Row::default(), Row::new("    Per game; lower is better.", Ink::Faint)]);
    }
    rows.truncate(room.y);
    rows
}
