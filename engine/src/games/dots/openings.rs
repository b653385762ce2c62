//! Openings, drawn at random or listed in a file.

use std::path::Path;

use ringside_sdk::dots::{Board, Grid};

use super::notation::{label, line_numbers};
use super::position::DotsPosition;
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::games::chance::Seed;
use crate::input::{Fingerprint, read_rows};
use crate::words::thousands;

/// Listed openings are held in memory, four bytes a line.
const MAX_LISTED_LINES: usize = 50_000_000;

pub(super) struct RandomOpenings {
    pub seed: Seed,
    /// Each grid with its size's key.
    pub sizes: Vec<(Grid, u64)>,
    pub lines: usize,
}

impl Dealer for RandomOpenings {
    fn rounds(&self) -> Option<u64> {
        None
    }

    fn file(&self) -> Option<&Fingerprint> {
        None
    }

    fn deal(&self, size: usize, round: u64) -> Result<Vec<u32>> {
        let (grid, key) = self.sizes[size];
        let mut chance = self.seed.deal(key, round);
        let mut board = Board::new(grid);
        let mut untried: Vec<_> = grid.lines().collect();
        // A line that is unsafe now stays so, and need not be tried again.
        while board.history().len() < self.lines && !untried.is_empty() {
            let line = untried.swap_remove(chance.below(untried.len()));
            if board.is_safe(line) {
                board.draw(line);
            }
        }
        Ok(board.history().iter().map(|&line| line.into()).collect())
    }
}

/// Deals the same position in every round.
pub(crate) struct OneOpening(pub Vec<u32>);

impl Dealer for OneOpening {
    fn rounds(&self) -> Option<u64> {
        None
    }

    fn file(&self) -> Option<&Fingerprint> {
        None
    }

    fn deal(&self, _size: usize, _round: u64) -> Result<Vec<u32>> {
        Ok(self.0.clone())
    }
}

pub(super) struct FileOpenings {
    file: Fingerprint,
    lines: Vec<u32>,
    /// Where each opening starts in `lines`, and last where they all end.
    starts: Vec<u32>,
}

impl FileOpenings {
    /// Reads a file whose every opening must be legal on each of the grids.
    pub fn read(path: &Path, grids: &[Grid]) -> Result<Self> {
        let mut lines = Vec::new();
        let mut starts = vec![0];
        let mut is_in_list = false;
        let file = read_rows(path, |row| {
            let opening = parse(row)?;
            let continues_a_list = is_in_list && !opening.is_empty() && !row.contains('[');
            if continues_a_list {
                return Err("a [list] runs over several lines; write each opening on one line".into());
            }
            if let Some(last_bracket) = row.rmatches(['[', ']']).next() {
                is_in_list = last_bracket == "[";
            }
            for &grid in grids {
                DotsPosition::after_opening(grid, &opening).map_err(|cause| {
                    format!("on {} dots, {cause}; mend the opening, or change `sizes`", label(grid))
                })?;
            }
            if !opening.is_empty() {
                lines.extend(opening);
                starts.push(lines.len() as u32);
            }
            if lines.len() > MAX_LISTED_LINES {
                let limit = thousands(MAX_LISTED_LINES as u64);
                return Err(format!("an openings file is limited to {limit} line numbers; use fewer"));
            }
            Ok(())
        })?;
        if lines.is_empty() {
            return Err(Error::at(path.display(), "there is no opening in it; write one on each line, like `3 17 40`"));
        }
        Ok(Self { file, lines, starts })
    }
}

fn parse(row: &str) -> Result<Vec<u32>, String> {
    if row.split_once(']').is_some_and(|(_, rest)| rest.contains('[')) {
        return Err("the line holds several lists; write each opening on a line of its own".into());
    }
    line_numbers(row)
}

impl Dealer for FileOpenings {
    fn rounds(&self) -> Option<u64> {
        None
    }

    fn file(&self) -> Option<&Fingerprint> {
        Some(&self.file)
    }

    fn listed(&self) -> Option<u64> {
        Some(self.starts.len() as u64 - 1)
    }

    fn deal(&self, _size: usize, round: u64) -> Result<Vec<u32>> {
        let index = (round % (self.starts.len() as u64 - 1)) as usize;
        Ok(self.lines[self.starts[index] as usize..self.starts[index + 1] as usize].to_vec())
    }

    /// The order of an opening's lines makes no difference to the position.
    fn canonical_deal(&self, round: u64) -> Result<Vec<u32>> {
        let mut lines = self.deal(0, round)?;
        lines.sort_unstable();
        Ok(lines)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn several_lists_on_a_line_do_not_pass_for_one_opening() {
        assert!(parse("[[3,17],[5,6]]").unwrap_err().contains("several lists"));
        assert_eq!(parse("[[3,17],"), Ok(vec![3, 17]));
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn line_numbers_are_read_whatever_parts_them(numbers in vec((any::<u32>(), "(\\.0)?[ \t,;]{1,3}"), 0..9), bracketed: bool) {
            let row: String = numbers.iter().map(|(number, joint)| format!("{number}{joint}")).collect();
            let row = if bracketed { format!("[{row}]") } else { row };
            prop_assert_eq!(parse(&row), Ok(numbers.into_iter().map(|(number, _)| number).collect()));
        }

        #[test]
        fn an_arbitrary_row_opens_a_one_square_board_only_with_up_to_three_of_its_sides(row in "([0-4][ ,]|[0-9.-]|\\PC){0,5}") {
            if let Ok(opening) = parse(&row) {
                prop_assert!(!row.contains('-') && !row.contains(char::is_alphabetic));
                let sides: std::collections::HashSet<_> = opening.iter().filter(|&&line| line < 4).collect();
                let is_legal = sides.len() == opening.len() && sides.len() < 4;
                prop_assert_eq!(DotsPosition::after_opening(Grid::new(2, 2).unwrap(), &opening).is_ok(), is_legal);
            }
        }
    }
}
