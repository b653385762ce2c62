//! What a file of practice boards shows of how their source places ships.

mod contact;
mod fit;
mod practice;

use std::collections::BTreeMap;

use ringside_sdk::battleship::{Cell, Layout, Mark, Placement, Rules, Sea, Ship};

pub(super) use self::contact::Touching;
use self::contact::{Contact, Halo};
use super::belief::Berth;

/// Repeated factors must not take a weight out of the range in which `f32` can still add and multiply it.
const WEIGHTS: std::ops::RangeInclusive<f32> = 1e-12..=1e12;

#[derive(Debug)]
pub(super) struct Prior {
    rules: Rules,
    /// By ship, first cell and step.
    weights: BTreeMap<(Ship, Cell, u8), f32>,
    pub touching: Touching,
}

impl Prior {
    /// A prior for each set of rules that the file's boards could have.
    pub(super) fn learn(data: &[u8]) -> Result<Vec<Self>, String> {
        let learn = |layouts: &Vec<Layout>| {
            let rules = *layouts[0].rules();
            let (sites, touching) = fit::fit(&rules, layouts);
            let weigh = |site: &fit::Site| ((site.ship, site.placement.first, site.placement.step), site.weight as f32);
            Self { rules, weights: sites.iter().map(weigh).collect(), touching }
        };
        Ok(practice::read(data)?.iter().map(learn).collect())
    }

    /// One that was learnt on a sea of this size with ships of these lengths, and if possible the same directions.
    /// Otherwise a rule against diagonals would pass for a habit, and bring chance differences in with it.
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

impl Touching {
    /// Reweighs other ships' berths for their contact with `ship`, which `sea` shows newly hit at `cell`.
    pub(super) fn reweigh<'a>(self, sea: &Sea, ship: Ship, cell: Cell, berths: impl Iterator<Item = &'a mut Berth>) {
        let earlier = sea.rules().cells().filter(|&other| other != cell && sea.mark(other) == Mark::Hit(ship));
        let before = Halo::around(sea.rules(), earlier);
        let added = Halo::around(sea.rules(), [cell].into_iter());
        for berth in berths {
            let now = added.contact(berth.placement);
            if now != Contact::Apart {
                let was = before.contact(berth.placement);
                let weight = berth.weight * self.factor(now.max(was)) / self.factor(was);
                berth.weight = weight.clamp(*WEIGHTS.start(), *WEIGHTS.end());
            }
        }
    }
}
