//! The places in a game.

/// The most seats that a game may have.
pub(crate) const MAX_SEATS: usize = 2;

/// A place in a game. Seat 0 has the first turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seat(pub u8);

impl Seat {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn other(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Each seat's squares, shots or the like. A seat that the game lacks has 0.
pub(crate) type Scores = [u32; MAX_SEATS];
