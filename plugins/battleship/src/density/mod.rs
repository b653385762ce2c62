//! Shoots the cell that the most placements cover.

use std::ffi::CStr;

use ringside_sdk::battleship::{Cell, Sea};
use ringside_sdk::{Clock, Game, Result, Strategy};

/// Counts the ways in which each ship can still lie over each cell.
#[derive(Debug)]
pub struct Density;

impl Strategy for Density {
    type View = Sea;
    type Player = ();
    const NAME: &CStr = c"density";
    const ABOUT: &CStr = c"Shoots the cell that the most placements cover";

    fn begin(_: &mut (), _: &Sea, _: &Game) -> Result<Self> {
        Ok(Self)
    }

    fn choose(&mut self, _: &mut (), sea: &Sea, _: Clock) -> Cell {
        let mut odds = vec![0.0; sea.rules().cell_count()];
        for ship in sea.afloat() {
            let placements: Vec<_> = sea.placements(ship).collect();
            for cell in placements.iter().flat_map(|placement| placement.cells()) {
                odds[cell.index()] += 1.0 / placements.len() as f32;
            }
        }
        sea.unknown_cells().max_by(|a, b| odds[a.index()].total_cmp(&odds[b.index()])).unwrap_or(Cell(0))
    }
}
