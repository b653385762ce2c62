//! What a hunter's shots have shown.

use std::ffi::CStr;

use super::{Cell, Placement, Rules, Ship, Shot};
use crate::View;
use crate::abi::{self, MAX_SHIPS};

/// What is known of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It has not been shot.
    Unknown,
    /// It was shot, and is water.
    Miss,
    /// It was shot, and this ship lies there.
    Hit(Ship),
}

/// A game of Battleship as the hunter sees it.
///
/// Methods that take a cell panic if it is not in the sea.
///
/// ```
/// use ringside_sdk::battleship::{Cell, Mark, Rules, Sea, Ship, Shot};
///
/// let mut sea = Sea::new(Rules::contest());
/// sea.record(Shot { cell: Cell(0), ship: Some(Ship(0)), sunk: false, repeat: false });
/// assert_eq!(sea.mark(Cell(0)), Mark::Hit(Ship(0)));
/// assert_eq!(sea.placements(Ship(0)).count(), 3);
/// ```
#[derive(Clone, Debug)]
pub struct Sea {
    rules: Rules,
    last: Option<Shot>,
    hits: [u8; MAX_SHIPS],
    /// A byte a cell keeps many open games in the cache: 0 unknown, 1 a miss, 2 and up a ship.
    marks: Box<[u8]>,
}

impl Sea {
    /// A sea before the first shot.
    #[inline]
    pub fn new(rules: Rules) -> Self {
        Self { rules, last: None, hits: [0; MAX_SHIPS], marks: vec![0; rules.cell_count()].into() }
    }

    /// The sea's size and fleet.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The answer to the latest shot, which is all that is new since the previous turn.
    #[inline]
    pub fn last_shot(&self) -> Option<Shot> {
        self.last
    }

    /// What is known of the cell.
    #[inline]
    pub fn mark(&self, cell: Cell) -> Mark {
        match self.marks[cell.index()] {
            0 => Mark::Unknown,
            1 => Mark::Miss,
            ship => Mark::Hit(Ship(ship - 2)),
        }
    }

    /// The cells not yet shot, in reading order.
    pub fn unknown_cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.rules.cells().filter(|&cell| self.mark(cell) == Mark::Unknown)
    }

    /// How many of the ship's cells have been hit.
    #[inline]
    pub fn hits(&self, ship: Ship) -> usize {
        self.hits[ship.index()].into()
    }

    /// The ships not yet sunk, shortest first.
    pub fn afloat(&self) -> impl Iterator<Item = Ship> + Clone {
        self.rules.ships().filter(|&ship| self.hits(ship) < self.rules.length(ship))
    }

    /// The ways that the ship can still lie: over all of its hits, and over no other cell that was shot.
    pub fn placements(&self, ship: Ship) -> impl Iterator<Item = Placement> {
        self.rules.placements(self.rules.length(ship)).filter(move |placement| {
            let covered = placement.cells().try_fold(0, |covered, cell| match self.mark(cell) {
                Mark::Unknown => Some(covered),
                mark => (mark == Mark::Hit(ship)).then_some(covered + 1),
            });
            covered == Some(self.hits(ship))
        })
    }

    /// Takes in the answer to a shot.
    #[inline]
    pub fn record(&mut self, shot: Shot) {
        self.last = Some(shot);
        self.marks[shot.cell.index()] = shot.ship.map_or(1, |ship| ship.0 + 2);
        if let Some(ship) = shot.ship
            && !shot.repeat
        {
            self.hits[ship.index()] += 1;
        }
    }
}

impl View for Sea {
    const GAME: &'static CStr = c"battleship";
    type Rules = abi::BattleshipRules;
    type Move = Cell;

    #[inline]
    fn from_rules(rules: &abi::BattleshipRules) -> Option<Self> {
        Rules::from_abi(rules).map(Self::new)
    }

    #[inline]
    fn hear(&mut self, news: u32) {
        self.record(news.into());
    }

    #[inline]
    fn make(&mut self, _: Cell) -> bool {
        false
    }
}
