//! Following a tournament while it is played.

use std::sync::Arc;

use super::featured::FeaturedGame;
use crate::results::{Header, Record};

/// Hears of a run as it goes, on the thread that started it.
pub(crate) trait Observer {
    /// Called several times a second, with the games stored since the last call, which may be none.
    fn played(&mut self, _games: &[Record], _progress: Progress) {}

    /// The same while hiders place the boards, before any game. The progress counts boards.
    fn placed(&mut self, _hidings: &[Record], _progress: Progress) {}

    /// Called when a stage is decided, before any game of the next. The header has that one's pairings.
    fn stage_ended(&mut self, _header: &Header) {}

    fn warn(&mut self, _warning: &str) {}

    /// Where the lanes are to publish a game in progress.
    fn featured_game(&self) -> Option<Arc<FeaturedGame>> {
        None
    }
}

impl Observer for () {}

/// How many games are done, and how many there will be. The total falls when a player is disqualified.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub done: u64,
    pub total: u64,
}
