//! Fits a fleet into a sea that it all but fills, where random placements always clash.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Cell, Placement, Rules, Ship};

/// A search that has made a bad early choice seldom recovers, so many short ones do better than one that is long.
const SEARCHES: usize = 200;
const STEPS_PER_SEARCH: usize = 20_000;

/// A placement for each ship in the fleet's order, or `None` if the search finds none.
pub(super) fn search(rules: &Rules, rng: &mut Rng) -> Option<Vec<Placement>> {
    let ship_cells: usize = rules.ships().map(|ship| rules.length(ship)).sum();
    let water = rules.cell_count().checked_sub(ship_cells)?;
    (0..SEARCHES).find_map(|_| {
        let mut search = Search {
            rules,
            rng,
            is_covered: vec![false; rules.cell_count()],
            placements: vec![None; rules.ships().len()],
            steps_left: STEPS_PER_SEARCH,
        };
        search.fill_from(0, water).then(|| search.placements.into_iter().flatten().collect())
    })
}

struct Search<'a> {
    rules: &'a Rules,
    rng: &'a mut Rng,
    is_covered: Vec<bool>,
    placements: Vec<Option<Placement>>,
    steps_left: usize,
}

impl Search<'_> {
    /// The first open cell is either the first cell of some ship, or one of the `water` cells that are left.
    fn fill_from(&mut self, start: usize, water: usize) -> bool {
        if self.placements.iter().all(Option::is_some) {
            return true;
        }
        let Some(open) = (start..self.is_covered.len()).find(|&cell| !self.is_covered[cell]) else { return false };
        let mut options = self.options_at(Cell(open as u16));
        while !options.is_empty() && self.steps_left > 0 {
            self.steps_left -= 1;
            let (ship, placement) = options.swap_remove(self.rng.below(options.len()));
            self.set(ship, placement, true);
            if self.fill_from(open + 1, water) {
                return true;
            }
            self.set(ship, placement, false);
        }
        water > 0 && self.steps_left > 0 && self.fill_from(open + 1, water - 1)
    }

    /// The ways to start a ship in the cell. Ships of one length are alike, so only one of them is tried.
    fn options_at(&self, first: Cell) -> Vec<(Ship, Placement)> {
        let rules = self.rules;
        let mut ships: Vec<_> = rules.ships().filter(|ship| self.placements[ship.index()].is_none()).collect();
        ships.dedup_by_key(|ship| rules.length(*ship));
        let mut options = Vec::new();
        for ship in ships {
            let length = rules.length(ship);
            for &(down, right) in rules.directions() {
                let is_open = |along| {
                    rules.offset(first, down * along, right * along).is_some_and(|cell| !self.is_covered[cell.index()])
                };
                if (1..length as isize).all(is_open) {
                    let step = (down * rules.cols() as isize + right) as u8;
                    options.push((ship, Placement { first, step, length: length as u8 }));
                }
            }
        }
        options
    }

    fn set(&mut self, ship: Ship, placement: Placement, is_there: bool) {
        placement.cells().for_each(|cell| self.is_covered[cell.index()] = is_there);
        self.placements[ship.index()] = is_there.then_some(placement);
    }
}
