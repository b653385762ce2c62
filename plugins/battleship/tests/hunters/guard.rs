//! The champion's guard against hiders.

use std::collections::HashSet;

use ringside_battleship_strategies::{Champion, Rim, Trained};
use ringside_sdk::battleship::{Layout, Reveal};

use crate::seas::{classic, layouts, mean_shots, open, rules, under_every_rule};
use crate::tree::every_layout;

/// The shots a board that a guard of this strength saves.
fn saving(guard: f64, layouts: &[Layout]) -> f64 {
    let shots = |guard| mean_shots::<Champion>(&mut open::<Champion>(&[10.0, guard]), layouts);
    shots(0.0) - shots(guard)
}

#[test]
fn the_guard_saves_shots_against_the_habits_of_hiders() {
    for rules in under_every_rule(classic()) {
        assert!(saving(0.5, &layouts::<Trained>(rules, 150)) > 3.0, "{rules:?}");
    }
    assert!(saving(0.5, &layouts::<Rim>(classic().with_reveal(Reveal::Sunk), 300)) > 1.0);
}

#[test]
fn the_guard_lowers_the_shots_of_the_worst_layout() {
    let layouts = every_layout(rules(3, 4, false, &[2, 3]).with_reveal(Reveal::Sunk));
    let worst = |guard| {
        let mut player = open::<Champion>(&[10.0, guard]);
        layouts.iter().map(|layout| mean_shots::<Champion>(&mut player, &vec![layout.clone(); 30])).fold(0.0, f64::max)
    };
    assert!(worst(1.0) < worst(0.0) - 0.5);
}

#[test]
fn a_guarded_champions_shots_depend_on_its_seed_and_on_no_earlier_game() {
    for rules in under_every_rule(classic()) {
        let layout = Layout::uniform(rules, 1).next().unwrap();
        let mut reused = open::<Champion>(&[10.0, 0.5]);
        let mut games = HashSet::new();
        for seed in 0..10 {
            let shots = layout.hunt::<Champion>(&mut reused, seed).unwrap();
            assert_eq!(shots, layout.hunt::<Champion>(&mut open::<Champion>(&[10.0, 0.5]), seed).unwrap());
            games.insert(shots);
        }
        assert_eq!(games.len(), 10, "{rules:?}");
    }
}
