//! More terms for a hunter that is told only of hits. Ships that touch can pass for fewer, and it then searches the
//! whole sea for one that it has hit already. No surprise of one ship shows that, since each takes the others as known.
//!
//! So take one ship, and take as known only what the hunter was told, which of the other ships are unfound, and where
//! those lie. All layouts that agree with that are equally likely, and counting them gives the exact chance that the
//! ship is unfound. Its *disguise* is that chance, less 1 if it is in fact unfound, and so has a mean of 0.
//!
//! The terms stay unbiased because nothing but those known things decides whether a disguise is worked out, or what
//! multiplies it. As with the other terms, changing one changes stored verdicts.

use ringside_sdk::battleship::{Cell, Placement, Rules, Ship};

use super::cells::Cells;
use super::history::{ShipSet, ShotHistory};
use super::search_model::SearchModel;

pub(super) const TERMS: usize = 6;
/// A disguise costs most late in the game, when no other ship is left to search for.
pub(super) const FIRST_WEIGHTS: [f64; TERMS] = [1.5, 0.0, 0.0, 5.0, 0.0, 0.0];

/// Disguises change slowly, and are worked out at one in so many of the shots that follow a miss.
const STRIDE: usize = 3;
/// A ship is left out if finding it would save less, in the search model's unit.
const LEAST_SAVING: f32 = 0.15;
/// Past any of these limits, the layouts are too many to count. A *lone* hit has no other beside it.
const MOST_LONE_HITS: usize = 2;
const MOST_FOUND_SHIPS: usize = 7;
const MOST_STEPS: usize = 4000;
/// Trying so many placements of the unfound ship takes about as long as a step.
const PLACEMENTS_A_STEP: usize = 8;

/// This trait hides how many words a sea's [`Cells`] take.
pub(super) trait Disguises: Send + Sync {
    fn terms(&self, search: &SearchModel, fleet: &[Placement], history: &ShotHistory) -> [f32; TERMS];
}

pub(super) struct SeaTables<const WORDS: usize> {
    rules: Rules,
    /// For each ship, its placements in an empty sea.
    placements: Vec<Vec<Cells<WORDS>>>,
    /// For each ship and cell, those that cover the cell.
    over: Vec<Vec<Vec<Cells<WORDS>>>>,
    /// For each cell, those beside it in a direction that a ship can take.
    beside: Vec<Cells<WORDS>>,
}

/// What the hunter has been told.
struct Told<const WORDS: usize> {
    hits: Cells<WORDS>,
    misses: Cells<WORDS>,
    lone_hits: Cells<WORDS>,
}

impl<const WORDS: usize> SeaTables<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        let cells = |placement: Placement| Cells::of(placement.cells());
        let over = |cell, length| rules.placements_over(cell, length).map(cells).collect::<Vec<_>>();
        let beside = |cell| {
            let with_itself = over(cell, 2).into_iter().fold(Cells::NONE, |all, pair| all | pair);
            with_itself - Cells::of([cell])
        };
        let lengths = || rules.ships().map(|ship| rules.length(ship));
        Self {
            rules: *rules,
            placements: lengths().map(|length| rules.placements(length).map(cells).collect()).collect(),
            over: lengths().map(|length| rules.cells().map(|cell| over(cell, length)).collect()).collect(),
            beside: rules.cells().map(beside).collect(),
        }
    }

    fn record(&self, told: &mut Told<WORDS>, cell: Cell, is_hit: bool) {
        let own = Cells::of([cell]);
        let beside = self.beside[cell.index()];
        if !is_hit {
            told.misses = told.misses | own;
            return;
        }
        told.lone_hits = if beside.meets(&told.hits) { told.lone_hits - beside } else { told.lone_hits | own };
        told.hits = told.hits | own;
    }

    /// The chance that the ship is unfound, if the layouts can be counted. `others` are the other unfound ships.
    fn chance_unfound(&self, ship: Ship, others: ShipSet, fleet: &[Placement], told: &Told<WORDS>) -> Option<f32> {
        let ships = ShipSet::all(&self.rules).except(others);
        if ships.iter().count() > MOST_FOUND_SHIPS {
            return None;
        }
        let taken = told.misses | Cells::of(others.iter().flat_map(|other| fleet[other.index()].cells()));
        let closed = taken | told.hits;
        let clear = self.placements[ship.index()].iter().filter(|cells| !cells.meets(&closed)).copied().collect();
        let total_length = ships.iter().map(|one| self.rules.length(one)).sum();
        let mut count = LayoutCount { tables: self, ship, clear, found: 0, unfound: 0, steps: 0 };
        count.cover(told.hits, taken, ships, total_length);
        let total = count.found + count.unfound;
        (count.steps <= MOST_STEPS && total > 0).then(|| count.unfound as f32 / total as f32)
    }
}

impl<const WORDS: usize> Disguises for SeaTables<WORDS> {
    fn terms(&self, search: &SearchModel, fleet: &[Placement], history: &ShotHistory) -> [f32; TERMS] {
        let per_sweep = self.rules.length(Ship(0)) as f32 / self.rules.cell_count() as f32;
        let mut sums = [0.0; TERMS];
        let mut told = Told { hits: Cells::NONE, misses: Cells::NONE, lone_hits: Cells::NONE };
        let mut shots_after_a_miss = 0;
        for shot in &history.shots {
            shots_after_a_miss += usize::from(!shot.follows_hit);
            let is_due = !shot.follows_hit && shots_after_a_miss % STRIDE == 0;
            let is_countable = is_due && told.hits != Cells::NONE && told.lone_hits.count() <= MOST_LONE_HITS;
            for ship in self.rules.ships().filter(|_| is_countable) {
                let others = shot.unfound.without(ship);
                let forecast = search.forecast(ship, others);
                let matters = forecast.saving >= LEAST_SAVING;
                if !matters {
                    continue;
                }
                let Some(chance) = self.chance_unfound(ship, others, fleet, &told) else { continue };
                let disguise = chance - f32::from(shot.unfound.has(ship));
                let is_alone = f32::from(others == ShipSet::NONE);
                let figures = [forecast.saving, forecast.saving * is_alone, forecast.last / 2.0];
                for (pair, figure) in sums.chunks_exact_mut(2).zip(figures) {
                    pair[0] += disguise * figure;
                    pair[1] += disguise * figure * shot.number * per_sweep;
                }
            }
            self.record(&mut told, shot.cell, shot.ship.is_some());
        }
        sums
    }
}

/// Counts the ways in which some ships can cover all hits, each with a hit of its own. Only `ship` may have none.
struct LayoutCount<'a, const WORDS: usize> {
    tables: &'a SeaTables<WORDS>,
    ship: Ship,
    /// Its placements that touch no shot and no other unfound ship.
    clear: Vec<Cells<WORDS>>,
    /// The layouts so far in which it is found, and those in which it is not.
    found: usize,
    unfound: usize,
    steps: usize,
}

impl<const WORDS: usize> LayoutCount<'_, WORDS> {
    /// Tries each of the `ships` over the first of the `hits`.
    fn cover(&mut self, hits: Cells<WORDS>, taken: Cells<WORDS>, ships: ShipSet, total_length: usize) {
        let Some(first) = hits.first() else { return self.add_layouts(taken, ships) };
        let tables = self.tables;
        for ship in ships.iter() {
            let length_of_rest = total_length - tables.rules.length(ship);
            for &cells in &tables.over[ship.index()][first.index()] {
                if self.steps > MOST_STEPS {
                    return;
                }
                if !cells.meets(&taken) && (hits - cells).count() <= length_of_rest {
                    self.steps += 1;
                    self.cover(hits - cells, taken | cells, ships.without(ship), length_of_rest);
                }
            }
        }
    }

    /// Counts the layouts in which all hits are covered, and these ships are left over.
    fn add_layouts(&mut self, taken: Cells<WORDS>, left_over: ShipSet) {
        if left_over == ShipSet::NONE {
            self.found += 1;
        } else if left_over.without(self.ship) == ShipSet::NONE {
            self.steps += self.clear.len() / PLACEMENTS_A_STEP;
            self.unfound += self.clear.iter().filter(|cells| !cells.meets(&taken)).count();
        }
    }
}
