//! A beginner: takes every square, and draws a third side only when it must.

use std::ffi::CStr;

use ringside_sdk::dots::{Board, Line};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

use crate::offers::Offers;
use crate::safe_lines::SafeLines;

pub(crate) struct Greedy {
    offers: Offers,
    safe_lines: SafeLines,
    rng: Rng,
}

impl Strategy for Greedy {
    type View = Board;
    type Player = ();
    const NAME: &CStr = c"greedy";
    const ABOUT: &CStr = c"Takes every square and avoids third sides";

    fn begin(_: &mut (), board: &Board, game: &Game) -> Result<Self> {
        Ok(Self { offers: Offers::default(), safe_lines: SafeLines::new(board), rng: Rng::new(game.seed) })
    }

    fn choose(&mut self, _: &mut (), board: &Board, _: Clock) -> Line {
        let free = board.free_lines();
        let capture = self.offers.next_capture(board).map(|capture| capture.line);
        capture
            .or_else(|| self.safe_lines.pick(board, &mut self.rng))
            .unwrap_or_else(|| free[self.rng.below(free.len())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::test_games::{Seat, empty, play};

    #[test]
    fn it_takes_a_square_if_it_can_and_otherwise_draws_a_safe_line_if_there_is_one() {
        for seed in 0..100 {
            let start = empty(2 + seed as usize % 5, 2 + seed as usize % 7);
            let mut greedy = Seat::<Greedy>::new(());
            let mut random = Seat::<Random>::new(());
            let mut board = start.clone();
            for (seat, line) in play(&start, [&mut greedy, &mut random], seed).moves {
                let free = board.free_lines();
                if seat == 0 && free.iter().any(|&line| board.completes(line) > 0) {
                    assert!(board.completes(line) > 0);
                } else if seat == 0 && free.iter().any(|&line| board.is_safe(line)) {
                    assert!(board.is_safe(line));
                }
                board.draw(line);
            }
        }
    }
}
