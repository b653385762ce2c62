//! A game as a spectator sees it: one move at a time, drawn in character cells.

use super::{Scores, Seat};

/// A character cell, counted from the top left. As an extent, it is a number of columns and rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: usize,
    pub y: usize,
}

/// One way to fit a board to character cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub extent: Point,
    /// Where the board's row 0 and column 0 are drawn.
    pub first: Point,
    /// The distance from one of the board's rows or columns to the next.
    pub pitch: Point,
}

/// What a colour stands for. There may be no colours, so a symbol must say all that its ink does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ink {
    #[default]
    Plain,
    Faint,
    Seat(Seat),
    Backdrop,
    Cursor,
    Alarm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Style {
    pub ink: Ink,
    pub bold: bool,
    pub underlined: bool,
    pub reversed: bool,
}

impl Ink {
    pub fn bold(self) -> Style {
        Style { bold: true, ..self.into() }
    }
}

impl From<Ink> for Style {
    fn from(ink: Ink) -> Self {
        Self { ink, ..Self::default() }
    }
}

/// What one character cell shows. The symbol is one column wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Glyph {
    pub symbol: char,
    pub style: Style,
}

impl Glyph {
    pub fn new(symbol: char, style: impl Into<Style>) -> Self {
        Self { symbol, style: style.into() }
    }

    pub fn blank() -> Self {
        Self::new(' ', Ink::Plain)
    }

    pub fn reversed_if(mut self, reversed: bool) -> Self {
        self.style.reversed = reversed;
        self
    }
}

/// A board with all that is hidden from the players, after some moves.
pub(crate) trait Scene {
    /// Makes the mover's next move. If the rules allow no such move, returns false and changes nothing.
    fn advance(&mut self, word: u32) -> bool;

    /// Marks a turn that the referee refused, whose last move is the one at fault. It may hold any words.
    fn refuse(&mut self, _turn: &[u32]) {}

    /// Marks moves that would have been better than the last, with `*`, in place of those marked before.
    fn suggest(&mut self, moves: &[u32]);

    /// Whether the last move took or hit something.
    fn has_just_scored(&self) -> bool;

    /// Whose move it is, or `None` once the game is over.
    fn mover(&self) -> Option<Seat>;

    fn scores(&self) -> Scores;

    /// Who made the last move, and what it did, in words that follow a name.
    fn last_move(&self) -> Option<(Seat, String)>;

    /// How a seat's moves look, to stand before its name.
    fn badge(&self, _seat: Seat) -> &'static str {
        ""
    }

    /// A line that explains the symbols.
    fn legend(&self) -> String {
        String::new()
    }

    /// The scales that it can be drawn at: at least one, and first the one that reads best as plain text.
    fn scales(&self) -> Vec<Scale>;

    /// What is drawn at a point within the scale's extent.
    fn glyph(&self, scale: Scale, point: Point) -> Glyph;

    /// The point to keep in sight when the board does not fit.
    fn focus(&self, scale: Scale) -> Option<Point>;
}
