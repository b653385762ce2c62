//! The baseline: any free line.

use std::ffi::CStr;

use ringside_sdk::dots::{Board, Line};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

pub(crate) struct Random(Rng);

impl Strategy for Random {
    type View = Board;
    type Player = ();
    const NAME: &CStr = c"random";
    const ABOUT: &CStr = c"Draws any free line";

    fn begin(_: &mut (), _: &Board, game: &Game) -> Result<Self> {
        Ok(Self(Rng::new(game.seed)))
    }

    fn choose(&mut self, _: &mut (), board: &Board, _: Clock) -> Line {
        let free = board.free_lines();
        free[self.0.below(free.len())]
    }
}
