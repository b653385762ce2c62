//! The games: rules, hidden state and score. Nothing here knows of workers, clocks or storage.
//!
//! The rest of the engine sees a game only through [`Game`] and its [`Rules`], and its moves only as words.

pub(crate) mod battleship;
pub(crate) mod chance;
pub(crate) mod dots;
mod fault;
mod game;
mod judge;
mod kind;
mod luck;
mod page;
#[cfg(test)]
mod playouts;
mod rules;
mod scene;
mod seat;
mod shuffle;
mod size;

pub(crate) use fault::{FaultKind, Foul};
pub(crate) use game::{Game, Trial};
pub(crate) use judge::{Blunder, BlunderKind, Effort, GameToJudge, Judge, JudgeTerms, Judgement, MachineShare, Reach};
pub(crate) use kind::GameKind;
pub(crate) use luck::{GameLuck, LuckModel, WAGERS};
pub(crate) use page::{HeatMap, SceneSource};
pub(crate) use rules::{Dealer, Position, Rules};
pub(crate) use scene::{Glyph, Ink, Point, Scale, Scene, Style};
pub(crate) use seat::{MAX_SEATS, Scores, Seat};
pub(crate) use shuffle::{DealOrder, Shuffle};
pub(crate) use size::Size;

/// Every game that the engine plays.
pub(crate) static GAMES: &[&Game] = &[&dots::GAME, &battleship::GAME];

/// The most games in a tournament.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000;
