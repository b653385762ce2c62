//! The lines that give nothing away, found without scanning the board.

use ringside_sdk::Rng;
use ringside_sdk::dots::{Board, Line};

/// The lines not yet found to be drawn or unsafe. Neither ever becomes safe again, so each is struck off once.
pub(crate) struct SafeLines(Vec<Line>);

impl SafeLines {
    pub(crate) fn new(board: &Board) -> Self {
        Self(board.free_lines().to_vec())
    }

    /// A safe line, each as likely as any other.
    pub(crate) fn pick(&mut self, board: &Board, rng: &mut Rng) -> Option<Line> {
        loop {
            let place = rng.below(self.0.len());
            let line = *self.0.get(place)?;
            if !board.is_drawn(line) && board.is_safe(line) {
                return Some(line);
            }
            self.0.swap_remove(place);
        }
    }
}
