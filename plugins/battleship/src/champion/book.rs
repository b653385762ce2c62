//! Remembers the first shots of earlier games, which take the longest to choose.
//!
//! Until the sweep, a choice depends only on the rules and the answers so far. So the book changes no shot.

use std::collections::BTreeMap;

use ringside_sdk::battleship::{Cell, Shot};

use super::cover::Cover;

const MOST_BYTES: usize = 32 << 20;

/// The answers to a game's first shots, packed as a 1 and then five bits for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Opening(u128);

impl Opening {
    pub(super) const START: Self = Self(1);

    /// The opening that is one answer longer, if there is room for it.
    pub(super) fn then(self, shot: Shot) -> Option<Self> {
        // An unnamed hit takes the highest code, which no ship has.
        let answer = shot.ship.map_or(0, |ship| ship.0.min(30) + 1);
        Some(Self(self.0.checked_mul(32)? + u128::from(answer)))
    }
}

/// Holds the network's choice after each opening, and the cover as that choice left it. It serves one set of rules.
#[derive(Debug, Default)]
pub(super) struct Book(BTreeMap<Opening, (Cell, Cover)>);

impl Book {
    pub(super) fn recall(&self, opening: Opening) -> Option<&(Cell, Cover)> {
        self.0.get(&opening)
    }

    pub(super) fn note(&mut self, opening: Opening, cell: Cell, cover: &Cover) {
        let bytes_each = size_of::<Cover>() + 2 * size_of_val(&cover.unshot[..]);
        if self.0.len() * bytes_each < MOST_BYTES {
            self.0.insert(opening, (cell, cover.clone()));
        }
    }
}
