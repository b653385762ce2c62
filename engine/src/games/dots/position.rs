//! A game of Dots in progress, and what makes a turn legal.

use ringside_sdk::dots::{Grid, Line};

use crate::games::{Foul, Position, Scores, Seat};

pub(super) struct DotsPosition {
    grid: Grid,
    /// The lines of the opening, and then those of every turn.
    lines: Vec<u32>,
    opening: usize,
    /// A flag for each line, then a count of drawn sides for each square.
    marks: Vec<u8>,
    /// How many of `lines` each seat knows.
    known: [usize; 2],
    squares: Scores,
    mover: Option<Seat>,
}

impl DotsPosition {
    /// The position after an opening, or what is wrong with the opening. Squares that it completes are nobody's.
    pub fn after_opening(grid: Grid, opening: &[u32]) -> Result<Self, String> {
        let mut game = Self {
            grid,
            lines: Vec::with_capacity(grid.line_count()),
            opening: opening.len(),
            marks: vec![0; grid.line_count() + grid.square_count()],
            known: [0; 2],
            squares: [0; 2],
            mover: Some(Seat(0)),
        };
        for &number in opening {
            game.draw(number)?;
        }
        if game.is_full() {
            return Err("every line is drawn, so nothing is left to play".into());
        }
        Ok(game)
    }

    /// Draws a line, and returns how many squares it completes.
    #[inline]
    fn draw(&mut self, number: u32) -> Result<u32, String> {
        let Some(line) = self.grid.line(number) else {
            return Err(format!("line {number} is off the board, whose lines are 0 to {}", self.grid.line_count() - 1));
        };
        if std::mem::replace(&mut self.marks[line.index()], 1) == 1 {
            return Err(format!("{} is drawn already", self.name(number)));
        }
        self.lines.push(number);
        let mut completed = 0;
        for square in self.grid.beside(line).into_iter().flatten() {
            let sides = &mut self.marks[self.grid.line_count() + square.index()];
            *sides += 1;
            completed += u32::from(*sides == 4);
        }
        Ok(completed)
    }

    fn is_full(&self) -> bool {
        self.lines.len() == self.grid.line_count()
    }

    /// Draws a whole turn, and returns the squares that it takes.
    fn draw_turn(&mut self, turn: &[u32]) -> Result<u32, Foul> {
        let mut taken = 0;
        let mut must_draw = true;
        for (index, &number) in turn.iter().enumerate() {
            let foul = |detail| Foul::illegal(&turn[..=index], detail);
            if !must_draw {
                let cause = if self.is_full() { "fills the board" } else { "completes no square" };
                return Err(foul(format!("the turn goes on after {}, which {cause}", self.name(turn[index - 1]))));
            }
            let completed = self.draw(number).map_err(foul)?;
            taken += completed;
            must_draw = completed > 0 && !self.is_full();
        }
        match turn.last() {
            None => Err(Foul::illegal(turn, "the turn has no line, and passing is not allowed".into())),
            Some(&last) if must_draw => {
                let detail = format!("the turn stops after {}, which completes a square", self.name(last));
                Err(Foul::illegal(turn, detail + "; the player must draw again"))
            }
            Some(_) => Ok(taken),
        }
    }

    #[cold]
    fn name(&self, number: u32) -> String {
        line_name(self.grid, Line(number as u16))
    }
}

/// A line of the board in words that suit authors who count lines and those who count dots.
pub(crate) fn line_name(grid: Grid, line: Line) -> String {
    let [from, to] = grid.ends(line);
    format!("line {}, ({},{})-({},{})", line.0, from.row, from.col, to.row, to.col)
}

impl Position for DotsPosition {
    fn mover(&self) -> Option<Seat> {
        self.mover
    }

    fn news(&self, seat: Seat) -> &[u32] {
        &self.lines[self.known[seat.index()]..]
    }

    fn told(&mut self, seat: Seat) {
        self.known[seat.index()] = self.lines.len();
    }

    fn play(&mut self, turn: &[u32]) -> Result<(), Foul> {
        let Some(seat) = self.mover.take() else { return Err(Foul::illegal(turn, "the game is over".into())) };
        let before = self.lines.len();
        let taken = self.draw_turn(turn).inspect_err(|_| self.lines.truncate(before))?;
        self.squares[seat.index()] += taken;
        self.told(seat);
        self.mover = (!self.is_full()).then_some(seat.other());
        Ok(())
    }

    fn turn_length(&self, moves: &[u32]) -> usize {
        let mut ahead = Self { lines: Vec::new(), marks: self.marks.clone(), ..*self };
        let last = moves.iter().position(|&line| !matches!(ahead.draw(line), Ok(1..)));
        last.map_or(moves.len(), |last| last + 1)
    }

    fn scores(&self) -> Scores {
        self.squares
    }

    fn moves(&self) -> &[u32] {
        &self.lines[self.opening..]
    }
}
