//! The squares that can be taken now, found without scanning the board.

use ringside_sdk::dots::{Board, DoubleDeal, Line, Square};

/// A line that completes a square.
#[derive(Clone, Copy)]
pub(crate) struct Capture {
    pub(crate) line: Line,
    /// The way to decline, if this is the turn's last chance to do so. Until then, capturing loses nothing.
    pub(crate) alternative: Option<DoubleDeal>,
}

#[derive(Default)]
pub(crate) struct Offers {
    /// The squares that have been on offer. Some may have been taken since.
    squares: Vec<Square>,
    lines_seen: usize,
}

impl Offers {
    pub(crate) fn next_capture(&mut self, board: &Board) -> Option<Capture> {
        let mut kept: Option<(Line, DoubleDeal)> = None;
        for square in self.on(board) {
            let line = board.free_sides(square).next()?;
            let spare = match (board.double_deal(square), kept) {
                (None, _) => line,
                // One way to decline is enough, so keep the cheaper.
                (Some(deal), Some((other_line, other))) if deal.line != other.line => {
                    if deal.cost < other.cost {
                        other_line
                    } else {
                        line
                    }
                }
                (Some(deal), _) => {
                    kept = Some((line, deal));
                    continue;
                }
            };
            return Some(Capture { line: spare, alternative: None });
        }
        kept.map(|(line, deal)| Capture { line, alternative: Some(deal) })
    }

    /// The squares with three sides drawn, newest first.
    fn on(&mut self, board: &Board) -> impl Iterator<Item = Square> {
        let on_offer = move |square: &Square| board.sides_drawn(*square) == 3;
        while self.squares.pop_if(|square| !on_offer(square)).is_some() {}
        for &line in &board.history()[self.lines_seen..] {
            self.squares.extend(board.grid().beside(line).into_iter().flatten().filter(on_offer));
        }
        self.lines_seen = board.history().len();
        self.squares.iter().rev().copied().filter(on_offer)
    }
}
