//! The game on show: the featured one, at a pace that the eye can follow.
//!
//! A slow game is shown as it is played. A quick one is over at once, and is then played back while the run goes on.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use crate::games::{Ink, Point};
use crate::referee::FeaturedGame;
use crate::results::Header;
use crate::views::screen::Film;
use crate::views::screen::row::Row;
use crate::views::screen::stage::Stage;
use crate::views::screen::terminal::Input;
use crate::views::screen::viewport::Viewport;

const MOVES_A_SECOND: f64 = 8.0;
/// A long game is played back faster, so as to take no more than this.
const LONGEST_PLAYBACK: Duration = Duration::from_secs(20);
/// About how far the picture may trail a game in progress.
const LONGEST_LAG: Duration = Duration::from_millis(300);
/// How long a result stays before the next game.
const RESULT_STAYS: Duration = Duration::from_millis(1200);

pub(super) struct Broadcast<'a> {
    header: &'a Header,
    featured: &'a FeaturedGame,
    film: Option<Film>,
    state: State,
    viewport: Viewport,
    is_paused: bool,
    looked: Instant,
    stepped: Instant,
    /// The part of a move that is due but not yet shown.
    owed: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The next game has been asked for.
    Waiting,
    Live,
    Over,
}

impl<'a> Broadcast<'a> {
    pub fn new(header: &'a Header, featured: &'a FeaturedGame) -> Self {
        let (now, state, (film, viewport, is_paused, owed)) = (Instant::now(), State::Waiting, Default::default());
        Self { header, featured, film, state, viewport, is_paused, looked: now, stepped: now, owed }
    }

    pub fn obey(&mut self, input: Input) {
        self.is_paused ^= input == Input::Key(KeyCode::Char(' '));
        self.viewport.obey(input);
    }

    /// Shows the moves that have become due.
    pub fn go_on(&mut self) {
        let passed = std::mem::replace(&mut self.looked, Instant::now()).elapsed().min(LONGEST_LAG);
        if self.is_paused {
            return;
        }
        self.catch_up();
        let Some(film) = &mut self.film else { return };
        let behind = film.last_frame() - film.frame();
        if behind > 0 {
            let (moves, span) =
                if self.state == State::Live { (behind, LONGEST_LAG) } else { (film.last_frame(), LONGEST_PLAYBACK) };
            self.owed += passed.as_secs_f64() * MOVES_A_SECOND.max(moves as f64 / span.as_secs_f64());
            film.seek(film.frame() + self.owed as usize);
            (self.owed, self.stepped) = (self.owed.fract(), self.looked);
        } else if self.state == State::Over && self.stepped.elapsed() >= RESULT_STAYS {
            self.featured.request_next();
            self.state = State::Waiting;
        }
    }

    pub fn rows(&mut self, room: Point) -> Vec<Row> {
        let Some(film) = &self.film else { return vec![Row::new("Waiting for a game…", Ink::Faint)] };
        let status = match self.state {
            _ if self.is_paused => Row::new("paused", Ink::Plain.bold()),
            State::Live => Row::new("live", Ink::Cursor.bold()),
            _ => Row::new("played", Ink::Faint),
        };
        let status = status.and(format!(", {}", film.place(false)), Ink::Faint);
        Stage::of(film, status).lay_out(&mut self.viewport, room).rows
    }

    fn catch_up(&mut self) {
        let known = match (self.state, &self.film) {
            (State::Over, _) => return,
            (State::Live, Some(film)) => film.moves.len(),
            _ => 0,
        };
        let Some(seen) = self.featured.snapshot(known) else { return };
        if self.state == State::Waiting {
            self.film = Film::new(self.header, &seen.spec, seen.deal);
            self.viewport.follow();
        }
        self.state = if seen.is_over { State::Over } else { State::Live };
        if let Some(film) = &mut self.film {
            film.moves.extend(seen.moves);
            film.fault = seen.fault;
        }
    }
}
