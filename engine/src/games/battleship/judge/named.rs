//! What a hunter can know where every hit names its ship.
//!
//! Each ship is taken to lie in any of the ways that are left to it, all equally likely. The ships get in each other's
//! way only where one is sure to lie, so a chance is an estimate. But a chance of 0 is certain.

use ringside_sdk::battleship::{Cell, Layout, PlacementSet, Rules, Ship};

use super::{Knowledge, Outlook, Prospect};

#[derive(Clone)]
pub(super) struct NamedKnowledge {
    rules: Rules,
    placements: Vec<PlacementSet>,
    hits: Vec<usize>,
    is_shot: Vec<bool>,
    /// Whether some ship is sure to lie in each cell, though it has not been shot.
    is_sure: Vec<bool>,
    chances: Vec<f64>,
}

impl NamedKnowledge {
    pub fn new(rules: Rules) -> Self {
        let cell_count = rules.cell_count();
        let mut knowledge = Self {
            rules,
            placements: rules.ships().map(|ship| PlacementSet::new(&rules, ship)).collect(),
            hits: vec![0; rules.ships().len()],
            is_shot: vec![false; cell_count],
            is_sure: vec![false; cell_count],
            chances: vec![0.0; cell_count],
        };
        while !knowledge.recount() {}
        knowledge
    }

    fn place(&mut self, cell: Cell, there: Option<Ship>) {
        for ship in self.rules.ships() {
            self.placements[ship.index()].record(cell, there == Some(ship));
        }
    }

    fn afloat(&self) -> impl Iterator<Item = Ship> {
        self.rules.ships().filter(|&ship| self.hits[ship.index()] < self.rules.length(ship))
    }

    fn chance_of(&self, ship: Ship, cell: Cell) -> f64 {
        let placements = &self.placements[ship.index()];
        f64::from(placements.over(cell)) / f64::from(placements.count().max(1))
    }

    fn chance_of_any(&self, ships: &[Ship], cell: Cell) -> f64 {
        1.0 - ships.iter().map(|&ship| 1.0 - self.chance_of(ship, cell)).product::<f64>()
    }

    /// Works out the chances. Returns false if it found a ship sure to lie in a cell, which changes those of the others.
    fn recount(&mut self) -> bool {
        let afloat: Vec<_> = self.afloat().collect();
        let mut is_settled = true;
        for cell in self.rules.cells() {
            self.chances[cell.index()] = match (self.is_shot[cell.index()], self.is_sure[cell.index()]) {
                (true, _) => 0.0,
                (false, true) => 1.0,
                (false, false) => self.chance_of_any(&afloat, cell),
            };
            let is_newly_sure = self.chances[cell.index()] == 1.0 && !self.is_sure[cell.index()];
            if is_newly_sure && let Some(ship) = afloat.iter().copied().find(|&ship| self.chance_of(ship, cell) == 1.0)
            {
                self.is_sure[cell.index()] = true;
                self.place(cell, Some(ship));
                is_settled = false;
            }
        }
        is_settled
    }
}

impl Knowledge for NamedKnowledge {
    fn outlook(&mut self) -> Outlook {
        let unfound: Vec<_> = self.rules.ships().filter(|ship| self.hits[ship.index()] == 0).collect();
        let prospect = |cell: Cell| {
            let is_shot = self.is_shot[cell.index()];
            let find = if is_shot { 0.0 } else { self.chance_of_any(&unfound, cell) };
            Prospect { is_shot, hit: self.chances[cell.index()], find }
        };
        let is_in_doubt = |ship: Ship| self.hits[ship.index()] > 0 && self.placements[ship.index()].count() > 1;
        Outlook { cells: self.rules.cells().map(prospect).collect(), is_sinking: self.afloat().any(is_in_doubt) }
    }

    fn record(&mut self, board: &Layout, cell: Cell) {
        self.is_shot[cell.index()] = true;
        let ship = board.ship_at(cell);
        ship.into_iter().for_each(|ship| self.hits[ship.index()] += 1);
        self.place(cell, ship);
        while !self.recount() {}
    }
}
