//! Where a fleet lies: as a deal, with one word a ship, and as a line of a boards file.

use ringside_sdk::battleship::{Cell, Placement, Rules as Sea, Ship};

use crate::words::counted;

pub(super) fn word(placement: Placement) -> u32 {
    (u32::from(placement.first) << 5) | u32::from(placement.step)
}

/// Each ship of a deal with its cells. For words that are no deal, the cells may lie outside the sea.
pub(super) fn ships(sea: &Sea, deal: &[u32]) -> impl Iterator<Item = (Ship, Placement)> {
    sea.ships().zip(deal).map(|(ship, &word)| {
        let first = Cell(((word >> 5) & 0x3ff) as u16);
        (ship, Placement { first, step: (word & 31) as u8, length: sea.length(ship) as u8 })
    })
}

pub(super) fn write(sea: &Sea, deal: &[u32]) -> String {
    let mut text = vec!['.'; sea.cell_count()];
    for (ship, placement) in ships(sea, deal) {
        for cell in placement.cells() {
            if let Some(mark) = text.get_mut(cell.index()) {
                *mark = sea.letter(ship);
            }
        }
    }
    text.into_iter().collect()
}

/// Refuses a line whose `cells` are not all water and ships.
pub(super) fn check_marks(sea: &Sea, line: &str, cells: &str) -> Result<(), String> {
    let Some(mark) = cells.chars().find(|&mark| mark != '.' && ship_of(sea, mark).is_none()) else { return Ok(()) };
    let column = line.chars().take_while(|&other| other != mark).count() + 1;
    let letters: String = sea.ships().map(|ship| sea.letter(ship)).collect();
    let cure = match mark {
        '…' => "; a word processor has joined three dots, so edit the file as plain text",
        _ if cells.contains("..") => "",
        _ => "; if this line is a title or a note, start it with #",
    };
    Err(format!("character {column} is {mark:?}, but a board has only `.` for water and the ships {letters}{cure}"))
}

fn ship_of(sea: &Sea, mark: char) -> Option<Ship> {
    sea.ships().find(|&ship| sea.letter(ship) == mark.to_ascii_uppercase())
}

/// The deal that a board's marks stand for, or what is wrong with it. They have passed [`check_marks`].
pub(super) fn parse(sea: &Sea, marks: &str) -> Result<Vec<u32>, String> {
    let (rows, cols, count, length) = (sea.rows(), sea.cols(), sea.cell_count(), marks.len());
    if length != count {
        return Err(format!(
            "the line has {}, but a {rows}x{cols} board has {count}; write them on one line, or on {rows} lines of {cols}",
            counted(length as u64, "character")
        ));
    }
    let mut cells = vec![Vec::new(); sea.ships().len()];
    for (index, mark) in marks.char_indices().filter(|&(_, mark)| mark != '.') {
        if let Some(ship) = ship_of(sea, mark) {
            cells[ship.index()].push(Cell(index as u16));
        }
    }
    sea.ships().zip(&cells).map(|(ship, cells)| placement(sea, ship, cells).map(word)).collect()
}

fn placement(sea: &Sea, ship: Ship, cells: &[Cell]) -> Result<Placement, String> {
    let (letter, length) = (sea.letter(ship), sea.length(ship));
    match cells.len() {
        0 => return Err(format!("ship {letter} is missing; the fleet gives it {length} cells")),
        1 => return Err(format!("ship {letter} has 1 cell, but the fleet gives it {length}")),
        count if count != length => {
            return Err(format!("ship {letter} has {count} cells, but the fleet gives it {length}"));
        }
        _ => {}
    }
    let runs = |&(down, right): &(isize, isize)| {
        cells.windows(2).all(|pair| sea.offset(pair[0], down, right) == Some(pair[1]))
    };
    if sea.directions().iter().any(runs) {
        return Ok(Placement { first: cells[0], step: (cells[1].0 - cells[0].0) as u8, length: length as u8 });
    }
    if [(1, 1), (1, -1)].iter().any(runs) {
        return Err(format!("ship {letter} lies on a diagonal, but `diagonal` is false"));
    }
    let places: Vec<_> = cells
        .iter()
        .map(|cell| format!("({},{})", cell.index() / sea.cols() + 1, cell.index() % sea.cols() + 1))
        .collect();
    Err(format!(
        "ship {letter} is not one straight, unbroken line: counting from 1, its (row,column) are {}",
        places.join(" ")
    ))
}
