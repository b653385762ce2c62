//! The two ways in which players are compared.

/// Whether a game is played alone or against an opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameKind {
    /// Every player faces the same deals alone.
    Solo,
    /// Two players meet, and the higher score wins.
    Duel,
}

impl GameKind {
    pub fn seats(self) -> usize {
        match self {
            Self::Solo => 1,
            Self::Duel => 2,
        }
    }
}
