use ringside_sdk::battleship::{Cell, Sea};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

struct Mine(Rng);

impl Strategy for Mine {
    type View = Sea;
    type Player = ();
    const NAME: &std::ffi::CStr = c"my_strategy";
    const ABOUT: &std::ffi::CStr = c"Shoots at random, and finishes off what it hits";
    const ANY_REVEAL: bool = true;

    fn begin(_: &mut (), _: &Sea, game: &Game) -> Result<Self> {
        Ok(Self(Rng::new(game.seed)))
    }

    fn choose(&mut self, _: &mut (), sea: &Sea, _: Clock) -> Cell {
        let mut promise = vec![0; sea.rules().cell_count()];
        let ways = sea.open_hits().flat_map(|hit| sea.placements_over(hit));
        ways.flat_map(|way| way.cells()).for_each(|cell| promise[cell.index()] += 1);
        let best = sea.unknown_cells().max_by_key(|cell| (promise[cell.index()], self.0.next_u64()));
        best.expect("a ship afloat has a cell that was not shot")
    }
}

ringside_sdk::export!(Mine);
