//! Gathers the rows of a boards file into boards, each of which is one line or a grid of lines.

use ringside_sdk::battleship::Rules as Sea;

use super::layout;
use crate::input::{Row, RowError};

pub(super) struct Gatherer<'a> {
    sea: &'a Sea,
    /// The cells so far of a board that is written as a grid.
    cells: String,
    /// The line number of each of its rows.
    lines: Vec<u64>,
}

impl<'a> Gatherer<'a> {
    pub fn new(sea: &'a Sea) -> Self {
        Self { sea, cells: String::new(), lines: Vec::new() }
    }

    /// Takes a row, and returns the deal that it completes.
    pub fn take(&mut self, row: Row) -> Result<Option<Vec<u32>>, RowError> {
        // People space a grid's cells out, and spreadsheets put commas and quotes between them.
        let cells: String = row.text.chars().filter(|&c| !c.is_whitespace() && !",;\"".contains(c)).collect();
        layout::check_marks(self.sea, row.text, &cells)?;
        let (length, cols) = (cells.len(), self.sea.cols());
        // In a file with a blank line after every line, a gap does not part boards.
        let after_gap = matches!(self.lines[..], [.., one, two] if two == one + 1 && row.line > two + 1);
        if after_gap || length == self.sea.cell_count() {
            self.finish()?;
        }
        if length != cols {
            return match self.lines.first() {
                None => Ok(Some(layout::parse(self.sea, &cells)?)),
                Some(_) => Err(format!("this row of a grid has {length} cells, but the sea is {cols} wide").into()),
            };
        }
        self.cells += &cells;
        self.lines.push(row.line);
        if self.lines.len() < self.sea.rows() {
            return Ok(None);
        }
        let deal = layout::parse(self.sea, &self.cells).map_err(|cause| self.blame(&cause))?;
        self.cells.clear();
        self.lines.clear();
        Ok(Some(deal))
    }

    /// Refuses a grid that has been begun and not completed.
    pub fn finish(&self) -> Result<(), RowError> {
        let (rows, cols, count) = (self.sea.rows(), self.sea.cols(), self.sea.cell_count());
        match self.lines.len() {
            0 => Ok(()),
            found => Err(self.blame(&format!(
                "there are {found} of the {rows} rows; write a board as {rows} lines of {cols} cells, or as one of {count}"
            ))),
        }
    }

    fn blame(&self, cause: &str) -> RowError {
        RowError::Earlier { line: self.lines[0], cause: format!("in the grid that starts here, {cause}") }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn sea() -> Sea {
        Sea::new(3, 4, true, &[('A', 2), ('B', 3)]).unwrap()
    }

    /// The boards that these lines make, as `boards generate` would write them.
    fn read(lines: &[String]) -> Option<Vec<String>> {
        let sea = sea();
        let (mut gatherer, mut boards) = (Gatherer::new(&sea), Vec::new());
        for (text, line) in lines.iter().zip(1..) {
            boards.extend(gatherer.take(Row { text, line }).ok()?.map(|deal| layout::write(&sea, &deal)));
        }
        gatherer.finish().ok().map(|()| boards)
    }

    /// Whether each ship has its length, and its cells are one step apart in one direction.
    fn is_legal(board: &str) -> bool {
        [('A', 2), ('B', 3)].into_iter().all(|(letter, length)| {
            let cells: Vec<_> = board.match_indices(letter).map(|(at, _)| (at as i32 / 4, at as i32 % 4)).collect();
            let steps: Vec<_> = cells.windows(2).map(|two| (two[1].0 - two[0].0, two[1].1 - two[0].1)).collect();
            cells.len() == length && steps.iter().all(|&step| step == steps[0] && step.0 <= 1 && step.1.abs() <= 1)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn a_board_is_taken_just_when_it_is_legal_whether_on_a_line_or_in_a_grid(
            cells in Just("AABBB.......".chars().collect::<Vec<_>>()).prop_shuffle(),
            joint in prop::sample::select(vec!["", " ", ",", "\t"]),
        ) {
            let board: String = cells.iter().collect();
            let expected = is_legal(&board).then(|| vec![board.clone()]);
            let row = |cells: &[char]| cells.iter().map(|c| c.to_lowercase().to_string()).collect::<Vec<_>>().join(joint);
            prop_assert_eq!(&read(&[board]), &expected);
            prop_assert_eq!(&read(&cells.chunks(4).map(row).collect::<Vec<_>>()), &expected);
        }

        #[test]
        fn arbitrary_lines_are_refused_or_hold_only_legal_boards(
            lines in vec(prop_oneof!["[AB.]{4}", "[abAB. ]{0,14}", "\\PC{0,13}", Just("AA..BBB.....".to_owned())], 0..5),
        ) {
            if let Some(boards) = read(&lines) {
                prop_assert!(boards.iter().all(|board| is_legal(board)));
                let written = lines.concat().to_uppercase().replace(|c: char| !"AB.".contains(c), "");
                prop_assert_eq!(boards.concat(), written);
            }
        }
    }
}
