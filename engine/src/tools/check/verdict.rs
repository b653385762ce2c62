//! What one check found.

use super::trial::TrialGames;
use crate::plan::GameId;
use crate::tools::rerun::Order;

/// Whether a check passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grade {
    Pass,
    /// The behaviour may be intended, but the author should know of it.
    Warn,
    Fail,
    /// The check does not apply, or could not be made.
    Skip,
}

pub(crate) struct Verdict {
    pub grade: Grade,
    pub finding: String,
    pub failing_games: Option<FailingGames>,
}

/// Games from which `ringside debug` can show a failure.
pub(crate) struct FailingGames {
    pub played: TrialGames,
    pub game: GameId,
    /// The order in which the earlier games must be fed, if the failure needs them.
    pub earlier: Option<Order>,
}

impl Grade {
    pub(super) fn because(self, finding: impl Into<String>) -> Verdict {
        Verdict { grade: self, finding: finding.into(), failing_games: None }
    }
}

impl Verdict {
    pub(super) fn with_failing_games(self, played: &TrialGames, game: GameId, earlier: Option<Order>) -> Self {
        Self { failing_games: Some(FailingGames { played: played.clone(), game, earlier }), ..self }
    }
}
