//! The promises of a [`LuckModel`], checked exactly by playing every layout of a small sea, and what follows from them.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use ringside_battleship_strategies::{Champion, Density, HuntTarget};
use ringside_sdk::battleship::{Cell, Layout, Reveal, Rules, Sea};
use ringside_sdk::{Params, Player, Rng, Strategy};

use super::super::layout;
use super::{model, terms};
use crate::analysis::stats::{Evidence, Moments, Ridge};
use crate::games::GameLuck;

fn small_seas() -> [Rules; 4] {
    [
        Rules::new(4, 4, false, &[('A', 2), ('B', 3)]),
        Rules::new(3, 4, true, &[('A', 2), ('B', 2), ('C', 3)]),
        Rules::new(2, 5, false, &[('A', 2), ('B', 2), ('C', 2), ('D', 2)]),
        Rules::new(2, 19, true, &[('A', 2), ('B', 17)]),
    ]
    .map(Option::unwrap)
}

fn every_layout(rules: Rules) -> Vec<Layout> {
    let choices = rules.ships().map(|ship| rules.placements(rules.length(ship)).collect_vec());
    choices.multi_cartesian_product().filter_map(|placements| Layout::new(rules, placements)).collect()
}

/// The luck of a hunter on each layout of the sea.
fn lucks(rules: Rules, mut hunt: impl FnMut(&Layout) -> Vec<Cell>) -> Vec<GameLuck> {
    let model = model(&rules);
    let measure = |board: &Layout| {
        let moves = hunt(board).into_iter().map(u32::from).collect_vec();
        model.measure(&layout::deal(board), &moves).unwrap()
    };
    every_layout(rules).iter().map(measure).collect()
}

fn mean(lucks: &[GameLuck], figure: impl Fn(&GameLuck) -> f32) -> f64 {
    lucks.iter().map(|luck| f64::from(figure(luck))).sum::<f64>() / lucks.len() as f64
}

#[track_caller]
fn assert_fair(hunt: impl FnMut(&Layout) -> Vec<Cell>) {
    assert_fair_on(small_seas(), hunt);
}

#[track_caller]
fn assert_fair_on(seas: impl IntoIterator<Item = Rules>, mut hunt: impl FnMut(&Layout) -> Vec<Cell>) {
    for rules in seas {
        let lucks = lucks(rules, &mut hunt);
        for term in 0..lucks[0].terms.len() {
            assert!(mean(&lucks, |luck| luck.terms[term]).abs() < 1e-5, "term {term} on {rules:?}");
        }
        for wager in 0..lucks[0].returns.len() {
            assert!((mean(&lucks, |luck| luck.returns[wager]) - 1.0).abs() < 1e-5, "wager {wager} on {rules:?}");
        }
        assert!(lucks.iter().flat_map(|luck| luck.returns).all(|returned| returned >= 0.0));
        assert!(mean(&lucks, |luck| luck.terms.iter().map(|term| term.abs()).sum()) > 0.1, "no luck on {rules:?}");
    }
}

fn bundled<S: Strategy<View = Sea>>(board: &Layout) -> Vec<Cell> {
    board.hunt::<S>(&mut Player::open(Params::from_values(&[]), None).unwrap(), 1).unwrap()
}

/// Shoots where a hash of all its answers points, repeats and all, and gives up after so many shots.
fn erratic(board: &Layout, most_shots: usize) -> Vec<Cell> {
    let mut sea = Sea::new(*board.rules());
    let mut hash = 1u64;
    let mut shots = Vec::new();
    while sea.afloat().next().is_some() && shots.len() < most_shots {
        let shot = board.answer(&sea, Cell(((hash >> 33) % board.rules().cell_count() as u64) as u16));
        hash = (hash ^ u64::from(u32::from(shot))).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        sea.record(shot);
        shots.push(shot.cell);
    }
    shots
}

#[test]
fn the_luck_of_good_hunters_has_a_mean_of_exactly_zero() {
    assert_fair(bundled::<Density>);
    assert_fair(bundled::<HuntTarget>);
    assert_fair(bundled::<Champion>);
}

#[test]
fn the_luck_of_a_hunter_that_ignores_its_answers_has_a_mean_of_exactly_zero() {
    assert_fair(|board| board.rules().cells().collect());
}

#[test]
fn the_luck_of_a_hunter_that_repeats_shots_or_gives_up_has_a_mean_of_exactly_zero() {
    assert_fair(|board| erratic(board, 10_000));
    assert_fair(|board| erratic(board, 7));
}

#[test]
fn the_luck_of_a_hunter_that_is_told_less_has_a_mean_of_exactly_zero() {
    for reveal in [Reveal::Sunk, Reveal::Hit] {
        let [two_ships, three_ships, ..] = small_seas().map(|rules| rules.with_reveal(reveal));
        assert_fair_on([two_ships, three_ships], bundled::<Density>);
        assert_fair_on([two_ships, three_ships], |board| erratic(board, 14));
    }
}

#[test]
fn disguises_are_found_on_small_and_large_seas_and_have_a_mean_of_exactly_zero() {
    let large = Rules::new(6, 22, false, &[('A', 2), ('B', 21)]).unwrap();
    let three_ships = Rules::new(3, 4, false, &[('A', 2), ('B', 2), ('C', 3)]).unwrap();
    for rules in [three_ships, large].map(|rules| rules.with_reveal(Reveal::Hit)) {
        // A sweep along the lines would never leave it in doubt which ship a hit is on.
        let scattered =
            |_: &Layout| rules.cells().sorted_by_key(|cell| cell.index() * 7 % rules.cell_count()).collect();
        let lucks = lucks(rules, scattered);
        for term in terms::TERMS..lucks[0].terms.len() {
            assert!(mean(&lucks, |luck| luck.terms[term]).abs() < 1e-6, "term {term} on {rules:?}");
        }
        assert!(mean(&lucks, |luck| luck.terms[terms::TERMS].abs()) > 1e-4, "no disguise on {rules:?}");
    }
}

#[test]
fn a_hunter_that_sees_the_board_wins_every_wager_on_average() {
    let rules = small_seas()[0];
    let lucks = lucks(rules, |board| rules.cells().filter(|&cell| board.ship_at(cell).is_some()).collect());
    assert!(mean(&lucks, |luck| luck.returns[0]) > 1.3);
    assert!(mean(&lucks, |luck| luck.returns[1]) > 3.0);
}

/// A hunter's shots and luck on every layout of a sea. A run draws from these, and their mean is known exactly.
struct Population {
    games: Vec<(f64, GameLuck)>,
    first_weights: Vec<f64>,
    rng: Rng,
}

impl Population {
    fn new(hunt: fn(&Layout) -> Vec<Cell>) -> Self {
        let rules = Rules::new(5, 5, true, &[('A', 2), ('B', 4)]).unwrap();
        let shots = every_layout(rules).into_iter().map(|board| hunt(&board).len() as f64);
        let first_weights = model(&rules).first_weights();
        Self { games: shots.zip(lucks(rules, hunt)).collect(), first_weights, rng: Rng::new(2008) }
    }

    fn draw(&mut self) -> &(f64, GameLuck) {
        &self.games[self.rng.below(self.games.len())]
    }

    /// The adjusted shots of a new run, less the true mean.
    fn misses(&mut self) -> impl Iterator<Item = f64> {
        let truth = self.games.iter().map(|(shots, _)| shots).sum::<f64>() / self.games.len() as f64;
        let mut weights = Ridge::new(self.first_weights.clone(), 1.0);
        std::iter::repeat_with(move || {
            let (shots, luck) = self.draw();
            let adjusted = shots - weights.predict(&luck.terms);
            weights.learn(&luck.terms, *shots);
            adjusted - truth
        })
    }
}

#[test]
fn adjusted_intervals_cover_the_true_mean_nineteen_times_in_twenty() {
    for hunt in [bundled::<Density>, |board: &Layout| erratic(board, 10_000)] {
        let mut population = Population::new(hunt);
        let runs =
            (0..300).filter(|_| population.misses().take(40).collect::<Moments>().estimate().unwrap().is_clear());
        // The count is 15 on average, with a standard deviation of 3.8.
        let missed = runs.count();
        assert!((5..=25).contains(&missed), "{missed}");
    }
}

#[test]
fn a_confidence_sequence_of_adjusted_shots_holds_while_the_weights_improve() {
    let mut population = Population::new(bundled::<Density>);
    let ever_misses = |_: &u32| {
        let mut moments = Moments::default();
        population.misses().take(100).any(|miss| {
            moments.add(miss);
            moments.confidence_sequence(0.2, 1.0).unwrap().is_clear()
        })
    };
    assert!((0..100).filter(ever_misses).count() <= 20);
}

#[test]
fn an_honest_hunter_reaches_given_odds_no_more_often_than_those_odds_say() {
    let mut population = Population::new(bundled::<Density>);
    let odds = |_| {
        let mut evidence = Evidence::default();
        (0..300).for_each(|_| evidence.add(population.draw().1.returns));
        evidence.odds()
    };
    let runs = (0..1000).map(odds).collect_vec();
    let reaching = |least: f64| runs.iter().filter(|&&odds| odds >= least).count();
    assert!(reaching(2.0) > 0 && reaching(2.0) <= 500 && reaching(10.0) <= 100 && reaching(100.0) <= 10);
    assert_eq!(reaching(1e6), 0);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn arbitrary_words_have_finite_luck_or_none(deal in vec(0..400u32, 0..5), moves in vec(0..13u32, 0..20)) {
        for reveal in [Reveal::Ship, Reveal::Hit] {
            if let Some(luck) = model(&small_seas()[1].with_reveal(reveal)).measure(&deal, &moves) {
                prop_assert!(luck.terms.iter().chain(&luck.returns).all(|figure| figure.is_finite()));
            }
        }
    }
}
