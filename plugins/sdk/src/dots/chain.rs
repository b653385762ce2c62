//! The board seen as chains and loops.

use super::{Board, Line, Square};

/// A longest run of neighbouring squares that each have two sides drawn. Any line in it offers them all.
///
/// ```
/// use ringside_sdk::dots::{Board, Grid, Line};
///
/// // A corridor of three squares: its top and bottom are drawn.
/// let mut board = Board::new(Grid::new(2, 4).unwrap());
/// (0..6).for_each(|line| _ = board.draw(Line(line)));
/// let chains = board.chains();
/// assert_eq!((chains.len(), chains[0].length, chains[0].is_loop), (1, 3, false));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chain {
    /// How many squares it has.
    pub length: usize,
    /// Whether it closes on itself.
    pub is_loop: bool,
    /// The best line with which to give it away. In a chain of two that is the middle one, which cannot be declined.
    pub opening: Line,
}

/// A way to end a turn without the last squares of a chain, so that the opponent must take them and move again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DoubleDeal {
    /// The line that declines the squares.
    pub line: Line,
    /// How many it declines: 2, or 4 if the chain is open at both ends, as a loop is.
    pub cost: usize,
}

impl Board {
    /// The sides of a square that are not yet drawn.
    #[inline]
    pub fn free_sides(&self, square: Square) -> impl Iterator<Item = Line> {
        self.grid().sides(square).into_iter().filter(|&line| !self.is_drawn(line))
    }

    /// The chain that this line lies in. Its length is 0 if the line is drawn, or if neither square beside it has two
    /// sides drawn.
    pub fn chain(&self, line: Line) -> Chain {
        if self.is_drawn(line) {
            return Chain { length: 0, is_loop: false, opening: line };
        }
        self.trace(line, |_| {})
    }

    /// Every chain and loop, in reading order of their first squares.
    pub fn chains(&self) -> Vec<Chain> {
        let mut seen = vec![false; self.grid().square_count()];
        let mut chains = Vec::new();
        for square in self.grid().squares().filter(|&square| self.sides_drawn(square) == 2) {
            if let Some(line) = self.free_sides(square).next().filter(|_| !seen[square.index()]) {
                chains.push(self.trace(line, |square| seen[square.index()] = true));
            }
        }
        chains
    }

    /// How to decline this square, if it has three sides drawn and its chain is down to the last two squares, or
    /// to the last four between two open ends. Any other square on offer can be taken at no loss.
    pub fn double_deal(&self, square: Square) -> Option<DoubleDeal> {
        let first = self.free_sides(square).next().filter(|_| self.sides_drawn(square) == 3)?;
        let (second, line) = self.pass_through(self.grid().across(first, square), first)?;
        let third = self.grid().across(line, second);
        let cost = match self.pass_through(third, line) {
            Some((third, last)) => self.is_on_offer(self.grid().across(last, third)).then_some(4),
            None => (!self.is_on_offer(third)).then_some(2),
        }?;
        Some(DoubleDeal { line, cost })
    }

    fn is_on_offer(&self, square: Option<Square>) -> bool {
        square.is_some_and(|square| self.sides_drawn(square) == 3)
    }

    /// Gives the square and its other free side, if the square is part of a chain.
    fn pass_through(&self, square: Option<Square>, entry: Line) -> Option<(Square, Line)> {
        let square = square.filter(|&square| self.sides_drawn(square) == 2)?;
        Some((square, self.free_sides(square).find(|&side| side != entry)?))
    }

    fn trace(&self, start: Line, mut visit: impl FnMut(Square)) -> Chain {
        let mut length = 0;
        let mut inner = start;
        for mut next in self.grid().beside(start) {
            let mut entry = start;
            while let Some((square, exit)) = self.pass_through(next, entry) {
                visit(square);
                length += 1;
                if exit == start {
                    return Chain { length, is_loop: true, opening: start };
                }
                inner = entry;
                entry = exit;
                next = self.grid().across(exit, square);
            }
        }
        Chain { length, is_loop: false, opening: inner }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dots::Grid;

    fn board(rows: usize, cols: usize, lines: &[u16]) -> Board {
        let mut board = Board::new(Grid::new(rows, cols).unwrap());
        lines.iter().for_each(|&line| _ = board.draw(Line(line)));
        board
    }

    const RIM_OF_FOUR_SQUARES: [u16; 8] = [0, 1, 4, 5, 6, 8, 9, 11];

    #[test]
    fn a_pair_is_opened_down_its_middle_from_whichever_line_it_is_found() {
        let pair = board(2, 3, &[0, 1, 2, 3]);
        for line in 4..7 {
            assert_eq!(pair.chain(Line(line)), Chain { length: 2, is_loop: false, opening: Line(5) });
        }
    }

    #[test]
    fn four_squares_inside_a_rim_are_one_loop() {
        let chains = board(3, 3, &RIM_OF_FOUR_SQUARES).chains();
        assert_eq!(chains.iter().map(|chain| (chain.length, chain.is_loop)).collect::<Vec<_>>(), [(4, true)]);
    }

    #[test]
    fn a_drawn_line_lies_in_no_chain_even_beside_a_loop() {
        let ring = board(3, 3, &RIM_OF_FOUR_SQUARES);
        assert_eq!(RIM_OF_FOUR_SQUARES.map(|line| ring.chain(Line(line)).length), [0; 8]);
    }

    #[test]
    fn a_chain_is_declined_only_at_its_last_two_squares() {
        let mut corridor = board(2, 4, &[0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(corridor.double_deal(Square(0)), None);
        corridor.draw(Line(7));
        assert_eq!(corridor.double_deal(Square(1)), Some(DoubleDeal { line: Line(9), cost: 2 }));
        corridor.draw(Line(9));
        assert_eq!(corridor.double_deal(Square(1)), None);
    }

    #[test]
    fn an_opened_loop_is_declined_down_its_middle() {
        let mut ring = board(3, 3, &RIM_OF_FOUR_SQUARES);
        ring.draw(Line(7));
        assert_eq!(ring.double_deal(Square(0)), Some(DoubleDeal { line: Line(10), cost: 4 }));
    }
}
