//! What the referee found out about a player while it played.

use serde::{Deserialize, Serialize};

use crate::plan::PlayerId;

/// Something that changed how a player was run or charged. A run keeps the first of each kind for each player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub player: PlayerId,
    pub kind: NoticeKind,
    /// The words follow the player's name, and have no full stop.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NoticeKind {
    /// It was charged time that its worker had not reported.
    UnreportedTime,
    /// It was held to one game at a time, because it uses threads.
    UsesThreads,
    /// It was held to one game at a time, because it failed with several open.
    FailedWithSeveralGames,
    /// Its worker was replaced, because its memory grows from game to game.
    Leaks,
    /// Games were retried, because its worker was killed or the machine ran out of threads.
    Disturbed,
}
