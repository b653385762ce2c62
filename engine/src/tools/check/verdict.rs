//! What one check found.

use super::trial::Played;
use crate::plan::GameId;
use crate::tools::rerun::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Pass,
    /// It may be meant, but the author should know.
    Warn,
    Fail,
    /// The check does not apply, or could not be made.
    Skip,
}

pub(crate) struct Verdict {
    pub mark: Mark,
    pub finding: String,
    pub evidence: Option<Evidence>,
}

/// Games from which `ringside debug` can show a failure.
pub(crate) struct Evidence {
    pub played: Played,
    pub game: GameId,
    /// How the games before it must be fed, if they play a part.
    pub earlier: Option<Order>,
}

impl Mark {
    pub(super) fn because(self, finding: impl Into<String>) -> Verdict {
        Verdict { mark: self, finding: finding.into(), evidence: None }
    }
}

impl Verdict {
    pub(super) fn shown_by(self, played: &Played, game: GameId, earlier: Option<Order>) -> Self {
        Self { evidence: Some(Evidence { played: played.clone(), game, earlier }), ..self }
    }
}
