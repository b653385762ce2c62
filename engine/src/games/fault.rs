//! The ways to forfeit a game.

use serde::{Deserialize, Serialize};

/// Every cause of a forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FaultKind {
    /// A signal, an exit, a panic or a garbled reply.
    Crash,
    Timeout,
    Memory,
    /// A call returned a negative number.
    Error,
    Illegal,
    /// The game's limit on turns was reached.
    Stuck,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Memory => "memory",
            Self::Error => "error",
            Self::Illegal => "illegal",
            Self::Stuck => "stuck",
        }
    }
}

/// A turn that the rules punish.
#[derive(Debug)]
pub(crate) struct Foul {
    pub kind: FaultKind,
    pub detail: String,
    /// The refused turn, up to and including the move at fault.
    pub moves: Vec<u32>,
}

impl Foul {
    pub fn illegal(moves: &[u32], detail: String) -> Self {
        Self { kind: FaultKind::Illegal, detail, moves: moves.to_vec() }
    }
}
