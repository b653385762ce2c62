use itertools::Itertools;
use ringside_sdk::Rng;
use ringside_sdk::battleship::{Sea, read_boards};

use super::*;

fn judgements(board: &Layout, shots: &[u32]) -> Vec<Judgement> {
    let game = GameToJudge { size: 0, deal: layout::deal(board), moves: shots.into() };
    let effort = Effort { lists_all_best: true, must_stop: &|_| false };
    let mut all = Vec::new();
    of(*board.rules()).review(&game, &effort, &mut |_, judgement| all.push(judgement));
    all
}

fn last_judged(rules: Rules, board: &str, shots: &[u32]) -> Judgement {
    judgements(&read_boards(rules, board.as_bytes()).next().unwrap().unwrap(), shots).pop().unwrap()
}

/// Judges shots at one ship of 2 cells, which lies in cells 0 and 1 of a sea of 3×3 with no diagonals.
fn judged(shots: &[u32]) -> Judgement {
    last_judged(Rules::new(3, 3, false, &[('A', 2)]).unwrap(), "AA.......", shots)
}

fn kind(shots: &[u32]) -> Option<&'static str> {
    judged(shots).blunder.map(|blunder| blunder.kind.key)
}

#[test]
fn of_twelve_placements_four_cover_the_centre_and_two_a_corner() {
    let corner = judged(&[8]);
    assert!((corner.value - 4.0 / 12.0).abs() < 1e-12 && (corner.loss - 2.0 / 12.0).abs() < 1e-12);
    assert_eq!(corner.best, [4]);
    assert_eq!(judged(&[4]).loss, 0.0);
}

#[test]
fn a_cell_that_is_shot_or_walled_in_cannot_hit() {
    assert_eq!(kind(&[5, 5]), Some("repeat"));
    assert_eq!(kind(&[5, 7, 8]), Some("impossible"));
    assert_eq!(kind(&[0, 4]), Some("impossible"));
    assert_eq!(kind(&[0, 3]), None);
    assert_eq!(judged(&[0, 3, 8]).best, [1]);
}

#[test]
fn a_shot_is_judged_only_by_what_the_hunter_was_told() {
    let rules = Rules::new(4, 4, false, &[('A', 2), ('B', 3)]).unwrap();
    let kind = |reveal, shots: &[u32]| {
        last_judged(rules.with_reveal(reveal), "BBB.........AA..", shots).blunder.map(|blunder| blunder.kind.key)
    };
    // Cell 14 is walled in, and can be a hit only if those in cells 12 and 13 may be the long ship's.
    let after_the_short_ship = [12, 13, 10, 15, 14];
    assert_eq!(kind(Reveal::Ship, &after_the_short_ship), Some("impossible"));
    assert_eq!(kind(Reveal::Sunk, &after_the_short_ship), Some("impossible"));
    assert_eq!(kind(Reveal::Hit, &after_the_short_ship), None);
}

#[test]
fn with_less_told_chances_are_near_those_of_a_count_of_layouts_and_zero_is_certain() {
    let mut rng = Rng::new(1);
    for reveal in [Reveal::Sunk, Reveal::Hit] {
        let rules = Rules::new(4, 4, false, &[('A', 2), ('B', 2), ('C', 3)]).unwrap().with_reveal(reveal);
        let choices = rules.ships().map(|ship| rules.placements(rules.length(ship)).collect_vec());
        let layouts = choices.multi_cartesian_product().filter_map(|ways| Layout::new(rules, ways)).collect_vec();
        let mut gaps = Vec::new();
        for _ in 0..20 {
            let board = &layouts[rng.below(layouts.len())];
            let shots = rules.cells().map(|cell| (rng.next_u64(), cell)).sorted().map(|(_, cell)| cell).collect_vec();
            let judged = judgements(board, &shots.iter().map(|&cell| cell.into()).collect_vec());
            let mut agreeing = layouts.iter().collect_vec();
            let mut sea = Sea::new(rules);
            for (&cell, judgement) in shots.iter().zip(judged) {
                let hits = agreeing.iter().filter(|layout| layout.ship_at(cell).is_some()).count();
                assert!(hits == 0 || judgement.blunder.is_none_or(|blunder| *blunder.kind != IMPOSSIBLE));
                gaps.push((judgement.value - judgement.loss - hits as f64 / agreeing.len() as f64).abs());
                let answer = board.answer(&sea, cell);
                agreeing.retain(|layout| layout.answer(&sea, cell) == answer);
                sea.record(answer);
            }
        }
        let mean_gap = gaps.iter().sum::<f64>() / gaps.len() as f64;
        assert!(mean_gap < 0.06, "{mean_gap}");
    }
}
