//! The promises of a [`LuckModel`], checked exactly by playing every layout of a small sea.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use ringside_battleship_strategies::{Champion, Density, HuntTarget};
use ringside_sdk::battleship::{Cell, Layout, Rules, Sea};
use ringside_sdk::{Params, Player, Strategy};

use super::super::layout;
use super::HuntLuck;
use crate::games::{GameLuck, LuckModel};

fn small_seas() -> [Rules; 4] {
    [
        Rules::new(4, 4, false, &[('A', 2), ('B', 3)]),
        Rules::new(3, 4, true, &[('A', 2), ('B', 2), ('C', 3)]),
        Rules::new(2, 4, false, &[('A', 2), ('B', 2), ('C', 2), ('D', 2)]),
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
    let model = HuntLuck::new(&rules);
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
fn assert_fair(mut hunt: impl FnMut(&Layout) -> Vec<Cell>) {
    for rules in small_seas() {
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
fn a_hunter_that_sees_the_board_wins_every_wager_on_average() {
    let rules = small_seas()[0];
    let lucks = lucks(rules, |board| rules.cells().filter(|&cell| board.ship_at(cell).is_some()).collect());
    assert!(mean(&lucks, |luck| luck.returns[0]) > 1.3);
    assert!(mean(&lucks, |luck| luck.returns[1]) > 3.0);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn arbitrary_words_have_finite_luck_or_none(deal in vec(0..400u32, 0..5), moves in vec(0..13u32, 0..20)) {
        if let Some(luck) = HuntLuck::new(&small_seas()[1]).measure(&deal, &moves) {
            prop_assert!(luck.terms.iter().chain(&luck.returns).all(|figure| figure.is_finite()));
        }
    }
}
