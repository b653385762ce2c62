//! The baseline: any cell not yet shot.

use std::ffi::CStr;

use ringside_sdk::battleship::{Cell, Sea};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

pub(crate) struct Random {
    rng: Rng,
    unshot: Vec<Cell>,
}

impl Strategy for Random {
    type View = Sea;
    type Player = ();
    const NAME: &CStr = c"random";
    const ABOUT: &CStr = c"Shoots any cell that it has not shot";
    const ANY_REVEAL: bool = true;

    fn begin(_: &mut (), sea: &Sea, game: &Game) -> Result<Self> {
        Ok(Self { rng: Rng::new(game.seed), unshot: sea.rules().cells().collect() })
    }

    fn choose(&mut self, _: &mut (), _: &Sea, _: Clock) -> Cell {
        self.unshot.swap_remove(self.rng.below(self.unshot.len()))
    }
}
