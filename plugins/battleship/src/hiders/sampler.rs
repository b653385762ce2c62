//! Draws layouts by a table of weights.
//!
//! It starts from a uniform layout, and offers each ship in turn a placement that is drawn by the placements' weights.
//! The weights of the contacts decide whether the ship moves (the Metropolis-Hastings method).

use ringside_sdk::battleship::{Layout, Placement, Rules, Ship};
use ringside_sdk::{Result, Rng};

use super::placer::{Habit, Placer};
use crate::hiding_weights::{HidingWeights, neighbours};

/// How many placements each ship is offered.
const OFFERS: usize = 40;
/// A weight of 1 is worth so many tickets in a draw.
const TICKETS: usize = 1 << 16;

pub(crate) struct Sampler {
    pub rules: Rules,
    weights: HidingWeights,
    /// Each ship's placements, each with the tickets that it and those before it hold.
    entries: Vec<Vec<(usize, Placement)>>,
    placer: Placer,
}

impl Sampler {
    pub(crate) fn new(rules: Rules, weights: HidingWeights) -> Self {
        let entries = |ship| {
            let mut total = 0;
            let enter = |placement| {
                total += tickets(weights.of(&rules, placement));
                (total, placement)
            };
            rules.placements(rules.length(ship)).map(enter).collect()
        };
        Self { rules, entries: rules.ships().map(entries).collect(), weights, placer: Placer::default() }
    }

    pub(crate) fn draw(&mut self, rng: &mut Rng) -> Result<Layout> {
        let rules = &self.rules;
        let start = self.placer.place(rules, Habit::None, rng)?;
        let mut placements: Vec<_> = rules.ships().map(|ship| start.placement(ship)).collect();
        let mut owners: Vec<_> = rules.cells().map(|cell| start.ship_at(cell)).collect();
        for ship in (0..OFFERS).flat_map(|_| rules.ships()) {
            let old = placements[ship.index()];
            let is_free = |new: &Placement| new.cells().all(|cell| owners[cell.index()].is_none_or(|own| own == ship));
            let Some(new) = self.offer(ship, rng).filter(is_free) else { continue };
            let chance = self.contact_weight(&owners, ship, new) / self.contact_weight(&owners, ship, old);
            if rng.below(TICKETS) < tickets(chance) {
                old.cells().for_each(|cell| owners[cell.index()] = None);
                new.cells().for_each(|cell| owners[cell.index()] = Some(ship));
                placements[ship.index()] = new;
            }
        }
        Ok(Layout::new(*rules, placements).ok_or("two ships came to share a cell")?)
    }

    fn offer(&self, ship: Ship, rng: &mut Rng) -> Option<Placement> {
        let entries = &self.entries[ship.index()];
        let ticket = rng.below(entries.last()?.0);
        entries.get(entries.partition_point(|&(total, _)| total <= ticket)).map(|&(_, placement)| placement)
    }

    /// The product of the weights of the contacts that the ship would have there.
    fn contact_weight(&self, owners: &[Option<Ship>], ship: Ship, placement: Placement) -> f32 {
        let around = placement.cells().flat_map(|cell| neighbours(&self.rules, cell));
        let others = around.filter_map(|cell| owners[cell.index()]).filter(|&other| other != ship);
        others.map(|other| self.weights.of_contact(&self.rules, ship, other)).product()
    }
}

fn tickets(weight: f32) -> usize {
    (TICKETS as f32 * weight) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hiding_weights::CLASSES;

    #[test]
    fn a_layouts_chance_goes_as_the_product_of_its_weights() {
        let rules = Rules::new(2, 3, false, &[('A', 2), ('B', 2)]).unwrap();
        let mut weights = HidingWeights::EVEN;
        weights.0[CLASSES..].fill(3.0);
        let mut sampler = Sampler::new(rules, weights);
        let mut rng = Rng::new(1);
        let middle_is_empty =
            |layout: &Layout| rules.cells().all(|cell| cell.0 % 3 != 1 || layout.ship_at(cell).is_none());
        let apart = (0..20_000).filter(|_| middle_is_empty(&sampler.draw(&mut rng).unwrap())).count();
        // Of the 11 pairs of placements, one has no contact, six have one, and four lie side by side with two.
        let expected = 20_000.0 / (1.0 + 6.0 * 3.0 + 4.0 * 9.0_f64);
        assert!((apart as f64 - expected).abs() < 4.0 * expected.sqrt(), "{apart} against {expected}");
    }
}
