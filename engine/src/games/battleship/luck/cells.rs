//! A set of cells, as bits.

use std::array;
use std::ops::{BitOr, Sub};

use ringside_sdk::battleship::{Cell, Rules};

/// This many words hold the cells of the usual seas.
pub(super) const FEW_WORDS: usize = 2;
/// This many hold those of any sea.
pub(super) const MOST_WORDS: usize = (Rules::MAX_SIDE * Rules::MAX_SIDE).div_ceil(WORD_CELLS);
pub(super) const WORD_CELLS: usize = u64::BITS as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cells<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Cells<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = Self::NONE;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }

    #[inline(always)]
    fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / WORD_CELLS] |= 1 << (cell.index() % WORD_CELLS);
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |shared, word| shared | (self.0[word] & other.0[word])) != 0
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The first in reading order.
    #[inline(always)]
    pub fn first(&self) -> Option<Cell> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(Cell((word * WORD_CELLS) as u16 + self.0[word].trailing_zeros() as u16))
    }
}

impl<const WORDS: usize> BitOr for Cells<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Sub for Cells<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
