//! How much is left to shoot of each regular lattice that the target must cross.

use ringside_sdk::battleship::{Cell, Rules};

/// The kinds of line are rows, columns, and the two diagonals.
const KINDS: usize = 4;

/// A lattice is every `period`th line of one kind.
pub(super) struct Lattices {
    period: usize,
    /// For each kind, the cells of each lattice in which the target may still lie.
    open: [[f32; Rules::MAX_SIDE]; KINDS],
    mean: f32,
}

#[inline(always)]
fn lines_through(rules: &Rules, row: usize, col: usize) -> [usize; KINDS] {
    [row, col, row + col, row + rules.cols() - col]
}

impl Lattices {
    /// A cell counts in full once its odds times `openness` reach an eighth.
    #[inline(always)]
    pub(super) fn count(rules: &Rules, period: usize, odds: &[f32], openness: f32) -> Self {
        let mut lines = [[0.0; 2 * Rules::MAX_SIDE]; KINDS];
        for (row, odds) in odds.chunks(rules.cols()).enumerate() {
            for (col, odds) in odds.iter().enumerate() {
                let open = (8.0 * odds * openness).min(1.0);
                lines.iter_mut().zip(lines_through(rules, row, col)).for_each(|(lines, line)| lines[line] += open);
            }
        }
        let mut open = [[0.0; Rules::MAX_SIDE]; KINDS];
        for (open, lines) in open.iter_mut().zip(&lines) {
            for lines in lines[..rules.rows() + rules.cols()].chunks(period) {
                open.iter_mut().zip(lines).for_each(|(open, line)| *open += line);
            }
        }
        Self { period, open, mean: open[0][..period].iter().sum::<f32>() / period as f32 }
    }

    /// How far ahead of the rest the lattices through the cell are, and how near it is to the rim. Mirroring the sea
    /// changes none of these.
    #[inline(always)]
    pub(super) fn describe(&self, rules: &Rules, cell: Cell) -> [f32; 8] {
        let row = cell.index() / rules.cols();
        let col = cell.index() % rules.cols();
        let lines = lines_through(rules, row, col);
        let scale = 2.0 / (self.mean + 1.0).sqrt();
        let lead = |kind: usize| (self.mean - self.open[kind][lines[kind] % self.period]) * scale;
        let across = lead(0);
        let down = lead(1);
        let rising = lead(2);
        let falling = lead(3);
        let from_rim = [row.min(rules.rows() - 1 - row), col.min(rules.cols() - 1 - col)];
        let at = |depth| f32::from(from_rim[0] == depth) + f32::from(from_rim[1] == depth);
        [across.max(down), across.min(down), rising.max(falling), rising.min(falling), at(0), at(1), at(2), at(3)]
    }
}
