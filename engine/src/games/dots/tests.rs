use proptest::prelude::*;
use ringside_sdk::Rng;

use super::GAME;
use crate::games::chance::Seed;
use crate::games::playouts::{Model, agrees_with_model, rules};
use crate::games::{FaultKind, Position, Scores, Seat};

/// Recounts every square after every line.
#[derive(Clone)]
struct DotsModel {
    rows: u32,
    cols: u32,
    drawn: Vec<u32>,
    unheard: [Vec<u32>; 2],
    squares: Scores,
    mover: Option<Seat>,
}

impl DotsModel {
    fn new(rows: u32, cols: u32, opening: &[u32]) -> Self {
        let unheard = [opening.to_vec(), opening.to_vec()];
        Self { rows, cols, drawn: opening.to_vec(), unheard, squares: [0, 0], mover: Some(Seat(0)) }
    }

    fn free(&self) -> Vec<u32> {
        let lines = self.rows * (self.cols - 1) + (self.rows - 1) * self.cols;
        (0..lines).filter(|line| !self.drawn.contains(line)).collect()
    }

    /// How many squares have at least so many sides.
    fn squares_with(&self, sides: usize) -> u32 {
        let right = |row, col| row * (self.cols - 1) + col;
        let down = |row, col| self.rows * (self.cols - 1) + row * self.cols + col;
        let squares = (0..self.rows - 1).flat_map(|row| (0..self.cols - 1).map(move |col| (row, col)));
        let edges =
            squares.map(|(row, col)| [right(row, col), right(row + 1, col), down(row, col), down(row, col + 1)]);
        edges.filter(|edges| edges.iter().filter(|edge| self.drawn.contains(edge)).count() >= sides).count() as u32
    }

    /// Draws a free line, and tells whether the turn goes on.
    fn draw(&mut self, line: u32) -> bool {
        let before = self.squares_with(4);
        self.drawn.push(line);
        self.squares_with(4) > before && !self.free().is_empty()
    }
}

impl Model for DotsModel {
    fn mover(&self) -> Option<Seat> {
        self.mover
    }

    fn legal_turn(&self, rng: &mut Rng) -> Vec<u32> {
        let mut trial = self.clone();
        while trial.draw(rng.pick(&trial.free()).unwrap()) {}
        trial.drawn.split_off(self.drawn.len())
    }

    fn play(&mut self, turn: &[u32]) -> Result<(), FaultKind> {
        let seat = self.mover.take().unwrap();
        let mut trial = self.clone();
        let fits = |(index, line)| trial.free().contains(line) && trial.draw(*line) == (index + 1 < turn.len());
        if turn.is_empty() || !turn.iter().enumerate().all(fits) {
            return Err(FaultKind::Illegal);
        }
        self.squares[seat.index()] += trial.squares_with(4) - self.squares_with(4);
        self.drawn = trial.drawn;
        self.unheard[seat.other().index()].extend(turn);
        self.mover = (!self.free().is_empty()).then_some(seat.other());
        Ok(())
    }

    fn tell(&mut self, seat: Seat) -> Vec<u32> {
        std::mem::take(&mut self.unheard[seat.index()])
    }

    fn scores(&self) -> Scores {
        self.squares
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_rules_agree_with_a_model(rows in 2..6u32, cols in 2..6u32, lines in 0..12, seed: u64) {
        let settings = format!("sizes = ['{rows}x{cols}']\nopening_lines = {lines}");
        agrees_with_model(&GAME, &settings, seed, |_, opening| DotsModel::new(rows, cols, opening));
    }

    #[test]
    fn a_drawn_opening_has_no_third_side_and_stops_only_when_it_must(rows in 2..6u32, cols in 2..6u32, lines in 0..30usize, seed: u64) {
        let dealer = rules(&GAME, &format!("sizes = ['{rows}x{cols}']\nopening_lines = {lines}")).dealer(Seed(seed)).unwrap();
        let opening = dealer.deal(0, 3).unwrap();
        let model = DotsModel::new(rows, cols, &opening);
        let is_third_side = |line| DotsModel::new(rows, cols, &[&opening[..], &[line]].concat()).squares_with(3) > 0;
        prop_assert_eq!(model.squares_with(3), 0);
        let had_to_stop = opening.len() < lines && model.free().into_iter().all(is_third_side);
        prop_assert!(opening.len() == lines || had_to_stop);
    }
}

/// Two squares side by side: 0 and 1 on top, 2 and 3 below, and 4, 5 and 6 upright.
fn two_squares(opening: &[u32]) -> Box<dyn Position> {
    rules(&GAME, "sizes = ['2x3']").start(0, opening).unwrap()
}

#[test]
fn a_square_earns_and_demands_another_line() {
    assert_eq!(two_squares(&[0, 2, 4]).play(&[5]).unwrap_err().kind, FaultKind::Illegal);
    let mut game = two_squares(&[0, 2, 4]);
    game.play(&[5, 1]).unwrap();
    assert_eq!((game.scores(), game.mover()), ([1, 0], Some(Seat(1))));
}

#[test]
fn a_line_that_completes_two_squares_takes_both() {
    let mut game = two_squares(&[0, 1, 2, 3, 4, 6]);
    game.play(&[5]).unwrap();
    assert_eq!((game.scores(), game.mover()), ([2, 0], None));
}

#[test]
fn a_chain_may_be_declined() {
    let mut game = two_squares(&[0, 1, 2, 3, 4]);
    game.play(&[6]).unwrap();
    assert_eq!((game.scores(), game.mover()), ([0, 0], Some(Seat(1))));
}

#[test]
fn a_board_with_no_square_is_refused() {
    for size in ["0", "1", "'1x5'", "-3"] {
        assert!(
            crate::config::Config::from_flags("test", &GAME, format!("sizes = [{size}]").parse().unwrap()).is_err()
        );
    }
}

#[test]
fn an_opening_depends_on_its_size_and_not_on_the_other_sizes() {
    let deal = |sizes, index| rules(&GAME, sizes).dealer(Seed(1)).unwrap().deal(index, 9).unwrap();
    assert_eq!(deal("sizes = [6]", 0), deal("sizes = [4, 6]", 1));
}
