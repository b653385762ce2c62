//! A rough way to share out the unnamed hits, for when their explanations are too many to sum.
//!
//! It takes the ships to be independent, and scales up the placements over each hit in turn, until one ship is expected
//! there.

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Sea};

use super::attribution::Shares;
use super::{Belief, Case};

const ROUNDS: usize = 12;
/// One step scales a weight by at most this factor, either way.
const LONGEST_STEP: f64 = 100.0;

/// Turns the weights in `shares` into chances.
pub(super) fn weigh(belief: &Belief, sea: &Sea, hits: &[Cell], shares: &mut Shares) {
    let mut unfound = shares.unfound.map(f64::from);
    let mut wounded: [Vec<f64>; MAX_SHIPS] =
        shares.wounded.each_ref().map(|weights| weights.iter().copied().map(f64::from).collect());
    let mut over_cell = vec![Vec::new(); sea.rules().cell_count()];
    for ship in belief.unsettled(sea) {
        for (index, possible) in belief.placements(Case::wounded(ship)).iter().enumerate() {
            possible.placement.cells().for_each(|cell| over_cell[cell.index()].push((ship.index(), index)));
        }
    }
    normalise(&mut unfound, &mut wounded);
    for _ in 0..ROUNDS {
        let mut totals = [1.0; MAX_SHIPS];
        for over in hits.iter().map(|hit| &over_cell[hit.index()]) {
            let expected: f64 = over.iter().map(|&(ship, index)| wounded[ship][index] / totals[ship]).sum();
            let factor = (1.0 / expected).clamp(1.0 / LONGEST_STEP, LONGEST_STEP);
            for &(ship, index) in over {
                totals[ship] += wounded[ship][index] * (factor - 1.0);
                wounded[ship][index] *= factor;
            }
        }
        normalise(&mut unfound, &mut wounded);
    }
    shares.unfound = unfound.map(|chance| chance as f32);
    for (shares, chances) in shares.wounded.iter_mut().zip(wounded) {
        shares.iter_mut().zip(chances).for_each(|(share, chance)| *share = chance as f32);
    }
}

/// Scales each ship's weights to a sum of 1.
fn normalise(unfound: &mut [f64], wounded: &mut [Vec<f64>]) {
    for (unfound, wounded) in unfound.iter_mut().zip(wounded) {
        let total = (*unfound + wounded.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
        *unfound /= total;
        wounded.iter_mut().for_each(|weight| *weight /= total);
    }
}
