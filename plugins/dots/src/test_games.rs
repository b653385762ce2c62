//! Games between strategies inside a test, with no engine.

use std::time::Duration;

use ringside_sdk::dots::{Board, Grid, Line, Square};
use ringside_sdk::{Clock, Game, Strategy, View};

/// A strategy with its player, and the seed, limit and penalty that it is told.
pub(crate) struct Seat<S: Strategy> {
    pub(crate) player: S::Player,
    pub(crate) game_info: Game,
    game: Option<S>,
}

impl<S: Strategy> Seat<S> {
    /// Seats a player under the contest's limit and penalty.
    pub(crate) fn new(player: S::Player) -> Self {
        Self { player, game_info: Game::new(0, 0, Duration::from_secs(10), 0.01), game: None }
    }
}

/// A [`Seat`] of any strategy.
pub(crate) trait AnySeat {
    fn begin(&mut self, grid: Grid, seat: usize, seed: u64);
    fn choose(&mut self, board: &Board) -> Line;
}

impl<S: Strategy<View = Board>> AnySeat for Seat<S> {
    fn begin(&mut self, grid: Grid, seat: usize, seed: u64) {
        self.game_info.seat = seat;
        self.game_info.seed = seed;
        self.game = Some(S::begin(&mut self.player, &Board::new(grid), &self.game_info).unwrap());
    }

    fn choose(&mut self, board: &Board) -> Line {
        self.game.as_mut().unwrap().choose(&mut self.player, board, Clock::default())
    }
}

pub(crate) struct Record {
    /// The squares that each seat took after the start.
    pub(crate) squares: [usize; 2],
    /// Each line, with the seat that drew it.
    pub(crate) moves: Vec<(usize, Line)>,
}

pub(crate) fn empty(rows: usize, cols: usize) -> Board {
    Board::new(Grid::new(rows, cols).unwrap())
}

/// A board on which only independent chains and loops of these lengths, from 2 up, are left, side by side in two rows.
pub(crate) fn corridors(chains: &[usize], loops: &[usize]) -> Board {
    let width = chains.iter().sum::<usize>() + loops.iter().sum::<usize>() / 2;
    let mut board = empty(3, width + 1);
    let grid = board.grid();
    let sides = |row: usize, col: usize| grid.sides(Square((row * width + col) as u16));
    let mut free = Vec::new();
    let mut first = 0;
    for &length in chains {
        free.extend([sides(0, first)[0], sides(0, first + length - 1)[0]]);
        free.extend((1..length).map(|offset| sides(0, first + offset)[2]));
        first += length;
    }
    for half in loops.iter().map(|length| length / 2) {
        free.extend([sides(0, first)[1], sides(0, first + half - 1)[1]]);
        free.extend((1..half).flat_map(|offset| [0, 1].map(|row| sides(row, first + offset)[2])));
        first += half;
    }
    grid.lines().filter(|line| !free.contains(line)).for_each(|line| _ = board.draw(line));
    board
}

/// Plays out a game from `start`, with seat 0 to move. Panics at an illegal move.
pub(crate) fn play(start: &Board, mut seats: [&mut dyn AnySeat; 2], seed: u64) -> Record {
    for (number, seat) in seats.iter_mut().enumerate() {
        seat.begin(start.grid(), number, 2 * seed + number as u64);
    }
    let mut views = [start.clone(), start.clone()];
    let mut mover = 0;
    let mut moves = Vec::new();
    while !views[0].free_lines().is_empty() {
        let line = seats[mover].choose(&views[mover]);
        assert!(!views[mover].is_drawn(line), "seat {mover} draws {line:?} again");
        moves.push((mover, line));
        views[1 - mover].hear(line.into());
        mover ^= usize::from(!views[mover].make(line));
    }
    Record { squares: views.map(|view| view.my_squares()), moves }
}

/// The fraction of all squares that `one` takes in so many rounds.
pub(crate) fn share(start: &Board, one: &mut dyn AnySeat, other: &mut dyn AnySeat, rounds: u64) -> f64 {
    let round = |seed| play(start, [one, other], seed).squares[0] + play(start, [other, one], seed).squares[1];
    (0..rounds).map(round).sum::<usize>() as f64 / (2 * rounds as usize * start.grid().square_count()) as f64
}
