//! What came of feeding some stored games to a strategy.

use std::fmt::{self, Display};

use super::script::Transcript;
use crate::agents::Death;
use crate::games::FaultKind;
use crate::plan::GameId;

#[derive(Default)]
pub(crate) struct Rerun {
    /// Each game that was begun, in the order of beginning.
    pub games: Vec<RerunGame>,
    /// The most games that were open at once.
    pub width: usize,
    pub failure: Option<RerunFailure>,
}

pub(crate) struct RerunGame {
    /// Its index among the scripts.
    pub script: usize,
    pub turns: Transcript,
}

impl Rerun {
    /// How many turns were played.
    pub fn turns(&self) -> u64 {
        self.games.iter().map(|game| game.turns.len() as u64).sum()
    }
}

/// A call that gave no turn for the rules to judge, and so ended a rerun.
pub(crate) struct RerunFailure {
    pub kind: FaultKind,
    /// This is `None` if it failed to load.
    pub(super) game: Option<GameId>,
    pub(super) detail: String,
}

impl RerunFailure {
    pub(super) fn on_loading(death: &Death) -> Self {
        Self { kind: death.kind, game: None, detail: format!("it does not load: {}", death.detail()) }
    }
}

impl Display for RerunFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(id) = self.game {
            write!(formatter, "game {}, ", id.0)?;
        }
        formatter.write_str(&self.detail)
    }
}
