//! The placements that each ship still has, and how much each weighs before the other ships are considered.
//!
//! A ship is *unfound* if it lies over no hit, and *wounded* if it does. Where hits name their ships, a hunter knows
//! which. Elsewhere it keeps both [`Case`]s, and an [`Attribution`] says how likely each is.

mod attribution;
mod explanations;
mod scaling;

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Mark, Placement, Reveal, Rules, Sea, Ship, Shot};

pub(crate) use self::attribution::Attribution;

/// A ship, and whether it is taken to be wounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Case {
    pub ship: Ship,
    pub is_wounded: bool,
}

impl Case {
    #[inline(always)]
    pub(crate) fn unfound(ship: Ship) -> Self {
        Self { ship, is_wounded: false }
    }

    #[inline(always)]
    pub(crate) fn wounded(ship: Ship) -> Self {
        Self { ship, is_wounded: true }
    }

    #[inline(always)]
    pub(crate) fn both(ship: Ship) -> [Self; 2] {
        [Self::unfound(ship), Self::wounded(ship)]
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        2 * self.ship.index() + usize::from(self.is_wounded)
    }
}

/// A placement that no shot has ruled out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PossiblePlacement {
    pub placement: Placement,
    pub weight: f32,
}

impl PossiblePlacement {
    #[inline]
    pub(crate) fn covers(&self, cell: Cell) -> bool {
        self.placement.cells().any(|own| own == cell)
    }

    /// Multiplies the weight, but keeps it in the range in which `f32` can still add and multiply it.
    pub(crate) fn scale(&mut self, factor: f32) {
        self.weight = (self.weight * factor).clamp(1e-12, 1e12);
    }

    /// The numbers of its cells. The length is an argument so that [`unrolled`] can make it a constant.
    #[inline(always)]
    pub(crate) fn cells(self, length: usize) -> impl Iterator<Item = usize> {
        (0..length).map(move |along| self.placement.first.index() + along * usize::from(self.placement.step))
    }

    /// The numbers of its cells after the first.
    #[inline(always)]
    pub(crate) fn later_cells(self, length: usize) -> impl Iterator<Item = usize> {
        (1..length).map(move |along| self.placement.first.index() + along * usize::from(self.placement.step))
    }
}

/// Calls `work` with `length`, as a constant for the lengths that have the most placements.
#[inline(always)]
pub(crate) fn unrolled<R>(length: usize, work: impl FnOnce(usize) -> R) -> R {
    match length {
        2 => work(2),
        3 => work(3),
        4 => work(4),
        5 => work(5),
        6 => work(6),
        _ => work(length),
    }
}

/// The hunter's belief state: the possible placements of each ship, with their weights.
#[derive(Clone, Debug)]
pub(crate) struct Belief {
    /// Each ship has its unfound placements, and then its wounded ones.
    placements: Vec<[Vec<PossiblePlacement>; 2]>,
    /// For each ship, the first that had the same placements with the same weights.
    first_twins: [u8; MAX_SHIPS],
}

impl Belief {
    /// The belief before the first shot.
    pub(crate) fn new(rules: &Rules, mut weight: impl FnMut(Ship, Placement) -> f32) -> Self {
        let mut placements: Vec<[Vec<_>; 2]> = Vec::new();
        let mut first_twins = [0; MAX_SHIPS];
        for ship in rules.ships() {
            let weigh = |placement| PossiblePlacement { placement, weight: weight(ship, placement) };
            let own = [rules.placements(rules.length(ship)).map(weigh).collect(), Vec::new()];
            first_twins[ship.index()] = placements.iter().take_while(|&other| *other != own).count() as u8;
            placements.push(own);
        }
        Self { placements, first_twins }
    }

    /// The belief before the first shot, if every placement weighs the same.
    pub(crate) fn uniform(rules: &Rules) -> Self {
        Self::new(rules, |_, _| 1.0)
    }

    #[inline(always)]
    pub(crate) fn placements(&self, case: Case) -> &[PossiblePlacement] {
        &self.placements[case.ship.index()][usize::from(case.is_wounded)]
    }

    /// The ship's unfound placements, and then its wounded ones.
    #[inline(always)]
    pub(crate) fn all_placements(&self, ship: Ship) -> impl Iterator<Item = &PossiblePlacement> + Clone {
        self.placements[ship.index()].iter().flatten()
    }

    /// Every placement, with its ship. A change of weights must treat twins alike.
    pub(crate) fn placements_mut(&mut self) -> impl Iterator<Item = (Ship, &mut PossiblePlacement)> {
        let ships = self.placements.iter_mut().zip((0..).map(Ship));
        ships.flat_map(|(cases, ship)| cases.iter_mut().flatten().map(move |possible| (ship, possible)))
    }

    /// The cases that the ships afloat have placements for, shortest ship first.
    #[inline(always)]
    pub(crate) fn cases(&self, sea: &Sea) -> impl Iterator<Item = Case> + Clone {
        sea.afloat().flat_map(Case::both).filter(|&case| !self.placements(case).is_empty())
    }

    /// The ships that are afloat, or that sank over a hit which is still unnamed. The others are *settled*.
    pub(crate) fn unsettled(&self, sea: &Sea) -> impl Iterator<Item = Ship> + Clone {
        let is_unnamed = |cell| sea.mark(cell) == Mark::Hit(Ship::UNNAMED);
        sea.rules().ships().filter(move |&ship| {
            let first = self.placements(Case::wounded(ship)).first();
            is_afloat(sea, ship) || first.is_some_and(|possible| possible.placement.cells().any(is_unnamed))
        })
    }

    /// The set of ships that nothing tells from this one, itself included, with a bit for each.
    ///
    /// Twins are numbered in the order of their first hits on the sea. So if one of two is known to be wounded, the
    /// second is known to be unfound, where otherwise each would be half of both.
    pub(crate) fn twins(&self, sea: &Sea, ship: Ship) -> u16 {
        let is_twin = |other: &Ship| {
            let began_alike = self.first_twins[other.index()] == self.first_twins[ship.index()];
            began_alike && sea.hits(*other) + sea.hits(ship) == 0
        };
        sea.rules().ships().filter(is_twin).fold(1 << ship.0, |twins, twin| twins | 1 << twin.0)
    }

    /// Takes in a shot, which `sea` has recorded.
    pub(crate) fn record(&mut self, sea: &Sea, shot: Shot) {
        let reveal = sea.rules().reveal();
        for (ship, [unfound, wounded]) in sea.rules().ships().zip(&mut self.placements) {
            let length = sea.rules().length(ship);
            if shot.ship == Some(ship) {
                wounded.append(unfound);
                retain_by_cell(wounded, length, shot.cell, true);
            } else if shot.ship == Some(Ship::UNNAMED) {
                wounded.extend(unfound.extract_if(.., |possible| possible.covers(shot.cell)));
            } else {
                retain_by_cell(unfound, length, shot.cell, false);
                retain_by_cell(wounded, length, shot.cell, false);
            }
            if reveal == Reveal::Sunk && shot.ship.is_some() {
                wounded.retain(|possible| agrees_with_sinkings(sea, ship, possible.placement));
            }
        }
    }
}

#[inline(always)]
fn is_afloat(sea: &Sea, ship: Ship) -> bool {
    sea.hits(ship) < sea.rules().length(ship)
}

/// Whether the placement avoids the cells of other ships, and has a cell left to shoot just if its ship is afloat.
fn agrees_with_sinkings(sea: &Sea, ship: Ship, placement: Placement) -> bool {
    let mut marks = placement.cells().map(|cell| sea.mark(cell));
    let is_foreign = |mark| matches!(mark, Mark::Hit(owner) if owner != ship && owner != Ship::UNNAMED);
    if marks.clone().any(is_foreign) {
        return false;
    }
    let has_cell_left = marks.any(|mark| mark == Mark::Unknown);
    has_cell_left == is_afloat(sea, ship)
}

/// Keeps the placements that cover `cell`, or those that do not.
fn retain_by_cell(placements: &mut Vec<PossiblePlacement>, length: usize, cell: Cell, covering: bool) {
    let mut kept = 0;
    unrolled(
        length,
        #[inline(always)]
        |length| {
            for index in 0..placements.len() {
                let possible = placements[index];
                placements[kept] = possible;
                let covers = possible.cells(length).fold(false, |covers, own| covers | (own == cell.index()));
                kept += usize::from(covers == covering);
            }
        },
    );
    placements.truncate(kept);
}
