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
        knowledge.update_chances();
        knowledge
    }

    /// Rules out the placements that disagree with a cell's holding this ship, or none.
    fn set_occupant(&mut self, cell: Cell, occupant: Option<Ship>) {
        for ship in self.rules.ships() {
            self.placements[ship.index()].record(cell, occupant == Some(ship));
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

    /// A ship that proves sure to lie in a cell changes the chances of the others, so this goes on until none does.
    fn update_chances(&mut self) {
        let afloat: Vec<_> = self.afloat().collect();
        let mut is_settled = false;
        while !is_settled {
            is_settled = true;
            for cell in self.rules.cells() {
                if let Some(ship) = self.update_chance(&afloat, cell) {
                    self.is_sure[cell.index()] = true;
                    self.set_occupant(cell, Some(ship));
                    is_settled = false;
                }
            }
        }
    }

    /// Works out one cell's chance, and returns the ship that is now sure to lie there, if that is news.
    fn update_chance(&mut self, afloat: &[Ship], cell: Cell) -> Option<Ship> {
        let was_sure = self.is_sure[cell.index()];
        let chance = match (self.is_shot[cell.index()], was_sure) {
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => self.chance_of_any(afloat, cell),
        };
        self.chances[cell.index()] = chance;
        if was_sure || chance != 1.0 {
            return None;
        }
        afloat.iter().copied().find(|&ship| self.chance_of(ship, cell) == 1.0)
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
        let occupant = board.ship_at(cell);
        if let Some(ship) = occupant {
            self.hits[ship.index()] += 1;
        }
        self.set_occupant(cell, occupant);
        self.update_chances();
    }
}
