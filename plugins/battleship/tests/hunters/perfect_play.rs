//! How far the hunters are from perfect play, on seas small enough to solve. `--nocapture` shows the figures.

use std::collections::{BTreeMap, HashMap};

use ringside_battleship_strategies::{Champion, Density};
use ringside_sdk::battleship::{Layout, Reveal, Rules};

use crate::seas::{mean_shots, open, rules, under_every_rule};
use crate::tree::{Tree, every_layout, mean};

/// The fewest misses, summed over the layouts still possible, found by trying every cell that tells them apart.
fn fewest_misses(all: &[Layout], possible: Vec<u16>, known: &mut HashMap<Vec<u16>, usize>) -> usize {
    if let Some(&misses) = known.get(&possible) {
        return misses;
    }
    let mut fewest = None;
    for cell in all[0].rules().cells() {
        let mut by_answer = BTreeMap::<_, Vec<_>>::new();
        for &layout in &possible {
            by_answer.entry(all[usize::from(layout)].ship_at(cell)).or_default().push(layout);
        }
        let now = by_answer.get(&None).map_or(0, Vec::len);
        if by_answer.len() > 1 && fewest.is_none_or(|fewest| now < fewest) {
            let misses = now + by_answer.into_values().map(|part| fewest_misses(all, part, known)).sum::<usize>();
            fewest = Some(misses.min(fewest.unwrap_or(usize::MAX)));
        }
    }
    known.insert(possible, fewest.unwrap_or(0));
    fewest.unwrap_or(0)
}

/// Every layout, and the mean shots of perfect play on them.
fn solve(rules: Rules) -> (Vec<Layout>, f64) {
    let layouts = every_layout(rules);
    let misses = fewest_misses(&layouts, (0..layouts.len() as u16).collect(), &mut HashMap::new());
    let hits: usize = rules.ships().map(|ship| rules.length(ship)).sum();
    let shots = hits as f64 + misses as f64 / layouts.len() as f64;
    (layouts, shots)
}

/// A hunter that takes its chances from the seed must have the same one on every layout, or luck could beat the best.
fn champion_shots(effort: f64, layouts: &[Layout]) -> f64 {
    let mut player = open::<Champion>(&[effort]);
    let shots = layouts.iter().map(|layout| layout.hunt::<Champion>(&mut player, 1).unwrap().len());
    shots.sum::<usize>() as f64 / layouts.len() as f64
}

#[test]
fn with_effort_enough_for_the_endgame_the_champion_is_perfect() {
    for rules in
        [rules(4, 4, true, &[3]), rules(3, 5, true, &[3]), rules(2, 5, false, &[3, 4]), rules(3, 4, false, &[3, 4])]
    {
        let (layouts, perfect) = solve(rules);
        assert!((champion_shots(1000.0, &layouts) - perfect).abs() < 1e-9, "{rules:?}");
    }
}

#[test]
fn the_sweep_for_a_lone_ship_of_two_cells_is_perfect() {
    for rules in [rules(3, 5, true, &[2]), rules(4, 4, false, &[2]), rules(4, 4, true, &[2])] {
        let (layouts, perfect) = solve(rules);
        assert!((champion_shots(10.0, &layouts) - perfect).abs() < 1e-9, "{rules:?}");
    }
}

#[test]
fn the_champion_is_within_one_percent_of_perfect_play_on_small_seas() {
    for rules in [rules(4, 4, false, &[2, 3]), rules(4, 4, true, &[3, 4]), rules(3, 4, true, &[2, 3])] {
        let (layouts, perfect) = solve(rules);
        let champion = champion_shots(10.0, &layouts);
        let density = mean_shots::<Density>(&mut open::<Density>(&[]), &layouts);
        println!("{} layouts: perfect {perfect:.3}, champion {champion:.3}, density {density:.3}", layouts.len());
        assert!(perfect <= champion + 1e-9 && champion <= 1.01 * perfect, "{champion} against {perfect} on {rules:?}");
    }
}

/// The mean shots of the best reply to uniform boards, as the benchmark of the equilibrium finds it.
fn best_reply_shots(layouts: &[Layout]) -> f64 {
    let even = vec![1.0 / layouts.len() as f64; layouts.len()];
    mean(&even, &Tree::new(layouts).best_reply(&even))
}

#[test]
fn the_best_reply_needs_the_2311_shots_that_the_mayflower_solver_reports() {
    let layouts = every_layout(rules(4, 4, false, &[2, 3]).with_reveal(Reveal::Sunk));
    assert!((best_reply_shots(&layouts) * 264.0 - 2311.0).abs() < 1e-6);
}

#[test]
fn the_best_reply_never_misses_a_hider_with_one_layout() {
    let layouts = every_layout(rules(3, 3, true, &[2, 3]).with_reveal(Reveal::Hit));
    let tree = Tree::new(&layouts);
    for only in 0..layouts.len() {
        let chances: Vec<_> = (0..layouts.len()).map(|layout| f64::from(layout == only)).collect();
        assert_eq!(tree.best_reply(&chances)[only], 5.0);
    }
}

#[test]
fn the_champion_is_within_four_percent_of_perfect_play_under_every_rule() {
    for rules in [rules(3, 4, false, &[2, 3]), rules(3, 4, true, &[3, 3])].into_iter().flat_map(under_every_rule) {
        let layouts = every_layout(rules);
        let perfect = best_reply_shots(&layouts);
        let champion = champion_shots(10.0, &layouts);
        assert!(perfect <= champion + 1e-9 && champion <= 1.04 * perfect, "{champion} against {perfect} on {rules:?}");
    }
}
