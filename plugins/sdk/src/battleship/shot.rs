//! The answer to a shot.

use super::{Cell, Ship};
use crate::abi;

/// What one shot found. It converts to and from its news word in the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    /// Where it fell.
    pub cell: Cell,
    /// The ship that lies there, if any. It is [`Ship::UNNAMED`] for a hit whose ship the rule keeps back.
    pub ship: Option<Ship>,
    /// Whether this shot sank that ship. Under [`Reveal::Hit`](super::Reveal::Hit) it is always false.
    pub sunk: bool,
    /// Whether the cell was shot earlier, so that this shot did no damage.
    pub repeat: bool,
}

impl From<u32> for Shot {
    #[inline]
    fn from(word: u32) -> Self {
        Self {
            cell: Cell(word as u16),
            ship: ((word >> 16) as u8).checked_sub(1).map(Ship),
            sunk: word & abi::SHOT_SUNK != 0,
            repeat: word & abi::SHOT_REPEAT != 0,
        }
    }
}

impl From<Shot> for u32 {
    #[inline]
    fn from(shot: Shot) -> u32 {
        u32::from(shot.cell)
            | (shot.ship.map_or(0, |ship| u32::from(ship.0) + 1) << 16)
            | (u32::from(shot.sunk) * abi::SHOT_SUNK)
            | (u32::from(shot.repeat) * abi::SHOT_REPEAT)
    }
}
