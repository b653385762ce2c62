//! How likely each ship is to lie in each placement and over each cell, given that ships do not overlap.

use ringside_sdk::battleship::{Mark, Reveal, Rules, Sea};

use super::lanes::{LANES, Lanes, highest, sum};
use super::layout_list::LayoutList;
use crate::belief::{Attribution, Belief, Case, PossiblePlacement, unrolled};

/// No placement counts as surely blocked, so that a ship's odds never all vanish.
const LEAST_ODDS: f32 = 1e-18;
/// A case with less chance than this is left out.
const LEAST_CHANCE: f32 = 1e-9;
/// A ship is *sought* if it has at least this chance of being unfound.
const SOUGHT_CHANCE: f32 = 0.2;
/// The wounded placements that block a ship include its own, so they are not believed in full.
const WOUNDED_BLOCKING: f32 = 0.97;

/// The odds of one ship that is afloat, in one of its cases.
#[derive(Clone, Debug, Default)]
pub(super) struct ShipOdds {
    /// The chance that the ship is afloat and the case holds. The other fields take that as given.
    pub chance: f32,
    /// The chance of each of its placements.
    pub placements: Vec<f32>,
    /// The chance that it covers each cell; 0 where a shot has fallen.
    pub cells: Vec<f32>,
    /// The highest of `cells`.
    pub top: f32,
    /// The chance of a typical placement. In these units a cell's odds are the number of placements over it.
    pub unit: f32,
    /// How many cells a wounded ship is expected to have left, and the chance that it has just one hit.
    pub unhit: f32,
    pub hit_once: f32,
}

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Odds {
    /// The cases that may hold, shortest ship first.
    cases: Vec<Case>,
    by_case: Vec<ShipOdds>,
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

impl Odds {
    #[inline(always)]
    pub(super) fn of(&self, case: Case) -> &ShipOdds {
        &self.by_case[case.index()]
    }

    /// The cases that may hold, shortest ship first.
    #[inline(always)]
    pub(super) fn cases(&self) -> impl Iterator<Item = Case> + Clone {
        self.cases.iter().copied()
    }

    #[inline(always)]
    pub(super) fn sought(&self) -> impl Iterator<Item = Case> + Clone {
        self.cases().filter(|&case| !case.is_wounded && self.of(case).chance >= SOUGHT_CHANCE)
    }

    #[inline(always)]
    pub(super) fn wounded(&self) -> impl Iterator<Item = Case> + Clone {
        self.cases().filter(|case| case.is_wounded)
    }

    /// Works out the odds: exactly from a list of the layouts, or else by an estimate. Where hits are unnamed, the
    /// attribution must be up to date.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        belief: &Belief,
        sea: &Sea,
        attribution: &mut Attribution,
        layout_list: Option<&LayoutList>,
    ) {
        let rules = sea.rules();
        self.by_case.resize_with(2 * rules.ships().len(), ShipOdds::default);
        self.by_case.iter_mut().for_each(|odds| odds.chance = 0.0);
        self.cases.clear();
        self.cases.extend(belief.cases(sea));
        self.unknown.clear();
        self.unknown.extend(rules.cells().map(|cell| f32::from(sea.mark(cell) == Mark::Unknown)));
        let is_named = rules.reveal() == Reveal::Ship;
        match layout_list {
            Some(layout_list) => self.count(belief, layout_list),
            None if is_named => self.estimate(belief, rules, |_| 1.0),
            None => self.estimate_unnamed(belief, sea, attribution),
        }
        for &case in &self.cases {
            let odds = &mut self.by_case[case.index()];
            let length = rules.length(case.ship);
            if is_named {
                odds.chance = 1.0;
                odds.unhit = (length - sea.hits(case.ship)) as f32;
                odds.hit_once = f32::from(sea.hits(case.ship) == 1);
            } else if case.is_wounded {
                odds.count_hits(belief.placements(case), length, &self.unknown);
            }
            if odds.chance >= LEAST_CHANCE {
                odds.spread(belief.placements(case), length, &self.unknown);
            }
        }
        self.cases.retain(|case| self.by_case[case.index()].chance >= LEAST_CHANCE);
    }

    fn count(&mut self, belief: &Belief, layout_list: &LayoutList) {
        for (rank, &ship) in layout_list.ships.iter().enumerate() {
            for case in Case::both(ship) {
                let odds = &mut self.by_case[case.index()].placements;
                odds.clear();
                odds.resize(belief.placements(case).len(), LEAST_ODDS);
            }
            for (choices, chance) in layout_list.layouts() {
                let odds = &mut self.by_case[choices[rank].case.index()];
                odds.placements[usize::from(choices[rank].index)] += chance;
                odds.chance += chance;
            }
        }
    }

    /// Discounts each placement by the chance that another ship, taken alone, is in its way. For two ships that is
    /// exact. `presence` gives the chance of each case that is to block the others.
    #[inline(always)]
    fn estimate(&mut self, belief: &Belief, rules: &Rules, presence: impl Fn(Case) -> f32) {
        for &case in &self.cases {
            let odds = &mut self.by_case[case.index()];
            odds.placements.clear();
            odds.placements.extend(belief.placements(case).iter().map(|possible| possible.weight));
        }
        let all_blockers = self.cases.iter().filter(|&&case| presence(case) > 0.0);
        let groups = if self.cases.len() > 1 { all_blockers.clone().count().div_ceil(LANES) } else { 0 };
        for group in 0..groups {
            let blockers = all_blockers.clone().skip(group * LANES).take(LANES);
            self.occupancy.clear();
            self.occupancy.resize(rules.cell_count(), Occupancy::default());
            let mut shares = Lanes::default();
            for (lane, &case) in blockers.clone().enumerate() {
                let placements = belief.placements(case).iter().copied();
                shares.0[lane] = presence(case) / add_occupancy(&mut self.occupancy, lane, placements, rules, case);
            }
            for &case in &self.cases {
                let mut shares = shares;
                if let Some(own) = blockers.clone().position(|blocker| blocker.ship == case.ship) {
                    shares.0[own] = 0.0;
                }
                self.by_case[case.index()].discount(belief.placements(case), rules, case, &self.occupancy, shares);
            }
        }
    }

    /// First the unfound ships block all others. Then the hits are shared out, and last the wounded ships block the
    /// unfound ones.
    #[inline(always)]
    fn estimate_unnamed(&mut self, belief: &Belief, sea: &Sea, attribution: &mut Attribution) {
        let rules = sea.rules();
        let unfound = attribution.shares.unfound;
        self.cases.retain(|case| case.is_wounded || unfound[case.ship.index()] > 0.0);
        self.estimate(belief, rules, |case| if case.is_wounded { 0.0 } else { unfound[case.ship.index()] });

        let shares = &mut attribution.shares;
        for (ship, weights) in rules.ships().zip(&mut shares.wounded) {
            let placements = belief.placements(Case::wounded(ship));
            weights.iter_mut().zip(placements).for_each(|(weight, possible)| *weight = possible.weight);
        }
        for case in self.cases() {
            let weights = &self.of(case).placements;
            if case.is_wounded {
                shares.wounded[case.ship.index()].copy_from_slice(weights);
            } else {
                shares.unfound[case.ship.index()] = sum(weights, |weight| weight);
            }
        }
        attribution.weigh(belief, sea);

        self.occupancy.clear();
        self.occupancy.resize(rules.cell_count(), Occupancy::default());
        let mut wounded_ships = 0.0;
        for &case in self.cases.iter().filter(|case| case.is_wounded) {
            let chances = &attribution.shares.wounded[case.ship.index()];
            self.by_case[case.index()].placements.copy_from_slice(chances);
            let weighed = |(possible, &weight): (&PossiblePlacement, _)| PossiblePlacement { weight, ..*possible };
            let placements = belief.placements(case).iter().zip(chances).map(weighed);
            wounded_ships += add_occupancy(&mut self.occupancy, 0, placements, rules, case);
        }
        let mut shares = Lanes::default();
        shares.0[0] = WOUNDED_BLOCKING;
        for &case in self.cases.iter().filter(|case| !case.is_wounded) {
            let odds = &mut self.by_case[case.index()];
            odds.chance = attribution.shares.unfound[case.ship.index()];
            if wounded_ships > 0.0 {
                odds.discount(belief.placements(case), rules, case, &self.occupancy, shares);
            }
        }
    }
}

/// Adds a ship's weights to its lane, and gives their sum.
#[inline(always)]
fn add_occupancy(
    occupancy: &mut [Occupancy],
    lane: usize,
    placements: impl Iterator<Item = PossiblePlacement>,
    rules: &Rules,
    case: Case,
) -> f32 {
    let mut total = 0.0;
    let lane = lane % LANES;
    let cols = rules.cols();
    unrolled(
        rules.length(case.ship),
        #[inline(always)]
        |length| {
            for possible in placements {
                total += possible.weight;
                occupancy[possible.placement.first.index()].covering.0[lane] += possible.weight;
                for cell in possible.later_cells(length) {
                    occupancy[cell].covering.0[lane] += possible.weight;
                    occupancy[cell].passing[direction_index(&possible, cols)].0[lane] += possible.weight;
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
        case: Case,
        occupancy: &[Occupancy],
        shares: Lanes,
    ) {
        let cols = rules.cols();
        unrolled(
            rules.length(case.ship),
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

    /// Takes the chances in `self.placements` of a ship over unnamed hits, and drops those in which it has sunk.
    #[inline(always)]
    fn count_hits(&mut self, placements: &[PossiblePlacement], length: usize, unknown: &[f32]) {
        self.chance = 0.0;
        self.unhit = 0.0;
        self.hit_once = 0.0;
        for (possible, odds) in placements.iter().zip(&mut self.placements) {
            let unhit: f32 = possible.cells(length).map(|cell| unknown[cell]).sum();
            *odds *= f32::from(unhit > 0.0);
            self.chance += *odds;
            self.unhit += *odds * unhit;
            self.hit_once += *odds * f32::from(unhit + 1.0 == length as f32);
        }
        self.unhit /= self.chance;
        self.hit_once /= self.chance;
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
    use ringside_sdk::battleship::{Cell, Layout};

    use super::*;

    fn every_layout(rules: Rules) -> Vec<Layout> {
        let mut combinations = vec![Vec::new()];
        for length in rules.ships().map(|ship| rules.length(ship)) {
            let longer = |start: Vec<_>| rules.placements(length).map(move |last| [&start[..], &[last]].concat());
            combinations = combinations.into_iter().flat_map(longer).collect();
        }
        combinations.into_iter().filter_map(|placements| Layout::new(rules, placements)).collect()
    }

    /// The mean and the greatest error in the chance that a ship of some length covers a cell, through games of random
    /// shots. The truth comes from the layouts that would have given the same answers.
    fn errors(reveal: Reveal, rows: usize, cols: usize, lengths: &[usize], most_combinations: usize) -> (f32, f32) {
        let fleet: Vec<_> = ('A'..).zip(lengths.iter().copied()).collect();
        let rules = Rules::new(rows, cols, true, &fleet).unwrap().with_reveal(reveal);
        let all = every_layout(rules);
        let mut rng = Rng::new(1);
        let mut attribution = Attribution::default();
        let mut odds = Odds::default();
        let mut errors = Vec::new();
        for layout in Layout::uniform(rules, 1).take(6) {
            let mut sea = Sea::new(rules);
            let mut belief = Belief::uniform(&rules);
            let mut possible: Vec<_> = all.iter().collect();
            while sea.afloat().next().is_some() {
                if reveal != Reveal::Ship {
                    attribution.update(&belief, &sea);
                }
                let layout_list = LayoutList::enumerate(&belief, &sea, &attribution, most_combinations);
                odds.update(&belief, &sea, &mut attribution, layout_list.as_ref());
                for &length in lengths {
                    let error = |cell: Cell| {
                        let cases = odds.cases().filter(|case| rules.length(case.ship) == length);
                        let chance: f32 =
                            cases.map(|case| odds.of(case).chance * odds.of(case).cells[cell.index()]).sum();
                        let ships = possible.iter().filter_map(|layout| layout.ship_at(cell));
                        let covering = ships.filter(|&ship| rules.length(ship) == length).count();
                        (chance - covering as f32 / possible.len() as f32).abs()
                    };
                    errors.extend(sea.unknown_cells().map(error));
                }
                let shot = layout.answer(&sea, rng.pick(&sea.unknown_cells().collect::<Vec<_>>()).unwrap());
                possible.retain(|layout| layout.answer(&sea, shot.cell) == shot);
                sea.record(shot);
                belief.record(&sea, shot);
            }
        }
        (errors.iter().sum::<f32>() / errors.len() as f32, highest(&errors))
    }

    #[test]
    fn odds_from_a_list_of_layouts_are_exact_under_every_rule() {
        for reveal in Reveal::ALL {
            for lengths in [[2, 3, 4], [2, 3, 3], [3, 3, 3]] {
                assert!(errors(reveal, 4, 4, &lengths, usize::MAX).1 < 1e-3, "{reveal:?} {lengths:?}");
            }
        }
    }

    #[test]
    fn the_estimate_is_exact_for_two_named_ships() {
        for (rows, cols) in [(5, 6), (7, 2), (2, 7)] {
            assert!(errors(Reveal::Ship, rows, cols, &[3, 4], 0).1 < 1e-4, "{rows}x{cols}");
        }
    }

    #[test]
    fn the_estimate_for_three_ships_is_close_on_average_even_on_a_crowded_sea() {
        for (reveal, most) in [(Reveal::Ship, 0.01), (Reveal::Sunk, 0.04), (Reveal::Hit, 0.04)] {
            for lengths in [[2, 3, 4], [3, 3, 4]] {
                let (mean, _) = errors(reveal, 5, 5, &lengths, 0);
                assert!(mean < most, "{mean} under {reveal:?}");
            }
        }
    }
}
