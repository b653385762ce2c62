//! How much the hider `trained` favours each kind of layout. A guarded champion expects the same of its hider.
//!
//! A layout's chance goes as the product of a weight for each ship, and one for each two neighbouring cells of
//! different ships. A ship's weight goes by how much longer it is than the shortest, and by its gaps to the rim. So one
//! table serves every size and fleet.

use ringside_sdk::battleship::{Cell, Placement, Reveal, Rules, Ship};

/// Gaps to the rim are told apart up to this many kinds, and so are lengths.
const GAPS: usize = 3;
const LENGTHS: usize = 4;
/// A class of placements is a length, whether they are diagonal, and two gaps.
pub(crate) const CLASSES: usize = LENGTHS * 2 * GAPS * GAPS;
/// After the classes, a table has the weights of two kinds of [`contact`].
pub(crate) const WEIGHTS: usize = CLASSES + 2;

/// The tables as little-endian `f32`. They go by opponent, then by whether there are diagonals, then by rule.
const TABLES: &[u8; 2 * 2 * Reveal::ALL.len() * WEIGHTS * size_of::<f32>()] = include_bytes!("../weights/hider.f32");

/// The hunters that a table is trained against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    /// A guarded champion that knows the table.
    Informed,
    /// `champion` and `density` as they come, which expect uniform boards.
    Unaware,
}

/// The weights of a typical placement are about 1.
#[derive(Clone, Debug)]
pub(crate) struct HidingWeights(pub [f32; WEIGHTS]);

impl HidingWeights {
    /// The weights of uniform boards.
    pub(crate) const EVEN: Self = Self([1.0; WEIGHTS]);

    /// The table that was trained for these directions and this rule.
    pub(crate) fn bundled(rules: &Rules, opponent: Opponent) -> Self {
        let sea = 2 * opponent as usize + usize::from(rules.diagonal());
        let table = sea * Reveal::ALL.len() + rules.reveal() as usize;
        let weights = &TABLES.as_chunks().0[table * WEIGHTS..];
        Self(std::array::from_fn(|index| f32::from_le_bytes(weights[index])))
    }

    /// The weights that lie this share of the way to the other's.
    pub(crate) fn towards(&self, other: &Self, share: f32) -> Self {
        Self(std::array::from_fn(|index| (1.0 - share) * self.0[index] + share * other.0[index]))
    }

    pub(crate) fn of(&self, rules: &Rules, placement: Placement) -> f32 {
        self.0[class(rules, placement)]
    }

    pub(crate) fn of_contact(&self, rules: &Rules, ship: Ship, other: Ship) -> f32 {
        self.0[contact(rules, ship, other)]
    }
}

/// The cells into which a ship could go on from this one.
pub(crate) fn neighbours(rules: &Rules, cell: Cell) -> impl Iterator<Item = Cell> {
    let steps = rules.directions().iter().flat_map(|&(down, right)| [(down, right), (-down, -right)]);
    steps.filter_map(move |(down, right)| rules.offset(cell, down, right))
}

/// Where a table has the weight for neighbouring cells of these ships. The shortest ships have one of their own, since
/// a hunter's search comes last to the gaps beside the ships that it has sunk.
pub(crate) fn contact(rules: &Rules, ship: Ship, other: Ship) -> usize {
    let is_shortest = |ship| rules.length(ship) == rules.length(Ship(0));
    CLASSES + usize::from(is_shortest(ship) || is_shortest(other))
}

/// The placement's class, which no turning or mirroring of the sea changes.
pub(crate) fn class(rules: &Rules, placement: Placement) -> usize {
    let first = placement.first.index();
    let last = first + usize::from(placement.step) * usize::from(placement.length - 1);
    let rows = [first, last].map(|cell| cell / rules.cols());
    let cols = [first, last].map(|cell| cell % rules.cols());
    let gap = |[one, other]: [usize; 2], side: usize| one.min(other).min(side - 1 - one.max(other)).min(GAPS - 1);
    let row_gap = gap(rows, rules.rows());
    let col_gap = gap(cols, rules.cols());
    let (is_diagonal, along, across) = if rows[0] == rows[1] {
        (false, col_gap, row_gap)
    } else if cols[0] == cols[1] {
        (false, row_gap, col_gap)
    } else {
        (true, row_gap.min(col_gap), row_gap.max(col_gap))
    };
    let length = (usize::from(placement.length) - rules.length(Ship(0))).min(LENGTHS - 1);
    ((length * 2 + usize::from(is_diagonal)) * GAPS + along) * GAPS + across
}
