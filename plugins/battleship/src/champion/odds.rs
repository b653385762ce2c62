//! How likely each ship is to lie in each berth and over each cell, given that ships do not overlap.

use ringside_sdk::battleship::{Cell, Mark, Rules, Sea, Ship};

use super::belief::{Belief, Berth, unrolled};
use super::census::Census;
use super::lanes::{LANES, Lanes, highest, sum};

/// No berth counts as surely blocked, so that a ship's odds never all vanish.
const LEAST_ODDS: f32 = 1e-18;

/// The odds of one ship that is afloat.
#[derive(Clone, Debug, Default)]
pub(super) struct ShipOdds {
    /// The chance of each of its berths.
    pub berths: Vec<f32>,
    /// The chance that it covers each cell; 0 where a shot has fallen.
    pub cells: Vec<f32>,
    /// The highest of `cells`.
    pub top: f32,
    /// The chance of a typical berth. In these units a cell's odds are the number of berths over it.
    pub unit: f32,
}

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Odds {
    ships: Vec<ShipOdds>,
    /// 1 for a cell that is not shot, else 0.
    unknown: Vec<f32>,
    traffic: Vec<Traffic>,
}

/// What up to eight ships, a lane each, would do at one cell if each were alone.
///
/// Two ships overlap in one unbroken run of cells. So the chance that a ship is in a berth's way is the chance that it
/// covers the berth's first cell, plus for each later cell the chance that it covers that one and not the one before.
#[derive(Clone, Copy, Debug, Default)]
struct Traffic {
    covering: Lanes,
    /// For each [`heading`], the chance of covering this cell and the one before it.
    passing: [Lanes; 4],
}

/// Numbers the four steps that a berth can have.
#[inline(always)]
fn heading(berth: &Berth, cols: usize) -> usize {
    usize::from(berth.placement.step).wrapping_sub(cols - 1).min(3)
}

/// A cell that a ship must cover. It has to be shot some time and its answer is known, so it costs nothing now.
pub(super) fn certain_cell(belief: &Belief, sea: &Sea) -> Option<Cell> {
    sea.afloat().find_map(|ship| {
        let (first, others) = belief.berths(ship).split_first()?;
        let shared = |&cell: &Cell| others.iter().all(|berth| berth.covers(cell));
        first.placement.cells().filter(|&cell| sea.mark(cell) == Mark::Unknown).find(shared)
    })
}

impl Odds {
    pub(super) fn of(&self, ship: Ship) -> &ShipOdds {
        &self.ships[ship.index()]
    }

    /// Works out the odds: exactly from a census, or else by `estimate`.
    #[inline(always)]
    pub(super) fn update(&mut self, belief: &Belief, sea: &Sea, census: Option<&Census>) {
        let rules = sea.rules();
        self.ships.resize_with(rules.ships().len(), ShipOdds::default);
        self.unknown.clear();
        self.unknown.extend(rules.cells().map(|cell| f32::from(sea.mark(cell) == Mark::Unknown)));
        match census {
            Some(census) => self.count(belief, census),
            None => self.estimate(belief, sea),
        }
        for ship in sea.afloat() {
            self.ships[ship.index()].spread(belief.berths(ship), rules.length(ship), &self.unknown);
        }
    }

    fn count(&mut self, belief: &Belief, census: &Census) {
        for (rank, &ship) in census.ships.iter().enumerate() {
            let odds = &mut self.ships[ship.index()].berths;
            odds.clear();
            odds.resize(belief.berths(ship).len(), LEAST_ODDS);
            census.layouts().for_each(|(berths, chance)| odds[usize::from(berths[rank])] += chance);
        }
    }

    /// Discounts each berth by the chance that another ship, taken alone, is in its way. For two ships that is exact.
    #[inline(always)]
    fn estimate(&mut self, belief: &Belief, sea: &Sea) {
        let rules = sea.rules();
        for ship in sea.afloat() {
            let odds = &mut self.ships[ship.index()];
            odds.berths.clear();
            odds.berths.extend(belief.berths(ship).iter().map(|berth| berth.weight));
        }
        let groups = if sea.afloat().count() > 1 { sea.afloat().count().div_ceil(LANES) } else { 0 };
        for group in 0..groups {
            let blockers = sea.afloat().skip(group * LANES).take(LANES);
            self.traffic.clear();
            self.traffic.resize(rules.cell_count(), Traffic::default());
            let mut shares = Lanes::default();
            for (lane, ship) in blockers.clone().enumerate() {
                shares.0[lane] = 1.0 / add_traffic(&mut self.traffic, lane, belief.berths(ship), rules, ship);
            }
            for ship in sea.afloat() {
                let mut shares = shares;
                if let Some(own) = blockers.clone().position(|blocker| blocker == ship) {
                    shares.0[own] = 0.0;
                }
                self.ships[ship.index()].discount(belief.berths(ship), rules, ship, &self.traffic, shares);
            }
        }
    }
}

/// Adds a ship's weights to its lane, and gives their sum.
#[inline(always)]
fn add_traffic(traffic: &mut [Traffic], lane: usize, berths: &[Berth], rules: &Rules, ship: Ship) -> f32 {
    let mut total = 0.0;
    let lane = lane % LANES;
    let cols = rules.cols();
    unrolled(
        rules.length(ship),
        #[inline(always)]
        |length| {
            for berth in berths {
                total += berth.weight;
                traffic[berth.placement.first.index()].covering.0[lane] += berth.weight;
                for cell in berth.later_cells(length) {
                    traffic[cell].covering.0[lane] += berth.weight;
                    traffic[cell].passing[heading(berth, cols)].0[lane] += berth.weight;
                }
            }
        },
    );
    total
}

impl ShipOdds {
    /// Multiplies each berth's odds by the chance that it is clear. `shares` turns each lane's weights into chances.
    #[inline(always)]
    fn discount(&mut self, berths: &[Berth], rules: &Rules, ship: Ship, traffic: &[Traffic], shares: Lanes) {
        let cols = rules.cols();
        unrolled(
            rules.length(ship),
            #[inline(always)]
            |length| {
                for (berth, odds) in berths.iter().zip(&mut self.berths) {
                    let mut blocking = traffic[berth.placement.first.index()].covering;
                    for cell in berth.later_cells(length) {
                        blocking += traffic[cell].covering - traffic[cell].passing[heading(berth, cols)];
                    }
                    let clear = *odds * (Lanes::splat(1.0) - blocking * shares).product();
                    *odds = if clear > LEAST_ODDS { clear } else { LEAST_ODDS };
                }
            },
        );
    }

    /// Scales `self.berths` to a sum of 1, and works out the rest from them.
    #[inline(always)]
    fn spread(&mut self, berths: &[Berth], length: usize, unknown: &[f32]) {
        self.cells.clear();
        self.cells.resize(unknown.len(), 0.0);
        let cells = &mut self.cells[..];
        unrolled(
            length,
            #[inline(always)]
            |length| {
                for (berth, &odds) in berths.iter().zip(&self.berths) {
                    berth.cells(length).for_each(|cell| cells[cell] += odds);
                }
            },
        );
        let scale = 1.0 / sum(&self.berths, |odds| odds);
        self.berths.iter_mut().for_each(|odds| *odds *= scale);
        cells.iter_mut().zip(unknown).for_each(|(odds, unknown)| *odds *= scale * unknown);
        self.top = highest(cells);
        self.unit = sum(&self.berths, |odds| odds * odds);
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
                odds.update(&belief, &sea, Census::take(&belief, &sea, most_combinations).as_ref());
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
    fn odds_from_a_census_are_exact() {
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
