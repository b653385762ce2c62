//! The way that people play: shoot at random on a lattice, then follow up each hit.

use std::ffi::CStr;

use ringside_sdk::battleship::{Cell, Mark, Placement, Reveal, Sea, Ship};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

/// Hunts on a lattice that every ship must cross, and sinks each ship as soon as it is hit.
#[derive(Debug)]
pub struct HuntTarget {
    rng: Rng,
    /// The cells of the lattice that the hunt has not tried.
    lattice: Vec<Cell>,
}

impl Strategy for HuntTarget {
    type View = Sea;
    type Player = ();
    const NAME: &CStr = c"hunt-target";
    const ABOUT: &CStr = c"Shoots at random on a lattice, and sinks each ship that it hits";
    const ANY_REVEAL: bool = true;

    fn begin(_: &mut (), sea: &Sea, game: &Game) -> Result<Self> {
        let rules = sea.rules();
        let on_lattice = |cell: &Cell| {
            let row = cell.index() / rules.cols();
            let col = cell.index() % rules.cols();
            // A ship of two cells can lie diagonally on one colour of a chessboard.
            if rules.diagonal() { row % 2 == 1 || col % 2 == 1 } else { (row + col) % 2 == 1 }
        };
        Ok(Self { rng: Rng::new(game.seed), lattice: rules.cells().filter(on_lattice).collect() })
    }

    fn choose(&mut self, _: &mut (), sea: &Sea, _: Clock) -> Cell {
        self.target(sea).or_else(|| self.hunt(sea)).or_else(|| beside_a_hit(sea)).unwrap_or(Cell(0))
    }
}

impl HuntTarget {
    /// A cell next to a hit, on a line along which a wounded ship can still lie.
    fn target(&mut self, sea: &Sea) -> Option<Cell> {
        let placements = match sea.rules().reveal() {
            Reveal::Ship => sea.placements(sea.afloat().find(|&ship| sea.hits(ship) > 0)?).collect(),
            _ => over_unnamed_hits(sea),
        };
        let placement = self.rng.pick(&placements)?;
        let mut pairs = placement.cells().zip(placement.cells().skip(1));
        pairs.find_map(|(one, next)| match (sea.mark(one), sea.mark(next)) {
            (Mark::Unknown, Mark::Hit(_)) => Some(one),
            (Mark::Hit(_), Mark::Unknown) => Some(next),
            _ => None,
        })
    }

    fn hunt(&mut self, sea: &Sea) -> Option<Cell> {
        while !self.lattice.is_empty() {
            let cell = self.lattice.swap_remove(self.rng.below(self.lattice.len()));
            if sea.mark(cell) == Mark::Unknown {
                return Some(cell);
            }
        }
        None
    }
}

/// The placements to follow up where hits are unnamed: those over the most hits that still have a cell to shoot.
///
/// If no sinking is told, a line of hits that cannot be extended is taken for a whole ship. A hit that is no part of
/// such a line is still followed up.
fn over_unnamed_hits(sea: &Sea) -> Vec<Placement> {
    let rules = sea.rules();
    let is_unnamed = |&cell: &Cell| sea.mark(cell) == Mark::Hit(Ship::UNNAMED);
    let is_unknown = |cell| sea.mark(cell) == Mark::Unknown;
    let hits = |placement: &Placement| placement.cells().filter(is_unnamed).count();
    let is_open = |placement: &Placement| {
        placement.cells().any(is_unknown) && placement.cells().all(|cell| is_unknown(cell) || is_unnamed(&cell))
    };
    let mut placements = Vec::new();
    for hit in rules.cells().filter(is_unnamed) {
        let is_alone = !rules.placements_over(hit, 2).any(|pair| hits(&pair) == 2);
        let least_hits = if is_alone || rules.reveal() == Reveal::Sunk { 1 } else { 2 };
        let over = sea.afloat().flat_map(|ship| rules.placements_over(hit, rules.length(ship)));
        placements.extend(over.filter(|placement| is_open(placement) && hits(placement) >= least_hits));
    }
    let most = placements.iter().map(hits).max();
    placements.retain(|placement| Some(hits(placement)) == most);
    placements
}

/// A cell beside a hit. Once the lattice has been shot, each ship afloat has one.
fn beside_a_hit(sea: &Sea) -> Option<Cell> {
    let is_hit = |cell| matches!(sea.mark(cell), Mark::Hit(_));
    sea.unknown_cells().find(|&cell| sea.rules().placements_over(cell, 2).any(|pair| pair.cells().any(is_hit)))
}
