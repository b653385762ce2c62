//! Cells that are sure to hit. Each has to be shot some time, so it costs nothing now.

use ringside_sdk::battleship::{Cell, Mark, Sea};

use crate::belief::{Attribution, Belief};

/// The least chance that counts as sure, which allows for rounding.
const SURE: f32 = 0.9999;

/// A cell that one ship covers wherever it lies.
pub(super) fn of_one_ship(belief: &Belief, sea: &Sea) -> Option<Cell> {
    sea.afloat().find_map(|ship| {
        let mut placements = belief.all_placements(ship);
        let first = placements.next()?;
        let shared = |&cell: &Cell| placements.clone().all(|possible| possible.covers(cell));
        first.placement.cells().filter(|&cell| sea.mark(cell) == Mark::Unknown).find(shared)
    })
}

/// A cell that some ship covers however the unnamed hits are explained.
pub(super) fn of_any_ship(belief: &Belief, sea: &Sea, attribution: &Attribution) -> Option<Cell> {
    let is_rough = attribution.layouts.is_none();
    if is_rough || attribution.hits.is_empty() {
        return None;
    }
    let mut chances = vec![0.0; sea.rules().cell_count()];
    sea.afloat().for_each(|ship| attribution.add_wounded(belief, ship, 1.0, &mut chances));
    // A sum above 1 counts explanations in which two ships overlap, and so proves nothing.
    sea.unknown_cells().find(|cell| (SURE..=1.0 / SURE).contains(&chances[cell.index()]))
}
