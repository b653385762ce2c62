use ringside_sdk::battleship::{Cell, Sea};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

struct Mine(Rng);

impl Strategy for Mine {
    type View = Sea;
    type Player = ();
    const NAME: &std::ffi::CStr = c"my_strategy";
    const ABOUT: &std::ffi::CStr = c"Shoots at random, and finishes off what it hits";

    fn begin(_: &mut (), _: &Sea, game: &Game) -> Result<Self> {
        Ok(Self(Rng::new(game.seed)))
    }

    fn choose(&mut self, _: &mut (), sea: &Sea, _: Clock) -> Cell {
        let wounded = sea.afloat().find(|&ship| sea.hits(ship) > 0);
        let suspects: Vec<Cell> =
            wounded.iter().flat_map(|&ship| sea.placements(ship)).flat_map(|p| p.cells()).collect();
        let best = sea.unknown_cells().max_by_key(|cell| (suspects.contains(cell), self.0.next_u64()));
        best.expect("a ship afloat has a cell that was not shot")
    }
}

ringside_sdk::export!(Mine);
