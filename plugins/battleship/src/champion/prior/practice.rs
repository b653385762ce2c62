//! Reads a boards file without being told its rules, which a player learns only when a game begins.

use std::collections::{BTreeMap, BTreeSet};

use ringside_sdk::battleship::{Cell, Layout, Placement, Rules};

use super::rows::{Row, WATER, rows};

/// The boards after these would teach nothing more, and are not read.
const MOST_BOARDS: usize = 100_000;
/// So many boards settle how large a board is, and what its fleet is.
const SAMPLE: usize = 100;
const NO_BOARDS: &str = "it holds no boards; `ringside boards generate` writes some";

/// A row that has all of a board's cells, and the line on which they start.
type Board = Row;

/// How many cells a board has, and how many of each letter.
type Outline = (usize, BTreeMap<u8, usize>);

/// The file's layouts, once for each set of rules that fits all of them. Usually one shape of sea does, with diagonals
/// and, if no ship lies on one, also without.
pub(super) fn read(data: &[u8]) -> Result<Vec<Vec<Layout>>, String> {
    let (mut fitting, mut first_flaw) = (Vec::new(), None);
    for cells in likely_cell_counts(data)? {
        match layouts(&boards(rows(data), cells, MOST_BOARDS)?) {
            Ok(layouts) => fitting.extend(layouts),
            Err(flaw) => first_flaw = first_flaw.or(Some(flaw)),
        }
    }
    if fitting.is_empty() { Err(first_flaw.unwrap_or_else(|| NO_BOARDS.into())) } else { Ok(fitting) }
}

/// A short line may be a small board or one row of a grid. With these sizes of board, the largest share of the
/// first boards are legal and have one fleet.
fn likely_cell_counts(data: &[u8]) -> Result<Vec<usize>, String> {
    let sample: Vec<_> = rows(data).take(SAMPLE * Rules::MAX_SIDE).collect::<Result<_, _>>()?;
    let heights = |width| 1..=if width > Rules::MAX_SIDE { 1 } else { Rules::MAX_SIDE };
    let widths = sample.iter().take(SAMPLE).map(|row| row.cells.len());
    let counts: BTreeSet<_> = widths.flat_map(|width| heights(width).map(move |height| width * height)).collect();
    let mut by_percent = BTreeMap::<_, Vec<_>>::new();
    for cells in counts {
        let boards = boards(sample.iter().cloned().map(Ok), cells, SAMPLE)?;
        let is_legal = |board: &&Board| board.cells.len() == cells && layouts(std::slice::from_ref(board)).is_ok();
        let mut alike = BTreeMap::<_, usize>::new();
        boards.iter().filter(is_legal).for_each(|board| *alike.entry(outline(board)).or_default() += 1);
        by_percent.entry(100 * alike.into_values().max().unwrap_or(0) / boards.len()).or_default().push(cells);
    }
    Ok(by_percent.into_values().next_back().unwrap_or_default())
}

/// The first boards, up to `most`, taking rows that are narrow enough as the rows of grids of so many `cells`.
fn boards(rows: impl Iterator<Item = Result<Row, String>>, cells: usize, most: usize) -> Result<Vec<Board>, String> {
    let (mut boards, mut grid_width) = (Vec::<Board>::new(), 0);
    for row in rows {
        let (row, is_enough) = (row?, boards.len() == most);
        let width = row.cells.len();
        match boards.last_mut() {
            Some(grid) if width == grid_width && grid.cells.len() < cells => grid.cells.extend(row.cells),
            _ if is_enough => break,
            _ => {
                grid_width = if width <= Rules::MAX_SIDE && cells.is_multiple_of(width) { width } else { 0 };
                boards.push(row);
            }
        }
    }
    Ok(boards)
}

/// The boards as layouts, once for each set of rules that fits all of them.
fn layouts(boards: &[Board]) -> Result<Vec<Vec<Layout>>, String> {
    let (cells, fleet) = usual_outline(boards)?;
    let fleet: Vec<_> = fleet.into_iter().map(|(letter, length)| (char::from(letter), length)).collect();
    let shapes = (1..=cells).filter(|rows| cells.is_multiple_of(*rows)).map(|rows| (rows, cells / rows));
    let (mut fitting, mut furthest) = (Vec::new(), None);
    let seas = shapes.flat_map(|(rows, cols)| [true, false].map(|diagonal| Rules::new(rows, cols, diagonal, &fleet)));
    for rules in seas.flatten() {
        match boards.iter().map(|board| layout(rules, board)).collect() {
            Ok(layouts) => fitting.push(layouts),
            Err(flaw) => furthest = furthest.max(Some(flaw)),
        }
    }
    match furthest {
        _ if !fitting.is_empty() => Ok(fitting),
        Some((line, _, letter)) => {
            Err(format!("line {line}: the cells of ship {letter} are not in one unbroken, straight row"))
        }
        None => Err(format!(
            "line {}: no sea has {cells} cells and these ships; sides run from 2 to 26, and a fleet has 1 to 16 ships of 2 cells or more",
            boards[0].line
        )),
    }
}

fn outline(board: &Board) -> Outline {
    let mut fleet = BTreeMap::new();
    board.cells.iter().filter(|&&cell| cell != WATER).for_each(|&letter| *fleet.entry(letter).or_default() += 1);
    (board.cells.len(), fleet)
}

/// The outline of all the boards. If they differ, the first that is unlike most is at fault.
fn usual_outline(boards: &[Board]) -> Result<Outline, String> {
    let sample: Vec<_> = boards.iter().take(SAMPLE).map(outline).collect();
    let usual = sample.iter().rev().max_by_key(|&one| sample.iter().filter(|&other| one == other).count());
    let usual = usual.ok_or(NO_BOARDS)?;
    for board in boards {
        let ((cells, fleet), line) = (outline(board), board.line);
        if cells != usual.0 {
            return Err(format!("line {line}: this board has {cells} cells, but the others have {}", usual.0));
        }
        let count = |fleet: &BTreeMap<u8, usize>, letter| fleet.get(letter).copied().unwrap_or(0);
        if let Some(letter) =
            fleet.keys().chain(usual.1.keys()).find(|letter| count(&fleet, letter) != count(&usual.1, letter))
        {
            let (here, elsewhere, letter) = (count(&fleet, letter), count(&usual.1, letter), char::from(*letter));
            return Err(format!(
                "line {line}: ship {letter} has {here} cells, but the other boards give it {elsewhere}"
            ));
        }
    }
    Ok(usual.clone())
}

/// Fails with the line, the number of ships that did fit, and the letter of the one that did not.
fn layout(rules: Rules, board: &Board) -> Result<Layout, (usize, usize, char)> {
    let place = |ship| {
        let own = |cell: &Cell| char::from(board.cells[cell.index()]) == rules.letter(ship);
        let first = rules.cells().find(own)?;
        rules.directions().iter().find_map(|&(down, right)| {
            let along = |steps| rules.offset(first, down * steps, right * steps).filter(own);
            let step = (along(1)?.0 - first.0) as u8;
            let length = rules.length(ship);
            (2..length as isize).all(|steps| along(steps).is_some()).then_some(Placement {
                first,
                step,
                length: length as u8,
            })
        })
    };
    let placements = rules.ships().map(|ship| place(ship).ok_or((board.line, ship.index(), rules.letter(ship))));
    Layout::new(rules, placements.collect::<Result<_, _>>()?).ok_or((board.line, 0, '?'))
}
