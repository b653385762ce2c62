//! The luck of a hunt. docs/statistics.md has the method.
//!
//! Given where the other ships lie, a ship is equally likely to lie in each placement that avoids them and agrees with
//! the shots so far. That gives each shot an exact chance of hitting it. The shot's *surprise* is 1 for a hit or 0 for a
//! miss, less that chance, and so has a mean of 0.
//!
//! One rule keeps every figure here unbiased: what multiplies a ship's surprise may depend on the earlier shots and on
//! the other ships, but never on where that ship lies.

mod history;
mod search_model;
mod terms;
#[cfg(test)]
mod tests;
mod wagers;

use ringside_sdk::battleship::{Placement, PlacementSet, Rules, Ship};

use self::history::ShotHistory;
use self::search_model::SearchModel;
use self::terms::{ShipTerms, TERMS};
use self::wagers::Wagers;
use super::layout;
use crate::games::{GameLuck, LuckModel, WAGERS};

pub(super) struct HuntLuck {
    rules: Rules,
    /// Each ship's placements in an empty sea.
    placements: Vec<PlacementSet>,
    search: SearchModel,
}

/// A shot that may or may not hit one ship.
#[derive(Clone, Copy)]
struct Attempt {
    /// How many placements the ship had before the shot, and how many of them covered its cell.
    left: f32,
    over: f32,
    chance: f32,
    is_hit: bool,
}

impl Attempt {
    #[inline]
    fn surprise(self) -> f32 {
        f32::from(self.is_hit) - self.chance
    }
}

impl HuntLuck {
    pub fn new(rules: &Rules) -> Self {
        let placements = rules.ships().map(|ship| PlacementSet::new(rules, ship)).collect();
        Self { rules: *rules, placements, search: SearchModel::new(rules) }
    }

    /// Adds one ship's part to the terms, and gives the returns of the wagers on it.
    fn follow(&self, ship: Ship, fleet: &[Placement], history: &ShotHistory, sums: &mut [f32]) -> [f32; WAGERS] {
        let mut possible = self.placements[ship.index()].clone();
        let mut terms = ShipTerms::new(&self.rules, &self.search, ship, possible.count(), sums);
        let mut wagers = Wagers::new();
        for (_, placement) in fleet.iter().enumerate().filter(|&(other, _)| other != ship.index()) {
            for cell in placement.cells() {
                possible.record(cell, false);
            }
        }
        for shot in &history.shots {
            let left = possible.count();
            if left <= 1 {
                break;
            }
            let is_hit = shot.ship == Some(ship);
            let over = possible.record(shot.cell, is_hit);
            if 0 < over && over < left {
                let attempt =
                    Attempt { left: left as f32, over: over as f32, chance: over as f32 / left as f32, is_hit };
                terms.add(shot, attempt);
                wagers.add(shot, attempt);
            }
        }
        terms.finish();
        wagers.returns()
    }
}

impl LuckModel for HuntLuck {
    fn first_weights(&self) -> Vec<f64> {
        terms::first_weights(&self.rules)
    }

    fn measure(&self, deal: &[u32], moves: &[u32]) -> Option<GameLuck> {
        let fleet: Vec<_> = layout::ships(&self.rules, deal).map(|(_, placement)| placement).collect();
        let history = ShotHistory::new(&self.rules, &self.placements, &fleet, moves)?;
        let mut luck = GameLuck { terms: vec![0.0; TERMS], returns: [0.0; WAGERS] };
        for ship in self.rules.ships() {
            let returns = self.follow(ship, &fleet, &history, &mut luck.terms);
            // The ships' wagers are not independent, so the stake is split between them and not passed on.
            for (sum, of_ship) in luck.returns.iter_mut().zip(returns) {
                *sum += of_ship / fleet.len() as f32;
            }
        }
        Some(luck)
    }
}
