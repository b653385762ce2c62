//! Lists every way in which the ships afloat can lie together, once there are few.

use ringside_sdk::battleship::{Sea, Ship};

use super::belief::Belief;

#[derive(Debug)]
pub(super) struct LayoutList {
    pub ships: Vec<Ship>,
    /// The index of each ship's placement, for one layout after another.
    placements: Vec<u16>,
    weights: Vec<f64>,
}

impl LayoutList {
    /// Lists the layouts, unless that would mean trying more than `most` combinations, or none of them fits.
    pub(super) fn enumerate(belief: &Belief, sea: &Sea, most: usize) -> Option<Self> {
        let within =
            |product: usize, ship| product.checked_mul(belief.placements(ship).len()).filter(|&all| all <= most);
        sea.afloat().try_fold(1, within)?;
        let mut layout_list = Self { ships: sea.afloat().collect(), placements: Vec::new(), weights: Vec::new() };
        layout_list.extend(belief, &mut Vec::new(), &mut vec![false; sea.rules().cell_count()], 1.0);
        let total: f64 = layout_list.weights.iter().sum();
        layout_list.weights.iter_mut().for_each(|weight| *weight /= total);
        (total > 0.0).then_some(layout_list)
    }

    /// Each layout's placements, in the order of `ships`, and its chance.
    pub(super) fn layouts(&self) -> impl ExactSizeIterator<Item = (&[u16], f32)> {
        self.placements.chunks(self.ships.len()).zip(self.weights.iter().map(|&weight| weight as f32))
    }

    fn extend(&mut self, belief: &Belief, chosen: &mut Vec<u16>, taken: &mut [bool], weight: f64) {
        let Some(&ship) = self.ships.get(chosen.len()) else {
            self.placements.extend_from_slice(chosen);
            self.weights.push(weight);
            return;
        };
        for (possible, number) in belief.placements(ship).iter().zip(0..) {
            if possible.placement.cells().any(|cell| taken[cell.index()]) {
                continue;
            }
            possible.placement.cells().for_each(|cell| taken[cell.index()] = true);
            chosen.push(number);
            self.extend(belief, chosen, taken, weight * f64::from(possible.weight));
            chosen.pop();
            possible.placement.cells().for_each(|cell| taken[cell.index()] = false);
        }
    }
}
