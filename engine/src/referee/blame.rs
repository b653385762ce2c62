//! Whether a player's death forfeits a game, and which.
//!
//! A death counts at once only if nothing about the run can explain it. Otherwise the games that were open are
//! *retried*, one at a time and in a new agent, and a death there is judged in the same way. A retry must not be a
//! second chance: if a player may have died on purpose, the moves so far must be repeated, or it forfeits a game all the
//! same.

use super::live_game::LiveGame;
use crate::agents::{Accident, Death};
use crate::games::FaultKind;
use crate::results::NoticeKind;

/// A cause of a death that may lie outside the game in which it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Excuse {
    Accident(Accident),
    /// Other games were open too.
    Width,
    /// It ran out of memory, and earlier games may have used that up.
    EarlierGames,
}

/// The state of the run around a death.
pub(super) struct Circumstances {
    /// Whether the agent had no other game open.
    pub is_alone: bool,
    /// Whether the agent had finished any game.
    pub has_earlier_games: bool,
    /// How often the game of the failed call has already been retried after an accident.
    pub accidents: u32,
}

impl Excuse {
    pub fn find(death: &Death, circumstances: &Circumstances) -> Option<Self> {
        match death.accident {
            Some(accident) if circumstances.accidents < accident.retries() => Some(Self::Accident(accident)),
            _ if !circumstances.is_alone => Some(Self::Width),
            _ if death.kind == FaultKind::Memory && circumstances.has_earlier_games => Some(Self::EarlierGames),
            _ => None,
        }
    }

    /// Whether the player cannot have brought the death about.
    pub fn proves_innocence(self) -> bool {
        matches!(self, Self::Accident(Accident::Killed | Accident::NoThreads))
    }
}

/// A death that no game has been blamed for, while the games that were open are retried.
pub(super) struct OpenCase {
    pub death: Death,
    pub excuse: Excuse,
    /// Whether no more need be forfeited for it: the player has a fault in one of those games, or one has become void.
    pub is_explained: bool,
    /// The first retry that had other moves. It is forfeited unless another retry is.
    pub strayed: Option<LiveGame>,
}

impl OpenCase {
    pub fn new(death: Death, excuse: Excuse) -> Self {
        Self { death, excuse, is_explained: false, strayed: None }
    }

    /// What to say of a death that no retry has repeated.
    pub fn notice(&self) -> (NoticeKind, String) {
        let cause = &self.death.cause;
        match self.excuse {
            Excuse::Width => (
                NoticeKind::FailedWithSeveralGames,
                format!(
                    "failed with several games open ({cause}), but in none of them alone, and played one game at a time \
                     from then on; if it keeps a game in globals, drop RINGSIDE_INTERLEAVE"
                ),
            ),
            Excuse::EarlierGames => (
                NoticeKind::Leaks,
                format!(
                    "failed after earlier games ({cause}), but not in a new worker; it should free in `end` all that a \
                     game allocates"
                ),
            ),
            Excuse::Accident(Accident::NoThreads) => (
                NoticeKind::Disturbed,
                "failed while others had used up the system's threads, and its open games were played again".into(),
            ),
            Excuse::Accident(Accident::Killed | Accident::PerhapsKilled) => (
                NoticeKind::Disturbed,
                "had its worker killed, as happens when memory is short, and its open games were played again".into(),
            ),
        }
    }
}
