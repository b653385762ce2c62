//! How much the answer to a shot tells.

use super::{Ship, Shot};

/// How much the answer to a shot tells. It always tells a hit from a miss.
///
/// A strategy meets a rule other than [`Reveal::Ship`] only if it sets
/// [`Strategy::ANY_REVEAL`](crate::Strategy::ANY_REVEAL).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reveal {
    /// Every hit names its ship, and a sinking is told.
    #[default]
    Ship,
    /// Only the shot that sinks a ship names it.
    Sunk,
    /// No shot names a ship, and no sinking is told.
    Hit,
}

impl Reveal {
    /// Every rule, in the order of their numbers in the ABI.
    pub const ALL: [Self; 3] = [Self::Ship, Self::Sunk, Self::Hit];

    /// The rule's name in a config.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ship => "ship",
            Self::Sunk => "sunk",
            Self::Hit => "hit",
        }
    }

    /// What a hunter is told of a shot, given all that the shot did.
    ///
    /// ```
    /// use ringside_sdk::battleship::{Cell, Reveal, Ship, Shot};
    ///
    /// let sinking = Shot { cell: Cell(7), ship: Some(Ship(0)), sunk: true, repeat: false };
    /// assert_eq!(Reveal::Sunk.tell(sinking), sinking);
    /// assert_eq!(Reveal::Hit.tell(sinking), Shot { ship: Some(Ship::UNNAMED), sunk: false, ..sinking });
    /// ```
    #[inline]
    pub fn tell(self, shot: Shot) -> Shot {
        match self {
            Self::Ship => shot,
            Self::Sunk if shot.sunk => shot,
            Self::Sunk | Self::Hit => Shot { ship: shot.ship.and(Some(Ship::UNNAMED)), sunk: false, ..shot },
        }
    }
}
