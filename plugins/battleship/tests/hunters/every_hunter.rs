//! What holds for each bundled hunter.

use std::collections::HashSet;
use std::time::Duration;

use ringside_battleship_strategies::{Champion, Density, HuntTarget};
use ringside_sdk::battleship::{Layout, Rules, Sea};
use ringside_sdk::{Clock, Game, Params, Player, Rng, Strategy};

use crate::seas::{assorted, mean_shots, open, rules, under_every_rule};

fn sinks_every_fleet_without_a_repeat<S: Strategy<View = Sea>>(params: &[f64], boards: usize) {
    let mut player = open::<S>(params);
    for rules in assorted().into_iter().flat_map(under_every_rule) {
        let layouts: Vec<_> = Layout::uniform(rules, 2).take(boards).collect();
        assert_eq!(layouts.len(), boards, "{rules:?}");
        for (layout, seed) in layouts.iter().zip(0..) {
            let shots = layout.hunt::<S>(&mut player, seed).unwrap();
            assert_eq!(shots.iter().collect::<HashSet<_>>().len(), shots.len(), "{layout:?}");
        }
    }
}

#[test]
fn hunt_target_sinks_every_fleet_without_a_repeat() {
    sinks_every_fleet_without_a_repeat::<HuntTarget>(&[], 3);
}

#[test]
fn density_sinks_every_fleet_without_a_repeat() {
    sinks_every_fleet_without_a_repeat::<Density>(&[], 3);
}

#[test]
fn champion_sinks_every_fleet_without_a_repeat() {
    sinks_every_fleet_without_a_repeat::<Champion>(&[], 3);
}

#[test]
fn a_guarded_champion_sinks_every_fleet_without_a_repeat() {
    sinks_every_fleet_without_a_repeat::<Champion>(&[10.0, 1.0], 1);
}

/// Plays all of the layouts at once, one shot of each in turn, and holds the shots against games played alone.
fn plays_each_game_as_if_alone<S: Strategy<View = Sea>>() {
    let seas = assorted().into_iter().take(9).flat_map(under_every_rule);
    let layouts: Vec<_> = seas.flat_map(|rules| Layout::uniform(rules, 4).take(2)).collect();
    let mut player = open::<S>(&[]);
    let game = Game::new(0, 7, Duration::from_secs(10), 0.0);
    let begin = |layout: &Layout| {
        let sea = Sea::new(*layout.rules());
        (S::begin(&mut player, &sea, &game).unwrap(), sea, Vec::new())
    };
    let mut games: Vec<_> = layouts.iter().map(begin).collect();
    for _ in 0..26 * 26 {
        for ((hunter, sea, shots), layout) in games.iter_mut().zip(&layouts) {
            if sea.afloat().next().is_some() {
                let cell = hunter.choose(&mut player, sea, Clock::default());
                sea.record(layout.answer(sea, cell));
                shots.push(cell);
            }
        }
    }
    for ((_, _, shots), layout) in games.iter().zip(&layouts) {
        assert_eq!(*shots, layout.hunt::<S>(&mut open::<S>(&[]), game.seed).unwrap(), "{layout:?}");
    }
}

#[test]
fn other_games_in_a_worker_change_no_shot() {
    plays_each_game_as_if_alone::<Density>();
    plays_each_game_as_if_alone::<Champion>();
}

#[test]
fn openings_that_the_champion_remembers_change_no_shot() {
    let mut reused = open::<Champion>(&[]);
    for rules in [Rules::contest(), rules(4, 5, true, &[2, 3])].into_iter().flat_map(under_every_rule) {
        for (layout, seed) in Layout::uniform(rules, 8).zip(0..100) {
            let shots = |player| layout.hunt::<Champion>(player, seed).unwrap();
            assert_eq!(shots(&mut reused), shots(&mut open::<Champion>(&[])), "{layout:?}");
        }
    }
}

#[test]
fn density_fires_the_same_shots_without_vector_instructions() {
    let mut portable = open::<Density>(&[0.0]);
    let mut vector = open::<Density>(&[1.0]);
    for layout in assorted().into_iter().flat_map(|rules| Layout::uniform(rules, 5).take(20)) {
        let shots = |player| layout.hunt::<Density>(player, 0).unwrap();
        assert_eq!(shots(&mut portable), shots(&mut vector), "{layout:?}");
    }
}

#[test]
fn density_repeats_no_shot_at_the_bounds_of_its_params() {
    let declared = <<Density as Strategy>::Player as Player>::Params::DECLARED;
    let mut rng = Rng::new(6);
    for layout in assorted().into_iter().flat_map(|rules| Layout::uniform(rules, 6).take(8)) {
        let params: Vec<_> = declared.iter().map(|param| [param.min, param.max][rng.below(2)]).collect();
        let shots = layout.hunt::<Density>(&mut open::<Density>(&params), 0).unwrap();
        assert_eq!(shots.iter().collect::<HashSet<_>>().len(), shots.len(), "{params:?} {layout:?}");
    }
}

#[test]
fn hunt_target_beats_chance_and_density_beats_hunt_target() {
    let layouts: Vec<_> = Layout::uniform(Rules::contest(), 3).take(300).collect();
    // The last of 20 ship cells among 100 comes at 20 × 101 / 21 on average.
    let random = 20.0 * 101.0 / 21.0;
    let hunt_target = mean_shots::<HuntTarget>(&mut (), &layouts);
    let density = mean_shots::<Density>(&mut open::<Density>(&[]), &layouts);
    assert!(hunt_target < random - 25.0 && density < hunt_target - 5.0, "{hunt_target} {density}");
}
