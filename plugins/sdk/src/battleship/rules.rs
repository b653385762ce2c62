//! The size of a sea, its fleet, and where a ship can lie.

use super::Reveal;
use crate::abi::{self, MAX_SHIPS};

/// A cell: `row * cols + col`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u16);

/// A ship, by its place in the fleet: shortest first, and by letter within one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ship(pub u8);

impl Cell {
    /// The cell's number, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Cell> for u32 {
    #[inline]
    fn from(cell: Cell) -> u32 {
        cell.0.into()
    }
}

impl Ship {
    /// This stands for the ship of a hit that the rule does not name. It is no ship of the fleet, so it has no length.
    pub const UNNAMED: Self = Self(abi::SHIP_UNNAMED as u8 - 1);

    /// The ship's number, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One way for a ship to lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    /// Its first cell in reading order.
    pub first: Cell,
    /// What to add to one of its cells to get the next.
    pub step: u8,
    /// How many cells it covers.
    pub length: u8,
}

impl Placement {
    /// Its cells, in reading order.
    #[inline]
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        (0..u16::from(self.length)).map(move |along| Cell(self.first.0 + along * u16::from(self.step)))
    }
}

/// A sea's size and fleet, and how much a shot tells.
///
/// ```
/// use ringside_sdk::battleship::Rules;
///
/// let rules = Rules::contest();
/// let counts: Vec<_> = rules.ships().map(|ship| rules.placements(rules.length(ship)).count()).collect();
/// assert_eq!(counts, [342, 288, 238, 192, 150]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    rows: u8,
    cols: u8,
    diagonal: bool,
    reveal: Reveal,
    ship_count: u8,
    lengths: [u8; MAX_SHIPS],
    letters: [u8; MAX_SHIPS],
}

impl Rules {
    /// The fewest cells on a side.
    pub const MIN_SIDE: usize = 2;
    /// The most cells on a side.
    pub const MAX_SIDE: usize = 26;

    /// Rules for a fleet of (letter, length) in any order, or `None` past the limits: sides of 2 to 26, and 1 to 16
    /// ships, each with an ASCII letter and from 2 cells up to the longer side. Each hit names its ship.
    pub fn new(rows: usize, cols: usize, diagonal: bool, fleet: &[(char, usize)]) -> Option<Self> {
        let mut fleet = fleet.to_vec();
        fleet.sort_by_key(|&(letter, length)| (length, letter));
        let mut lengths = [0; MAX_SHIPS];
        let mut letters = [0; MAX_SHIPS];
        for (index, &(letter, length)) in fleet.iter().enumerate() {
            *lengths.get_mut(index)? = length.try_into().ok()?;
            letters[index] = letter.is_ascii().then_some(letter as u8)?;
        }
        Self::from_abi(&abi::BattleshipRules {
            size: size_of::<abi::BattleshipRules>() as u32,
            rows: rows.try_into().ok()?,
            cols: cols.try_into().ok()?,
            diagonal: diagonal.into(),
            ship_count: fleet.len() as u32,
            lengths,
            letters,
        })
    }

    /// The contest's rules: 10×10 with diagonals, and ships S 2, D 3, C 4, A 5 and B 6.
    pub fn contest() -> Self {
        let mut lengths = [0; MAX_SHIPS];
        let mut letters = [0; MAX_SHIPS];
        lengths[..5].copy_from_slice(&[2, 3, 4, 5, 6]);
        letters[..5].copy_from_slice(b"SDCAB");
        Self { rows: 10, cols: 10, diagonal: true, reveal: Reveal::Ship, ship_count: 5, lengths, letters }
    }

    /// The same sea and fleet under another rule.
    #[inline]
    pub fn with_reveal(self, reveal: Reveal) -> Self {
        Self { reveal, ..self }
    }

    /// Takes in the fields that follow [`abi::BattleshipRules`]. `None` if they name a rule that this SDK lacks.
    #[inline]
    pub(super) fn with_later_fields(self, fields: &[u32]) -> Option<Self> {
        let Some(&reveal) = fields.first() else { return Some(self) };
        Some(self.with_reveal(*Reveal::ALL.get(reveal as usize)?))
    }

    #[inline]
    pub(super) fn from_abi(rules: &abi::BattleshipRules) -> Option<Self> {
        let sides = Self::MIN_SIDE as u32..=Self::MAX_SIDE as u32;
        let fleet = rules.lengths.get(..rules.ship_count as usize)?;
        let fits = |&length: &u8| (2..=rules.rows.max(rules.cols)).contains(&length.into());
        let size_is_valid = sides.contains(&rules.rows) && sides.contains(&rules.cols);
        let fleet_is_valid = !fleet.is_empty() && fleet.iter().all(fits);
        let valid = size_is_valid && fleet_is_valid;
        valid.then_some(Self {
            rows: rules.rows as u8,
            cols: rules.cols as u8,
            diagonal: rules.diagonal != 0,
            reveal: Reveal::Ship,
            ship_count: rules.ship_count as u8,
            lengths: rules.lengths,
            letters: rules.letters,
        })
    }

    /// Rows of cells.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// Columns of cells.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols.into()
    }

    /// Whether ships can lie on diagonals.
    #[inline]
    pub fn diagonal(&self) -> bool {
        self.diagonal
    }

    /// How much the answer to a shot tells.
    #[inline]
    pub fn reveal(&self) -> Reveal {
        self.reveal
    }

    /// How many cells the sea has.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.rows() * self.cols()
    }

    /// Every cell, in reading order.
    #[inline]
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        (0..self.cell_count() as u16).map(Cell)
    }

    /// The cell so many rows down and columns right of `cell`, if that is in the sea.
    #[inline]
    pub fn offset(&self, cell: Cell, down: isize, right: isize) -> Option<Cell> {
        let row = (cell.index() / self.cols()).checked_add_signed(down)?;
        let col = (cell.index() % self.cols()).checked_add_signed(right)?;
        (row < self.rows() && col < self.cols()).then(|| Cell((row * self.cols() + col) as u16))
    }

    /// The directions in which a ship can run from its first cell, as (down, right).
    #[inline]
    pub fn directions(&self) -> &'static [(isize, isize)] {
        &[(0, 1), (1, 0), (1, 1), (1, -1)][..if self.diagonal { 4 } else { 2 }]
    }

    /// Every ship, shortest first.
    #[inline]
    pub fn ships(&self) -> impl ExactSizeIterator<Item = Ship> + DoubleEndedIterator + Clone + use<> {
        (0..self.ship_count).map(Ship)
    }

    /// How many cells the ship covers.
    #[inline]
    pub fn length(&self, ship: Ship) -> usize {
        self.lengths[ship.index()].into()
    }

    /// The ship's letter in a boards file.
    #[inline]
    pub fn letter(&self, ship: Ship) -> char {
        self.letters[ship.index()].into()
    }

    /// Every way for a ship of this length to lie in an empty sea: by direction, then by first cell.
    pub fn placements(&self, length: usize) -> impl Iterator<Item = Placement> + use<> {
        let rules = *self;
        let reach = length as isize - 1;
        self.directions().iter().flat_map(move |&(down, right)| {
            let step = (down * rules.cols() as isize + right) as u8;
            let fits = move |&first: &Cell| rules.offset(first, down * reach, right * reach).is_some();
            rules.cells().filter(fits).map(move |first| Placement { first, step, length: length as u8 })
        })
    }

    /// Those of [`placements`](Self::placements) that cover the cell, in the same order.
    pub fn placements_over(&self, cell: Cell, length: usize) -> impl Iterator<Item = Placement> + use<> {
        let rules = *self;
        let reach = length as isize - 1;
        self.directions().iter().flat_map(move |&(down, right)| {
            let step = (down * rules.cols() as isize + right) as u8;
            (0..=reach).rev().filter_map(move |before| {
                let first = rules.offset(cell, -down * before, -right * before)?;
                rules.offset(first, down * reach, right * reach)?;
                Some(Placement { first, step, length: length as u8 })
            })
        })
    }
}
