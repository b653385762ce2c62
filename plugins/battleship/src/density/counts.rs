//! One game's counts of placements, kept up to date shot by shot.
//!
//! A ship with no hit loses the placements that pass through each shot. A wounded ship has only the placements that
//! pass through its first hit, and the clearance around that cell shrinks.

use std::iter;

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Shot};

use super::clearance::{Arms, Clearance, DIRECTIONS};
use super::sea_tables::{BLOCK, Bytes, LINES, SeaTables};

/// The longest ship that the vector code counts; the portable code takes any longer.
pub(super) const LONGEST_IN_VECTORS: u8 = 8;

/// The operations that touch every cell. All kernels give the same results.
pub(super) trait Kernel: Copy {
    /// Starts to bring the counts into the cache, from which the other open games have pushed them.
    #[inline(always)]
    fn prefetch(self, _: &Fleet) {}

    /// Takes the clearance's placements off the counts of each ship in the set `ships`.
    fn subtract(self, sea_tables: &SeaTables, clearance: &Clearance, fleet: &mut Fleet, ships: u16);

    /// Lowers a wounded ship's counts to those of its clearance. Cells that were shot stay at 0.
    fn confine(self, sea_tables: &SeaTables, fleet: &mut Fleet, ship: usize);

    /// The first cell with the highest score: counts times worth, summed over the ships afloat, less its discount.
    fn best(self, sea_tables: &SeaTables, fleet: &Fleet) -> Cell;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ShipState {
    pub length: u8,
    placements: u16,
    /// What each of its placements adds to a cell's score.
    pub worth: u16,
    /// The room around the ship's first hit. It means nothing until the ship is wounded.
    pub clearance: Clearance,
}

impl ShipState {
    #[inline(always)]
    fn set_placements(&mut self, weight: u16, placements: u16) {
        self.placements = placements;
        self.worth = (weight / placements.max(1)).max(1);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Fleet {
    pub ships: [ShipState; MAX_SHIPS],
    /// How many entries of `ships` are in use.
    pub size: usize,
    /// The placements over each cell: by block, then by ship.
    pub counts: Box<[Bytes]>,
    /// This field and the next two are sets of ships, with a bit for each.
    pub afloat: u16,
    /// The ships that have no hit.
    unfound: u16,
    /// The ships that are too long for the vector code.
    pub long: u16,
}

impl Fleet {
    /// The ships in a set.
    #[inline(always)]
    pub(super) fn each(mut ships: u16) -> impl Iterator<Item = usize> {
        iter::from_fn(move || {
            let ship = (ships != 0).then_some(ships.trailing_zeros() as usize);
            ships &= ships.wrapping_sub(1);
            ship
        })
    }

    #[inline(always)]
    pub(super) fn count(&mut self, ship: usize, cell: usize) -> &mut u8 {
        &mut self.counts[cell / BLOCK * self.size + ship].0[cell % BLOCK]
    }
}

#[derive(Clone, Debug)]
pub(super) struct PlacementCounts {
    fleet: Fleet,
    /// The cells of each line that have not been shot, a bit each. Diagonals stay empty if ships cannot take them.
    lines: [u32; LINES],
}

impl PlacementCounts {
    pub(super) fn new(sea_tables: &SeaTables) -> Self {
        let rules = &sea_tables.rules;
        let clearance = Clearance { centre: sea_tables.lines_by_cell[0].located, arms: Default::default() };
        let mut ships = [ShipState { length: 0, placements: 0, worth: 0, clearance }; MAX_SHIPS];
        rules.ships().for_each(|ship| ships[ship.index()].length = rules.length(ship) as u8);
        let all = u16::MAX >> (u16::BITS as usize - rules.ships().len());
        let counts = vec![Bytes([0; BLOCK]); sea_tables.blocks.len() * rules.ships().len()].into();
        let mut fleet = Fleet { ships, size: rules.ships().len(), counts, afloat: all, unfound: all, long: 0 };
        for ship in 0..fleet.size {
            let length = fleet.ships[ship].length;
            let mut placements = 0;
            for placement in rules.placements(length.into()) {
                placement.cells().for_each(|cell| *fleet.count(ship, cell.index()) += 1);
                placements += 1;
            }
            fleet.ships[ship].set_placements(sea_tables.weights[ship][0], placements);
            fleet.long |= u16::from(length > LONGEST_IN_VECTORS) << ship;
        }
        let mut lines = [0; LINES];
        for cell_lines in &sea_tables.lines_by_cell {
            for direction in 0..rules.directions().len() {
                lines[usize::from(cell_lines.lines[direction])] |= 1 << cell_lines.bit(direction);
            }
        }
        Self { fleet, lines }
    }

    /// Takes in the answer to the last shot, and chooses the next.
    #[inline(always)]
    pub(super) fn turn(&mut self, kernel: impl Kernel, sea_tables: &SeaTables, last: Option<Shot>) -> Cell {
        if let Some(shot) = last {
            kernel.prefetch(&self.fleet);
            self.record(kernel, sea_tables, shot);
        }
        kernel.best(sea_tables, &self.fleet)
    }

    #[inline(always)]
    fn record(&mut self, kernel: impl Kernel, sea_tables: &SeaTables, shot: Shot) {
        let fleet = &mut self.fleet;
        let cell_lines = &sea_tables.lines_by_cell[shot.cell.index()];
        let mut clearance = Clearance { centre: cell_lines.located, arms: Default::default() };
        for direction in 0..DIRECTIONS {
            let line = &mut self.lines[usize::from(cell_lines.lines[direction])];
            let bit = cell_lines.bit(direction);
            *line &= !(1 << bit);
            let back = (*line << (32 - bit)).leading_ones();
            let ahead = (*line >> (bit + 1)).trailing_ones();
            clearance.arms[direction] = Arms { back: back as u8, ahead: ahead as u8 };
        }

        let hit = shot.ship.map_or(0, |ship| 1 << ship.0);
        let found = fleet.unfound & hit;
        fleet.unfound &= !hit;
        fleet.afloat &= !(hit * u16::from(shot.sunk));
        for ship in Fleet::each(fleet.afloat) {
            let bit = 1 << ship;
            let lost = u16::from(*fleet.count(ship, shot.cell.index()));
            let state = &mut fleet.ships[ship];
            let [unfound, wounded] = sea_tables.weights[ship];
            if fleet.unfound & bit != 0 {
                state.set_placements(unfound, state.placements - lost);
            } else if lost != 0 {
                if found == bit {
                    state.clearance = clearance;
                } else if hit == bit {
                    state.clearance.include(clearance.centre, state.length);
                } else {
                    state.clearance.avoid(clearance.centre);
                }
                state.set_placements(wounded, state.clearance.placements(state.length));
                *fleet.count(ship, shot.cell.index()) = 0;
                kernel.confine(sea_tables, fleet, ship);
            }
        }
        kernel.subtract(sea_tables, &clearance, fleet, fleet.unfound);
    }
}

#[cfg(test)]
mod tests {
    use ringside_sdk::Rng;
    use ringside_sdk::battleship::{Layout, Mark, Rules, Sea};

    use super::*;
    use crate::density::Settings;
    use crate::density::portable::Portable;

    fn counts_match_a_recount(kernel: impl Kernel) {
        let fleet = [('A', 2), ('B', 3), ('C', 3), ('D', 8), ('E', 9)];
        let seas = [(9, 15, true), (13, 5, false), (2, 26, true), (26, 2, true)];
        let seas = seas.map(|(rows, cols, diagonal)| Rules::new(rows, cols, diagonal, &fleet).unwrap());
        let mut rng = Rng::new(1);
        for layout in seas.into_iter().chain([Rules::contest()]).flat_map(|rules| Layout::uniform(rules, 1).take(4)) {
            let sea_tables = SeaTables::new(*layout.rules(), &Settings::default());
            let mut sea = Sea::new(*layout.rules());
            let mut counts = PlacementCounts::new(&sea_tables);
            while let Some(cell) = rng.pick(&sea.unknown_cells().collect::<Vec<_>>()) {
                let shot = layout.answer(&sea, cell);
                sea.record(shot);
                counts.record(kernel, &sea_tables, shot);
                for ship in sea.afloat() {
                    let mut recount = vec![0; sea.rules().cell_count()];
                    let cells = sea.placements(ship).flat_map(|placement| placement.cells());
                    cells.filter(|&cell| sea.mark(cell) == Mark::Unknown).for_each(|cell| recount[cell.index()] += 1);
                    let kept: Vec<_> = (0..recount.len()).map(|cell| *counts.fleet.count(ship.index(), cell)).collect();
                    assert_eq!(kept, recount, "{ship:?} in {sea:?}");
                    assert_eq!(usize::from(counts.fleet.ships[ship.index()].placements), sea.placements(ship).count());
                }
            }
        }
    }

    #[test]
    fn counts_kept_through_random_shots_match_a_recount() {
        counts_match_a_recount(Portable);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = crate::vector::Avx2::detect() {
            counts_match_a_recount(avx2);
        }
    }
}
