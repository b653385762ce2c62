//! What holds for each bundled hunter.

use std::collections::HashSet;

use ringside_battleship_strategies::{Density, HuntTarget};
use ringside_sdk::Strategy;
use ringside_sdk::battleship::{Layout, Rules, Sea};

use crate::seas::{assorted, mean_shots, open};

fn sinks_every_fleet_without_a_repeat<S: Strategy<View = Sea>>() {
    let mut player = open::<S>(&[]);
    for rules in assorted() {
        let layouts: Vec<_> = Layout::uniform(rules, 2).take(3).collect();
        assert_eq!(layouts.len(), 3, "{rules:?}");
        for (layout, seed) in layouts.iter().zip(0..) {
            let shots = layout.hunt::<S>(&mut player, seed).unwrap();
            assert_eq!(shots.iter().collect::<HashSet<_>>().len(), shots.len(), "{layout:?}");
        }
    }
}

#[test]
fn hunt_target_sinks_every_fleet_without_a_repeat() {
    sinks_every_fleet_without_a_repeat::<HuntTarget>();
}

#[test]
fn density_sinks_every_fleet_without_a_repeat() {
    sinks_every_fleet_without_a_repeat::<Density>();
}

#[test]
fn each_hunter_beats_the_one_before() {
    let layouts: Vec<_> = Layout::uniform(Rules::contest(), 3).take(300).collect();
    // The last of 20 ship cells among 100 comes at 20 × 101 / 21 on average.
    let random = 20.0 * 101.0 / 21.0;
    let hunt_target = mean_shots::<HuntTarget>(&mut (), &layouts);
    let density = mean_shots::<Density>(&mut open::<Density>(&[]), &layouts);
    assert!(hunt_target < random - 25.0 && density < hunt_target - 5.0, "{hunt_target} {density}");
}
