//! Lists every way in which the unsettled ships can lie together, once there are few.

use ringside_sdk::battleship::{Cell, Mark, Placement, Reveal, Sea, Ship};

use crate::belief::{Attribution, Belief, Case};

/// Giving the hits to ships can lead nowhere. So many hits may be tried for each combination that is allowed.
const TRIES: usize = 4;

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

/// A placement that may lie over an unnamed hit, and over no earlier one.
#[derive(Clone, Copy)]
struct Claim {
    hit: Cell,
    rank: usize,
    choice: Choice,
    twins: u16,
}

/// A layout that is being put together.
struct Draft<'a> {
    belief: &'a Belief,
    hits: &'a [Cell],
    /// These go in the order of their hits.
    claims: &'a [Claim],
    list: LayoutList,
    /// This goes in the order of the list's ships.
    chosen: Vec<Choice>,
    /// The ships that have no place yet, with a bit for each.
    unplaced: u16,
    taken: Vec<bool>,
    tries_left: usize,
}

impl LayoutList {
    /// Lists the layouts, unless that would mean trying more than `most` combinations, or none of them fits. Where hits
    /// are unnamed, the attribution must be up to date.
    pub(super) fn enumerate(belief: &Belief, sea: &Sea, attribution: &Attribution, most: usize) -> Option<Self> {
        let is_named = sea.rules().reveal() == Reveal::Ship;
        let has_few = if is_named {
            let times =
                |product: usize, case| product.checked_mul(belief.placements(case).len()).filter(|&all| all <= most);
            belief.cases(sea).try_fold(1, times).is_some()
        } else {
            attribution.layouts.is_some_and(|layouts| layouts <= most as f64)
        };
        if !has_few {
            return None;
        }
        let hits: &[Cell] = if is_named { &[] } else { &attribution.hits };
        let ships: Vec<_> = belief.unsettled(sea).collect();
        let claims = if hits.is_empty() { Vec::new() } else { claims(belief, sea, attribution, &ships) };
        let mut draft = Draft {
            belief,
            hits,
            claims: &claims,
            chosen: ships.iter().map(|&ship| Choice { case: Case::unfound(ship), index: 0 }).collect(),
            unplaced: ships.iter().map(|ship| 1 << ship.0).sum(),
            list: Self { ships, choices: Vec::new(), weights: Vec::new() },
            taken: vec![false; sea.rules().cell_count()],
            tries_left: most.saturating_mul(TRIES),
        };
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

/// The wounded placements that some explanation of the hits uses.
fn claims(belief: &Belief, sea: &Sea, attribution: &Attribution, ships: &[Ship]) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (rank, &ship) in ships.iter().enumerate() {
        let twins = belief.twins(sea, ship);
        let chances = attribution.shares.wounded[ship.index()].iter().zip(0..);
        for (_, index) in chances.filter(|&(&chance, _)| chance > 0.0) {
            let choice = Choice { case: Case::wounded(ship), index };
            let hit = choice.placement(belief).cells().find(|&cell| sea.mark(cell) == Mark::Hit(Ship::UNNAMED));
            claims.extend(hit.map(|hit| Claim { hit, rank, choice, twins }));
        }
    }
    claims.sort_by_key(|claim| claim.hit);
    claims
}

impl Draft<'_> {
    /// Places ships over the hits, and then the rest. It gives `None` once it is out of tries.
    fn extend(&mut self, weight: f64) -> Option<()> {
        if let Some(&hit) = self.hits.iter().find(|hit| !self.taken[hit.index()]) {
            return self.cover(hit, weight);
        }
        let Some(rank) = self.list.ships.iter().position(|ship| self.unplaced >> ship.0 & 1 != 0) else {
            self.list.choices.extend_from_slice(&self.chosen);
            self.list.weights.push(weight);
            return Some(());
        };
        for case in Case::both(self.list.ships[rank]) {
            // The unnamed hits all have their ships by now, so any other ship is unfound.
            if case.is_wounded && !self.hits.is_empty() {
                continue;
            }
            for index in 0..self.belief.placements(case).len() as u16 {
                self.place(rank, Choice { case, index }, weight)?;
            }
        }
        Some(())
    }

    /// Tries each ship that is left over the hit. The first of some twins stands for them all.
    fn cover(&mut self, hit: Cell, weight: f64) -> Option<()> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        let first = self.claims.partition_point(|claim| claim.hit < hit);
        for claim in self.claims[first..].iter().take_while(|claim| claim.hit == hit) {
            let twins = claim.twins & self.unplaced;
            if twins.trailing_zeros() == claim.choice.case.ship.0.into() {
                self.place(claim.rank, claim.choice, weight * f64::from(twins.count_ones()))?;
            }
        }
        Some(())
    }

    /// Goes on from this placement, unless another is in its way.
    #[inline(always)]
    fn place(&mut self, rank: usize, choice: Choice, weight: f64) -> Option<()> {
        let possible = self.belief.placements(choice.case)[usize::from(choice.index)];
        let cells = possible.placement.cells();
        if cells.clone().any(|cell| self.taken[cell.index()]) {
            return Some(());
        }
        cells.clone().for_each(|cell| self.taken[cell.index()] = true);
        self.chosen[rank] = choice;
        self.unplaced ^= 1 << choice.case.ship.0;
        self.extend(weight * f64::from(possible.weight))?;
        self.unplaced ^= 1 << choice.case.ship.0;
        cells.for_each(|cell| self.taken[cell.index()] = false);
        Some(())
    }
}
