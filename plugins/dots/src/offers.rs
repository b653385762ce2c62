//! The squares that can be taken now, found without scanning the board.

use ringside_sdk::dots::{Board, Square};

#[derive(Default)]
pub(crate) struct Offers {
    /// May still hold squares that have since been taken.
    squares: Vec<Square>,
    lines_seen: usize,
}

impl Offers {
    /// The squares with three sides drawn, newest first.
    pub(crate) fn on(&mut self, board: &Board) -> impl Iterator<Item = Square> {
        let on_offer = move |square: &Square| board.sides_drawn(*square) == 3;
        while self.squares.pop_if(|square| !on_offer(square)).is_some() {}
        for &line in &board.history()[self.lines_seen..] {
            self.squares.extend(board.grid().beside(line).into_iter().flatten().filter(on_offer));
        }
        self.lines_seen = board.history().len();
        self.squares.iter().rev().copied().filter(on_offer)
    }
}
