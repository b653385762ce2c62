//! The way that people play: shoot at random on a lattice, then follow up each hit.

use std::ffi::CStr;

use ringside_sdk::battleship::{Cell, Mark, Sea};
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
        self.target(sea).or_else(|| self.hunt(sea)).or_else(|| sea.unknown_cells().next()).unwrap_or(Cell(0))
    }
}

impl HuntTarget {
    /// A cell next to a hit, on a line along which the wounded ship can still lie.
    fn target(&mut self, sea: &Sea) -> Option<Cell> {
        let wounded = sea.afloat().find(|&ship| sea.hits(ship) > 0)?;
        let placement = self.rng.pick(&sea.placements(wounded).collect::<Vec<_>>())?;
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
