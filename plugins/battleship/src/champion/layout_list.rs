//! Lists every way in which the ships afloat can lie together, once there are few.

use ringside_sdk::battleship::{Sea, Ship};

use super::belief::Belief;

#[derive(Debug)]
pub(super) struct Census {
    pub ships: Vec<Ship>,
    /// Layout after layout, the number of each ship's berth.
    berths: Vec<u16>,
    weights: Vec<f64>,
}

impl Census {
    /// `None` if that would mean trying more than `most` combinations, or if none of them fits.
    pub(super) fn take(belief: &Belief, sea: &Sea, most: usize) -> Option<Self> {
        let within = |product: usize, ship| product.checked_mul(belief.berths(ship).len()).filter(|&all| all <= most);
        sea.afloat().try_fold(1, within)?;
        let mut census = Self { ships: sea.afloat().collect(), berths: Vec::new(), weights: Vec::new() };
        census.extend(belief, &mut Vec::new(), &mut vec![false; sea.rules().cell_count()], 1.0);
        let total: f64 = census.weights.iter().sum();
        census.weights.iter_mut().for_each(|weight| *weight /= total);
        (total > 0.0).then_some(census)
    }

    /// Each layout's berths, in the order of `ships`, and its chance.
    pub(super) fn layouts(&self) -> impl ExactSizeIterator<Item = (&[u16], f32)> {
        self.berths.chunks(self.ships.len()).zip(self.weights.iter().map(|&weight| weight as f32))
    }

    fn extend(&mut self, belief: &Belief, chosen: &mut Vec<u16>, taken: &mut [bool], weight: f64) {
        let Some(&ship) = self.ships.get(chosen.len()) else {
            self.berths.extend_from_slice(chosen);
            self.weights.push(weight);
            return;
        };
        for (berth, number) in belief.berths(ship).iter().zip(0..) {
            if berth.placement.cells().any(|cell| taken[cell.index()]) {
                continue;
            }
            berth.placement.cells().for_each(|cell| taken[cell.index()] = true);
            chosen.push(number);
            self.extend(belief, chosen, taken, weight * f64::from(berth.weight));
            chosen.pop();
            berth.placement.cells().for_each(|cell| taken[cell.index()] = false);
        }
    }
}
