//! What a hunter's shots have shown.

use std::ffi::CStr;

use super::{Cell, Placement, Reveal, Rules, Ship, Shot};
use crate::View;
use crate::abi::{self, MAX_SHIPS};

/// What is known of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It has not been shot.
    Unknown,
    /// It was shot, and is water.
    Miss,
    /// It was shot, and this ship lies there. That is [`Ship::UNNAMED`] until the answers show which ship it is.
    Hit(Ship),
}

/// A game of Battleship as the hunter sees it.
///
/// Its methods mean the same under every [`Reveal`], and give what is known. Under [`Reveal::Sunk`] it works out where
/// each sunk ship can have lain, and names the hits that are sure to be that ship's.
///
/// Methods that take a cell panic if it is not in the sea, and those that take a ship if it is not in the fleet.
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
    /// How many cells of the whole fleet have not been hit.
    unhit: u16,
    /// A byte a cell keeps many open games in the cache. It is [`UNKNOWN`], [`MISS`] or a ship.
    marks: Box<[u8]>,
    /// Under [`Reveal::Sunk`], each way in which a sunk ship can have lain, with those of one ship together.
    sunk: Vec<(Ship, Placement)>,
}

const UNKNOWN: u8 = 0x80;
const MISS: u8 = 0x81;

impl Sea {
    /// A sea before the first shot.
    #[inline]
    pub fn new(rules: Rules) -> Self {
        let unhit = rules.ships().map(|ship| rules.length(ship) as u16).sum();
        let marks = vec![UNKNOWN; rules.cell_count()].into();
        Self { rules, last: None, hits: [0; MAX_SHIPS], unhit, marks, sunk: Vec::new() }
    }

    /// The sea's size, fleet and rule.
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
            UNKNOWN => Mark::Unknown,
            MISS => Mark::Miss,
            ship => Mark::Hit(Ship(ship)),
        }
    }

    /// The cells not yet shot, in reading order.
    pub fn unknown_cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.rules.cells().filter(|&cell| self.mark(cell) == Mark::Unknown)
    }

    /// How many of the ship's cells are known to be hit. Where hits are unnamed, that is none until it is known to
    /// have sunk.
    #[inline]
    pub fn hits(&self, ship: Ship) -> usize {
        self.hits[ship.index()].into()
    }

    /// The ships not known to have sunk, shortest first. Under [`Reveal::Hit`] that is all of them until the game ends.
    pub fn afloat(&self) -> impl Iterator<Item = Ship> + Clone {
        self.rules.ships().filter(|&ship| self.is_afloat(ship))
    }

    /// The hits that may belong to a ship afloat, in reading order.
    pub fn open_hits(&self) -> impl Iterator<Item = Cell> + Clone {
        self.rules.cells().filter(|&cell| match self.mark(cell) {
            Mark::Hit(Ship::UNNAMED) => self.unhit > 0,
            Mark::Hit(ship) => self.is_afloat(ship),
            Mark::Unknown | Mark::Miss => false,
        })
    }

    /// The ways that the ship can still lie: over all of its hits, and over no miss and no hit of another ship.
    ///
    /// It may lie over unnamed hits. Under [`Reveal::Sunk`], a ship afloat has a cell that is not yet shot, and a sunk
    /// one lies on the cell where it sank and on earlier hits. The true way is always among them.
    pub fn placements(&self, ship: Ship) -> impl Iterator<Item = Placement> {
        self.rules.placements(self.rules.length(ship)).filter(move |&placement| self.allows(ship, placement))
    }

    /// The ways that cover the cell, among the [`placements`](Self::placements) of each ship afloat.
    pub fn placements_over(&self, cell: Cell) -> impl Iterator<Item = Placement> {
        self.afloat().flat_map(move |ship| {
            let covering = self.rules.placements_over(cell, self.rules.length(ship));
            covering.filter(move |&placement| self.allows(ship, placement))
        })
    }

    /// Takes in the answer to a shot.
    #[inline]
    pub fn record(&mut self, shot: Shot) {
        self.last = Some(shot);
        if self.rules.reveal() != Reveal::Ship {
            return self.record_with_less_told(shot);
        }
        self.marks[shot.cell.index()] = shot.ship.map_or(MISS, |ship| ship.0);
        if let Some(ship) = shot.ship
            && !shot.repeat
        {
            self.hits[ship.index()] += 1;
        }
    }

    #[inline]
    fn is_afloat(&self, ship: Ship) -> bool {
        self.hits(ship) < self.rules.length(ship)
    }

    #[inline]
    fn allows(&self, ship: Ship, placement: Placement) -> bool {
        let hits = self.hits_under(ship, placement);
        match self.rules.reveal() {
            Reveal::Ship => hits == Some(self.hits(ship)),
            Reveal::Sunk if self.is_afloat(ship) => hits.is_some_and(|hits| hits < self.rules.length(ship)),
            Reveal::Sunk => self.sunk.contains(&(ship, placement)),
            Reveal::Hit => hits.is_some(),
        }
    }

    /// How many hits the placement covers, or `None` if it covers a cell in which the ship cannot lie.
    #[inline]
    fn hits_under(&self, ship: Ship, placement: Placement) -> Option<usize> {
        placement.cells().try_fold(0, |covered, cell| match self.mark(cell) {
            Mark::Unknown => Some(covered),
            Mark::Miss => None,
            Mark::Hit(there) => (there == ship || there == Ship::UNNAMED).then_some(covered + 1),
        })
    }

    #[inline]
    fn record_with_less_told(&mut self, shot: Shot) {
        // A repeated shot tells nothing, and must not take away a name that has been worked out.
        if self.mark(shot.cell) != Mark::Unknown {
            return;
        }
        self.marks[shot.cell.index()] = shot.ship.map_or(MISS, |ship| ship.0);
        let Some(ship) = shot.ship else { return };
        self.unhit = self.unhit.saturating_sub(1);
        if shot.sunk {
            self.sink(ship, shot.cell);
        }
        if self.unhit == 0 {
            self.rules.ships().for_each(|ship| self.hits[ship.index()] = self.rules.length(ship) as u8);
        }
    }

    fn sink(&mut self, ship: Ship, cell: Cell) {
        let length = self.rules.length(ship);
        self.hits[ship.index()] = length as u8;
        let mut sunk = std::mem::take(&mut self.sunk);
        let ways = self.rules.placements_over(cell, length).filter(|&way| self.hits_under(ship, way) == Some(length));
        sunk.extend(ways.map(|way| (ship, way)));
        // A hit that gets a name rules out ways of the other ships, which may name more hits.
        while self.name_sure_hits(&sunk) {
            sunk.retain(|&(ship, way)| self.hits_under(ship, way).is_some());
        }
        self.sunk = sunk;
    }

    /// Names each hit that lies under every way of one sunk ship, and tells whether there was any.
    fn name_sure_hits(&mut self, sunk: &[(Ship, Placement)]) -> bool {
        let mut has_named = false;
        for ways in sunk.chunk_by(|one, other| one.0 == other.0) {
            let (ship, first_way) = ways[0];
            for cell in first_way.cells() {
                let is_sure = || ways.iter().all(|(_, way)| way.cells().any(|own| own == cell));
                if self.mark(cell) == Mark::Hit(Ship::UNNAMED) && is_sure() {
                    self.marks[cell.index()] = ship.0;
                    has_named = true;
                }
            }
        }
        has_named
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
    fn with_later_fields(mut self, fields: &[u32]) -> Option<Self> {
        self.rules = self.rules.with_later_fields(fields)?;
        Some(self)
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
