//! The placements that each ship still has, and how much each weighs before the other ships are considered.

use ringside_sdk::battleship::{Cell, Placement, Rules, Sea, Ship, Shot};

use super::prior::{Prior, Touching};

/// A placement that no shot has ruled out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Berth {
    pub placement: Placement,
    pub weight: f32,
}

impl Berth {
    #[inline]
    pub(super) fn covers(&self, cell: Cell) -> bool {
        self.placement.cells().any(|own| own == cell)
    }

    /// The numbers of its cells. The length is an argument so that [`unrolled`] can make it a constant.
    #[inline(always)]
    pub(super) fn cells(self, length: usize) -> impl Iterator<Item = usize> {
        (0..length).map(move |along| self.placement.first.index() + along * usize::from(self.placement.step))
    }

    /// The same without the first.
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

#[derive(Clone, Debug)]
pub(super) struct Belief {
    berths: Vec<Vec<Berth>>,
    touching: Touching,
}

impl Belief {
    /// The belief before the first shot. Without a prior, every placement weighs the same.
    pub(super) fn new(rules: &Rules, prior: Option<&Prior>) -> Self {
        let berths = |ship| {
            let weigh =
                |placement| Berth { placement, weight: prior.map_or(1.0, |prior| prior.weight(ship, placement)) };
            rules.placements(rules.length(ship)).map(weigh).collect()
        };
        let touching = prior.map_or(Touching::INDIFFERENT, |prior| prior.touching);
        Self { berths: rules.ships().map(berths).collect(), touching }
    }

    pub(super) fn berths(&self, ship: Ship) -> &[Berth] {
        &self.berths[ship.index()]
    }

    /// Takes in a shot, which `sea` has recorded.
    pub(super) fn record(&mut self, sea: &Sea, shot: Shot) {
        for (ship, berths) in sea.rules().ships().zip(&mut self.berths) {
            keep_those(berths, sea.rules().length(ship), shot.cell, shot.ship == Some(ship));
        }
        if let Some(hit) = shot.ship.filter(|_| self.touching != Touching::INDIFFERENT) {
            let others = self.berths.iter_mut().enumerate().filter(|&(ship, _)| ship != hit.index());
            self.touching.reweigh(sea, hit, shot.cell, others.flat_map(|(_, berths)| berths));
        }
    }
}

/// Keeps the berths that cover `cell`, or those that do not.
fn keep_those(berths: &mut Vec<Berth>, length: usize, cell: Cell, covering: bool) {
    let mut kept = 0;
    unrolled(
        length,
        #[inline(always)]
        |length| {
            for index in 0..berths.len() {
                let berth = berths[index];
                berths[kept] = berth;
                let covers = berth.cells(length).fold(false, |covers, own| covers | (own == cell.index()));
                kept += usize::from(covers == covering);
            }
        },
    );
    berths.truncate(kept);
}
