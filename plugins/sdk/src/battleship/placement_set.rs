//! The ways in which one ship can still lie, as bits.

use super::{Cell, Rules, Ship};

/// A line has room for so many cells.
const SIDE: usize = u32::BITS as usize;
/// The rows, the columns, and the diagonals of each slope.
const LINES: usize = 6 * SIDE;

/// How many bits are set in each line of up to 12 cells. A build for any x86-64 has no instruction that counts them.
static ONES: [u8; 1 << 12] = {
    let mut ones = [0; 1 << 12];
    let mut word = 0;
    while word < ones.len() {
        ones[word] = word.count_ones() as u8;
        word += 1;
    }
    ones
};

/// The placements that are left to one ship. Each operation takes the same few nanoseconds on any sea.
///
/// On uniform layouts, every placement that avoids the other ships and agrees with the shots is as likely as any other.
/// So [`over`](Self::over) divided by [`count`](Self::count) is then the chance that a shot hits the ship.
///
/// ```
/// use ringside_sdk::battleship::{Cell, PlacementSet, Rules, Ship};
///
/// let mut shortest = PlacementSet::new(&Rules::contest(), Ship(0));
/// assert_eq!((shortest.over(Cell(0)), shortest.count()), (3, 342));
/// shortest.record(Cell(1), false);
/// shortest.record(Cell(0), true);
/// assert_eq!((shortest.over(Cell(10)), shortest.count()), (1, 2));
/// ```
#[derive(Clone, Debug)]
pub struct PlacementSet {
    /// Each line of the sea has a bit for each of its cells, which is set if a placement along the line ends there.
    ends: [u32; LINES],
    count: u32,
    /// As many low bits as the ship has cells.
    span: u32,
    cols: u32,
    /// 2¹⁶ / `cols`, rounded up, since a multiplication is much quicker than a division.
    per_col: u32,
    cells: u32,
}

impl PlacementSet {
    /// Every placement of the ship in an empty sea.
    pub fn new(rules: &Rules, ship: Ship) -> Self {
        let length = rules.length(ship);
        let cols = rules.cols() as u32;
        let mut set = Self {
            ends: [0; LINES],
            count: 0,
            span: (1 << length) - 1,
            cols,
            per_col: (1u32 << 16).div_ceil(cols),
            cells: rules.cell_count() as u32,
        };
        let reach = length as isize - 1;
        for (direction, &(down, right)) in rules.directions().iter().enumerate() {
            for end in rules.cells().filter_map(|first| rules.offset(first, down * reach, right * reach)) {
                let (line, place) = set.lines_through(end)[direction];
                set.ends[line] |= 1 << place;
                set.count += 1;
            }
        }
        set
    }

    /// How many placements are left.
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// How many of them cover the cell. Panics if the cell is not in the sea.
    #[inline]
    pub fn over(&self, cell: Cell) -> u32 {
        count_ones(self.ends_over(self.lines_through(cell)))
    }

    /// Keeps the placements that agree with whether the ship `is_there`, and returns how many covered the cell before.
    /// Panics if the cell is not in the sea.
    #[inline(always)]
    pub fn record(&mut self, cell: Cell, is_there: bool) -> u32 {
        if is_there {
            return self.keep_only_over(cell);
        }
        let [a, b, c, d] = self.lines_through(cell);
        let mut take = |(line, place): (usize, u32)| {
            let ends = self.ends[line] & (self.span << place);
            self.ends[line] ^= ends;
            ends
        };
        let over = count_ones([take(a), take(b), take(c), take(d)]);
        self.count -= over;
        over
    }

    #[inline(never)]
    fn keep_only_over(&mut self, cell: Cell) -> u32 {
        let lines = self.lines_through(cell);
        let ends = self.ends_over(lines);
        self.ends = [0; LINES];
        for direction in 0..4 {
            self.ends[lines[direction].0] = ends[direction];
        }
        self.count = count_ones(ends);
        self.count
    }

    /// On each line through a cell, the ends of the placements that cover it.
    #[inline(always)]
    fn ends_over(&self, [a, b, c, d]: [(usize, u32); 4]) -> [u32; 4] {
        let on = |(line, place): (usize, u32)| self.ends[line] & (self.span << place);
        [on(a), on(b), on(c), on(d)]
    }

    /// The line through the cell in each of [`Rules::directions`], and the cell's place along it.
    #[inline(always)]
    fn lines_through(&self, cell: Cell) -> [(usize, u32); 4] {
        let cell = u32::from(cell);
        assert!(cell < self.cells, "the cell is not in the sea");
        // The remainders change nothing, but spare every check of an index.
        let row = ((cell * self.per_col) >> 16) % u32::BITS;
        let col = (cell - row * self.cols) % u32::BITS;
        let down = row as usize;
        let right = col as usize;
        [(down, col), (SIDE + right, row), (3 * SIDE + down - right, row), (4 * SIDE + down + right, row)]
    }
}

#[inline(always)]
fn count_ones([a, b, c, d]: [u32; 4]) -> u32 {
    if (a | b | c | d) as usize >= ONES.len() {
        return count_many_ones(a, b, c, d);
    }
    let ones = |word: u32| ONES[word as usize % ONES.len()];
    u32::from(ones(a) + ones(b) + ones(c) + ones(d))
}

#[cold]
fn count_many_ones(a: u32, b: u32, c: u32, d: u32) -> u32 {
    a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_set_counts_as_a_plain_list_of_placements_does() {
        let mut rng = Rng::new(1);
        for sea in 0..300 {
            let [rows, cols] =
                [(); 2].map(|()| if sea < 20 { Rules::MAX_SIDE } else { 2 + rng.below(Rules::MAX_SIDE - 1) });
            let length = 2 + rng.below(rows.max(cols) - 1);
            let rules = Rules::new(rows, cols, sea % 2 == 0, &[('A', length)]).unwrap();
            let mut list: Vec<_> = rules.placements(length).collect();
            let mut set = PlacementSet::new(&rules, Ship(0));
            let truth = list[rng.below(list.len())];
            for _ in 0..rules.cell_count() {
                let cell = Cell(rng.below(rules.cell_count()) as u16);
                let covers = |placement: &super::super::Placement| placement.cells().any(|own| own == cell);
                assert_eq!(set.record(cell, covers(&truth)) as usize, list.iter().filter(|one| covers(one)).count());
                list.retain(|placement| covers(placement) == covers(&truth));
                assert_eq!(set.count() as usize, list.len());
            }
        }
    }
}
