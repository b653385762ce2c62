//! Shows the featured game at a pace that the eye can follow.
//!
//! A slow game is shown as it is played. A quick one is over at once, and is then played back while the run goes on.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::Watch;
use crate::games::{Ink, Point};
use crate::views::screen::Playback;
use crate::views::screen::game_view::GameView;
use crate::views::screen::row::Row;
use crate::views::screen::terminal::Input;
use crate::views::screen::viewport::Viewport;

const MOVES_A_SECOND: f64 = 8.0;
/// A long game is played back faster, so as to take no more than this.
const LONGEST_PLAYBACK: Duration = Duration::from_secs(20);
/// About how far the picture may trail a game in progress.
const LONGEST_LAG: Duration = Duration::from_millis(300);
/// How long a result stays before the next game.
const RESULT_STAYS: Duration = Duration::from_millis(1200);

pub(super) struct FeaturedView<'a> {
    watch: &'a Watch,
    playback: Option<Playback>,
    state: State,
    viewport: Viewport,
    is_paused: bool,
    /// When `advance` was last called.
    advanced_at: Instant,
    /// When the playback last had moves left to show.
    moved_at: Instant,
    /// The fraction of a move that is due but not yet shown.
    moves_due: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The next game has been asked for.
    Waiting,
    Live,
    Over,
}

impl<'a> FeaturedView<'a> {
    pub fn new(watch: &'a Watch) -> Self {
        let now = Instant::now();
        Self {
            watch,
            playback: None,
            state: State::Waiting,
            viewport: Viewport::default(),
            is_paused: false,
            advanced_at: now,
            moved_at: now,
            moves_due: 0.0,
        }
    }

    pub fn handle_input(&mut self, input: Input) {
        if input == Input::Key(KeyCode::Char(' ')) {
            self.is_paused = !self.is_paused;
        }
        self.viewport.handle_input(input);
    }

    /// Shows the moves that have become due.
    pub fn advance(&mut self) {
        let passed = self.advanced_at.elapsed().min(LONGEST_LAG);
        self.advanced_at = Instant::now();
        if self.is_paused {
            return;
        }
        self.fetch_new_moves();
        let Some(playback) = &mut self.playback else { return };
        let behind = playback.last_frame() - playback.frame();
        if behind > 0 {
            let moves_a_second = match self.state {
                State::Live => behind as f64 / LONGEST_LAG.as_secs_f64(),
                _ => playback.last_frame() as f64 / LONGEST_PLAYBACK.as_secs_f64(),
            };
            self.moves_due += passed.as_secs_f64() * MOVES_A_SECOND.max(moves_a_second);
            playback.seek(playback.frame() + self.moves_due as usize);
            self.moves_due = self.moves_due.fract();
            self.moved_at = self.advanced_at;
        } else if self.state == State::Over && self.moved_at.elapsed() >= RESULT_STAYS {
            self.watch.featured.request_next();
            self.state = State::Waiting;
        }
    }

    pub fn rows(&mut self, room: Point) -> Vec<Row> {
        let Some(playback) = &self.playback else { return vec![Row::new("Waiting for a game…", Ink::Faint)] };
        let status = match self.state {
            _ if self.is_paused => Row::new("paused", Ink::Plain.bold()),
            State::Live => Row::new("live", Ink::Cursor.bold()),
            _ => Row::new("played", Ink::Faint),
        };
        let status = status.and(format!(", {}", playback.position_text(false)), Ink::Faint);
        GameView::of(playback, status).lay_out(&mut self.viewport, room).rows
    }

    /// Copies from the referee the moves that have been played since the last call.
    fn fetch_new_moves(&mut self) {
        let known_moves = match (self.state, &self.playback) {
            (State::Over, _) => return,
            (State::Live, Some(playback)) => playback.moves.len(),
            _ => 0,
        };
        let Some(snapshot) = self.watch.featured.snapshot(known_moves) else { return };
        if self.state == State::Waiting {
            // The header is read after the snapshot, so that its plan has the game's stage.
            let header = self.watch.status().ranking.header.clone();
            self.playback = Playback::new(&header, &snapshot.spec, snapshot.deal);
            self.viewport.follow();
        }
        self.state = if snapshot.is_over { State::Over } else { State::Live };
        if let Some(playback) = &mut self.playback {
            playback.moves.extend(snapshot.moves);
            playback.fault = snapshot.fault;
        }
    }
}
