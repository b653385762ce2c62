//! The solver against brute force, and against published values.

use ringside_sdk::Rng;

use super::*;
use crate::test_games::{corridors, empty};
use crate::test_models::{BruteForce, KNOWN_VALUES, has_offers, random_board};

const NEVER: MustStop = &|_| false;

fn solver(threads: usize) -> Solver {
    Solver::new(threads, 1 << 24)
}

/// The value of each free line, in order, by the rules alone.
fn true_values(board: &Board) -> Vec<(Line, i32)> {
    let model = BruteForce::new(board);
    let values = model.values();
    let value = |(rest, taken): (usize, i32)| if taken > 0 { taken + values[rest] } else { -values[rest] };
    let mut lines: Vec<_> = model.lines.iter().copied().zip(model.moves(model.all()).map(value)).collect();
    lines.sort();
    lines
}

fn exact_values(solution: &Solution) -> Vec<(Line, i32)> {
    solution.lines.iter().map(|&(line, value)| (line, value.exact().unwrap())).collect()
}

/// A board whose lines are drawn with no care at all, so that squares are on offer in many places and shapes.
fn careless_board(free: usize, rng: &mut Rng) -> Board {
    let mut board = empty(3 + rng.below(3), 4 + rng.below(3));
    while board.free_lines().len() > free {
        board.draw(rng.pick(board.free_lines()).unwrap());
    }
    board
}

#[test]
fn every_line_has_its_true_value_whatever_is_on_offer() {
    let mut rng = Rng::new(1);
    let mut solver = solver(1);
    let mut with_offers = 0;
    for round in 0..1500 {
        let free = 1 + round % 15;
        let board = if round % 3 == 0 { careless_board(free, &mut rng) } else { random_board(free, &mut rng) };
        let truth = true_values(&board);
        let solution = solver.solve(&board, Detail::EveryLine, rng.below(9) as i32 - 4, NEVER);
        assert_eq!(exact_values(&solution), truth, "{board:?}");
        assert_eq!(solution.value.exact(), truth.iter().map(|&(_, value)| value).max(), "{board:?}");
        with_offers += usize::from(has_offers(&board));
    }
    assert!((500..1250).contains(&with_offers), "{with_offers}");
}

#[test]
fn a_solver_that_is_stopped_claims_only_what_is_true() {
    let mut rng = Rng::new(2);
    let mut unfinished = 0;
    for round in 0..100 {
        let board = if round % 4 == 0 { empty(3, 4) } else { random_board(15, &mut rng) };
        let truth = true_values(&board);
        let value = truth.iter().map(|&(_, value)| value).max().unwrap();
        let solution = solver(1).solve(&board, Detail::EveryLine, 0, &|nodes| nodes > 10 * round);
        let holds = |bounds: Bounds, value: i32| (bounds.least.into()..=bounds.most.into()).contains(&value);
        assert!(holds(solution.value, value), "{board:?}");
        assert_eq!(solution.lines.len(), truth.len());
        assert!(solution.lines.iter().zip(&truth).all(|(said, truth)| said.0 == truth.0 && holds(said.1, truth.1)));
        let best: Vec<_> = truth.iter().filter(|line| line.1 == value).map(|line| line.0).collect();
        assert!(solution.best_lines().all(|line| best.contains(&line)));
        assert!(!solution.has_every_best_line() || solution.best_lines().eq(best));
        unfinished += usize::from(!solution.has_every_best_line());
    }
    assert!((20..90).contains(&unfinished), "{unfinished}");
}

#[test]
fn several_threads_with_a_crowded_table_agree_with_one() {
    let mut rng = Rng::new(3);
    let mut crowded = Solver::new(4, 0);
    let mut growing = solver(3);
    for _ in 0..4 {
        let mut board = empty(5, 5);
        while board.free_lines().len() > 29 {
            let line = rng.pick(board.free_lines()).unwrap();
            if board.is_safe(line) {
                board.draw(line);
            }
        }
        let alone = exact_values(&solver(1).solve(&board, Detail::EveryLine, 0, NEVER));
        assert_eq!(exact_values(&crowded.solve(&board, Detail::EveryLine, 0, NEVER)), alone);
        assert_eq!(exact_values(&growing.solve(&board, Detail::EveryLine, 0, NEVER)), alone);
    }
    assert!(growing.nodes() > 1_000_000, "the threads were hardly used");
}

#[test]
fn the_outline_after_a_gift_is_that_of_the_position_after_it() {
    let mut rng = Rng::new(4);
    let mut checked = 0;
    for round in 0..2000 {
        let board = random_board(4 + round % 40, &mut rng);
        let mut graph = graph::ChainGraph::new(board.grid());
        board.history().iter().for_each(|&line| graph.draw(line));
        let chains: Vec<_> = graph.chains().collect();
        let mut position = position::Position::of(&graph, &chains, &mut sets::Numbering::new()).unwrap();
        position.remove_equal_pairs();
        for gift in position.short() {
            assert_eq!(position.outline_after(gift, position.outline().short_chains), position.after(gift).outline());
            checked += 1;
        }
    }
    assert!(checked > 10_000, "{checked}");
}

#[test]
fn empty_boards_have_their_published_values() {
    for (rows, cols, value) in KNOWN_VALUES.into_iter().chain([(1, 9, -1), (2, 5, -2)]) {
        assert_value(&mut solver(2), &empty(rows + 1, cols + 1), value);
    }
}

#[test]
fn a_position_with_too_many_chains_is_refused_with_only_its_squares_for_bounds() {
    let solution = solver(1).solve(&empty(128, 128), Detail::EveryLine, 0, NEVER);
    assert!(solution.is_too_large);
    assert_eq!(solution.value, Bounds::of_squares(127 * 127));
    assert_eq!(solution.best_lines().count(), 0);
}

fn assert_value(solver: &mut Solver, board: &Board, value: i32) {
    assert_eq!(solver.solve(board, Detail::Value, 0, NEVER).value.exact(), Some(value), "{board:?}");
}

#[test]
fn the_closed_form_agrees_with_trying_every_order_of_chains_and_loops() {
    /// The controller's margin. A part is a length and a cost of declining.
    fn margin(parts: &[(i32, i32)]) -> i32 {
        let open = |place: usize| {
            let (length, decline_cost) = parts[place];
            let later = margin(&[&parts[..place], &parts[place + 1..]].concat());
            (length - later).max(length - 2 * decline_cost + later)
        };
        (0..parts.len()).filter(|&place| place == 0 || parts[place] != parts[place - 1]).map(open).min().unwrap_or(0)
    }

    let mut rng = Rng::new(3);
    let mut solver = solver(1);
    for _ in 0..3000 {
        let kinds = [(3, 2), (3, 2), (4, 2), (5, 2), (6, 2), (9, 2), (4, 4), (4, 4), (6, 4), (8, 4), (10, 4)];
        let mut parts: Vec<(i32, i32)> = (0..=rng.below(7)).map(|_| rng.pick(&kinds).unwrap()).collect();
        parts.sort();
        let lengths = |wanted| -> Vec<_> {
            parts
                .iter()
                .filter(|&&(_, decline_cost)| decline_cost == wanted)
                .map(|&(length, _)| length as usize)
                .collect()
        };
        assert_value(&mut solver, &corridors(&lengths(2), &lengths(4)), -margin(&parts));
    }
}
