//! What every game under one set of rules has in common.

use ringside_sdk::battleship::{Cell, Reveal, Rules, Ship};

use super::Settings;
use super::clearance::{DIRECTIONS, LocatedCell};

/// The cells in a block. The contest's sea fits in one.
pub(super) const BLOCK: usize = 128;

/// The most rows, columns and diagonals that a sea has, all told.
pub(super) const LINES: usize = 6 * Rules::MAX_SIDE;

/// What a weight of 1 scores on a cell that a ship is sure to cover. Weights go up to 4, and scores have 16 bits.
const FULL_SCORE: f64 = 16_000.0;

/// A byte for each cell of a block.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Bytes(pub [u8; BLOCK]);

/// The fixed facts about the cells of one block.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub rows: Bytes,
    pub cols: Bytes,
    /// The share of its score that each cell gives up, in 256ths.
    pub discounts: Bytes,
}

/// A cell's place on the four lines through it.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellLines {
    pub located: LocatedCell,
    pub lines: [u8; DIRECTIONS],
}

impl CellLines {
    /// The cell's bit in the mask of its line in this direction. Bit 0 is left clear, as a wall.
    #[inline(always)]
    pub(super) fn bit(&self, direction: usize) -> u32 {
        1 + u32::from(if direction == 0 { self.located.col } else { self.located.row })
    }
}

#[derive(Debug)]
pub(super) struct SeaTables {
    pub rules: Rules,
    pub blocks: Vec<Block>,
    pub lines_by_cell: Vec<CellLines>,
    /// The score of a sure cell of each ship, before its first hit and after.
    pub weights: Vec<[u16; 2]>,
}

impl SeaTables {
    pub(super) fn new(rules: Rules, settings: &Settings) -> Self {
        let rows = rules.rows();
        let cols = rules.cols();
        let blank = Bytes([0; BLOCK]);
        // Cells past the end of the sea are put far from every real one.
        let far = Block { rows: Bytes([100; BLOCK]), cols: Bytes([60; BLOCK]), discounts: blank };
        let mut blocks = vec![far; rules.cell_count().div_ceil(BLOCK)];
        let lines_of = |cell: Cell| {
            let row = cell.index() / cols;
            let col = cell.index() % cols;
            let block = &mut blocks[cell.index() / BLOCK];
            let at = cell.index() % BLOCK;
            block.rows.0[at] = row as u8;
            block.cols.0[at] = col as u8;
            block.discounts.0[at] = (256.0 * discount(&rules, settings, row, col)) as u8;
            let slanted = [rows + cols + (row + cols - 1 - col), 2 * (rows + cols) + row + col];
            let lines = [row, rows + col, slanted[0], slanted[1]].map(|line| line as u8);
            CellLines { located: LocatedCell { cell, row: row as u8, col: col as u8 }, lines }
        };
        let lines_by_cell = rules.cells().map(lines_of).collect();
        Self {
            rules,
            blocks,
            lines_by_cell,
            weights: rules.ships().map(|ship| weights(&rules, settings, ship)).collect(),
        }
    }
}

/// Longer ships count for less, because the search for the shortest finds them in passing.
fn weights(rules: &Rules, settings: &Settings, ship: Ship) -> [u16; 2] {
    let shortest = rules.length(Ship(0)) as f64;
    let length = rules.length(ship) as f64;
    let falloff = (shortest + 1.0) / length;
    let unfound = if length == shortest { settings.shortest } else { settings.longer * falloff * falloff };
    let wounded = if rules.reveal() == Reveal::Ship { settings.wounded * 2.0 / length } else { settings.unnamed };
    [unfound, wounded].map(|weight| (weight * FULL_SCORE) as u16)
}

/// Shots that keep to a lattice leave fewer scattered gaps. With diagonals it is every other row and column, counting
/// in from the rim; without, it is one colour of a chessboard, and matters more.
fn discount(rules: &Rules, settings: &Settings, row: usize, col: usize) -> f64 {
    let off_lattice = |line: usize, lines: usize| f64::from(line.min(lines - 1 - line).is_multiple_of(2));
    let units = if rules.diagonal() {
        off_lattice(row, rules.rows()) + off_lattice(col, rules.cols())
    } else {
        5.0 * ((row + col) % 2) as f64
    };
    settings.lattice * units
}
