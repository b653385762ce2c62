//! The luck of a hunt. docs/luck.md has the method.
//!
//! Given where the other ships lie, a ship is equally likely to lie in each placement that avoids them and agrees with
//! the shots so far. That gives each shot an exact chance of hitting it. The shot's *surprise* is 1 for a hit or 0 for a
//! miss, less that chance, and so has a mean of 0.
//!
//! One rule keeps every figure here unbiased: what multiplies a ship's surprise may depend on the earlier shots and on
//! the other ships, but never on where that ship lies. A hunter that is told less knows less, so this holds under every
//! `reveal`.

mod cells;
mod disguise;
mod history;
mod placements;
mod search_model;
mod terms;
#[cfg(test)]
mod tests;
mod wagers;

use std::sync::Arc;

use ringside_sdk::battleship::{Placement, PlacementSet, Reveal, Rules, Ship};
use wide::f32x8;

use self::cells::{FEW_WORDS, MOST_WORDS, WORD_CELLS};
use self::disguise::{Disguises, SeaTables};
use self::history::ShotHistory;
use self::placements::{LANES, Packed, Placements};
use self::search_model::SearchModel;
use self::terms::{GroupTerms, TERMS};
use self::wagers::Wagers;
use super::layout;
use crate::games::{GameLuck, LuckModel, WAGERS};

pub(super) fn model(rules: &Rules) -> Arc<dyn LuckModel> {
    if rules.rows().max(rules.cols()) <= Packed::SIDE {
        Arc::new(HuntLuck::<Packed>::new(rules))
    } else {
        Arc::new(HuntLuck::<Vec<PlacementSet>>::new(rules))
    }
}

struct HuntLuck<P> {
    rules: Rules,
    groups: Vec<Group<P>>,
    search: SearchModel,
    /// There are none where sinkings are told, since a hunter is then never long mistaken about which ships it has found.
    disguises: Option<Box<dyn Disguises>>,
}

/// Up to eight ships in a row of the fleet, whose figures are worked out side by side.
struct Group<P> {
    ships: Vec<Ship>,
    in_empty_sea: P,
}

impl<P> Group<P> {
    #[inline]
    fn lane_of(&self, ship: Ship) -> Option<usize> {
        ship.index().checked_sub(self.ships[0].index()).filter(|&lane| lane < LANES)
    }
}

/// What a shot meant for each ship of a group.
#[derive(Clone, Copy)]
struct Attempt {
    /// How many placements the ship had before the shot, and how many of them covered its cell.
    left: f32x8,
    over: f32x8,
    chance: f32x8,
    /// This is 1 for the ship that was hit, and otherwise 0.
    hit: f32x8,
}

impl Attempt {
    #[inline]
    fn surprise(self) -> f32x8 {
        self.hit - self.chance
    }
}

impl<P: Placements> HuntLuck<P> {
    fn new(rules: &Rules) -> Self {
        let ships: Vec<_> = rules.ships().collect();
        let group = |ships: &[Ship]| Group { ships: ships.into(), in_empty_sea: P::new(rules, ships) };
        let groups = ships.chunks(LANES).map(group).collect();
        let disguises: Option<Box<dyn Disguises>> = match rules.reveal() {
            Reveal::Ship | Reveal::Sunk => None,
            Reveal::Hit if rules.cell_count() <= FEW_WORDS * WORD_CELLS => {
                Some(Box::new(SeaTables::<FEW_WORDS>::new(rules)))
            }
            Reveal::Hit => Some(Box::new(SeaTables::<MOST_WORDS>::new(rules))),
        };
        Self { rules: *rules, groups, search: SearchModel::new(rules), disguises }
    }

    /// Adds a group's part to the terms, and gives the returns of the wagers on each of its ships.
    fn follow(
        &self,
        group: &Group<P>,
        fleet: &[Placement],
        history: &ShotHistory,
        sums: &mut [f32],
    ) -> [f32x8; WAGERS] {
        let mut possible = group.in_empty_sea.clone();
        let mut terms = GroupTerms::new(&self.rules, &self.search, &group.ships, possible.counts(), sums);
        let mut wagers = Wagers::new();
        // Each ship's chances take the other ships as known, so its placements must avoid them.
        for (ship, placement) in self.rules.ships().zip(fleet) {
            for cell in placement.cells() {
                possible.avoid(cell, group.lane_of(ship));
            }
        }
        let lanes = f32x8::from([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        for shot in &history.shots {
            // A lane with no ship must not divide by zero.
            let left = possible.counts().fast_max(f32x8::ONE);
            let hit_lane = shot.ship.and_then(|ship| group.lane_of(ship));
            let over = possible.avoid(shot.cell, hit_lane);
            let mut hit = f32x8::ZERO;
            if let Some(lane) = hit_lane {
                hit = lanes.simd_eq(f32x8::splat(lane as f32)) & f32x8::ONE;
                let could_have_missed = (left * hit).simd_gt(over).any();
                if could_have_missed {
                    possible.require(shot.cell, lane);
                }
            }
            let attempt = Attempt { left, over, chance: over / left, hit };
            terms.add(shot, attempt);
            wagers.add(shot, attempt);
            // Once every ship of the group has only one placement left, no shot can be a surprise.
            if hit_lane.is_some() && !possible.counts().simd_gt(f32x8::ONE).any() {
                break;
            }
        }
        terms.finish();
        wagers.returns()
    }
}

impl<P: Placements> LuckModel for HuntLuck<P> {
    fn first_weights(&self) -> Vec<f64> {
        let of_disguises = self.disguises.iter().flat_map(|_| disguise::FIRST_WEIGHTS);
        terms::first_weights(&self.rules).into_iter().chain(of_disguises).collect()
    }

    fn firmness(&self) -> f64 {
        match self.rules.reveal() {
            Reveal::Ship => 1.0,
            Reveal::Sunk => 20.0,
            Reveal::Hit => 50.0,
        }
    }

    fn measure(&self, deal: &[u32], moves: &[u32]) -> Option<GameLuck> {
        let fleet: Vec<_> = layout::ships(&self.rules, deal).map(|(_, placement)| placement).collect();
        let history = ShotHistory::new(&self.rules, &self.groups, &fleet, moves)?;
        let mut luck = GameLuck { terms: vec![0.0; TERMS], returns: [0.0; WAGERS] };
        for group in &self.groups {
            let returns = self.follow(group, &fleet, &history, &mut luck.terms);
            // The ships' wagers are not independent, so the stake is split between them and not passed on.
            for (sum, of_group) in luck.returns.iter_mut().zip(returns) {
                let of_ships: f32 = of_group.to_array()[..group.ships.len()].iter().sum();
                *sum += of_ships / fleet.len() as f32;
            }
        }
        if let Some(disguises) = &self.disguises {
            luck.terms.extend(disguises.terms(&self.search, &fleet, &history));
        }
        Some(luck)
    }
}
