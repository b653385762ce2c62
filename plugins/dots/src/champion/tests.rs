//! The champion against slow and obvious models, and against published values.

use std::time::Duration;

use ringside_sdk::dots::Board;
use ringside_sdk::{Player, Rng};

use super::*;
use crate::chains::Chains;
use crate::random::Random;
use crate::solver::graph;
use crate::test_games::{Seat, empty, play, share};
use crate::test_models::{BruteForce, KNOWN_VALUES, has_offers, random_board};

fn champion() -> Seat<Champion> {
    Seat::new(ChampionPlayer::open(Settings::default(), None).unwrap())
}

fn unhurried_champion() -> Seat<Champion> {
    let mut seat = champion();
    seat.game_info.penalty_per_ms = 0.0;
    seat
}

fn begin(seat: &mut Seat<Champion>, board: &Board) -> Champion {
    let mut champion = Champion::begin(&mut seat.player, &Board::new(board.grid()), &seat.game_info).unwrap();
    champion.catch_up(board, Clock::default());
    champion
}

#[test]
fn the_graph_has_the_chains_and_junctions_that_the_board_shows() {
    let mut rng = Rng::new(5);
    for board in (0..600).map(|round| random_board(round % 40, &mut rng)).filter(|board| !has_offers(board)) {
        let Champion { graph, ranking, .. } = begin(&mut champion(), &board);
        let grid = board.grid();
        let safe = board.free_lines().iter().filter(|&&line| board.is_safe(line)).map(|_| (0, false));
        let mut shown: Vec<_> = board.chains().iter().map(|chain| (chain.length, chain.is_loop)).chain(safe).collect();
        let mut kept: Vec<_> = ranking.chains().map(|end| (graph.length(end).into(), graph.is_loop(end))).collect();
        shown.sort();
        kept.sort();
        assert_eq!(kept, shown);
        let junctions = grid.squares().filter(|&square| board.sides_drawn(square) < 2);
        for square in junctions.clone() {
            let safe = board.free_sides(square).filter(|&line| board.is_safe(line)).count();
            assert_eq!(usize::from(graph.chain_counts(graph::Node(square.0 + 1)).safe), safe);
        }
        let totals = graph.totals();
        assert_eq!((totals.chains_and_loops(), totals.junctions), (shown.len(), junctions.count()));
        assert_eq!(totals.squares, grid.square_count() - board.their_squares());
    }
}

#[test]
fn no_line_of_a_small_ending_throws_a_square_away_whatever_the_opponent_does() {
    let mut rng = Rng::new(2);
    let mut champion = unhurried_champion();
    champion.game_info.limit = Duration::from_millis(200);
    for seed in 0..600 {
        let board = random_board(15, &mut rng);
        let model = BruteForce::new(&board);
        let values = model.values();
        let mut set = model.all();
        let record = match seed % 2 {
            0 => play(&board, [&mut champion, &mut Seat::<Random>::new(())], seed),
            _ => play(&board, [&mut champion, &mut Seat::<Chains>::new(())], seed),
        };
        for (seat, line) in record.moves {
            let bit = 1 << model.lines.iter().position(|&other| other == line).unwrap();
            let (rest, taken) = model.moves(set).find(|&(rest, _)| rest == set ^ bit).unwrap();
            let value = if taken > 0 { taken + values[rest] } else { -values[rest] };
            assert!(seat == 1 || value == values[set], "{line:?} in game {seed}");
            set = rest;
        }
    }
}

#[test]
fn the_control_search_agrees_with_brute_force_as_its_regions_change() {
    let mut rng = Rng::new(4);
    let mut seat = champion();
    let mut checked = 0;
    for _ in 0..300 {
        let mut board = random_board(17, &mut rng);
        let mut champion = begin(&mut seat, &board);
        champion.regions = Some(Regions::new(&champion.graph, champion.ranking.chains()));
        while let Some(line) = rng.pick(board.free_lines()) {
            let capture = board.free_lines().iter().copied().find(|&line| board.completes(line) > 0);
            board.draw(capture.unwrap_or(line));
            if has_offers(&board) {
                continue;
            }
            champion.catch_up(&board, Clock::default());
            let Champion { graph, ranking, regions: Some(regions), .. } = &mut champion else { unreachable!() };
            regions.assign_chains(graph);
            seat.player.nimbers.make_room(0);
            let nimstring =
                Nimstring { table: &mut seat.player.nimbers, nodes: &mut budget::NodeAllowance::unlimited() };
            let mut control_search = ControlSearch { graph, ranking, regions, nimstring };
            let is_won = BruteForce::new(&board).wins_nimstring();
            assert_eq!(control_search.is_won(), Some(is_won), "{board:?}");
            if is_won {
                let mut after = board.clone();
                after.draw(graph.opening(control_search.best_gift().unwrap()));
                assert!(!BruteForce::new(&after).wins_nimstring(), "{board:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 200, "{checked}");
}

#[test]
fn with_no_penalty_it_reaches_the_known_values_from_either_seat() {
    for (rows, cols, value) in KNOWN_VALUES {
        let mut first = unhurried_champion();
        let mut second = unhurried_champion();
        let [one, other] = play(&empty(rows + 1, cols + 1), [&mut first, &mut second], 0).squares;
        assert_eq!(one as i32 - other as i32, value, "{rows}x{cols}");
    }
}

#[test]
fn it_plays_legally_on_every_kind_of_shape() {
    let mut one = champion();
    let mut other = champion();
    for (rows, cols) in [(2, 2), (2, 3), (3, 2), (2, 128), (128, 2), (3, 128), (5, 40), (17, 9), (128, 128)] {
        let start = empty(rows, cols);
        let against_random = play(&start, [&mut Seat::<Random>::new(()), &mut one], 1).squares;
        for [first, second] in [against_random, play(&start, [&mut one, &mut other], 2).squares] {
            assert_eq!(first + second, (rows - 1) * (cols - 1));
        }
    }
}

#[test]
fn it_takes_three_quarters_of_the_squares_from_chains() {
    for (size, rounds) in [(6, 30), (10, 10), (40, 3)] {
        let share = share(&empty(size, size), &mut champion(), &mut Seat::<Chains>::new(()), rounds);
        assert!(share > 0.75, "{size} dots: {share}");
    }
}

#[test]
fn earlier_games_change_no_move() {
    let mut reused = champion();
    let mut chains = Seat::<Chains>::new(());
    for seed in 0..20 {
        let start = empty(5 + seed as usize % 4, 7);
        let fresh = play(&start, [&mut champion(), &mut chains], seed).moves;
        assert_eq!(play(&start, [&mut reused, &mut chains], seed).moves, fresh);
    }
}
