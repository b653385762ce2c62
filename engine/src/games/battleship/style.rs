//! Habits of people and programs that place ships, for testing a hunter that learns them.

use ringside_sdk::battleship::{Cell, Placement, Rules as Sea};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Style {
    /// Every ship has a cell on the rim
    Rim,
    /// No two ships touch, even at a corner
    Apart,
}

/// The cell and the eight around it; `None` for those past the rim.
pub(super) fn surroundings(sea: &Sea, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
    (0..9).map(move |way| sea.offset(cell, way / 3 - 1, way % 3 - 1))
}

pub(super) fn reaches_rim(sea: &Sea, placement: Placement) -> bool {
    placement.cells().flat_map(|cell| surroundings(sea, cell)).any(|near| near.is_none())
}
