//! The lines drawn so far.

use std::ffi::CStr;

use super::{Grid, Line, Square};
use crate::{View, abi};

/// A game of Dots as one player sees it.
///
/// Methods that take a line or a square panic if it is not on the board.
///
/// ```
/// use ringside_sdk::dots::{Board, Grid, Line};
///
/// let mut board = Board::new(Grid::new(2, 2).unwrap());
/// board.draw(Line(0));
/// board.draw(Line(1));
/// assert!(!board.is_safe(Line(2)));
/// board.draw(Line(2));
/// assert_eq!(board.completes(Line(3)), 1);
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    grid: Grid,
    /// Every line: the first `drawn` in the order of drawing, then the free ones.
    order: Vec<Line>,
    /// Where each line is in `order`.
    places: Vec<u16>,
    drawn: usize,
    sides: Vec<u8>,
    taken: usize,
    mine: usize,
}

impl Board {
    /// An empty board.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            order: grid.lines().collect(),
            places: grid.lines().map(|line| line.0).collect(),
            drawn: 0,
            sides: vec![0; grid.square_count()],
            taken: 0,
            mine: 0,
        }
    }

    /// The board's shape.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The lines not yet drawn, in an order that depends only on the history.
    #[inline]
    pub fn free_lines(&self) -> &[Line] {
        &self.order[self.drawn..]
    }

    /// The lines drawn by anyone, oldest first. Remember its length to find what is new at the next call.
    #[inline]
    pub fn history(&self) -> &[Line] {
        &self.order[..self.drawn]
    }

    /// Whether the line has been drawn.
    #[inline]
    pub fn is_drawn(&self, line: Line) -> bool {
        usize::from(self.places[line.index()]) < self.drawn
    }

    /// How many of the square's sides are drawn, from 0 to 4.
    #[inline]
    pub fn sides_drawn(&self, square: Square) -> u8 {
        self.sides[square.index()]
    }

    /// How many squares this free line would complete: 0, 1 or 2.
    #[inline]
    pub fn completes(&self, line: Line) -> usize {
        self.grid.beside(line).into_iter().flatten().filter(|&square| self.sides_drawn(square) == 3).count()
    }

    /// Whether this free line would be no square's third or fourth side.
    #[inline]
    pub fn is_safe(&self, line: Line) -> bool {
        self.grid.beside(line).into_iter().flatten().all(|square| self.sides_drawn(square) < 2)
    }

    /// The squares that this player holds.
    #[inline]
    pub fn my_squares(&self) -> usize {
        self.mine
    }

    /// The squares that the opponent holds.
    #[inline]
    pub fn their_squares(&self) -> usize {
        self.taken - self.mine
    }

    /// Draws a line, and returns how many squares it completes. They count as the opponent's. A line that is drawn
    /// already changes nothing.
    #[inline]
    pub fn draw(&mut self, line: Line) -> usize {
        if self.is_drawn(line) {
            return 0;
        }
        let place = self.places[line.index()];
        let displaced = self.order[self.drawn];
        self.order.swap(self.drawn, place.into());
        self.places[displaced.index()] = place;
        self.places[line.index()] = self.drawn as u16;
        self.drawn += 1;
        let mut completed = 0;
        for square in self.grid.beside(line).into_iter().flatten() {
            self.sides[square.index()] += 1;
            completed += usize::from(self.sides[square.index()] == 4);
        }
        self.taken += completed;
        completed
    }
}

impl View for Board {
    const GAME: &'static CStr = c"dots";
    type Rules = abi::DotsRules;
    type Move = Line;

    fn from_rules(rules: &abi::DotsRules) -> Option<Self> {
        Grid::new(rules.rows as usize, rules.cols as usize).map(Self::new)
    }

    #[inline]
    fn hear(&mut self, news: u32) {
        if let Some(line) = self.grid.line(news) {
            self.draw(line);
        }
    }

    #[inline]
    fn make(&mut self, line: Line) -> bool {
        let completed = self.grid.line(line.into()).map_or(0, |line| self.draw(line));
        self.mine += completed;
        completed > 0 && !self.free_lines().is_empty()
    }
}
