use ringside_sdk::dots::{Board, Line};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

struct Mine(Rng);

impl Strategy for Mine {
    type View = Board;
    type Player = ();
    const NAME: &std::ffi::CStr = c"my_strategy";
    const ABOUT: &std::ffi::CStr = c"Takes a square if it can, and else tries to give none away";

    fn begin(_: &mut (), _: &Board, game: &Game) -> Result<Self> {
        Ok(Self(Rng::new(game.seed)))
    }

    fn choose(&mut self, _: &mut (), board: &Board, _: Clock) -> Line {
        let lines = board.free_lines().iter().copied();
        let best = lines.max_by_key(|&line| (board.completes(line), board.is_safe(line), self.0.next_u64()));
        best.expect("a game in play has a free line")
    }
}

ringside_sdk::export!(Mine);
