//! Judges each shot by its chance of a hit, as far as the hunter could know it.
//!
//! Each ship is taken to lie in any of the ways that are left to it, all equally likely. The ships get in each other's
//! way only where one is sure to lie, so a chance is an estimate. But a chance of 0 is certain.

use ringside_sdk::battleship::{Cell, PlacementSet, Rules, Ship};

use super::layout;
use crate::games::{Blunder, BlunderKind, Effort, GameToJudge, Judge, JudgeTerms, Judgement, Reach, Seat};
use crate::words::short_list;

/// A shot is far less likely to hit than the best if it has under this share of its chance, and so much less.
const UNLIKELY_SHARE: f64 = 0.5;
const UNLIKELY_GAP: f64 = 0.1;
/// Strong hunters often leave a hit ship for later, since their search tells of it too. So a shot is not marked if it has
/// this share of the best chance to find another ship.
const GOOD_SEARCH_SHARE: f64 = 0.75;
/// Chances that differ by less are equal but for rounding.
const ROUNDING: f64 = 1e-9;

static REPEAT: BlunderKind = BlunderKind { key: "repeat", words: "shooting a cell again" };
static IMPOSSIBLE: BlunderKind = BlunderKind { key: "impossible", words: "shooting where no ship can lie" };
static SINKING: BlunderKind =
    BlunderKind { key: "unlikely-after-hit", words: "unlikely shots while a hit ship is afloat" };
static SEARCHING: BlunderKind = BlunderKind { key: "unlikely-in-search", words: "unlikely shots while searching" };

pub(super) static TERMS: JudgeTerms = JudgeTerms {
    move_noun: "cell",
    cost_noun: "hits",
    cost_per_loss: 1.0,
    cost_decimals: 2,
    graph_title: "The chance that the shot had of a hit",
    graph_unit: "%",
    kinds: &[&REPEAT, &IMPOSSIBLE, &SINKING, &SEARCHING],
};

fn percent(chance: f64) -> String {
    format!("{:.*}%", usize::from(chance > 0.0 && chance < 0.01), 100.0 * chance)
}

pub(super) struct HuntJudge {
    rules: Rules,
    /// Each ship's placements before the first shot.
    fresh: Vec<PlacementSet>,
}

impl HuntJudge {
    pub fn new(rules: Rules) -> Self {
        Self { fresh: rules.ships().map(|ship| PlacementSet::new(&rules, ship)).collect(), rules }
    }
}

impl Judge for HuntJudge {
    /// A hunt takes so little time that it is always judged whole.
    fn review(&mut self, game: &GameToJudge, _effort: &Effort, found: &mut dyn FnMut(usize, Judgement)) -> Reach {
        let cell_count = self.rules.cell_count();
        let mut ships = vec![None; cell_count];
        for (ship, placement) in layout::ships(&self.rules, &game.deal) {
            placement
                .cells()
                .filter(|cell| cell.index() < cell_count)
                .for_each(|cell| ships[cell.index()] = Some(ship));
        }
        let mut knowledge = Knowledge::new(self);
        for (index, &word) in game.moves.iter().enumerate() {
            let Some(&ship) = ships.get(word as usize) else { break };
            let cell = Cell(word as u16);
            found(index, knowledge.judge(cell));
            knowledge.record(cell, ship);
        }
        Reach::Whole
    }
}

/// What a hunter's shots have shown.
struct Knowledge<'a> {
    rules: &'a Rules,
    placements: Vec<PlacementSet>,
    hits: Vec<usize>,
    is_shot: Vec<bool>,
    /// Whether some ship is sure to lie in each cell, though it has not been shot.
    is_sure: Vec<bool>,
    chances: Vec<f64>,
}

impl<'a> Knowledge<'a> {
    fn new(judge: &'a HuntJudge) -> Self {
        let cell_count = judge.rules.cell_count();
        let mut knowledge = Self {
            rules: &judge.rules,
            placements: judge.fresh.clone(),
            hits: vec![0; judge.fresh.len()],
            is_shot: vec![false; cell_count],
            is_sure: vec![false; cell_count],
            chances: vec![0.0; cell_count],
        };
        while !knowledge.recount() {}
        knowledge
    }

    fn record(&mut self, cell: Cell, ship: Option<Ship>) {
        if !std::mem::replace(&mut self.is_shot[cell.index()], true) {
            ship.into_iter().for_each(|ship| self.hits[ship.index()] += 1);
            self.place(cell, ship);
            while !self.recount() {}
        }
    }

    fn place(&mut self, cell: Cell, there: Option<Ship>) {
        for ship in self.rules.ships() {
            self.placements[ship.index()].record(cell, there == Some(ship));
        }
    }

    fn afloat(&self) -> impl Iterator<Item = Ship> {
        self.rules.ships().filter(|&ship| self.hits[ship.index()] < self.rules.length(ship))
    }

    fn chance_of(&self, ship: Ship, cell: Cell) -> f64 {
        let placements = &self.placements[ship.index()];
        f64::from(placements.over(cell)) / f64::from(placements.count().max(1))
    }

    fn chance_of_any(&self, ships: &[Ship], cell: Cell) -> f64 {
        1.0 - ships.iter().map(|&ship| 1.0 - self.chance_of(ship, cell)).product::<f64>()
    }

    /// Works out the chances. Returns false if it found a ship sure to lie in a cell, which changes those of the others.
    fn recount(&mut self) -> bool {
        let afloat: Vec<_> = self.afloat().collect();
        let mut is_settled = true;
        for cell in self.rules.cells() {
            self.chances[cell.index()] = match (self.is_shot[cell.index()], self.is_sure[cell.index()]) {
                (true, _) => 0.0,
                (false, true) => 1.0,
                (false, false) => self.chance_of_any(&afloat, cell),
            };
            let is_newly_sure = self.chances[cell.index()] == 1.0 && !self.is_sure[cell.index()];
            if is_newly_sure && let Some(ship) = afloat.iter().copied().find(|&ship| self.chance_of(ship, cell) == 1.0)
            {
                self.is_sure[cell.index()] = true;
                self.place(cell, Some(ship));
                is_settled = false;
            }
        }
        is_settled
    }

    fn judge(&self, cell: Cell) -> Judgement {
        let chance = self.chances[cell.index()];
        // A sure hit tells nothing new and has to be fired at some time, so it costs nothing to put it off.
        let in_doubt = |other: &Cell| !self.is_sure[other.index()] && self.chances[other.index()] > 0.0;
        let is_against_doubtful = chance < 1.0 && self.rules.cells().any(|other| in_doubt(&other));
        let rivals = || self.rules.cells().filter(|other| !is_against_doubtful || in_doubt(other));
        let value = rivals().map(|other| self.chances[other.index()]).fold(chance, f64::max);
        let best: Vec<u32> =
            rivals().filter(|other| self.chances[other.index()] > value - ROUNDING).map(u32::from).collect();
        let loss = if chance > value - ROUNDING { 0.0 } else { value - chance };
        let blunder = self.kind_of_blunder(cell, value).map(|kind| {
            let own = match chance {
                0.0 => "It could not hit".into(),
                _ => format!("Its chance of a hit was {}", percent(chance)),
            };
            Blunder {
                kind,
                note: format!("{own}. Best was cell {}, with {}.", short_list(&best, "or"), percent(value)),
            }
        });
        Judgement { seat: Seat(0), value, loss, best, height: (100.0 * chance).round() as i32, blunder }
    }

    fn is_good_search(&self, cell: Cell) -> bool {
        let unfound: Vec<_> = self.rules.ships().filter(|ship| self.hits[ship.index()] == 0).collect();
        let chance = |cell: Cell| if self.is_shot[cell.index()] { 0.0 } else { self.chance_of_any(&unfound, cell) };
        chance(cell) > 0.0 && self.rules.cells().all(|other| chance(cell) >= GOOD_SEARCH_SHARE * chance(other))
    }

    fn kind_of_blunder(&self, cell: Cell, best_chance: f64) -> Option<&'static BlunderKind> {
        let chance = self.chances[cell.index()];
        if self.is_shot[cell.index()] {
            Some(&REPEAT)
        } else if chance == 0.0 {
            Some(&IMPOSSIBLE)
        } else if chance >= UNLIKELY_SHARE * best_chance
            || best_chance - chance < UNLIKELY_GAP
            || self.is_good_search(cell)
        {
            None
        } else if self.afloat().any(|ship| self.hits[ship.index()] > 0 && self.placements[ship.index()].count() > 1) {
            Some(&SINKING)
        } else {
            Some(&SEARCHING)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges shots at one ship of 2 cells, which lies in cells 0 and 1 of a sea of 3×3 with no diagonals.
    fn judged(shots: &[u32]) -> Judgement {
        let judge = HuntJudge::new(Rules::new(3, 3, false, &[('A', 2)]).unwrap());
        let mut knowledge = Knowledge::new(&judge);
        let (&last, earlier) = shots.split_last().unwrap();
        earlier.iter().for_each(|&shot| knowledge.record(Cell(shot as u16), (shot < 2).then_some(Ship(0))));
        knowledge.judge(Cell(last as u16))
    }

    fn kind(shots: &[u32]) -> Option<&'static str> {
        judged(shots).blunder.map(|blunder| blunder.kind.key)
    }

    #[test]
    fn of_twelve_placements_four_cover_the_centre_and_two_a_corner() {
        let corner = judged(&[8]);
        assert!((corner.value - 4.0 / 12.0).abs() < 1e-12 && (corner.loss - 2.0 / 12.0).abs() < 1e-12);
        assert_eq!(corner.best, [4]);
        assert_eq!(judged(&[4]).loss, 0.0);
    }

    #[test]
    fn a_cell_that_is_shot_or_walled_in_cannot_hit() {
        assert_eq!(kind(&[5, 5]), Some("repeat"));
        assert_eq!(kind(&[5, 7, 8]), Some("impossible"));
        assert_eq!(kind(&[0, 4]), Some("impossible"));
        assert_eq!(kind(&[0, 3]), None);
        assert_eq!(judged(&[0, 3, 8]).best, [1]);
    }
}
