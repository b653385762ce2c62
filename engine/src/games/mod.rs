//! The games: rules, hidden state and score. Nothing here knows of workers, clocks or storage.
//!
//! The rest of the engine sees a game only through [`Game`] and the traits below, and its moves only as words.

pub(crate) mod battleship;
pub(crate) mod chance;
pub(crate) mod dots;
mod fault;
mod judge;
mod kind;
mod luck;
mod page;
#[cfg(test)]
mod playouts;
mod scene;
mod shuffle;
mod size;

use std::sync::Arc;

pub(crate) use fault::{FaultKind, Foul};
pub(crate) use judge::{Blunder, BlunderKind, Effort, GameToJudge, Judge, JudgeTerms, Judgement, MachineShare, Reach};
pub(crate) use kind::GameKind;
pub(crate) use luck::{GameLuck, LuckModel, WAGERS};
pub(crate) use page::{HeatMap, SceneSource};
pub(crate) use scene::{Glyph, Ink, Point, Scale, Scene, Style};
pub(crate) use shuffle::{DealOrder, Shuffle};
pub(crate) use size::Size;

use crate::error::Result;
use crate::games::chance::Seed;
use crate::input::{ConfigTable, Fingerprint};

/// Every game that the engine plays.
pub(crate) static GAMES: &[&Game] = &[&dots::GAME, &battleship::GAME];

/// The most seats that a game may have.
pub(crate) const MAX_SEATS: usize = 2;

/// The most games in a tournament.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000;

/// A place in a game. Seat 0 has the first turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seat(pub u8);

impl Seat {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn other(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Each seat's squares, shots or the like. A seat that the game lacks has 0.
pub(crate) type Scores = [u32; MAX_SEATS];

/// What holds for a game whatever its settings.
pub(crate) struct Game {
    /// Its name in configs, in the ABI and in JSON, which is also the name of its table in a config.
    pub name: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    pub kind: GameKind,
    /// What a score counts, as its key in JSON.
    pub score: &'static str,
    /// What one point of the base stands for, in words that follow "A point is".
    pub point: &'static str,
    /// Whether a player that knew the deal could cheat.
    pub hides_deal: bool,
    /// The key in its table that says how many deals to draw, if that and not the schedule sets the number of rounds.
    pub deal_count_key: Option<&'static str>,
    pub default_penalty_percent: f64,
    /// How the HTML report draws it.
    pub scene: SceneSource,
    pub judge_terms: &'static JudgeTerms,
    /// The bundled strategies.
    pub built_in: &'static [ringside_sdk::Table],
    /// What `ringside check` tries. The first has the usual settings, and the slowest comes last.
    pub trials: &'static [Trial],
    /// The solo game in which hiders make this game's deals, if entrants can.
    pub hiding: Option<&'static Game>,
    /// Checks the game's table in a config. It opens no file, so that stored results open anywhere.
    pub read_rules: fn(&ConfigTable) -> Result<Arc<dyn Rules>>,
}

impl Game {
    /// Every game that a strategy may declare: those of [`GAMES`], each followed by its hiders' game.
    pub fn with_hidings() -> impl Iterator<Item = &'static Self> {
        GAMES.iter().flat_map(|&game| [game].into_iter().chain(game.hiding))
    }

    /// Whether this is the game in which hiders make another's deals.
    pub fn is_hiding(&self) -> bool {
        GAMES.iter().flat_map(|game| game.hiding).any(|hiding| std::ptr::eq(hiding, self))
    }

    /// What its players are called, in messages and in a config.
    pub fn player_noun(&self) -> &'static str {
        if self.is_hiding() { "hider" } else { "player" }
    }
}

/// A short tournament on one kind of board.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    /// The one word by which `--only` names the trial.
    pub name: &'static str,
    /// The trial's settings, in words that can follow "12 games" in a message.
    pub boards: &'static str,
    /// The game's table in a config.
    pub settings: &'static str,
    /// The built-in strategy to play against, if the game has two seats.
    pub opponent: Option<&'static str>,
    /// How many games to play if time allows.
    pub games: u64,
}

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

    /// The rules of [`Game::hiding`] for these settings, or `None` if the deals come from a file.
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
