//! One game's counts of placements, kept up to date shot by shot.
//!
//! A ship with no hit loses the star of placements around each shot. A wounded ship has only a star left: the one
//! around its first hit, whose arms shrink.

use std::iter;

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Shot};

use super::chart::{BLOCK, Bytes, Chart, LINES};
use super::star::{Arms, DIRECTIONS, Star};

/// The longest ship that the vector code counts; the portable code takes any longer.
pub(super) const LONGEST_IN_VECTORS: u8 = 8;

/// The operations that touch every cell. All kernels give the same results.
pub(super) trait Kernel: Copy {
    /// Starts to bring the counts into the cache, from which the other open games have pushed them.
    #[inline(always)]
    fn fetch(self, _: &Fleet) {}

    /// Takes the star's placements off the counts of each ship in the set `ships`.
    fn subtract(self, chart: &Chart, star: &Star, fleet: &mut Fleet, ships: u16);

    /// Lowers a wounded ship's counts to those of its star. Cells that were shot stay at 0.
    fn confine(self, chart: &Chart, fleet: &mut Fleet, ship: usize);

    /// The first cell with the highest score: counts times worth, summed over the ships afloat, less its discount.
    fn best(self, chart: &Chart, fleet: &Fleet) -> Cell;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hull {
    pub length: u8,
    placements: u16,
    /// What each of its placements adds to a cell's score.
    pub worth: u16,
    /// Where it can lie, once it is wounded.
    pub star: Star,
}

impl Hull {
    #[inline(always)]
    fn share_out(&mut self, weight: u16, placements: u16) {
        self.placements = placements;
        self.worth = (weight / placements.max(1)).max(1);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Fleet {
    pub ships: [Hull; MAX_SHIPS],
    /// How many of them are real.
    pub size: usize,
    /// The placements over each cell: by block, then by ship.
    pub counts: Box<[Bytes]>,
    /// Sets of ships, a bit each.
    pub afloat: u16,
    unfound: u16,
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
pub(super) struct Tally {
    fleet: Fleet,
    /// The cells of each line that have not been shot, a bit each. Diagonals stay empty if ships cannot take them.
    lines: [u32; LINES],
}

impl Tally {
    pub(super) fn new(chart: &Chart) -> Self {
        let rules = &chart.rules;
        let star = Star { centre: chart.crossings[0].spot, arms: Default::default() };
        let mut ships = [Hull { length: 0, placements: 0, worth: 0, star }; MAX_SHIPS];
        rules.ships().for_each(|ship| ships[ship.index()].length = rules.length(ship) as u8);
        let all = u16::MAX >> (u16::BITS as usize - rules.ships().len());
        let counts = vec![Bytes([0; BLOCK]); chart.blocks.len() * rules.ships().len()].into();
        let mut fleet = Fleet { ships, size: rules.ships().len(), counts, afloat: all, unfound: all, long: 0 };
        for ship in 0..fleet.size {
            let length = fleet.ships[ship].length;
            let mut placements = 0;
            for placement in rules.placements(length.into()) {
                placement.cells().for_each(|cell| *fleet.count(ship, cell.index()) += 1);
                placements += 1;
            }
            fleet.ships[ship].share_out(chart.weights[ship][0], placements);
            fleet.long |= u16::from(length > LONGEST_IN_VECTORS) << ship;
        }
        let mut lines = [0; LINES];
        for crossing in &chart.crossings {
            for direction in 0..rules.directions().len() {
                lines[usize::from(crossing.lines[direction])] |= 1 << crossing.bit(direction);
            }
        }
        Self { fleet, lines }
    }

    /// Takes in the answer to the last shot, and chooses the next.
    #[inline(always)]
    pub(super) fn turn(&mut self, kernel: impl Kernel, chart: &Chart, last: Option<Shot>) -> Cell {
        if let Some(shot) = last {
            kernel.fetch(&self.fleet);
            self.record(kernel, chart, shot);
        }
        kernel.best(chart, &self.fleet)
    }

    #[inline(always)]
    fn record(&mut self, kernel: impl Kernel, chart: &Chart, shot: Shot) {
        let fleet = &mut self.fleet;
        let crossing = &chart.crossings[shot.cell.index()];
        let mut star = Star { centre: crossing.spot, arms: Default::default() };
        for direction in 0..DIRECTIONS {
            let line = &mut self.lines[usize::from(crossing.lines[direction])];
            let bit = crossing.bit(direction);
            *line &= !(1 << bit);
            let back = (*line << (32 - bit)).leading_ones();
            let ahead = (*line >> (bit + 1)).trailing_ones();
            star.arms[direction] = Arms { back: back as u8, ahead: ahead as u8 };
        }

        let hit = shot.ship.map_or(0, |ship| 1 << ship.0);
        let found = fleet.unfound & hit;
        fleet.unfound &= !hit;
        fleet.afloat &= !(hit * u16::from(shot.sunk));
        for ship in Fleet::each(fleet.afloat) {
            let bit = 1 << ship;
            let lost = u16::from(*fleet.count(ship, shot.cell.index()));
            let hull = &mut fleet.ships[ship];
            let [unfound, wounded] = chart.weights[ship];
            if fleet.unfound & bit != 0 {
                hull.share_out(unfound, hull.placements - lost);
            } else if lost != 0 {
                if found == bit {
                    hull.star = star;
                } else if hit == bit {
                    hull.star.include(star.centre, hull.length);
                } else {
                    hull.star.avoid(star.centre);
                }
                hull.share_out(wounded, hull.star.placements(hull.length));
                *fleet.count(ship, shot.cell.index()) = 0;
                kernel.confine(chart, fleet, ship);
            }
        }
        kernel.subtract(chart, &star, fleet, fleet.unfound);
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
            let chart = Chart::new(*layout.rules(), &Settings::default());
            let mut sea = Sea::new(*layout.rules());
            let mut tally = Tally::new(&chart);
            while let Some(cell) = rng.pick(&sea.unknown_cells().collect::<Vec<_>>()) {
                let shot = layout.answer(&sea, cell);
                sea.record(shot);
                tally.record(kernel, &chart, shot);
                for ship in sea.afloat() {
                    let mut recount = vec![0; sea.rules().cell_count()];
                    let cells = sea.placements(ship).flat_map(|placement| placement.cells());
                    cells.filter(|&cell| sea.mark(cell) == Mark::Unknown).for_each(|cell| recount[cell.index()] += 1);
                    let kept: Vec<_> = (0..recount.len()).map(|cell| *tally.fleet.count(ship.index(), cell)).collect();
                    assert_eq!(kept, recount, "{ship:?} in {sea:?}");
                    assert_eq!(usize::from(tally.fleet.ships[ship.index()].placements), sea.placements(ship).count());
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
