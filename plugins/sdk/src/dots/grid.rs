//! How dots, lines and squares are numbered.

/// A line between two neighbouring dots. Horizontal lines come first, each kind in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line(pub u16);

/// A square, numbered in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub u16);

/// A dot, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dot {
    /// Its row, from 0.
    pub row: usize,
    /// Its column, from 0.
    pub col: usize,
}

impl Line {
    /// The line's number, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Line> for u32 {
    #[inline]
    fn from(line: Line) -> u32 {
        line.0.into()
    }
}

impl Square {
    /// The square's number, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The shape of a board.
///
/// ```
/// use ringside_sdk::dots::{Grid, Line, Square};
///
/// let grid = Grid::new(2, 3).unwrap();
/// assert_eq!((grid.line_count(), grid.square_count()), (7, 2));
/// assert_eq!(grid.beside(Line(5)), [Some(Square(0)), Some(Square(1))]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    rows: u16,
    cols: u16,
}

impl Grid {
    /// The fewest dots on a side.
    pub const MIN_SIDE: usize = 2;
    /// The most dots on a side.
    pub const MAX_SIDE: usize = 128;

    /// A board of so many dots, or `None` if a side is past the limits.
    pub fn new(rows: usize, cols: usize) -> Option<Self> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        (sides.contains(&rows) && sides.contains(&cols)).then_some(Self { rows: rows as u16, cols: cols as u16 })
    }

    /// Rows of dots.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// Columns of dots.
    #[inline]
    pub fn cols(self) -> usize {
        self.cols.into()
    }

    /// How many lines a full board has.
    #[inline]
    pub fn line_count(self) -> usize {
        usize::from(self.horizontals() + (self.rows - 1) * self.cols)
    }

    /// How many squares there are to take.
    #[inline]
    pub fn square_count(self) -> usize {
        usize::from((self.rows - 1) * (self.cols - 1))
    }

    /// Every line, in order.
    #[inline]
    pub fn lines(self) -> impl ExactSizeIterator<Item = Line> + Clone {
        (0..self.line_count() as u16).map(Line)
    }

    /// Every square, in order.
    #[inline]
    pub fn squares(self) -> impl ExactSizeIterator<Item = Square> + Clone {
        (0..self.square_count() as u16).map(Square)
    }

    /// The line with this number, if the board has one.
    #[inline]
    pub fn line(self, number: u32) -> Option<Line> {
        ((number as usize) < self.line_count()).then_some(Line(number as u16))
    }

    /// The line between two dots, in either order, if they are neighbours on the board.
    pub fn join(self, one: Dot, other: Dot) -> Option<Line> {
        let from = one.min(other);
        let to = one.max(other);
        if to.row >= self.rows() || to.col >= self.cols() {
            return None;
        }
        match (to.row - from.row, to.col.checked_sub(from.col)?) {
            (0, 1) => Some(Line((from.row * (self.cols() - 1) + from.col) as u16)),
            (1, 0) => Some(Line(self.horizontals() + (from.row * self.cols() + from.col) as u16)),
            _ => None,
        }
    }

    /// A line's two dots, the upper or left one first.
    pub fn ends(self, line: Line) -> [Dot; 2] {
        let vertical_index = line.0.checked_sub(self.horizontals());
        let index = vertical_index.map_or(line.index(), usize::from);
        let down = usize::from(vertical_index.is_some());
        let width = self.cols() - 1 + down;
        let row = index / width;
        let col = index % width;
        [Dot { row, col }, Dot { row: row + down, col: col + 1 - down }]
    }

    /// The squares above and below a line, or to its left and right. `None` is the outside.
    #[inline]
    pub fn beside(self, line: Line) -> [Option<Square>; 2] {
        let width = self.cols - 1;
        match line.0.checked_sub(self.horizontals()) {
            None => {
                let below = (line.index() < self.square_count()).then_some(Square(line.0));
                [line.0.checked_sub(width).map(Square), below]
            }
            Some(index) => {
                let row = index / self.cols;
                let col = index % self.cols;
                let right = index - row;
                [(col > 0).then(|| Square(right - 1)), (col < width).then_some(Square(right))]
            }
        }
    }

    /// What lies over one of a square's sides. `None` is the outside.
    #[inline]
    pub fn across(self, side: Line, square: Square) -> Option<Square> {
        let [one, other] = self.beside(side);
        if one == Some(square) { other } else { one }
    }

    /// A square's top, bottom, left and right.
    #[inline]
    pub fn sides(self, square: Square) -> [Line; 4] {
        let width = self.cols - 1;
        let left = self.horizontals() + square.0 + square.0 / width;
        [square.0, square.0 + width, left, left + 1].map(Line)
    }

    #[inline]
    fn horizontals(self) -> u16 {
        self.rows * (self.cols - 1)
    }
}
