//! The one parser of boards files, for the engine and for hunters that learn from practice boards.

use std::io::Read;

use super::{Cell, Layout, Placement, Rules, Ship};
use crate::text::{self, ReadError};

/// A board may mark its water with any one of these that is not a ship's letter.
const WATER_MARKS: [char; 5] = ['.', 'W', '~', '0', '-'];

/// Streams the boards of a boards file, each of which is one line or a grid of lines. Stop at the first error.
///
/// A player that is given the file as its `data` finds the rules with [`guess_rules`](super::guess_rules).
///
/// ```
/// use ringside_sdk::battleship::{Cell, Rules, Ship, read_boards};
///
/// let rules = Rules::new(2, 3, false, &[('A', 2)]).unwrap();
/// let layout = read_boards(rules, &b"...\n.AA\n"[..]).next().unwrap().unwrap();
/// assert_eq!(layout.placement(Ship(0)).first, Cell(4));
/// ```
pub fn read_boards<'a>(rules: Rules, reader: impl Read + 'a) -> impl Iterator<Item = Result<Layout, ReadError>> + 'a {
    let mut rows = text::rows(reader);
    std::iter::from_fn(move || next_board(rules, &mut rows).transpose())
}

type Rows<'a> = dyn Iterator<Item = Result<(u64, String), ReadError>> + 'a;

fn next_board(rules: Rules, rows: &mut Rows) -> Result<Option<Layout>, ReadError> {
    let mut grid = PartialGrid::default();
    for row in rows {
        let (line, text) = row?;
        let invalid = |cause| ReadError::Invalid { line, cause };
        let marks = marks(&text);
        check_marks(&rules, &text, &marks).map_err(invalid)?;
        let is_whole_board = marks.len() == rules.cell_count();
        if is_whole_board || grid.ends_before(line) {
            grid.refuse_if_begun(&rules)?;
        }
        if marks.len() != rules.cols() {
            if grid.lines.is_empty() {
                return parse_board(rules, &marks).map(Some).map_err(invalid);
            }
            let cause = format!("this row of a grid has {} cells, but the sea is {} wide", marks.len(), rules.cols());
            return Err(invalid(cause));
        }
        grid.marks += &marks;
        grid.lines.push(line);
        if grid.lines.len() == rules.rows() {
            return parse_board(rules, &grid.marks).map(Some).map_err(|cause| grid.error(&cause));
        }
    }
    grid.refuse_if_begun(&rules).map(|()| None)
}

/// The rows read so far of a board that is written as a grid.
#[derive(Default)]
struct PartialGrid {
    marks: String,
    /// The line number of each row.
    lines: Vec<u64>,
}

impl PartialGrid {
    /// Whether a gap parts the grid from this line. In a file with a blank line after every line, no gap does.
    fn ends_before(&self, line: u64) -> bool {
        matches!(self.lines[..], [.., previous, last] if last == previous + 1 && line > last + 1)
    }

    fn refuse_if_begun(&self, rules: &Rules) -> Result<(), ReadError> {
        let found = self.lines.len();
        if found == 0 {
            return Ok(());
        }
        let rows = rules.rows();
        let cure =
            format!("write a board as {rows} lines of {} cells, or as one of {}", rules.cols(), rules.cell_count());
        Err(self.error(&format!("there are {found} of the {rows} rows; {cure}")))
    }

    fn error(&self, cause: &str) -> ReadError {
        ReadError::Invalid { line: self.lines[0], cause: format!("in the grid that starts here, {cause}") }
    }
}

/// The characters of a row that stand for cells.
pub(super) fn marks(row: &str) -> String {
    row.chars().filter(|&character| !text::is_separator(character)).collect()
}

fn ship_of(rules: &Rules, mark: char) -> Option<Ship> {
    let letter = mark.to_ascii_uppercase();
    rules.ships().find(|&ship| rules.letter(ship).to_ascii_uppercase() == letter)
}

fn is_water(rules: &Rules, mark: char) -> bool {
    WATER_MARKS.contains(&mark.to_ascii_uppercase()) && ship_of(rules, mark).is_none()
}

fn letters(rules: &Rules) -> String {
    rules.ships().map(|ship| rules.letter(ship)).collect()
}

/// Names a cell as `(row,column)`, counting from 1.
fn place(rules: &Rules, index: usize) -> String {
    format!("({},{})", index / rules.cols() + 1, index % rules.cols() + 1)
}

/// Refuses a row whose marks are not all water and ships.
fn check_marks(rules: &Rules, row: &str, marks: &str) -> Result<(), String> {
    let is_known = |&mark: &char| is_water(rules, mark) || ship_of(rules, mark).is_some();
    let Some(mark) = marks.chars().find(|mark| !is_known(mark)) else { return Ok(()) };
    let looks_like_a_board = WATER_MARKS.iter().any(|&water| marks.contains(&String::from_iter([water; 2])));
    let column = row.chars().take_while(|&other| other != mark).count() + 1;
    let letters = letters(rules);
    let cure = match mark {
        '…' => "; a word processor has joined three dots, so edit the file as plain text",
        _ if looks_like_a_board => "",
        _ => "; if this line is a title or a note, start it with #",
    };
    Err(format!(
        "character {column} is {mark:?}, but a board has only water, such as `.`, and the ships {letters}{cure}"
    ))
}

/// The layout that all of a board's marks stand for, or what is wrong with it.
pub(super) fn parse_board(rules: Rules, marks: &str) -> Result<Layout, String> {
    if marks.len() != rules.cell_count() {
        let rows = rules.rows();
        let cols = rules.cols();
        let plural = if marks.len() == 1 { "" } else { "s" };
        return Err(format!(
            "the line has {} character{plural}, but a {rows}x{cols} board has {}; \
             write them on one line, or on {rows} lines of {cols}",
            thousands(marks.len()),
            rules.cell_count()
        ));
    }
    let mut cells_by_ship = vec![Vec::new(); rules.ships().len()];
    let mut water = None;
    for (index, mark) in marks.char_indices() {
        let mark = mark.to_ascii_uppercase();
        if water == Some(mark) {
            continue;
        }
        if let Some(ship) = ship_of(&rules, mark) {
            cells_by_ship[ship.index()].push(Cell(index as u16));
        } else if let Some(first) = water.replace(mark) {
            // Among dots, a W is more likely a ship that the fleet lacks than water, so no second mark is let through.
            return Err(format!(
                "the board has both {first:?} and, at (row,column) {}, {mark:?}, and neither is one of the ships {}; \
                 mark all of its water in one way",
                place(&rules, index),
                letters(&rules)
            ));
        }
    }
    let placements = rules.ships().map(|ship| placement(&rules, ship, &cells_by_ship[ship.index()]));
    Layout::new(rules, placements.collect::<Result<_, _>>()?).ok_or_else(|| "two ships share a cell".into())
}

fn placement(rules: &Rules, ship: Ship, cells: &[Cell]) -> Result<Placement, String> {
    let letter = rules.letter(ship);
    let length = rules.length(ship);
    match cells.len() {
        0 => return Err(format!("ship {letter} is missing; the fleet gives it {length} cells")),
        1 => return Err(format!("ship {letter} has 1 cell, but the fleet gives it {length}")),
        count if count != length => {
            return Err(format!("ship {letter} has {count} cells, but the fleet gives it {length}"));
        }
        _ => {}
    }
    let runs_along = |&(down, right): &(isize, isize)| {
        cells.windows(2).all(|pair| rules.offset(pair[0], down, right) == Some(pair[1]))
    };
    if rules.directions().iter().any(runs_along) {
        return Ok(Placement { first: cells[0], step: (cells[1].0 - cells[0].0) as u8, length: length as u8 });
    }
    if [(1, 1), (1, -1)].iter().any(runs_along) {
        return Err(format!("ship {letter} lies on a diagonal, but `diagonal` is false"));
    }
    let places = cells.iter().map(|cell| place(rules, cell.index())).collect::<Vec<_>>().join(" ");
    Err(format!("ship {letter} is not one straight, unbroken line: counting from 1, its (row,column) are {places}"))
}

fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1000),
    }
}
