//! Draws a layout that has a habit, or as much of the habit as the sea has room for.

use ringside_sdk::battleship::{Cell, Layout, Placement, Rules};
use ringside_sdk::{Player, Result, Rng};

use super::packing;

/// The engine draws only fleets that fit in at least 1 of 10,000 tries. Such a fleet fails all of these tries on fewer
/// than one board in 10⁸.
const EVEN_TRIES: usize = 200_000;
const SHIP_BY_SHIP_TRIES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    None,
    /// Every ship has a cell on the rim.
    Rim,
    /// No two ships touch, even at a corner.
    Apart,
}

/// Keeps the lists of placements from one board to the next.
#[derive(Default)]
pub struct Placer(Option<Choices>);

impl Player for Placer {
    type Params = ();

    fn open((): (), _data: Option<&[u8]>) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Placer {
    /// Every layout with the habit is as likely as any other, unless the sea is too crowded to find one by chance.
    pub(crate) fn place(&mut self, rules: &Rules, habit: Habit, rng: &mut Rng) -> Result<Layout> {
        self.0.take_if(|choices| (choices.rules, choices.habit) != (*rules, habit));
        let choices = self.0.get_or_insert_with(|| Choices::new(*rules, habit));
        let even_tries = if choices.is_crowded { 0 } else { EVEN_TRIES };
        let mut placements = Vec::new();
        let found = (0..even_tries).any(|_| choices.try_evenly(rng, &mut placements))
            || (0..SHIP_BY_SHIP_TRIES).any(|_| choices.try_ship_by_ship(rng, &mut placements));
        // Both ways start with the longest ship, which is the hardest to fit.
        placements.reverse();
        let placements = if found { Some(placements) } else { packing::search(rules, rng) };
        let layout = placements.and_then(|placements| Layout::new(*rules, placements));
        Ok(layout.ok_or("found no way to fit the fleet into the sea")?)
    }
}

struct Choices {
    rules: Rules,
    habit: Habit,
    /// Each ship's placements that have the habit, the longest ship first.
    wanted: Vec<Vec<Placement>>,
    /// Whether even draws are too rare to wait for. A fixed seed decides that, so no board depends on an earlier one.
    is_crowded: bool,
}

impl Choices {
    fn new(rules: Rules, habit: Habit) -> Self {
        let is_wanted = |placement: &Placement| habit != Habit::Rim || reaches_rim(&rules, *placement);
        let placements = |ship| rules.placements(rules.length(ship)).filter(is_wanted).collect();
        let mut choices =
            Self { rules, habit, wanted: rules.ships().rev().map(placements).collect(), is_crowded: false };
        let mut rng = Rng::new(0);
        let mut placements = Vec::new();
        choices.is_crowded = !(0..EVEN_TRIES).any(|_| choices.try_evenly(&mut rng, &mut placements));
        choices
    }

    /// Starting afresh at the first clash is what makes whole layouts equally likely.
    fn try_evenly(&self, rng: &mut Rng, placements: &mut Vec<Placement>) -> bool {
        let mut kept_clear = CellSet::default();
        placements.clear();
        self.wanted.iter().all(|wanted| {
            let Some(placement) = rng.pick(wanted).filter(|&one| kept_clear.avoids(one)) else { return false };
            self.keep_clear(placement, &mut kept_clear);
            placements.push(placement);
            true
        })
    }

    /// Gives each ship in turn a free place, which has the habit if any does.
    fn try_ship_by_ship(&self, rng: &mut Rng, placements: &mut Vec<Placement>) -> bool {
        let mut covered = CellSet::default();
        let mut kept_clear = CellSet::default();
        placements.clear();
        for (ship, wanted) in self.rules.ships().rev().zip(&self.wanted) {
            let mut free: Vec<_> = wanted.iter().copied().filter(|&one| kept_clear.avoids(one)).collect();
            if free.is_empty() {
                free.extend(self.rules.placements(self.rules.length(ship)).filter(|&one| covered.avoids(one)));
            }
            let Some(placement) = rng.pick(&free) else { return false };
            placement.cells().for_each(|cell| covered.insert(cell));
            self.keep_clear(placement, &mut kept_clear);
            placements.push(placement);
        }
        true
    }

    fn keep_clear(&self, placement: Placement, cells: &mut CellSet) {
        for cell in placement.cells() {
            match self.habit {
                Habit::Apart => surroundings(&self.rules, cell).flatten().for_each(|near| cells.insert(near)),
                Habit::None | Habit::Rim => cells.insert(cell),
            }
        }
    }
}

#[derive(Default)]
struct CellSet([u64; (Rules::MAX_SIDE * Rules::MAX_SIDE).div_ceil(64)]);

impl CellSet {
    fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    fn avoids(&self, placement: Placement) -> bool {
        placement.cells().all(|cell| self.0[cell.index() / 64] & (1 << (cell.index() % 64)) == 0)
    }
}

/// The cell and the eight around it, with `None` for those past the rim.
fn surroundings(rules: &Rules, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
    (0..9).map(move |way| rules.offset(cell, way / 3 - 1, way % 3 - 1))
}

fn reaches_rim(rules: &Rules, placement: Placement) -> bool {
    placement.cells().flat_map(|cell| surroundings(rules, cell)).any(|near| near.is_none())
}
