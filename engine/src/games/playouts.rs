//! Random playouts that hold any game against a slow and obvious model of its rules.
//!
//! A game's tests implement [`Model`] and call [`agrees_with_model`].

use std::sync::Arc;

use ringside_sdk::Rng;

use super::{FaultKind, Game, Rules, Scores, Seat};
use crate::config::Config;
use crate::games::chance::Seed;

/// A game's rules written for plainness, and sharing no code with the engine's.
pub(super) trait Model {
    fn mover(&self) -> Option<Seat>;

    /// Picks a legal turn at random.
    fn legal_turn(&self, rng: &mut Rng) -> Vec<u32>;

    /// Plays any list of words as a turn. After a fault the game is over.
    fn play(&mut self, turn: &[u32]) -> Result<(), FaultKind>;

    /// Gives what the seat has not yet been told, and notes that it now has been.
    fn tell(&mut self, seat: Seat) -> Vec<u32>;

    fn scores(&self) -> Scores;
}

/// The rules of a config whose game's table is `settings`.
pub(super) fn rules(game: &'static Game, settings: &str) -> Arc<dyn Rules> {
    Config::from_flags("test", game, settings.parse().unwrap()).unwrap().rules
}

/// Plays a game on each size, now and then with a damaged turn. `model` starts a model from a size and a deal.
pub(super) fn agrees_with_model<M: Model>(
    game: &'static Game,
    settings: &str,
    seed: u64,
    model: impl Fn(usize, &[u32]) -> M,
) {
    let rules = rules(game, settings);
    let mut rng = Rng::new(seed);
    let dealer = rules.dealer(Seed(seed)).unwrap();
    let again = self::rules(game, &rules.settings().to_string());
    assert_eq!(again.settings(), rules.settings(), "the resolved settings read back as themselves");
    for (index, size) in rules.sizes().iter().enumerate() {
        let round = rng.below(dealer.rounds().unwrap_or(1000) as usize) as u64;
        let deal = dealer.deal(index, round).unwrap();
        assert_eq!(dealer.deal(index, round).unwrap(), deal, "a deal does not depend on those before it");
        let mut position = rules.start(index, &deal).unwrap();
        let mut model = model(index, &deal);
        let mut moves = Vec::new();
        let damaged_one_in = [5, 50, usize::MAX][rng.below(3)];

        while let Some(seat) = model.mover() {
            assert_eq!((position.mover(), position.news(seat)), (Some(seat), &model.tell(seat)[..]));
            position.told(seat);
            let mut turn = model.legal_turn(&mut rng);
            assert!(turn.len() <= size.longest_turn);
            if rng.below(damaged_one_in) == 0 {
                damage(&mut turn, 2 * size.rows * size.cols, &mut rng);
            }
            let verdict = model.play(&turn);
            assert_eq!(position.play(&turn).map_err(|foul| foul.kind), verdict, "{turn:?} after {moves:?}");
            if verdict != Err(FaultKind::Illegal) {
                moves.extend(turn);
            }
            assert_eq!((position.moves(), position.scores()), (&moves[..], model.scores()));
        }
        assert_eq!(position.mover(), None);
        for seat in (0..game.kind.seats() as u8).map(Seat) {
            assert_eq!(position.news(seat), model.tell(seat), "the last news");
            let forfeit = rules.base(rules.forfeit(index, seat), seat);
            assert!(forfeit >= rules.base(position.scores(), seat), "a forfeit never beats playing on");
        }
    }
}

fn damage(turn: &mut Vec<u32>, bound: usize, rng: &mut Rng) {
    let word = [rng.below(bound) as u32, rng.below(bound) as u32, 1 << 16, u32::MAX][rng.below(4)];
    let place = rng.below(turn.len());
    match rng.below(4) {
        0 => turn.truncate(place),
        1 => turn.push(word),
        2 => turn.insert(place, word),
        _ => turn[place] = word,
    }
}
