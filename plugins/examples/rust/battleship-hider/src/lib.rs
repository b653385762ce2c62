use ringside_sdk::battleship::{Hider, Hiding, Layout, Rules, Ship};
use ringside_sdk::{Game, Result};

struct Mine;

impl Hider for Mine {
    type Player = ();
    const NAME: &std::ffi::CStr = c"my_strategy";
    const ABOUT: &std::ffi::CStr = c"Draws three layouts, and keeps the one whose shortest ship is lowest";

    fn hide(_: &mut (), rules: &Rules, game: &Game) -> Result<Layout> {
        let layouts = Layout::uniform(*rules, game.seed).take(3);
        Ok(layouts.max_by_key(|layout| layout.placement(Ship(0)).first).ok_or("the fleet does not fit")?)
    }
}

ringside_sdk::export!(Hiding<Mine>);
