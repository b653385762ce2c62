//! Which points a verdict rests on.

use crate::plan::PlayerId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The game has no luck to take off, or plain points were asked for.
    Plain,
    Adjusted,
    /// Plain points stand in for adjusted ones.
    Fallback(Obstacle),
}

/// Why adjusted points would not be valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The deals come from a file, and so need not be uniform.
    ListedDeals,
    /// No luck explains the cost of a forfeit.
    Forfeit(PlayerId),
    /// What the player knows of its deals would be taken off as luck.
    TooLucky(PlayerId),
}

impl Basis {
    pub fn obstacle(self) -> Option<Obstacle> {
        match self {
            Self::Fallback(obstacle) => Some(obstacle),
            Self::Plain | Self::Adjusted => None,
        }
    }
}

impl Obstacle {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::ListedDeals => "boards-file",
            Self::Forfeit(_) => "forfeit",
            Self::TooLucky(_) => "too-lucky",
        }
    }
}
