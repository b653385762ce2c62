//! Describes to the network what unnamed hits leave in doubt, and what a shot would clear up.

use ringside_sdk::battleship::{Cell, Mark, Reveal, Sea, Ship};

use super::features::squashed;
use super::lanes::reciprocal;
use super::network::{INPUTS, NAMED_INPUTS};
use super::odds::Odds;
use super::ship_group::ShipGroup;
use crate::belief::Case;

pub(super) struct Doubt<'a> {
    sea: &'a Sea,
    odds: &'a Odds,
    wounded: &'a ShipGroup,
    /// This is 1 if no sinking is told, and 0 if each is.
    is_blind: f32,
    target: Option<Ship>,
    next_target: Option<Ship>,
}

impl<'a> Doubt<'a> {
    #[inline(always)]
    pub(super) fn new(sea: &'a Sea, odds: &'a Odds, wounded: &'a ShipGroup) -> Self {
        let is_blind = f32::from(sea.rules().reveal() == Reveal::Hit);
        let sought = |rank| odds.sought().nth(rank).map(|case| case.ship);
        Self { sea, odds, wounded, is_blind, target: sought(0), next_target: sought(1) }
    }

    #[inline(always)]
    pub(super) fn describe(&self, cell: Cell) -> [f32; INPUTS - NAMED_INPUTS] {
        let wounded = self.wounded.odds[cell.index()].min(1.0);
        let [target_found, target_here, target_clue] = self.describe_ship(self.target, cell);
        let [next_found, next_here, next_clue] = self.describe_ship(self.next_target, cell);
        let mut unsought = 0.0;
        let mut sinking = 0.0;
        for case in self.odds.cases() {
            let odds = self.odds.of(case);
            let here = odds.chance * odds.cells[cell.index()];
            if case.is_wounded {
                sinking += here / (odds.unhit * odds.unhit);
            } else if self.odds.sought().all(|sought| sought != case) {
                unsought += here;
            }
        }
        let [beside, in_line] = self.hits_around(cell);
        [
            self.is_blind,
            2.0 * target_found,
            2.0 * next_found,
            4.0 * target_here,
            4.0 * next_here,
            squashed(10.0 * target_clue),
            squashed(10.0 * next_clue),
            self.is_blind * squashed(10.0 * target_clue),
            2.0 * wounded,
            2.0 * wounded.sqrt(),
            4.0 * wounded * (1.0 - wounded),
            wounded * reciprocal(self.wounded.top),
            2.0 * wounded * self.is_blind,
            2.0 * wounded * target_found,
            2.0 * wounded * f32::from(self.target.is_none()),
            squashed(50.0 * unsought),
            2.0 * sinking * self.is_blind,
            2.0 * sinking * (1.0 - self.is_blind),
            beside.min(3.0) / 2.0,
            in_line.min(2.0),
        ]
    }

    /// The chance that a sought ship has been hit after all; the chance that it is wounded and covers the cell; and how
    /// far the answer there is expected to move the first of those.
    #[inline(always)]
    fn describe_ship(&self, ship: Option<Ship>, cell: Cell) -> [f32; 3] {
        let Some(ship) = ship else { return [0.0; 3] };
        let found = 1.0 - self.odds.of(Case::unfound(ship)).chance;
        let own = self.odds.wounded().find(|case| case.ship == ship).map(|case| self.odds.of(case));
        let here = own.map_or(0.0, |odds| odds.chance * odds.cells[cell.index()]);
        [found, here, (here - found * self.wounded.odds[cell.index()]).abs()]
    }

    /// How many unnamed hits lie next to the cell, and how many of those have another behind them.
    #[inline(always)]
    fn hits_around(&self, cell: Cell) -> [f32; 2] {
        let rules = self.sea.rules();
        let mut counts = [0.0; 2];
        for &(down, right) in rules.directions() {
            let is_hit = |steps: isize| {
                let near = rules.offset(cell, steps * down, steps * right);
                near.is_some_and(|near| self.sea.mark(near) == Mark::Hit(Ship::UNNAMED))
            };
            for way in [-1, 1].into_iter().filter(|&way| is_hit(way)) {
                counts[0] += 1.0;
                counts[1] += f32::from(is_hit(2 * way));
            }
        }
        counts
    }
}
