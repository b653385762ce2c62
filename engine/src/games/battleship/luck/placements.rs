//! The placements that are left to up to eight ships, which are counted side by side, with a lane for each ship.

use std::array;

use ringside_sdk::battleship::{Cell, PlacementSet, Rules, Ship};
use wide::{f32x8, i32x8, u16x8};

pub(super) const LANES: usize = 8;

/// The placements that each ship of a group may still have. A lane with no ship has none.
pub(super) trait Placements: Clone + Send + Sync + 'static {
    /// Every placement of these ships in an empty sea.
    fn new(rules: &Rules, ships: &[Ship]) -> Self;

    fn counts(&self) -> f32x8;

    /// Takes away the placements over a cell, for every ship but that in the lane `spared`. Returns how many each had.
    fn avoid(&mut self, cell: Cell, spared: Option<usize>) -> f32x8;

    /// Keeps only one ship's placements over a cell.
    fn require(&mut self, cell: Cell, lane: usize);
}

/// A set for each ship is the slow way, which serves a sea of any size.
impl Placements for Vec<PlacementSet> {
    fn new(rules: &Rules, ships: &[Ship]) -> Self {
        ships.iter().map(|&ship| PlacementSet::new(rules, ship)).collect()
    }

    fn counts(&self) -> f32x8 {
        array::from_fn(|lane| self.get(lane).map_or(0.0, |set| set.count() as f32)).into()
    }

    fn avoid(&mut self, cell: Cell, spared: Option<usize>) -> f32x8 {
        let mut over = [0.0; LANES];
        for (lane, set) in self.iter_mut().enumerate() {
            let count = if spared == Some(lane) { set.over(cell) } else { set.record(cell, false) };
            over[lane] = count as f32;
        }
        over.into()
    }

    fn require(&mut self, cell: Cell, lane: usize) {
        self[lane].record(cell, true);
    }
}

/// Placements as bits, which are several times as quick as a set for each ship. They serve seas of up to
/// [`Packed::SIDE`] cells a side.
#[derive(Clone)]
pub(super) struct Packed {
    /// Each row, column and diagonal has a bit for each of its cells, which is set if a placement along it ends there.
    ends: [u16x8; Self::LINES],
    counts: u16x8,
    /// As many low bits as the ship has cells.
    spans: u16x8,
    /// 2¹⁶ / `cols`, rounded up, since a multiplication is much quicker than a division.
    per_col: u32,
    cols: u32,
}

impl Packed {
    pub const SIDE: usize = u16::BITS as usize;
    /// The rows and the columns each take `SIDE` lines, and each of the two kinds of diagonal takes twice as many.
    const LINES: usize = 6 * Self::SIDE;

    /// The line through the cell in each of [`Rules::directions`], and the cell's place along it.
    #[inline(always)]
    fn lines_through(&self, cell: Cell) -> [(usize, u32); 4] {
        // The remainders change nothing, but spare every check of an index.
        let row = ((u32::from(cell) * self.per_col) >> 16) % u16::BITS;
        let col = (u32::from(cell) - row * self.cols) % u16::BITS;
        let down = row as usize;
        let right = col as usize;
        [
            (down, col),
            (Self::SIDE + right, row),
            (3 * Self::SIDE + down - right, row),
            (4 * Self::SIDE + down + right, row),
        ]
    }
}

impl Placements for Packed {
    fn new(rules: &Rules, ships: &[Ship]) -> Self {
        let cols = rules.cols() as u32;
        let span = |lane| ships.get(lane).map_or(0, |&ship| u16::MAX >> (Self::SIDE - rules.length(ship)));
        let mut packed = Self {
            ends: [u16x8::ZERO; Self::LINES],
            counts: u16x8::ZERO,
            spans: array::from_fn(span).into(),
            per_col: (1u32 << 16).div_ceil(cols),
            cols,
        };
        for (lane, &ship) in ships.iter().enumerate() {
            let one = lane_mask(lane) >> 15;
            let reach = rules.length(ship) as isize - 1;
            for (direction, &(down, right)) in rules.directions().iter().enumerate() {
                for end in rules.cells().filter_map(|first| rules.offset(first, down * reach, right * reach)) {
                    let (line, place) = packed.lines_through(end)[direction];
                    packed.ends[line] |= one << place;
                    packed.counts += one;
                }
            }
        }
        packed
    }

    #[inline(always)]
    fn counts(&self) -> f32x8 {
        as_floats(self.counts)
    }

    #[inline(always)]
    fn avoid(&mut self, cell: Cell, spared: Option<usize>) -> f32x8 {
        let affected = spared.map_or(!u16x8::ZERO, |lane| !lane_mask(lane));
        let lines = self.lines_through(cell);
        let mut ends_over = [u16x8::ZERO; 4];
        for (ends, (line, place)) in ends_over.iter_mut().zip(lines) {
            *ends = self.ends[line] & (self.spans << place);
            self.ends[line] ^= *ends & affected;
        }
        let over = count_ones(ends_over);
        self.counts -= over & affected;
        as_floats(over)
    }

    fn require(&mut self, cell: Cell, lane: usize) {
        let own = lane_mask(lane);
        let lines = self.lines_through(cell);
        let kept = lines.map(|(line, place)| self.ends[line] & (self.spans << place) & own);
        self.ends.iter_mut().for_each(|ends| *ends &= !own);
        for (ends, (line, _)) in kept.into_iter().zip(lines) {
            self.ends[line] |= ends;
        }
        self.counts = (self.counts & !own) | count_ones(kept);
    }
}

/// Every bit of one lane.
#[inline(always)]
fn lane_mask(lane: usize) -> u16x8 {
    u16x8::from([0, 1, 2, 3, 4, 5, 6, 7]).simd_eq(u16x8::splat(lane as u16))
}

/// In each lane, how many bits are set in all four words. The sums are made in ever wider fields.
#[inline(always)]
fn count_ones([a, b, c, d]: [u16x8; 4]) -> u16x8 {
    let added =
        |word: u16x8, width: u32, mask: u16| (word & u16x8::splat(mask)) + ((word >> width) & u16x8::splat(mask));
    let by_four = |word: u16x8| added(word - ((word >> 1) & u16x8::splat(0x5555)), 2, 0x3333);
    let by_eight = added(by_four(a) + by_four(b), 4, 0x0f0f) + added(by_four(c) + by_four(d), 4, 0x0f0f);
    added(by_eight, 8, 0x00ff)
}

#[inline(always)]
fn as_floats(counts: u16x8) -> f32x8 {
    i32x8::from_u16x8(counts).round_float()
}

#[cfg(test)]
mod tests {
    use ringside_sdk::Rng;

    use super::*;

    #[test]
    fn packed_lanes_count_as_a_set_for_each_ship_does() {
        let mut rng = Rng::new(1);
        for sea in 0..200 {
            let [rows, cols] = [(); 2].map(|()| if sea < 20 { Packed::SIDE } else { 4 + rng.below(Packed::SIDE - 3) });
            let longest = ('A', 2 + rng.below(rows.max(cols) - 1));
            let fleet: Vec<_> = [longest].into_iter().chain(('B'..='H').map(|letter| (letter, 2))).collect();
            let Some(rules) = Rules::new(rows, cols, sea % 2 == 0, &fleet[..1 + sea % LANES]) else { continue };
            let ships: Vec<_> = rules.ships().collect();
            let mut packed = Packed::new(&rules, &ships);
            let mut sets: Vec<PlacementSet> = Placements::new(&rules, &ships);
            for _ in 0..rules.cell_count() {
                let cell = Cell(rng.below(rules.cell_count()) as u16);
                let hit = Some(rng.below(60)).filter(|&lane| lane < ships.len());
                assert_eq!(packed.avoid(cell, hit), sets.avoid(cell, hit));
                if let Some(lane) = hit {
                    packed.require(cell, lane);
                    sets.require(cell, lane);
                }
                assert_eq!(packed.counts(), sets.counts());
            }
        }
    }
}
