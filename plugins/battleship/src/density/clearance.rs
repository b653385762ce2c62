//! The room that ships have around one cell, which fixes the placements that pass through it.

use ringside_sdk::battleship::Cell;

/// The directions are right, down, down and right, and down and left, in the order of `Rules::directions`.
pub(super) const DIRECTIONS: usize = 4;

/// A cell with its coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocatedCell {
    pub cell: Cell,
    pub row: u8,
    pub col: u8,
}

/// The two *arms* of one line through a centre: how many cells a ship may take on each side of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arms {
    pub back: u8,
    pub ahead: u8,
}

impl Arms {
    /// How many placements within these arms cover both the centre and the cell `along` steps ahead of it.
    #[inline(always)]
    pub(super) const fn covering(self, length: u8, along: i8) -> u8 {
        const fn least(a: i8, b: i8) -> i8 {
            if a < b { a } else { b }
        }
        // A placement is known by how far it sticks out behind the centre.
        let reach = length as i8 - 1;
        let most_behind = least(self.back as i8, least(reach, reach - along));
        let least_behind = -least(self.ahead as i8 - reach, least(0, along));
        if most_behind < least_behind { 0 } else { (most_behind - least_behind + 1) as u8 }
    }
}

/// A centre, and the room around it in each direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    pub centre: LocatedCell,
    pub arms: [Arms; DIRECTIONS],
}

impl Clearance {
    /// How many placements of this length pass through the centre.
    #[inline(always)]
    pub(super) fn placements(&self, length: u8) -> u16 {
        self.arms.iter().map(|arms| u16::from(arms.covering(length, 0))).sum()
    }

    /// Drops the placements that cover `located`, which is on one of the clearance's lines.
    #[inline(always)]
    pub(super) fn avoid(&mut self, located: LocatedCell) {
        let (direction, along) = self.direction_to(located);
        let arms = &mut self.arms[direction];
        let arm = if along > 0 { &mut arms.ahead } else { &mut arms.back };
        *arm = along.unsigned_abs() - 1;
    }

    /// Keeps only the placements that cover `located`, which is on one of the clearance's lines.
    #[inline(always)]
    pub(super) fn include(&mut self, located: LocatedCell, length: u8) {
        let (direction, along) = self.direction_to(located);
        let mut arms = self.arms[direction];
        let far_arm = if along > 0 { &mut arms.back } else { &mut arms.ahead };
        *far_arm = (*far_arm).min((length - 1).saturating_sub(along.unsigned_abs()));
        self.arms = Default::default();
        self.arms[direction] = arms;
    }

    /// The direction of the line from the centre to `located`, and how many steps ahead that is.
    #[inline(always)]
    fn direction_to(&self, located: LocatedCell) -> (usize, i8) {
        let down = located.row as i8 - self.centre.row as i8;
        let right = located.col as i8 - self.centre.col as i8;
        // With no branch, this gives 0 along a row, 1 along a column, and 2 or 3 along a diagonal.
        let direction = usize::from(down != 0) * (1 + usize::from(right != 0) * (1 + usize::from(down != right)));
        (direction, if down == 0 { right } else { down })
    }
}
