//! The placements that each ship still has, and how much each weighs before the other ships are considered.

use ringside_sdk::battleship::{Cell, Placement, Rules, Sea, Ship, Shot};

use super::prior::{ContactFactors, Prior};

/// A placement that no shot has ruled out.
#[derive(Clone, Copy, Debug)]
pub(super) struct PossiblePlacement {
    pub placement: Placement,
    pub weight: f32,
}

impl PossiblePlacement {
    #[inline]
    pub(super) fn covers(&self, cell: Cell) -> bool {
        self.placement.cells().any(|own| own == cell)
    }

    /// The numbers of its cells. The length is an argument so that [`unrolled`] can make it a constant.
    #[inline(always)]
    pub(super) fn cells(self, length: usize) -> impl Iterator<Item = usize> {
        (0..length).map(move |along| self.placement.first.index() + along * usize::from(self.placement.step))
    }

    /// The numbers of its cells after the first.
    #[inline(always)]
    pub(super) fn later_cells(self, length: usize) -> impl Iterator<Item = usize> {
        (1..length).map(move |along| self.placement.first.index() + along * usize::from(self.placement.step))
    }
}

/// Calls `work` with `length`, as a constant for the lengths that have the most placements.
#[inline(always)]
pub(super) fn unrolled<R>(length: usize, work: impl FnOnce(usize) -> R) -> R {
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
pub(super) struct Belief {
    placements: Vec<Vec<PossiblePlacement>>,
    contact_factors: ContactFactors,
}

impl Belief {
    /// The belief before the first shot. Without a prior, every placement weighs the same.
    pub(super) fn new(rules: &Rules, prior: Option<&Prior>) -> Self {
        let placements = |ship| {
            let weigh = |placement| PossiblePlacement {
                placement,
                weight: prior.map_or(1.0, |prior| prior.weight(ship, placement)),
            };
            rules.placements(rules.length(ship)).map(weigh).collect()
        };
        let contact_factors = prior.map_or(ContactFactors::INDIFFERENT, |prior| prior.contact_factors);
        Self { placements: rules.ships().map(placements).collect(), contact_factors }
    }

    pub(super) fn placements(&self, ship: Ship) -> &[PossiblePlacement] {
        &self.placements[ship.index()]
    }

    /// Takes in a shot, which `sea` has recorded.
    pub(super) fn record(&mut self, sea: &Sea, shot: Shot) {
        for (ship, placements) in sea.rules().ships().zip(&mut self.placements) {
            retain_by_cell(placements, sea.rules().length(ship), shot.cell, shot.ship == Some(ship));
        }
        if let Some(hit) = shot.ship.filter(|_| self.contact_factors != ContactFactors::INDIFFERENT) {
            let others = self.placements.iter_mut().enumerate().filter(|&(ship, _)| ship != hit.index());
            self.contact_factors.reweigh(sea, hit, shot.cell, others.flat_map(|(_, placements)| placements));
        }
    }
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
