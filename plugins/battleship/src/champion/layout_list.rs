//! Lists every way in which the unsettled ships can lie together, once there are few.

use ringside_sdk::battleship::{Cell, Placement, Reveal, Sea, Ship};

use crate::belief::{Attribution, Belief, Case};

/// Giving the hits to ships can lead nowhere. This many placements may be tried for each combination that is allowed.
const TRIES: usize = 8;

/// One of the placements in a belief.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub case: Case,
    pub index: u16,
}

impl Choice {
    pub(super) fn placement(self, belief: &Belief) -> Placement {
        belief.placements(self.case)[usize::from(self.index)].placement
    }
}

#[derive(Debug)]
pub(super) struct LayoutList {
    pub ships: Vec<Ship>,
    /// Each ship's placement, for one layout after another.
    choices: Vec<Choice>,
    weights: Vec<f64>,
}

/// A layout that is being put together.
struct Draft<'a> {
    belief: &'a Belief,
    sea: &'a Sea,
    hits: &'a [Cell],
    list: LayoutList,
    /// This goes in the order of the list's ships.
    chosen: Vec<Option<Choice>>,
    taken: Vec<bool>,
    tries_left: usize,
}

impl LayoutList {
    /// Lists the layouts, unless that would mean trying more than `most` combinations, or none of them fits. Where hits
    /// are unnamed, the attribution must be up to date.
    pub(super) fn enumerate(belief: &Belief, sea: &Sea, attribution: &Attribution, most: usize) -> Option<Self> {
        let hits = if sea.rules().reveal() == Reveal::Ship {
            let within =
                |product: usize, case| product.checked_mul(belief.placements(case).len()).filter(|&all| all <= most);
            belief.cases(sea).try_fold(1, within)?;
            &[]
        } else {
            attribution.layouts.filter(|&layouts| layouts <= most as f64)?;
            &attribution.hits[..]
        };
        let list = Self { ships: belief.unsettled(sea).collect(), choices: Vec::new(), weights: Vec::new() };
        let chosen = vec![None; list.ships.len()];
        let taken = vec![false; sea.rules().cell_count()];
        let mut draft = Draft { belief, sea, hits, list, chosen, taken, tries_left: most.saturating_mul(TRIES) };
        draft.extend(1.0)?;
        let mut list = draft.list;
        let total: f64 = list.weights.iter().sum();
        list.weights.iter_mut().for_each(|weight| *weight /= total);
        (total > 0.0).then_some(list)
    }

    /// Each layout's placements, in the order of `ships`, and its chance.
    pub(super) fn layouts(&self) -> impl ExactSizeIterator<Item = (&[Choice], f32)> {
        self.choices.chunks(self.ships.len()).zip(self.weights.iter().map(|&weight| weight as f32))
    }
}

impl Draft<'_> {
    /// Places ships over the hits, and then the rest. It gives `None` once it is out of tries.
    fn extend(&mut self, weight: f64) -> Option<()> {
        if let Some(&hit) = self.hits.iter().find(|hit| !self.taken[hit.index()]) {
            return self.cover(hit, weight);
        }
        let Some(rank) = self.chosen.iter().position(Option::is_none) else {
            self.list.choices.extend(self.chosen.iter().flatten());
            self.list.weights.push(weight);
            return Some(());
        };
        Case::both(self.list.ships[rank]).into_iter().try_for_each(|case| self.place(rank, case, None, weight))
    }

    /// Tries each ship that is left over the hit. The first of some twins stands for them all.
    fn cover(&mut self, hit: Cell, weight: f64) -> Option<()> {
        let left = self.list.ships.iter().zip(&self.chosen).filter(|(_, chosen)| chosen.is_none());
        let left: u16 = left.map(|(ship, _)| 1 << ship.0).sum();
        for rank in 0..self.chosen.len() {
            let ship = self.list.ships[rank];
            let twins = self.belief.twins(self.sea, ship) & left;
            if twins.trailing_zeros() == ship.0.into() {
                self.place(rank, Case::wounded(ship), Some(hit), weight * f64::from(twins.count_ones()))?;
            }
        }
        Some(())
    }

    fn place(&mut self, rank: usize, case: Case, over: Option<Cell>, weight: f64) -> Option<()> {
        for (possible, index) in self.belief.placements(case).iter().zip(0..) {
            let cells = possible.placement.cells();
            if cells.clone().any(|cell| self.taken[cell.index()]) || over.is_some_and(|hit| !possible.covers(hit)) {
                continue;
            }
            self.tries_left = self.tries_left.checked_sub(usize::from(over.is_some()))?;
            cells.clone().for_each(|cell| self.taken[cell.index()] = true);
            self.chosen[rank] = Some(Choice { case, index });
            self.extend(weight * f64::from(possible.weight))?;
            self.chosen[rank] = None;
            cells.for_each(|cell| self.taken[cell.index()] = false);
        }
        Some(())
    }
}
