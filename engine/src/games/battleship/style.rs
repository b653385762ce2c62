//! Habits of people and programs that place ships, for testing a hunter that learns them.

use ringside_sdk::battleship::{Cell, Placement, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum LayoutStyle {
    /// Every ship has a cell on the rim
    Rim,
    /// No two ships touch, even at a corner
    Apart,
}

/// The cell and the eight around it; `None` for those past the rim.
pub(super) fn surroundings(rules: &Rules, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
    (0..9).map(move |way| rules.offset(cell, way / 3 - 1, way % 3 - 1))
}

pub(super) fn reaches_rim(rules: &Rules, placement: Placement) -> bool {
    placement.cells().flat_map(|cell| surroundings(rules, cell)).any(|near| near.is_none())
}
