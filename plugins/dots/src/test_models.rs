//! Slow and obvious models of the game, published values, and positions to try them on.

use ringside_sdk::Rng;
use ringside_sdk::dots::{Board, Line};

use crate::test_games::empty;

/// The first player's margin on empty boards, by squares a side, as published.
pub(crate) const KNOWN_VALUES: [(usize, usize, i32); 10] =
    [(1, 1, -1), (1, 2, 0), (1, 3, -1), (1, 4, 0), (1, 5, -1), (1, 6, 0), (2, 2, 2), (2, 3, -2), (2, 4, 2), (3, 3, -3)];

/// A board of a random shape with so many free lines. Most lines are drawn safely, as in a real game.
pub(crate) fn random_board(free: usize, rng: &mut Rng) -> Board {
    let mut board = empty(3 + rng.below(3), 4 + rng.below(3));
    let carelessness = rng.below(4);
    while board.free_lines().len() > free {
        let can_take = has_offers(&board);
        let wanted = |&line: &Line| if can_take { board.completes(line) > 0 } else { board.is_safe(line) };
        let careful: Vec<Line> = board.free_lines().iter().copied().filter(wanted).collect();
        let line = rng.pick(&careful).filter(|_| rng.below(16) >= carelessness);
        board.draw(line.or(rng.pick(board.free_lines())).unwrap());
    }
    board
}

pub(crate) fn has_offers(board: &Board) -> bool {
    board.free_lines().iter().any(|&line| board.completes(line) > 0)
}

/// Solves every subset of a board's free lines, by the rules alone.
pub(crate) struct BruteForce {
    pub(crate) lines: Vec<Line>,
    /// For each line, the free sides of each square beside it.
    squares: Vec<Vec<usize>>,
}

impl BruteForce {
    pub(crate) fn new(board: &Board) -> Self {
        let lines = board.free_lines().to_vec();
        let bit = |line: Line| 1 << lines.iter().position(|&other| other == line).unwrap();
        let free_sides = |square| board.free_sides(square).map(bit).sum::<usize>();
        let beside = |&line: &Line| board.grid().beside(line).into_iter().flatten().map(free_sides).collect();
        Self { squares: lines.iter().map(beside).collect(), lines }
    }

    pub(crate) fn all(&self) -> usize {
        (1 << self.lines.len()) - 1
    }

    /// Each move from a set of free lines: the set that it leaves, and the squares that it takes.
    pub(crate) fn moves(&self, set: usize) -> impl Iterator<Item = (usize, i32)> {
        let taken = move |line: usize| self.squares[line].iter().filter(|&&sides| set & sides == 1 << line).count();
        (0..self.lines.len())
            .filter(move |line| set >> line & 1 == 1)
            .map(move |line| (set ^ 1 << line, taken(line) as i32))
    }

    /// The mover's margin, by set of free lines.
    pub(crate) fn values(&self) -> Vec<i32> {
        let mut values = vec![0];
        for set in 1..=self.all() {
            let value = |(rest, taken): (usize, i32)| if taken > 0 { taken + values[rest] } else { -values[rest] };
            values.push(self.moves(set).map(value).max().unwrap());
        }
        values
    }

    /// Whether the mover wins Nimstring, in which whoever takes the last square must move again, and loses.
    pub(crate) fn wins_nimstring(&self) -> bool {
        let mut wins = vec![false];
        for set in 1..=self.all() {
            wins.push(self.moves(set).any(|(rest, taken)| wins[rest] == (taken > 0)));
        }
        wins[self.all()]
    }
}
