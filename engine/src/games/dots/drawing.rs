//! How a game of Dots looks. Each seat has a kind of line and a letter, as well as a colour.

use ringside_sdk::dots::{Board, Dot, Grid, Line, Square};

use super::position::line_name;
use crate::games::{Glyph, Ink, Point, Scale, Scene, Scores, Seat};

/// Each scale has this many columns and rows from one dot to the next. With one row, a line across is the underline of
/// the square above it.
const PITCHES: [Point; 3] = [Point { x: 4, y: 2 }, Point { x: 8, y: 4 }, Point { x: 2, y: 1 }];

/// A line has a symbol for each way in which it may be drawn, and these are their indices.
const ACROSS: usize = 0;
const DOWN: usize = 1;
const UNDERLINE: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineState {
    Free,
    Opening,
    DrawnBy(Seat),
    /// The line is part of a refused turn, and comes before the move at fault.
    Refused,
    AtFault,
}

impl LineState {
    /// Its symbols across, down and as an underline, and their ink.
    fn symbols_and_ink(self) -> ([char; 3], Ink) {
        match self {
            Self::Free => ([' '; 3], Ink::Plain),
            Self::Opening => (['─', '│', '_'], Ink::Plain),
            Self::DrawnBy(Seat(0)) => (['━', '┃', '▂'], Ink::Seat(Seat(0))),
            Self::DrawnBy(seat) => (['═', '║', '‗'], Ink::Seat(seat)),
            Self::Refused => (['!'; 3], Ink::Alarm),
            Self::AtFault => (['X'; 3], Ink::Alarm),
        }
    }
}

#[derive(Clone, Copy)]
struct LastMove {
    line: Line,
    seat: Seat,
    /// How many squares the line completed.
    taken: usize,
}

#[derive(Clone)]
pub(crate) struct Drawing {
    board: Board,
    line_states: Vec<LineState>,
    owners: Vec<Option<Seat>>,
    squares: Scores,
    mover: Seat,
    last: Option<LastMove>,
    /// The last line, or the one at fault.
    marked: Option<Line>,
    /// The lines that would have been better than the last.
    suggested: Vec<u32>,
    /// The line that a person is about to draw.
    pub cursor: Option<Line>,
}

impl Drawing {
    pub fn after_opening(grid: Grid, opening: &[u32]) -> Option<Self> {
        let mut drawing = Self {
            board: Board::new(grid),
            line_states: vec![LineState::Free; grid.line_count()],
            owners: vec![None; grid.square_count()],
            squares: Scores::default(),
            mover: Seat(0),
            last: None,
            marked: None,
            suggested: Vec::new(),
            cursor: None,
        };
        for &number in opening {
            let line = drawing.free_line(number)?;
            drawing.board.draw(line);
            drawing.line_states[line.index()] = LineState::Opening;
        }
        Some(drawing)
    }

    /// The line that a person who points here means. A dot, or the middle of a square, means none.
    pub fn line_near(&self, scale: Scale, point: Point) -> Option<Line> {
        let Point { x: width, y: height } = scale.pitch;
        if height == 1 {
            return self.line_at(scale, point);
        }
        let row = point.y / height;
        let col = point.x / width;
        // Distances are in parts of a square, so that its two diagonals divide it among its sides.
        let down = point.y % height * width;
        let right = point.x % width * height;
        let whole = width * height;
        let mut sides = [
            (down, self.across(row, col)),
            (whole - down, self.across(row + 1, col)),
            (right, self.down(row, col)),
            (whole - right, self.down(row, col + 1)),
        ];
        sides.sort();
        let [(least_distance, nearest), (next_distance, _), ..] = sides;
        if least_distance < next_distance { nearest } else { None }
    }

    /// The line so many steps from another, within the board. Steps down go through lines across and lines down in
    /// turn.
    pub fn line_beside(&self, line: Line, down: isize, right: isize) -> Line {
        let grid = self.grid();
        let [from, to] = grid.ends(line);
        // The lines across have the even levels, and the lines down have the odd levels between them.
        let level = (from.row + to.row).saturating_add_signed(down).min(2 * grid.rows() - 2);
        let col = from.col.saturating_add_signed(right);
        let beside = match level % 2 {
            0 => self.across(level / 2, col.min(grid.cols() - 2)),
            _ => self.down(level / 2, col.min(grid.cols() - 1)),
        };
        beside.unwrap_or(line)
    }

    fn grid(&self) -> Grid {
        self.board.grid()
    }

    fn free_line(&self, number: u32) -> Option<Line> {
        self.grid().line(number).filter(|&line| !self.board.is_drawn(line))
    }

    fn across(&self, row: usize, col: usize) -> Option<Line> {
        self.grid().join(Dot { row, col }, Dot { row, col: col + 1 })
    }

    fn down(&self, row: usize, col: usize) -> Option<Line> {
        self.grid().join(Dot { row, col }, Dot { row: row + 1, col })
    }

    /// The line that is drawn through a point.
    fn line_at(&self, Scale { pitch, .. }: Scale, Point { x, y }: Point) -> Option<Line> {
        let row = y / pitch.y;
        let col = x / pitch.x;
        match (x % pitch.x, y % pitch.y) {
            (0, _) if pitch.y == 1 => self.down(row.checked_sub(1)?, col),
            (1.., 0) => self.across(row, col),
            (0, 1..) => self.down(row, col),
            _ => None,
        }
    }

    /// The letter of the square whose middle is here, if it is taken.
    fn letter_at(&self, Scale { pitch, .. }: Scale, Point { x, y }: Point) -> Option<Glyph> {
        let x = x.checked_sub(pitch.x / 2)?;
        let y = y.checked_sub(pitch.y.div_ceil(2))?;
        let square = Square((y / pitch.y * (self.grid().cols() - 1) + x / pitch.x) as u16);
        let is_middle = x % pitch.x == 0 && y % pitch.y == 0;
        if !is_middle {
            return None;
        }
        match self.owners.get(square.index())? {
            Some(seat) => Some(Glyph::new(char::from(b'A' + seat.0), Ink::Seat(*seat).bold())),
            // A whole square with no owner was completed by the opening.
            None => (self.board.sides_drawn(square) == 4).then(|| Glyph::new('x', Ink::Faint)),
        }
    }
}

impl Scene for Drawing {
    fn advance(&mut self, word: u32) -> bool {
        let Some(line) = self.free_line(word) else { return false };
        let seat = self.mover;
        let taken = self.board.draw(line);
        for square in self.grid().beside(line).into_iter().flatten() {
            self.owners[square.index()] = (self.board.sides_drawn(square) == 4).then_some(seat);
        }
        self.line_states[line.index()] = LineState::DrawnBy(seat);
        self.squares[seat.index()] += taken as u32;
        self.mover = if taken > 0 { seat } else { seat.other() };
        self.last = Some(LastMove { line, seat, taken });
        self.marked = Some(line);
        true
    }

    fn suggest(&mut self, moves: &[u32]) {
        self.suggested = moves.to_vec();
    }

    fn has_just_scored(&self) -> bool {
        self.last.is_some_and(|last| last.taken > 0)
    }

    fn refuse(&mut self, turn: &[u32]) {
        for (index, &number) in turn.iter().enumerate() {
            self.marked = self.grid().line(number);
            if let Some(line) = self.marked {
                self.line_states[line.index()] =
                    if index + 1 == turn.len() { LineState::AtFault } else { LineState::Refused };
            }
        }
    }

    fn mover(&self) -> Option<Seat> {
        (!self.board.free_lines().is_empty()).then_some(self.mover)
    }

    fn scores(&self) -> Scores {
        self.squares
    }

    fn last_move(&self) -> Option<(Seat, String)> {
        let LastMove { line, seat, taken } = self.last?;
        let gain = ["", ", taking one", ", taking two"][taken];
        Some((seat, format!("drew {}{gain}", line_name(self.grid(), line))))
    }

    fn badge(&self, seat: Seat) -> &'static str {
        ["A ━━", "B ══"][seat.index()]
    }

    fn scales(&self) -> Vec<Scale> {
        let rows = self.grid().rows();
        let cols = self.grid().cols();
        let extent = |pitch: Point| Point { x: (cols - 1) * pitch.x + 1, y: (rows - 1) * pitch.y + 1 };
        PITCHES.map(|pitch| Scale { extent: extent(pitch), first: Point::default(), pitch }).into()
    }

    fn glyph(&self, scale: Scale, point: Point) -> Glyph {
        let line = self.line_at(scale, point);
        let letter = self.letter_at(scale, point);
        let is_small = scale.pitch.y == 1;
        let in_dot_column = point.x.is_multiple_of(scale.pitch.x);
        let Some(line) = line else {
            let dot = Dot { row: point.y / scale.pitch.y, col: point.x / scale.pitch.x };
            return match (in_dot_column, is_small) {
                (false, _) => letter.unwrap_or_else(Glyph::blank),
                (true, true) => Glyph::new('.', Ink::Faint),
                _ if self.cursor.is_some_and(|line| self.grid().ends(line).contains(&dot)) => {
                    Glyph::new('◆', Ink::Cursor.bold())
                }
                _ => Glyph::new('•', Ink::Plain),
            };
        };
        let state = self.line_states[line.index()];
        let orientation = match (in_dot_column, is_small) {
            (true, _) => DOWN,
            (false, false) => ACROSS,
            (false, true) => UNDERLINE,
        };
        let (symbols, ink) = state.symbols_and_ink();
        let mut glyph = match (state, letter) {
            (LineState::Free, _) if self.cursor == Some(line) => Glyph::new(['╌', '╎', '_'][orientation], ink),
            (LineState::Free, _) if self.suggested.contains(&line.into()) => Glyph::new('*', Ink::Cursor.bold()),
            (LineState::Free, _) if is_small && in_dot_column => Glyph::new('.', Ink::Faint),
            (LineState::Opening | LineState::DrawnBy(_), Some(mut letter)) => {
                letter.style.underlined = true;
                letter
            }
            _ => Glyph::new(symbols[orientation], ink),
        };
        if self.cursor == Some(line) {
            glyph.style.ink = Ink::Cursor;
        }
        let is_small_cursor = is_small && self.cursor == Some(line);
        glyph.reversed_if(self.marked == Some(line) || is_small_cursor)
    }

    fn focus(&self, Scale { pitch, .. }: Scale) -> Option<Point> {
        let [from, to] = self.grid().ends(self.cursor.or(self.marked)?);
        Some(Point { x: (from.col + to.col) * pitch.x / 2, y: ((from.row + to.row) * pitch.y).div_ceil(2) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn empty(rows: usize, cols: usize) -> Drawing {
        Drawing::after_opening(Grid::new(rows, cols).unwrap(), &[]).unwrap()
    }

    #[test]
    fn pointing_at_the_middle_of_a_line_means_that_line_at_every_scale() {
        let mut drawing = empty(3, 5);
        for scale in drawing.scales() {
            for line in drawing.grid().lines() {
                drawing.cursor = Some(line);
                assert_eq!(drawing.line_near(scale, drawing.focus(scale).unwrap()), Some(line));
            }
        }
    }

    #[test]
    fn pointing_at_a_dot_or_the_middle_of_a_square_means_no_line() {
        let drawing = empty(3, 3);
        for (x, y) in [(0, 0), (4, 2), (8, 4), (2, 1), (6, 3)] {
            assert_eq!(drawing.line_near(drawing.scales()[0], Point { x, y }), None, "{x},{y}");
        }
    }

    #[test]
    fn four_directions_reach_every_line() {
        let drawing = empty(4, 3);
        let mut reached = std::collections::BTreeSet::from([Line(0)]);
        for _ in 0..9 {
            for line in reached.clone() {
                reached.extend([(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(y, x)| drawing.line_beside(line, y, x)));
            }
        }
        assert_eq!(reached.len(), 4 * 2 + 3 * 3);
    }
}
