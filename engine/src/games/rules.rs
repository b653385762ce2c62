//! What each game implements in order to be played: its rules, its deals and its positions.

use std::sync::Arc;

use super::{Foul, HeatMap, Judge, LuckModel, MachineShare, Scene, Scores, Seat, Size};
use crate::error::Result;
use crate::games::chance::Seed;
use crate::input::Fingerprint;

/// A game with its settings.
///
/// A *deal* is what a round starts from, as words: an opening, or a hidden board. A `size` indexes [`Rules::sizes`].
pub(crate) trait Rules: Send + Sync {
    /// The board sizes in play. There is at least one.
    fn sizes(&self) -> &[Size];

    /// The game's table in a config, with every default filled in.
    fn settings(&self) -> toml::Table;

    /// Every setting that bears on a game's course or score, but is in neither its deal nor its [`Size::rules`].
    fn referee_settings(&self) -> Vec<u32>;

    /// The name of the `reveal` rule, if it keeps back what a strategy of the first release expects to be told.
    fn reveal(&self) -> Option<&'static str> {
        None
    }

    /// What that rule means, for a report.
    fn reveal_sentence(&self) -> Option<String> {
        None
    }

    /// Reads and checks any file of deals.
    fn dealer(&self, seed: Seed) -> Result<Box<dyn Dealer>>;

    /// The position before the first turn, or `None` if the words are not a deal.
    fn start(&self, size: usize, deal: &[u32]) -> Option<Box<dyn Position>>;

    /// The rules of [`Game::hiding`](super::Game::hiding) for these settings, or `None` if the deals come from a file.
    fn hiding(&self) -> Option<Arc<dyn Rules>> {
        None
    }

    /// The deal that a hider's turn makes, or `None` if the turn is not legal. All deals have one length.
    fn placed_deal(&self, _turn: &[u32]) -> Option<Vec<u32>> {
        None
    }

    /// The HTML report's heat maps, for a game with one seat.
    fn heat_map(&self) -> Option<&dyn HeatMap> {
        None
    }

    /// What measures the luck of the deals, for a game with one seat and one size.
    fn luck(&self) -> Option<Arc<dyn LuckModel>> {
        None
    }

    /// What judges the moves of stored games.
    fn judge(&self, share: MachineShare) -> Box<dyn Judge>;

    /// The position before the first turn as a spectator sees it, or `None` if the words are not a deal.
    fn scene(&self, size: usize, deal: &[u32]) -> Option<Box<dyn Scene>>;

    /// The scores of a game that `seat` forfeits.
    fn forfeit(&self, size: usize, seat: Seat) -> Scores;

    /// A seat's points before the time penalty; lower is better.
    fn base(&self, scores: Scores, seat: Seat) -> u32;

    /// The game's own keys in the JSON of a stored game, `moves` among them.
    fn describe(&self, size: usize, deal: &[u32], moves: &[u32]) -> Vec<(&'static str, serde_json::Value)>;
}

/// The source of a tournament's deals.
pub(crate) trait Dealer: Send + Sync {
    /// How many rounds there are, if the deals fix that and not the schedule.
    fn rounds(&self) -> Option<u64>;

    /// The file that the deals come from.
    fn file(&self) -> Option<&Fingerprint>;

    /// How many deals the file has. They are those of the first so many rounds.
    fn listed(&self) -> Option<u64> {
        self.file().and(self.rounds())
    }

    /// Gives a round's deal, which is the same for the same size and round whenever it is asked.
    fn deal(&self, size: usize, round: u64) -> Result<Vec<u32>>;

    /// A round's deal from the file, in words that are equal just when two deals start the same game.
    fn canonical_deal(&self, round: u64) -> Result<Vec<u32>> {
        self.deal(0, round)
    }
}

/// A game in progress.
pub(crate) trait Position: Send {
    /// Whose turn it is, or `None` once the game is over.
    fn mover(&self) -> Option<Seat>;

    /// What the seat has not yet been told.
    fn news(&self, seat: Seat) -> &[u32];

    /// Notes that the seat has been told its news.
    fn told(&mut self, seat: Seat);

    /// Plays the mover's turn. After a foul the game is over, and an illegal turn is in neither the moves nor the news.
    fn play(&mut self, turn: &[u32]) -> Result<(), Foul>;

    /// How many of these moves, which are the rest of a stored game, make the next turn: at least one, and at most all.
    fn turn_length(&self, moves: &[u32]) -> usize;

    fn scores(&self) -> Scores;

    /// The moves of every turn so far, without the deal.
    fn moves(&self) -> &[u32];
}
