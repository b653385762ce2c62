//! Where the ships lay, and where a hunter starts to look.

use super::{Battleship, layout};
use crate::games::HeatMap;

impl Battleship {
    /// The early shots number a tenth of the sea's cells. Later ones mostly follow hits, and so show the fleet rather
    /// than the search.
    fn early_shots(&self) -> usize {
        (self.rules.cell_count() / 10).max(2)
    }
}

impl HeatMap for Battleship {
    fn grid(&self) -> (usize, usize) {
        (self.rules.rows(), self.rules.cols())
    }

    fn deal_caption(&self) -> String {
        "Where ships lay".into()
    }

    fn play_caption(&self) -> String {
        format!(
            "How often each cell held a ship, and how often it was among a hunter’s first {} shots.",
            self.early_shots()
        )
    }

    fn dealt_cells(&self, deal: &[u32]) -> Vec<usize> {
        layout::ships(&self.rules, deal).flat_map(|(_, placement)| placement.cells()).map(|cell| cell.index()).collect()
    }

    fn played_cells(&self, moves: &[u32]) -> Vec<usize> {
        let mut cells: Vec<_> = moves.iter().take(self.early_shots()).map(|&cell| cell as usize).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}
