//! The part of a board that a window has room for, with its row and column numbers.

use crossterm::event::KeyCode;

use super::row::Row;
use super::terminal::Input;
use crate::games::{Ink, Point, Scale, Scene};

/// The room that the row and column numbers take, to the left of the board and above it.
const RULERS: Point = Point { x: 4, y: 1 };

#[derive(Default)]
pub(super) struct Viewport {
    /// The index of the scale that the user has chosen. Until then, the largest that fits is used.
    chosen_scale: Option<usize>,
    /// Whether the user has scrolled away, so that the view no longer follows the moves.
    is_held: bool,
    /// The point of the board that is drawn at the top left.
    corner: Point,
    last_draw: Option<LastDraw>,
}

/// How the board was last drawn.
#[derive(Clone, Copy)]
struct LastDraw {
    scale_index: usize,
    scale: Scale,
    /// How much of the board is in sight.
    extent: Point,
    /// Where `corner` is among the rows drawn.
    origin: Point,
}

impl Viewport {
    /// A view at the scale for plain text.
    pub fn plain() -> Self {
        Self { chosen_scale: Some(0), ..Self::default() }
    }

    /// Zooms or scrolls, if that is what the input asks for.
    pub fn handle_input(&mut self, input: Input) {
        let Some(LastDraw { scale_index, .. }) = self.last_draw else { return };
        match input {
            Input::Key(KeyCode::Char('z')) => {
                self.chosen_scale = Some(scale_index + 1);
                self.follow();
            }
            Input::Key(KeyCode::Char('f')) => self.follow(),
            Input::Key(KeyCode::Char('w')) => self.scroll(-1, 0),
            Input::Key(KeyCode::Char('s')) => self.scroll(1, 0),
            Input::Key(KeyCode::Char('a')) => self.scroll(0, -1),
            Input::Key(KeyCode::Char('d')) => self.scroll(0, 1),
            Input::Wheel { down, right } => self.scroll(down, right),
            _ => {}
        }
    }

    /// Moves the view in steps of a quarter of its size.
    fn scroll(&mut self, down: isize, right: isize) {
        let Some(LastDraw { scale, extent, .. }) = self.last_draw else { return };
        self.is_held = extent != scale.extent;
        self.corner.x = self.corner.x.saturating_add_signed(right * extent.x.div_ceil(4) as isize);
        self.corner.y = self.corner.y.saturating_add_signed(down * extent.y.div_ceil(4) as isize);
    }

    /// Makes the view keep the latest move, or the cursor, in sight.
    pub fn follow(&mut self) {
        self.is_held = false;
    }

    /// Makes the view stay where it is.
    pub fn hold(&mut self) {
        self.is_held = true;
    }

    /// Whether some of the board was out of sight when it was last drawn.
    pub fn is_partial(&self) -> bool {
        self.last_draw.is_some_and(|drawn| drawn.extent != drawn.scale.extent)
    }

    /// The point of the board that was drawn at this point of the rows.
    pub fn locate(&self, point: Point) -> Option<(Scale, Point)> {
        let LastDraw { scale, extent, origin, .. } = self.last_draw?;
        let x = point.x.checked_sub(origin.x)?;
        let y = point.y.checked_sub(origin.y)?;
        (x < extent.x && y < extent.y).then_some((scale, Point { x: self.corner.x + x, y: self.corner.y + y }))
    }

    pub fn draw(&mut self, scene: &dyn Scene, room: Point) -> Vec<Row> {
        let scales = scene.scales();
        let fits =
            |scale: Scale, margin: Point| scale.extent.x + margin.x <= room.x && scale.extent.y + margin.y <= room.y;
        let area = |&index: &usize| scales[index].pitch.x * scales[index].pitch.y;
        let largest = (0..scales.len()).filter(|&index| fits(scales[index], RULERS)).max_by_key(area);
        let smallest = (0..scales.len()).min_by_key(area);
        let index = self.chosen_scale.or(largest).or(smallest).unwrap_or(0) % scales.len();
        let scale = scales[index];
        // The numbers give way if they alone would make the board scroll, or leave little of it.
        let scrolls_anyway = !fits(scale, Point::default());
        let is_roomy = room.x >= 20 && room.y >= 6;
        let has_rulers = fits(scale, RULERS) || (scrolls_anyway && is_roomy);
        let origin = if has_rulers { RULERS } else { Point::default() };
        let extent = Point { x: scale.extent.x.min(room.x - origin.x), y: scale.extent.y.min(room.y - origin.y) };

        let focus = scene.focus(scale).filter(|_| !self.is_held);
        self.corner = Point {
            x: view_start(self.corner.x, focus.map(|focus| focus.x), extent.x, scale.extent.x),
            y: view_start(self.corner.y, focus.map(|focus| focus.y), extent.y, scale.extent.y),
        };
        self.last_draw = Some(LastDraw { scale_index: index, scale, extent, origin });

        let ruler = has_rulers.then(|| self.column_numbers(scale, extent.x));
        let board = (self.corner.y..self.corner.y + extent.y).map(|y| {
            let number = number_at(y, scale.first.y, scale.pitch.y).map_or(String::new(), |number| number.to_string());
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
            let number = number_at(self.corner.x + x, scale.first.x, scale.pitch.x);
            if let Some(number) = number.filter(|number| number % every == 0) {
                let end = RULERS.x + x + 1 - text.len();
                text += &format!("{number:>end$}");
            }
        }
        Row::new(text, Ink::Faint)
    }
}

/// The number of the board's row or column that is drawn at `place`, if one is.
fn number_at(place: usize, first: usize, pitch: usize) -> Option<usize> {
    place.checked_sub(first).filter(|offset| offset % pitch == 0).map(|offset| offset / pitch)
}

/// Where a view of `length` starts along one side of the board. It stays put until the focus nears its edge.
fn view_start(previous: usize, focus: Option<usize>, length: usize, board_length: usize) -> usize {
    let middle = previous + length / 8..previous + length - length / 8;
    let focus_near_edge = focus.filter(|focus| !middle.contains(focus));
    let start = focus_near_edge.map_or(previous, |focus| focus.saturating_sub(length / 2));
    start.min(board_length - length)
}
