//! The placements of a ship that pass through one cell.

use ringside_sdk::battleship::Cell;

/// Right, down, down and right, down and left: the order of `Rules::directions`.
pub(super) const DIRECTIONS: usize = 4;

/// A cell with its coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub cell: Cell,
    pub row: u8,
    pub col: u8,
}

/// How many cells a ship may take on each side of a star's centre, along one line.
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
pub(super) struct Star {
    pub centre: Spot,
    pub arms: [Arms; DIRECTIONS],
}

impl Star {
    /// How many placements of this length the star holds.
    #[inline(always)]
    pub(super) fn placements(&self, length: u8) -> u16 {
        self.arms.iter().map(|arms| u16::from(arms.covering(length, 0))).sum()
    }

    /// Drops the placements that cover `spot`, which is on one of the star's lines.
    #[inline(always)]
    pub(super) fn avoid(&mut self, spot: Spot) {
        let (direction, along) = self.bearing(spot);
        let arms = &mut self.arms[direction];
        let arm = if along > 0 { &mut arms.ahead } else { &mut arms.back };
        *arm = along.unsigned_abs() - 1;
    }

    /// Keeps only the placements that cover `spot`, which is on one of the star's lines.
    #[inline(always)]
    pub(super) fn include(&mut self, spot: Spot, length: u8) {
        let (direction, along) = self.bearing(spot);
        let mut arms = self.arms[direction];
        let far_arm = if along > 0 { &mut arms.back } else { &mut arms.ahead };
        *far_arm = (*far_arm).min((length - 1).saturating_sub(along.unsigned_abs()));
        self.arms = Default::default();
        self.arms[direction] = arms;
    }

    /// The direction of the line from the centre to `spot`, and how many steps ahead that is.
    #[inline(always)]
    fn bearing(&self, spot: Spot) -> (usize, i8) {
        let down = spot.row as i8 - self.centre.row as i8;
        let right = spot.col as i8 - self.centre.col as i8;
        let direction = usize::from(down != 0) * (1 + usize::from(right != 0) * (1 + usize::from(down != right)));
        (direction, if down == 0 { right } else { down })
    }
}
