//! One frame of a game, laid out: the scores above the board, and what has just happened below it.

use std::cmp::Ordering;

use super::playback::{GameInfo, Playback};
use super::row::{Row, wrapped};
use super::viewport::Viewport;
use crate::games::{Ink, Point, Scene, Scores, Seat};
use crate::results::Fault;
use crate::words::thousands;

pub(super) const NAME_WIDTH: usize = 24;
/// Scores have this much room from the start, so that their column seldom moves.
const FEWEST_DIGITS: usize = 3;
/// A long refused turn is shown by its last moves.
const REFUSED_MOVES: usize = 12;

/// Everything that one frame shows of a game.
pub(super) struct GameView<'a> {
    pub info: &'a GameInfo,
    pub scene: &'a dyn Scene,
    pub fault: Option<&'a Fault>,
    /// This is shown after the title.
    pub status: Row,
    /// Each seat's note is shown after its score.
    pub notes: Vec<String>,
    /// This is shown in place of the result while the game goes on.
    pub prompt: Row,
}

pub(super) struct FrameLayout {
    pub rows: Vec<Row>,
    /// The index in `rows` at which the board starts.
    pub board_top: usize,
}

impl<'a> GameView<'a> {
    pub fn of(playback: &'a Playback, status: Row) -> Self {
        Self {
            info: &playback.info,
            scene: &*playback.scene,
            fault: playback.shown_fault(),
            status,
            notes: Vec::new(),
            prompt: Row::default(),
        }
    }

    /// Fits the frame into `room`. The scores are always shown, and the other rows are added as the height allows.
    pub fn lay_out(&self, viewport: &mut Viewport, room: Point) -> FrameLayout {
        let if_height = |height: usize, row: Row| (room.y >= height).then_some(row);
        let title = Row::new(&self.info.title, Ink::Plain.bold()).and("  ", Ink::Plain).then(self.status.clone());
        let mut rows: Vec<_> = if_height(10, title).into_iter().collect();
        rows.extend(self.scoreboard(room.x));

        let legend = Some(self.scene.legend()).filter(|legend| !legend.is_empty());
        let mut below: Vec<_> = legend.and_then(|text| if_height(18, Row::new(text, Ink::Faint))).into_iter().collect();
        below.extend(if_height(8, self.last_move_row()));
        below.extend(self.clipped_result(room));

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
        FrameLayout { rows, board_top }
    }

    /// The result, cut short if it would take too much of the height. A fault's detail may take more than the others.
    fn clipped_result(&self, room: Point) -> Vec<Row> {
        let mut rows = self.result(room.x);
        let most_rows = if self.fault.is_some() { room.y / 3 } else { room.y / 6 };
        if rows.len() > most_rows {
            rows.truncate(most_rows);
            let last = rows.pop().map(|row| row.and(" …", Ink::Faint));
            rows.extend(last);
        }
        rows
    }

    fn scores(&self) -> Scores {
        self.fault.map_or_else(|| self.scene.scores(), |fault| self.info.scores_after_forfeit(fault.seat))
    }

    /// Gives each seat a row with its name and score. In a narrow window only the names shrink.
    fn scoreboard(&self, width: usize) -> Vec<Row> {
        let names = &self.info.names;
        let seats = || (0..names.len() as u8).map(Seat);
        let name = |seat| Row::new(self.info.name(seat), Ink::Seat(seat).bold());
        let longest = seats().map(|seat| name(seat).width()).max().unwrap_or(0).min(NAME_WIDTH);
        let mover = self.scene.mover().filter(|_| self.fault.is_none() && names.len() > 1);
        let scores = self.scores();
        let digits = scores.iter().map(|&score| thousands(score.into()).len()).fold(FEWEST_DIGITS, usize::max);
        let score_width = digits + self.info.game.score.len() + 2;
        let row = |seat: Seat| {
            let arrow = if mover == Some(seat) { "▸ " } else { "  " };
            let badge = format!("{} ", self.scene.badge(seat));
            let head = Row::new(arrow, Ink::Plain).and(badge.trim_start(), Ink::Seat(seat));
            let name = name(seat).fitted(longest.min(width.saturating_sub(head.width() + score_width)));
            let score = self.info.score_text(scores[seat.index()]);
            let note = self.notes.get(seat.index()).map_or("", String::as_str);
            let score = format!(" {}{score}", " ".repeat(digits.saturating_sub(score.find(' ').unwrap_or(0))));
            head.then(name).and(format!("{score:<score_width$}  "), Ink::Plain.bold()).and(note, Ink::Faint)
        };
        seats().map(row).collect()
    }

    /// Says what the last move was, or what the refused turn tried to play.
    fn last_move_row(&self) -> Row {
        let name = |seat| Row::new(self.info.name(seat), Ink::Seat(seat)).clipped(NAME_WIDTH);
        match (self.fault.filter(|fault| !fault.moves.is_empty()), self.scene.last_move()) {
            (Some(Fault { seat, moves, .. }), _) => {
                let skipped = moves.len().saturating_sub(REFUSED_MOVES);
                let words = moves[skipped..].iter().map(u32::to_string);
                let words: Vec<_> = (skipped > 0).then(|| "…".into()).into_iter().chain(words).collect();
                name(*seat).and(format!(" tried to play {}", words.join(", ")), Ink::Plain)
            }
            (None, Some((seat, action))) => name(seat).and(format!(" {action}"), Ink::Plain),
            (None, None) => Row::default(),
        }
    }

    /// Says how the game ended, or shows the prompt if it has not.
    fn result(&self, width: usize) -> Vec<Row> {
        let name = |seat| self.info.name(seat);
        if let Some(Fault { seat, kind, detail, .. }) = self.fault {
            let text = format!("Forfeit by {} ({}) {detail}", name(*seat), kind.name());
            return wrapped(&text, Ink::Alarm.into(), width);
        }
        if self.scene.mover().is_some() {
            return vec![self.prompt.clone()];
        }
        let [first, second] = self.scores();
        let text = match first.cmp(&second) {
            _ if self.info.names.len() == 1 => format!("Done in {}.", self.info.score_text(first)),
            Ordering::Equal => format!("A draw, {first} to {second}."),
            Ordering::Greater => format!("Won by {}, {first} to {second}.", name(Seat(0))),
            Ordering::Less => format!("Won by {}, {second} to {first}.", name(Seat(1))),
        };
        wrapped(&text, Ink::Plain.bold(), width)
    }
}

/// The room that is left above the row of keys, which a very low window does without.
pub(super) fn above_keys(window: Point) -> Point {
    Point { y: window.y - usize::from(window.y >= 7), ..window }
}

/// Pads or cuts `rows` to the height of [`above_keys`], and adds the row of keys below them.
pub(super) fn with_keys(mut rows: Vec<Row>, keys: &[(&str, &str)], window: Point) -> Vec<Row> {
    rows.resize(above_keys(window).y, Row::default());
    rows.push(Row::of_keys(keys, window.x));
    rows
}
