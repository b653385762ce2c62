//! One frame of a game, laid out: the scores above the board, and what has just happened below it.

use std::cmp::Ordering;

use super::film::{Billing, Film};
use super::row::{Row, wrapped};
use super::viewport::Viewport;
use crate::games::{Ink, Point, Scene, Scores, Seat, Style};
use crate::results::Fault;
use crate::words::thousands;

const NAME_WIDTH: usize = 24;
/// Scores have this much room from the start, so that their column seldom moves.
const FEWEST_DIGITS: usize = 3;
/// A long refused turn is shown by its last moves.
const REFUSED_MOVES: usize = 12;

pub(super) struct Stage<'a> {
    pub billing: &'a Billing,
    pub scene: &'a dyn Scene,
    pub fault: Option<&'a Fault>,
    /// Follows the title.
    pub status: Row,
    /// By seat, to follow its score.
    pub notes: Vec<String>,
    /// Takes the verdict's place while there is none.
    pub prompt: Row,
}

pub(super) struct Layout {
    pub rows: Vec<Row>,
    /// The first of the viewport's rows.
    pub board_top: usize,
}

impl<'a> Stage<'a> {
    pub fn of(film: &'a Film, status: Row) -> Self {
        let (billing, scene, fault) = (&film.billing, &*film.scene, film.shown_fault());
        Self { billing, scene, fault, status, notes: Vec::new(), prompt: Row::default() }
    }

    /// The scores always have their rows. The rest join as the window grows, the most needed first.
    pub fn lay_out(&self, viewport: &mut Viewport, room: Point) -> Layout {
        let from = |height: usize, row: Row| (room.y >= height).then_some(row);
        let title = Row::new(&self.billing.title, Ink::Plain.bold()).and("  ", Ink::Plain).then(self.status.clone());
        let mut rows: Vec<_> = from(10, title).into_iter().collect();
        rows.extend(self.scoreboard(room.x));

        let legend = Some(self.scene.legend()).filter(|legend| !legend.is_empty());
        let mut below: Vec<_> = legend.and_then(|text| from(18, Row::new(text, Ink::Faint))).into_iter().collect();
        below.extend(from(8, self.caption()));
        let (mut verdict, most) = (self.verdict(room.x), if self.fault.is_some() { room.y / 3 } else { room.y / 6 });
        if verdict.len() > most {
            verdict.truncate(most);
            let last = verdict.pop().map(|row| row.and(" …", Ink::Faint));
            verdict.extend(last);
        }
        below.extend(verdict);

        let has_gap = room.y >= 14;
        let height = room.y.saturating_sub(rows.len() + usize::from(has_gap) + below.len());
        let board = viewport.draw(self.scene, Point { x: room.x, y: height });
        rows.extend((board.len() < height).then(Row::default));
        let board_top = rows.len();
        rows.extend(board);
        let hint = if viewport.is_partial() { "Part of the board: w a s d scroll, f follows" } else { "" };
        rows.extend(has_gap.then(|| Row::new(hint, Ink::Faint)));
        rows.extend(below);
        rows.truncate(room.y);
        Layout { rows, board_top }
    }

    fn scores(&self) -> Scores {
        self.fault.map_or_else(|| self.scene.scores(), |fault| self.billing.forfeit(fault.seat))
    }

    /// In a narrow window the names shrink, and the scores do not.
    fn scoreboard(&self, width: usize) -> Vec<Row> {
        let Billing { names, .. } = self.billing;
        let seats = || (0..names.len() as u8).map(Seat);
        let name = |seat| Row::new(self.billing.name(seat), Ink::Seat(seat).bold());
        let longest = seats().map(|seat| name(seat).width()).max().unwrap_or(0).min(NAME_WIDTH);
        let mover = self.scene.mover().filter(|_| self.fault.is_none() && names.len() > 1);
        let scores = self.scores();
        let digits = scores.iter().map(|&score| thousands(score.into()).len()).fold(FEWEST_DIGITS, usize::max);
        let score_width = digits + self.billing.game.score.len() + 2;
        let row = |seat: Seat| {
            let arrow = if mover == Some(seat) { "▸ " } else { "  " };
            let badge = format!("{} ", self.scene.badge(seat));
            let head = Row::new(arrow, Ink::Plain).and(badge.trim_start(), Ink::Seat(seat));
            let name = name(seat).fitted(longest.min(width.saturating_sub(head.width() + score_width)));
            let score = self.billing.score(scores[seat.index()]);
            let note = self.notes.get(seat.index()).map_or("", String::as_str);
            let score = format!(" {}{score}", " ".repeat(digits.saturating_sub(score.find(' ').unwrap_or(0))));
            head.then(name).and(format!("{score:<score_width$}  "), Ink::Plain.bold()).and(note, Ink::Faint)
        };
        seats().map(row).collect()
    }

    fn caption(&self) -> Row {
        let name = |seat| Row::new(self.billing.name(seat), Ink::Seat(seat)).clipped(NAME_WIDTH);
        match (self.fault.filter(|fault| !fault.moves.is_empty()), self.scene.last_move()) {
            (Some(Fault { seat, moves, .. }), _) => {
                let skipped = moves.len().saturating_sub(REFUSED_MOVES);
                let words = moves[skipped..].iter().map(u32::to_string);
                let words: Vec<_> = (skipped > 0).then(|| "…".into()).into_iter().chain(words).collect();
                name(*seat).and(format!(" tried to play {}", words.join(", ")), Ink::Plain)
            }
            (None, Some((seat, deed))) => name(seat).and(format!(" {deed}"), Ink::Plain),
            (None, None) => Row::default(),
        }
    }

    fn verdict(&self, width: usize) -> Vec<Row> {
        let (name, [first, second]) = (|seat| self.billing.name(seat), self.scores());
        let (text, style): (_, Style) = match (self.fault, first.cmp(&second)) {
            (Some(Fault { seat, kind, detail, .. }), _) => {
                (format!("Forfeit by {} ({}) {detail}", name(*seat), kind.name()), Ink::Alarm.into())
            }
            _ if self.scene.mover().is_some() => return vec![self.prompt.clone()],
            _ if self.billing.names.len() == 1 => {
                (format!("Done in {}.", self.billing.score(first)), Ink::Plain.bold())
            }
            (_, Ordering::Equal) => (format!("A draw, {first} to {second}."), Ink::Plain.bold()),
            (_, Ordering::Greater) => (format!("Won by {}, {first} to {second}.", name(Seat(0))), Ink::Plain.bold()),
            (_, Ordering::Less) => (format!("Won by {}, {second} to {first}.", name(Seat(1))), Ink::Plain.bold()),
        };
        wrapped(&text, style, width)
    }
}

/// The room that is left above the row of keys, which a very low window does without.
pub(super) fn above_keys(window: Point) -> Point {
    Point { y: window.y - usize::from(window.y >= 7), ..window }
}

/// The rows of [`above_keys`], and the keys below them.
pub(super) fn with_keys(mut rows: Vec<Row>, keys: &[(&str, &str)], window: Point) -> Vec<Row> {
    rows.resize(above_keys(window).y, Row::default());
    rows.push(Row::of_keys(keys, window.x));
    rows
}
