//! The bundled hiders.

use std::collections::{HashMap, HashSet};

use ringside_battleship_strategies::{Apart, Champion, Density, Rim, Trained, Uniform};
use ringside_sdk::battleship::{Cell, Layout, Rules};

use crate::seas::{assorted, classic, layouts, mean_shots, open, rules, under_every_rule};

fn row_and_col(rules: &Rules, cell: Cell) -> (usize, usize) {
    (cell.index() / rules.cols(), cell.index() % rules.cols())
}

fn is_on_rim(layout: &Layout) -> bool {
    let rules = layout.rules();
    let is_rim = |(row, col)| row == 0 || col == 0 || row == rules.rows() - 1 || col == rules.cols() - 1;
    rules.ships().all(|ship| layout.placement(ship).cells().any(|cell| is_rim(row_and_col(rules, cell))))
}

fn is_apart(layout: &Layout) -> bool {
    let rules = layout.rules();
    let cells = || rules.cells().filter_map(|cell| Some((layout.ship_at(cell)?, row_and_col(rules, cell))));
    cells().all(|(ship, a)| cells().all(|(other, b)| ship == other || a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) > 1))
}

#[test]
fn every_hider_places_a_legal_fleet_on_any_sea_even_one_that_the_fleet_fills() {
    let full = [
        rules(6, 6, false, &[3; 12]),
        rules(8, 8, true, &[4; 16]),
        rules(7, 8, false, &[2, 3, 4, 5, 6, 7, 7, 7, 7, 8]),
    ];
    for rules in assorted().into_iter().chain(full) {
        let hiders = [layouts::<Uniform>, layouts::<Rim>, layouts::<Apart>, layouts::<Trained>];
        for layout in hiders.into_iter().flat_map(|hider| hider(rules, 2)) {
            let is_legal = |ship| rules.placements(rules.length(ship)).any(|one| one == layout.placement(ship));
            assert!(rules.ships().all(is_legal), "{layout:?}");
        }
    }
}

#[test]
fn rim_and_apart_keep_their_habits() {
    for rules in [classic(), Rules::contest()] {
        assert!(layouts::<Rim>(rules, 200).iter().all(is_on_rim));
        assert!(layouts::<Apart>(rules, 200).iter().all(is_apart));
        assert!(!layouts::<Uniform>(rules, 200).iter().all(|layout| is_on_rim(layout) || is_apart(layout)));
    }
}

#[test]
fn uniform_makes_each_of_the_264_layouts_of_a_small_sea_equally_likely() {
    let rules = rules(4, 4, false, &[2, 3]);
    let mut counts = HashMap::<Vec<_>, f64>::new();
    for layout in layouts::<Uniform>(rules, 264 * 100) {
        *counts.entry(rules.ships().map(|ship| layout.placement(ship)).collect()).or_default() += 1.0;
    }
    let chi_squared: f64 = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
    // With 263 degrees of freedom, chance passes 340 once in a thousand times.
    assert!(counts.len() == 264 && chi_squared < 340.0, "{chi_squared}");
}

#[test]
fn trained_draws_more_shots_from_strong_hunters_than_rim_does() {
    for rules in under_every_rule(classic()) {
        let shots = |layouts: Vec<Layout>| {
            let champion = mean_shots::<Champion>(&mut open::<Champion>(&[]), &layouts);
            champion + mean_shots::<Density>(&mut open::<Density>(&[]), &layouts)
        };
        assert!(shots(layouts::<Trained>(rules, 150)) > shots(layouts::<Rim>(rules, 150)), "{rules:?}");
    }
}

#[test]
fn trained_seldom_repeats_a_layout() {
    for rules in [classic(), Rules::contest()].into_iter().flat_map(under_every_rule) {
        let placements = |layout: Layout| rules.ships().map(|ship| layout.placement(ship)).collect::<Vec<_>>();
        let distinct: HashSet<_> = layouts::<Trained>(rules, 500).into_iter().map(placements).collect();
        assert!(distinct.len() > 490, "{rules:?}");
    }
}
