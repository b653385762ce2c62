//! How likely each ship is to lie in each placement and over each cell, given that ships do not overlap.

use ringside_sdk::battleship::{Cell, Mark, Rules, Sea, Ship};

use super::belief::{Belief, PossiblePlacement, unrolled};
use super::lanes::{LANES, Lanes, highest, sum};
use super::layout_list::LayoutList;

/// No placement counts as surely blocked, so that a ship's odds never all vanish.
const LEAST_ODDS: f32 = 1e-18;

/// The odds of one ship that is afloat.
#[derive(Clone, Debug, Default)]
pub(super) struct ShipOdds {
    /// The chance of each of its placements.
    pub placements: Vec<f32>,
    /// The chance that it covers each cell; 0 where a shot has fallen.
    pub cells: Vec<f32>,
    /// The highest of `cells`.
    pub top: f32,
    /// The chance of a typical placement. In these units a cell's odds are the number of placements over it.
    pub unit: f32,
}

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Odds {
    ships: Vec<ShipOdds>,
    /// This holds 1 for each cell that has not been shot, and 0 for the others.
    unknown: Vec<f32>,
    occupancy: Vec<Occupancy>,
}

/// What up to eight ships, a lane each, would do at one cell if each were alone.
///
/// Two ships overlap in one unbroken run of cells. So the chance that a ship is in a placement's way is the chance that
/// it covers the placement's first cell, plus for each later cell the chance that it covers that one and not the one
/// before.
#[derive(Clone, Copy, Debug, Default)]
struct Occupancy {
    covering: Lanes,
    /// For each [`direction_index`], the chance of covering this cell and the one before it.
    passing: [Lanes; 4],
}

/// Numbers the four steps that a placement can have.
#[inline(always)]
fn direction_index(possible: &PossiblePlacement, cols: usize) -> usize {
    usize::from(possible.placement.step).wrapping_sub(cols - 1).min(3)
}

/// A cell that a ship must cover. It has to be shot some time and its answer is known, so it costs nothing now.
pub(super) fn certain_cell(belief: &Belief, sea: &Sea) -> Option<Cell> {
    sea.afloat().find_map(|ship| {
        let (first, others) = belief.placements(ship).split_first()?;
        let shared = |&cell: &Cell| others.iter().all(|possible| possible.covers(cell));
        first.placement.cells().filter(|&cell| sea.mark(cell) == Mark::Unknown).find(shared)
    })
}

impl Odds {
    pub(super) fn of(&self, ship: Ship) -> &ShipOdds {
        &self.ships[ship.index()]
    }

    /// Works out the odds: exactly from a list of the layouts, or else by `estimate`.
    #[inline(always)]
    pub(super) fn update(&mut self, belief: &Belief, sea: &Sea, layout_list: Option<&LayoutList>) {
        let rules = sea.rules();
        self.ships.resize_with(rules.ships().len(), ShipOdds::default);
        self.unknown.clear();
        self.unknown.extend(rules.cells().map(|cell| f32::from(sea.mark(cell) == Mark::Unknown)));
        match layout_list {
            Some(layout_list) => self.count(belief, layout_list),
            None => self.estimate(belief, sea),
        }
        for ship in sea.afloat() {
            self.ships[ship.index()].spread(belief.placements(ship), rules.length(ship), &self.unknown);
        }
    }

    fn count(&mut self, belief: &Belief, layout_list: &LayoutList) {
        for (rank, &ship) in layout_list.ships.iter().enumerate() {
            let odds = &mut self.ships[ship.index()].placements;
            odds.clear();
            odds.resize(belief.placements(ship).len(), LEAST_ODDS);
            layout_list.layouts().for_each(|(placements, chance)| odds[usize::from(placements[rank])] += chance);
        }
    }

    /// Discounts each placement by the chance that another ship, taken alone, is in its way. For two ships that is
    /// exact.
    #[inline(always)]
    fn estimate(&mut self, belief: &Belief, sea: &Sea) {
        let rules = sea.rules();
        for ship in sea.afloat() {
            let odds = &mut self.ships[ship.index()];
            odds.placements.clear();
            odds.placements.extend(belief.placements(ship).iter().map(|possible| possible.weight));
        }
        let groups = if sea.afloat().count() > 1 { sea.afloat().count().div_ceil(LANES) } else { 0 };
        for group in 0..groups {
            let blockers = sea.afloat().skip(group * LANES).take(LANES);
            self.occupancy.clear();
            self.occupancy.resize(rules.cell_count(), Occupancy::default());
            let mut shares = Lanes::default();
            for (lane, ship) in blockers.clone().enumerate() {
                shares.0[lane] = 1.0 / add_occupancy(&mut self.occupancy, lane, belief.placements(ship), rules, ship);
            }
            for ship in sea.afloat() {
                let mut shares = shares;
                if let Some(own) = blockers.clone().position(|blocker| blocker == ship) {
                    shares.0[own] = 0.0;
                }
                self.ships[ship.index()].discount(belief.placements(ship), rules, ship, &self.occupancy, shares);
            }
        }
    }
}

/// Adds a ship's weights to its lane, and gives their sum.
#[inline(always)]
fn add_occupancy(
    occupancy: &mut [Occupancy],
    lane: usize,
    placements: &[PossiblePlacement],
    rules: &Rules,
    ship: Ship,
) -> f32 {
    let mut total = 0.0;
    let lane = lane % LANES;
    let cols = rules.cols();
    unrolled(
        rules.length(ship),
        #[inline(always)]
        |length| {
            for possible in placements {
                total += possible.weight;
                occupancy[possible.placement.first.index()].covering.0[lane] += possible.weight;
                for cell in possible.later_cells(length) {
                    occupancy[cell].covering.0[lane] += possible.weight;
                    occupancy[cell].passing[direction_index(possible, cols)].0[lane] += possible.weight;
                }
            }
        },
    );
    total
}

impl ShipOdds {
    /// Multiplies each placement's odds by the chance that it is clear. `shares` turns each lane's weights into
    /// chances.
    #[inline(always)]
    fn discount(
        &mut self,
        placements: &[PossiblePlacement],
        rules: &Rules,
        ship: Ship,
        occupancy: &[Occupancy],
        shares: Lanes,
    ) {
        let cols = rules.cols();
        unrolled(
            rules.length(ship),
            #[inline(always)]
            |length| {
                for (possible, odds) in placements.iter().zip(&mut self.placements) {
                    let mut blocking = occupancy[possible.placement.first.index()].covering;
                    for cell in possible.later_cells(length) {
                        blocking += occupancy[cell].covering - occupancy[cell].passing[direction_index(possible, cols)];
                    }
                    let clear = *odds * (Lanes::splat(1.0) - blocking * shares).product();
                    *odds = if clear > LEAST_ODDS { clear } else { LEAST_ODDS };
                }
            },
        );
    }

    /// Scales `self.placements` to a sum of 1, and works out the rest from them.
    #[inline(always)]
    fn spread(&mut self, placements: &[PossiblePlacement], length: usize, unknown: &[f32]) {
        self.cells.clear();
        self.cells.resize(unknown.len(), 0.0);
        let cells = &mut self.cells[..];
        unrolled(
            length,
            #[inline(always)]
            |length| {
                for (possible, &odds) in placements.iter().zip(&self.placements) {
                    possible.cells(length).for_each(|cell| cells[cell] += odds);
                }
            },
        );
        let scale = 1.0 / sum(&self.placements, |odds| odds);
        self.placements.iter_mut().for_each(|odds| *odds *= scale);
        cells.iter_mut().zip(unknown).for_each(|(odds, unknown)| *odds *= scale * unknown);
        self.top = highest(cells);
        self.unit = sum(&self.placements, |odds| odds * odds);
    }
}

#[cfg(test)]
mod tests {
    use ringside_sdk::Rng;
    use ringside_sdk::battleship::Layout;

    use super::*;

    /// Each ship's chance of covering each cell, from every combination of placements.
    fn brute_force(sea: &Sea) -> Vec<Vec<f32>> {
        let mut combinations = vec![Vec::new()];
        for ship in sea.rules().ships() {
            let longer =
                |start: &Vec<_>| sea.placements(ship).map(|last| [&start[..], &[last]].concat()).collect::<Vec<_>>();
            combinations = combinations.iter().flat_map(longer).collect();
        }
        let layouts: Vec<_> = combinations.into_iter().filter_map(|all| Layout::new(*sea.rules(), all)).collect();
        let chance = |ship, cell| {
            layouts.iter().filter(|layout| layout.ship_at(cell) == Some(ship)).count() as f32 / layouts.len() as f32
        };
        sea.rules().ships().map(|ship| sea.rules().cells().map(|cell| chance(ship, cell)).collect()).collect()
    }

    /// The mean and the greatest error in the odds of a cell, through games of random shots.
    fn errors(rows: usize, cols: usize, lengths: &[usize], most_combinations: usize) -> (f32, f32) {
        let fleet: Vec<_> = ('A'..).zip(lengths.iter().copied()).collect();
        let rules = Rules::new(rows, cols, true, &fleet).unwrap();
        let mut rng = Rng::new(1);
        let mut odds = Odds::default();
        let mut errors = Vec::new();
        for layout in Layout::uniform(rules, 1).take(6) {
            let mut sea = Sea::new(rules);
            let mut belief = Belief::new(&rules, None);
            while sea.afloat().next().is_some() {
                odds.update(&belief, &sea, LayoutList::enumerate(&belief, &sea, most_combinations).as_ref());
                let truth = brute_force(&sea);
                for ship in sea.afloat() {
                    let error =
                        |cell: Cell| (odds.of(ship).cells[cell.index()] - truth[ship.index()][cell.index()]).abs();
                    errors.extend(sea.unknown_cells().map(error));
                }
                let shot = layout.answer(&sea, rng.pick(&sea.unknown_cells().collect::<Vec<_>>()).unwrap());
                sea.record(shot);
                belief.record(&sea, shot);
            }
        }
        (errors.iter().sum::<f32>() / errors.len() as f32, highest(&errors))
    }

    #[test]
    fn odds_from_a_list_of_layouts_are_exact() {
        assert!(errors(4, 4, &[2, 3, 4], usize::MAX).1 < 1e-4);
    }

    #[test]
    fn the_estimate_is_exact_for_two_ships() {
        for (rows, cols) in [(5, 6), (7, 2), (2, 7)] {
            assert!(errors(rows, cols, &[3, 4], 0).1 < 1e-4, "{rows}x{cols}");
        }
    }

    #[test]
    fn the_estimate_for_three_ships_is_off_by_under_half_a_percent_on_average() {
        let (mean, _) = errors(5, 5, &[2, 3, 4], 0);
        assert!(mean < 0.005, "{mean}");
    }
}
