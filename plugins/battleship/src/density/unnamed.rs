//! The choice of a shot where hits do not name their ships.

use ringside_sdk::battleship::{Cell, Mark, Sea};

use super::sea_tables::{BLOCK, SeaTables};
use crate::belief::{Attribution, Belief, Case, unrolled};

/// Working space that is filled anew for each shot.
#[derive(Debug, Default)]
pub(super) struct Scores {
    attribution: Attribution,
    by_cell: Vec<f32>,
}

impl Scores {
    /// Takes in the answer to the last shot, and chooses the next.
    pub(super) fn turn(&mut self, belief: &mut Belief, sea_tables: &SeaTables, sea: &Sea) -> Cell {
        if let Some(shot) = sea.last_shot() {
            belief.record(sea, shot);
        }
        self.attribution.update(belief, sea);
        self.by_cell.clear();
        self.by_cell.resize(sea.rules().cell_count(), 0.0);
        let scores = &mut self.by_cell[..];
        for ship in sea.afloat() {
            let [unfound, wounded] = sea_tables.weights[ship.index()].map(f32::from);
            self.attribution.add_wounded(belief, ship, wounded, scores);
            let placements = belief.placements(Case::unfound(ship));
            let worth = unfound * self.attribution.shares.unfound[ship.index()] / placements.len() as f32;
            if worth > 0.0 {
                unrolled(sea.rules().length(ship), |length| {
                    for possible in placements {
                        possible.cells(length).for_each(|cell| scores[cell] += worth);
                    }
                });
            }
        }
        let mut best_cell = Cell(0);
        let mut best_score = -1.0;
        for cell in sea.rules().cells() {
            let discount = sea_tables.blocks[cell.index() / BLOCK].discounts.0[cell.index() % BLOCK];
            let score = scores[cell.index()] * (256.0 - f32::from(discount));
            if score > best_score && sea.mark(cell) == Mark::Unknown {
                best_cell = cell;
                best_score = score;
            }
        }
        best_cell
    }
}
