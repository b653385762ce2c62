//! What a file of practice boards shows of how their source places ships.

mod contact;
mod fit;
mod practice;

use std::collections::BTreeMap;

use ringside_sdk::battleship::{Cell, Layout, Mark, Placement, Rules, Sea, Ship, Shot};

pub(super) use self::contact::ContactFactors;
use self::contact::{Contact, ContactMap};
use crate::belief::Belief;

#[derive(Debug)]
pub(super) struct Prior {
    rules: Rules,
    /// The weight of each placement, keyed by its ship, first cell and step.
    weights: BTreeMap<(Ship, Cell, u8), f32>,
    pub contact_factors: ContactFactors,
}

impl Prior {
    /// A prior for each set of rules that the file's boards could have.
    pub(super) fn learn(data: &[u8]) -> Result<Vec<Self>, String> {
        let learn = |layouts: &Vec<Layout>| {
            let rules = *layouts[0].rules();
            let (entries, contact_factors) = fit::fit(&rules, layouts);
            let weigh = |entry: &fit::PlacementStats| {
                ((entry.ship, entry.placement.first, entry.placement.step), entry.weight as f32)
            };
            Self { rules, weights: entries.iter().map(weigh).collect(), contact_factors }
        };
        Ok(practice::read(data)?.iter().map(learn).collect())
    }

    /// Picks a prior that was learnt on a sea of this size with ships of these lengths, and if possible the same
    /// directions. Otherwise a rule against diagonals would pass for a habit, and bring chance differences in with it.
    pub(super) fn choose<'a>(priors: &'a [Self], rules: &Rules) -> Option<&'a Self> {
        let suitable = priors.iter().filter(|prior| describe(&prior.rules) == describe(rules));
        suitable.min_by_key(|prior| prior.rules.diagonal() != rules.diagonal())
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(super) fn weight(&self, ship: Ship, placement: Placement) -> f32 {
        self.weights.get(&(ship, placement.first, placement.step)).copied().unwrap_or(1.0)
    }
}

/// A sea's size and the lengths of its ships, in words.
pub(super) fn describe(rules: &Rules) -> String {
    let lengths: Vec<_> = rules.ships().map(|ship| rules.length(ship).to_string()).collect();
    format!("{}x{} with ships of {} cells", rules.rows(), rules.cols(), lengths.join(", "))
}

impl ContactFactors {
    /// Reweighs the placements beside a new hit, which `sea` and `belief` have recorded. A placement that does not
    /// cover a hit is in contact with the ship that does. Unnamed hits count as one ship.
    pub(super) fn reweigh(self, sea: &Sea, shot: Shot, belief: &mut Belief) {
        let Some(owner) = shot.ship.filter(|_| self != Self::INDIFFERENT) else { return };
        let rules = sea.rules();
        let is_owners = |cell| sea.mark(cell) == Mark::Hit(owner);
        let earlier: Vec<_> = rules.cells().filter(|&cell| cell != shot.cell && is_owners(cell)).collect();
        let before = ContactMap::around(rules, earlier.iter().copied());
        let added = ContactMap::around(rules, [shot.cell].into_iter());
        for (_, possible) in belief.placements_mut().filter(|&(ship, _)| ship != owner) {
            let now = added.contact(possible.placement);
            if matches!(now, Contact::Apart | Contact::Overlap) {
                continue;
            }
            let mut was = before.contact(possible.placement);
            if was == Contact::Overlap {
                let foreign = earlier.iter().copied().filter(|&cell| !possible.covers(cell));
                was = ContactMap::around(rules, foreign).contact(possible.placement);
            }
            possible.scale(self.factor(now.max(was)) / self.factor(was));
        }
    }
}
