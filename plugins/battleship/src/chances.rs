//! Each cell's chance of a hit where hits do not name their ships, for the engine's judge.

use ringside_sdk::battleship::{Mark, Rules, Sea, Shot};

use crate::belief::{Attribution, Belief, Case};

/// A cell that a rough sharing of the hits all but rules out keeps this chance, since 0 means that no ship can be there.
const LEAST_CHANCE: f64 = 1e-9;
/// A chance that falls short of 1 by less than this does so by rounding.
const ROUNDING: f64 = 1e-5;

/// What a hunter can know on uniform boards, shot by shot. Ships may overlap here in cells that have not been shot, so a
/// chance is an estimate. But a chance of 0 is certain.
#[derive(Clone, Debug)]
pub struct Chances {
    sea: Sea,
    belief: Belief,
    attribution: Attribution,
}

/// The chances of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellChances {
    /// The chance that a shot there hits any ship.
    pub hit: f64,
    /// The chance that it hits a ship which had no hit.
    pub find: f64,
    /// The chance that it hits a ship which had one already.
    pub follow: f64,
}

impl Chances {
    /// The chances before the first shot.
    pub fn new(rules: Rules) -> Self {
        Self { sea: Sea::new(rules), belief: Belief::uniform(&rules), attribution: Attribution::default() }
    }

    /// What the shots so far have shown.
    pub fn sea(&self) -> &Sea {
        &self.sea
    }

    /// Takes in the answer to a shot.
    pub fn record(&mut self, shot: Shot) {
        self.sea.record(shot);
        if !shot.repeat {
            self.belief.record(&self.sea, shot);
        }
    }

    /// The chances of each cell. Those of a cell that was shot are 0.
    pub fn by_cell(&mut self) -> Vec<CellChances> {
        let Self { sea, belief, attribution } = self;
        attribution.update(belief, sea);
        let mut cells = vec![CellChances::default(); sea.rules().cell_count()];
        let mut wounded = vec![0.0; cells.len()];
        let mut covering = vec![0.0; cells.len()];
        for ship in sea.afloat() {
            attribution.add_wounded(belief, ship, 1.0, &mut wounded);
            let unfound = belief.placements(Case::unfound(ship));
            covering.fill(0.0);
            unfound.iter().flat_map(|one| one.placement.cells()).for_each(|cell| covering[cell.index()] += 1.0);
            let share = f64::from(attribution.shares.unfound[ship.index()]) / unfound.len().max(1) as f64;
            for (cell, count) in cells.iter_mut().zip(&covering) {
                cell.find += (1.0 - cell.find) * share * count;
            }
        }
        for (cell, chances) in sea.rules().cells().zip(&mut cells) {
            if sea.mark(cell) != Mark::Unknown {
                *chances = CellChances::default();
                continue;
            }
            chances.follow = f64::from(wounded[cell.index()]).min(1.0);
            chances.hit = chances.follow + (1.0 - chances.follow) * chances.find;
            if chances.hit > 1.0 - ROUNDING {
                chances.hit = 1.0;
            }
            let is_rough = attribution.layouts.is_none();
            let may_be_overlooked = is_rough && chances.hit == 0.0;
            if may_be_overlooked && sea.placements_over(cell).next().is_some() {
                chances.hit = LEAST_CHANCE;
            }
        }
        cells
    }
}
