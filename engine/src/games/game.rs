//! What the engine knows of a game before it has read any settings.

use std::sync::Arc;

use super::{GAMES, GameKind, JudgeTerms, Rules, SceneSource};
use crate::error::Result;
use crate::input::ConfigTable;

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
