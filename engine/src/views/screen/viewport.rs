//! The part of a board that a window has room for, with its row and column numbers.

use crossterm::event::KeyCode;

use super::row::Row;
use super::terminal::Input;
use crate::games::{Ink, Point, Scale, Scene};

/// What the numbers take, to the left of the board and above it.
const RULERS: Point = Point { x: 4, y: 1 };

#[derive(Default)]
pub(super) struct Viewport {
    /// The index of the scale that the user has chosen. Until then, the largest that fits is used.
    chosen: Option<usize>,
    /// Whether the user has scrolled away, so that the view no longer follows the moves.
    is_free: bool,
    /// The point of the board at the top left.
    corner: Point,
    last: Option<Sight>,
}

/// How the board was last drawn.
#[derive(Clone, Copy)]
struct Sight {
    index: usize,
    scale: Scale,
    /// How much of the board is in sight.
    extent: Point,
    /// Where `corner` is among the rows drawn.
    origin: Point,
}

impl Viewport {
    /// A view at the scale for plain text.
    pub fn plain() -> Self {
        Self { chosen: Some(0), ..Self::default() }
    }

    /// Zooms or scrolls, if that is what the input asks for.
    pub fn obey(&mut self, input: Input) {
        let Some(Sight { index, scale, extent, .. }) = self.last else { return };
        let (down, right) = match input {
            Input::Key(KeyCode::Char('z')) => return (self.chosen, self.is_free) = (Some(index + 1), false),
            Input::Key(KeyCode::Char('f')) => return self.follow(),
            Input::Key(KeyCode::Char('w')) => (-1, 0),
            Input::Key(KeyCode::Char('s')) => (1, 0),
            Input::Key(KeyCode::Char('a')) => (0, -1),
            Input::Key(KeyCode::Char('d')) => (0, 1),
            Input::Wheel { down, right } => (down, right),
            _ => return,
        };
        self.is_free = extent != scale.extent;
        self.corner.x = self.corner.x.saturating_add_signed(right * extent.x.div_ceil(4) as isize);
        self.corner.y = self.corner.y.saturating_add_signed(down * extent.y.div_ceil(4) as isize);
    }

    pub fn follow(&mut self) {
        self.is_free = false;
    }

    pub fn hold(&mut self) {
        self.is_free = true;
    }

    /// Whether some of the board was out of sight when it was last drawn.
    pub fn is_partial(&self) -> bool {
        self.last.is_some_and(|sight| sight.extent != sight.scale.extent)
    }

    /// The point of the board that was drawn at this point of the rows.
    pub fn locate(&self, point: Point) -> Option<(Scale, Point)> {
        let Sight { scale, extent, origin, .. } = self.last?;
        let (x, y) = (point.x.checked_sub(origin.x)?, point.y.checked_sub(origin.y)?);
        (x < extent.x && y < extent.y).then_some((scale, Point { x: self.corner.x + x, y: self.corner.y + y }))
    }

    pub fn draw(&mut self, scene: &dyn Scene, room: Point) -> Vec<Row> {
        let scales = scene.scales();
        let fits =
            |scale: Scale, margin: Point| scale.extent.x + margin.x <= room.x && scale.extent.y + margin.y <= room.y;
        let area = |&index: &usize| scales[index].pitch.x * scales[index].pitch.y;
        let largest = (0..scales.len()).filter(|&index| fits(scales[index], RULERS)).max_by_key(area);
        let index = self.chosen.or(largest).or_else(|| (0..scales.len()).min_by_key(area)).unwrap_or(0) % scales.len();
        let scale = scales[index];
        // The numbers give way if they alone would make the board scroll, or leave little of it.
        let has_rulers = fits(scale, RULERS) || !fits(scale, Point::default()) && room.x >= 20 && room.y >= 6;
        let origin = if has_rulers { RULERS } else { Point::default() };
        let extent = Point { x: scale.extent.x.min(room.x - origin.x), y: scale.extent.y.min(room.y - origin.y) };

        let focus = scene.focus(scale).filter(|_| !self.is_free);
        self.corner = Point {
            x: start(self.corner.x, focus.map(|focus| focus.x), extent.x, scale.extent.x),
            y: start(self.corner.y, focus.map(|focus| focus.y), extent.y, scale.extent.y),
        };
        self.last = Some(Sight { index, scale, extent, origin });

        let ruler = has_rulers.then(|| self.column_numbers(scale, extent.x));
        let board = (self.corner.y..self.corner.y + extent.y).map(|y| {
            let number = numbered(y, scale.first.y, scale.pitch.y).map_or(String::new(), |number| number.to_string());
            let mut row = if has_rulers { Row::new(format!("{number:>3} "), Ink::Faint) } else { Row::default() };
            (self.corner.x..self.corner.x + extent.x).for_each(|x| row.push(scene.glyph(scale, Point { x, y })));
            row
        });
        ruler.into_iter().chain(board).collect()
    }

    /// Numbers every column if there is space between the numbers, else every fifth.
    fn column_numbers(&self, scale: Scale, width: usize) -> Row {
        let digits = ((self.corner.x + width) / scale.pitch.x).to_string().len();
        let every = if digits < scale.pitch.x { 1 } else { 5 };
        let mut text = String::new();
        for x in 0..width {
            if let Some(number) = numbered(self.corner.x + x, scale.first.x, scale.pitch.x).filter(|n| n % every == 0) {
                let end = RULERS.x + x + 1 - text.len();
                text += &format!("{number:>end$}");
            }
        }
        Row::new(text, Ink::Faint)
    }
}

/// The board's row or column that is drawn here.
fn numbered(place: usize, first: usize, pitch: usize) -> Option<usize> {
    place.checked_sub(first).filter(|offset| offset % pitch == 0).map(|offset| offset / pitch)
}

/// Where a span of `length` starts within `whole`. It stays where it `was` until the focus nears its edge.
fn start(was: usize, focus: Option<usize>, length: usize, whole: usize) -> usize {
    let inside = was + length / 8..was + length - length / 8;
    let start = focus.filter(|focus| !inside.contains(focus)).map_or(was, |focus| focus.saturating_sub(length / 2));
    start.min(whole - length)
}
