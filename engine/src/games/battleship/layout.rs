//! Where a fleet lies: as a deal, with one word a ship, and as a line of a boards file.

use ringside_sdk::battleship::{Cell, Placement, Rules as Sea, Ship};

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

/// The deal that a line stands for, or what is wrong with the line.
pub(super) fn parse(sea: &Sea, line: &str) -> Result<Vec<u32>, String> {
    let mut cells = vec![Vec::new(); sea.ships().len()];
    let mut stranger = None;
    let mut length = 0;
    for mark in line.chars() {
        match sea.ships().find(|&ship| mark != '.' && sea.letter(ship) == mark.to_ascii_uppercase()) {
            Some(ship) => cells[ship.index()].push(Cell(length as u16)),
            None if mark == '.' => {}
            None => stranger = stranger.or(Some((mark, length + 1))),
        }
        length += 1;
    }
    if let Some((mark, column)) = stranger {
        let letters: String = sea.ships().map(|ship| sea.letter(ship)).collect();
        let cure = if length == sea.cell_count() { "" } else { "; if this line is a title or a note, start it with #" };
        return Err(format!(
            "character {column} is {mark:?}, but a board has only `.` for water and the ships {letters}{cure}"
        ));
    }
    if length != sea.cell_count() {
        let (rows, cols, count) = (sea.rows(), sea.cols(), sea.cell_count());
        let cure = if length == cols {
            "it looks like one row of a grid, so join each board's rows into one line"
        } else {
            "write all of its cells on one line"
        };
        return Err(format!("the line has {length} characters, but a {rows}x{cols} board has {count}; {cure}"));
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
