//! The champion against slow and obvious models, and against published values.

use std::time::Duration;

use ringside_sdk::dots::{Board, Line};
use ringside_sdk::{Player, Rng};

use super::*;
use crate::chains::Chains;
use crate::random::Random;
use crate::test_games::{Seat, corridors, empty, play, share};

fn champion() -> Seat<Champion> {
    Seat::new(ChampionPlayer::open(Settings::default(), None).unwrap())
}

fn unhurried_champion() -> Seat<Champion> {
    let mut seat = champion();
    seat.game_info.penalty_per_ms = 0.0;
    seat
}

/// A board of a random shape with so many free lines. Most lines are drawn safely, as in a real game.
fn random_board(free: usize, rng: &mut Rng) -> Board {
    let mut board = empty(3 + rng.below(3), 4 + rng.below(3));
    let carelessness = rng.below(4);
    while board.free_lines().len() > free {
        let wanted = |line: &Line| {
            if board.free_lines().iter().any(|&line| board.completes(line) > 0) {
                board.completes(*line) > 0
            } else {
                board.is_safe(*line)
            }
        };
        let careful: Vec<Line> = board.free_lines().iter().copied().filter(wanted).collect();
        let line = rng.pick(&careful).filter(|_| rng.below(16) >= carelessness);
        board.draw(line.or(rng.pick(board.free_lines())).unwrap());
    }
    board
}

/// Solves every subset of a board's free lines, by the rules alone.
struct BruteForce {
    lines: Vec<Line>,
    /// For each line, the free sides of each square beside it.
    squares: Vec<Vec<usize>>,
}

impl BruteForce {
    fn new(board: &Board) -> Self {
        let lines = board.free_lines().to_vec();
        let bit = |line: Line| 1 << lines.iter().position(|&other| other == line).unwrap();
        let beside = |&line: &Line| {
            board
                .grid()
                .beside(line)
                .into_iter()
                .flatten()
                .map(|square| board.free_sides(square).map(bit).sum())
                .collect()
        };
        Self { squares: lines.iter().map(beside).collect(), lines }
    }

    fn all(&self) -> usize {
        (1 << self.lines.len()) - 1
    }

    /// Each move from a set of free lines: the set that it leaves, and the squares that it takes.
    fn moves(&self, set: usize) -> impl Iterator<Item = (usize, i32)> {
        let taken = move |line: usize| self.squares[line].iter().filter(|&&sides| set & sides == 1 << line).count();
        (0..self.lines.len())
            .filter(move |line| set >> line & 1 == 1)
            .map(move |line| (set ^ 1 << line, taken(line) as i32))
    }

    /// The mover's margin, by set of free lines.
    fn values(&self) -> Vec<i32> {
        let mut values = vec![0];
        for set in 1..=self.all() {
            let value = |(rest, taken): (usize, i32)| if taken > 0 { taken + values[rest] } else { -values[rest] };
            values.push(self.moves(set).map(value).max().unwrap());
        }
        values
    }

    /// Whether the mover wins Nimstring, in which whoever takes the last square must move again, and loses.
    fn wins_nimstring(&self) -> bool {
        let mut wins = vec![false];
        for set in 1..=self.all() {
            wins.push(self.moves(set).any(|(rest, taken)| wins[rest] == (taken > 0)));
        }
        wins[self.all()]
    }
}

fn has_offers(board: &Board) -> bool {
    board.free_lines().iter().any(|&line| board.completes(line) > 0)
}

fn begin(seat: &mut Seat<Champion>, board: &Board) -> Champion {
    let mut champion = Champion::begin(&mut seat.player, &Board::new(board.grid()), &seat.game_info).unwrap();
    champion.catch_up(board, Clock::default());
    champion
}

fn assert_value(board: &Board, value: i32) {
    let mut seat = champion();
    let champion = begin(&mut seat, board);
    let position = Position::of(&champion.graph, &champion.ranking.chains().collect::<Vec<_>>()).unwrap();
    let mut nodes = budget::NodeAllowance::unlimited();
    seat.player.values.make_room(1 << 16);
    let mut search = Search::new(&mut seat.player.values, &mut nodes);
    for goal in [value - 3, value + 4, value, value + 1] {
        let bound = search.bound(&position, goal).unwrap();
        let bounds = if value >= goal { goal..=value } else { value..=goal - 1 };
        assert!(bounds.contains(&bound), "{bound} on {goal}, for a value of {value}: {board:?}");
    }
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
fn the_search_agrees_with_brute_force() {
    let mut rng = Rng::new(1);
    for board in (0..1500).map(|round| random_board(6 + round % 11, &mut rng)).filter(|board| !has_offers(board)) {
        assert_value(&board, *BruteForce::new(&board).values().last().unwrap());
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
    for _ in 0..3000 {
        let kinds = [(3, 2), (3, 2), (4, 2), (5, 2), (6, 2), (9, 2), (4, 4), (4, 4), (6, 4), (8, 4), (10, 4)];
        let mut parts: Vec<(i32, i32)> = (0..=rng.below(7)).map(|_| rng.pick(&kinds).unwrap()).collect();
        parts.sort();
        let lengths = |wanted| {
            parts.iter().filter(move |&&(_, decline_cost)| decline_cost == wanted).map(|&(length, _)| length as usize)
        };
        assert_value(&corridors(&lengths(2).collect::<Vec<_>>(), &lengths(4).collect::<Vec<_>>()), -margin(&parts));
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

/// The first player's margin on empty boards, by squares a side, as published.
const KNOWN_VALUES: [(usize, usize, i32); 10] =
    [(1, 1, -1), (1, 2, 0), (1, 3, -1), (1, 4, 0), (1, 5, -1), (1, 6, 0), (2, 2, 2), (2, 3, -2), (2, 4, 2), (3, 3, -3)];

#[test]
fn the_search_finds_the_known_values_of_empty_boards() {
    for (rows, cols, value) in KNOWN_VALUES {
        assert_value(&empty(rows + 1, cols + 1), value);
    }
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
