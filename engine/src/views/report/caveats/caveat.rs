//! One thing that a reader must know before trusting the figures.

use crate::plan::PlayerId;
use crate::results::Header;
use crate::words::counted;

/// A sentence names at most this many players.
const MOST_NAMES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Caveat {
    pub kind: CaveatKind,
    /// Every player that it is about. It is empty if the caveat is about the whole run.
    pub players: Vec<PlayerId>,
    /// Whole sentences. They hold users' names, so whoever lays them out must make them safe.
    pub text: String,
}

/// JSON and CSV give these names in kebab case, so none may be renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CaveatKind {
    Damaged,
    Unfinished,
    DifferentOpponents,
    DifferentBoards,
    Unconnected,
    PrizeWithheld,
    DisqualifiedByOrder,
    SparedByOrder,
    Odds,
    Rescored,
    DifferentProcessors,
    MissingProtections,
    Unconfined,
    UnreportedTime,
    UsesThreads,
    FailedWithSeveralGames,
    Leaks,
    Disturbed,
    RepeatedGames,
    SamePlayer,
    TooClose,
    LeadByPenalty,
    RankedByTime,
    TestWithinClockError,
    TooLucky,
    NotAdjusted,
    AnchorUnrated,
    TieBreak,
    Unplayed,
    CloseMatches,
    OwnBoards,
    WastedShots,
    RepeatedBoards,
    HiderOdds,
    HiderUnconfined,
    HiderNotice,
    HidersTooClose,
}

impl Caveat {
    pub fn of_run(kind: CaveatKind, text: impl Into<String>) -> Self {
        Self { kind, players: Vec::new(), text: text.into() }
    }

    /// Whether a report for people shows it before the standings.
    pub fn goes_first(&self) -> bool {
        self.is_of_run() && self.kind != CaveatKind::HidersTooClose
    }

    pub fn is_of_run(&self) -> bool {
        self.players.is_empty()
    }
}

/// `a, b and c`. A long list is cut short.
pub(super) fn names(header: &Header, players: &[PlayerId]) -> String {
    let mut names: Vec<_> = players.iter().take(MOST_NAMES).map(|&id| header.name(id).to_owned()).collect();
    if players.len() > MOST_NAMES {
        names.push(counted((players.len() - MOST_NAMES) as u64, "other"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
