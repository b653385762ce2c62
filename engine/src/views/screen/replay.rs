//! A stored game: played back on a terminal, or printed as plain frames.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::row::Row;
use super::stage::{self, Stage};
use super::terminal::Input;
use super::viewport::Viewport;
use super::{Film, Terminal};
use crate::error::Result;
use crate::games::{Ink, Point, Seat};
use crate::results::{Record, Results};
use crate::words::{counted, time};

/// In moves a second.
pub(crate) const SPEEDS: RangeInclusive<u32> = 1..=4096;

/// Faster play skips frames.
const REDRAW_EVERY: Duration = Duration::from_millis(30);

pub(crate) struct Replay {
    pub film: Film,
    /// By seat, its time and points, which are known only for the whole game.
    charges: Vec<String>,
}

impl Replay {
    pub fn of(results: &Results, record: &Record) -> Result<Self> {
        let (header, (deal, moves)) = (&results.header, results.unpack(record)?);
        let damaged = || results.damaged(format_args!("the moves of game {}", record.spec.id.0));
        let mut film = Film::new(header, &record.spec, deal).ok_or_else(damaged)?;
        (film.moves, film.fault) = (moves, record.fault.clone());
        film.seek(usize::MAX);
        if film.frame() < film.last_frame() {
            return Err(damaged());
        }
        film.seek(0);
        let charge = |seat: Seat| {
            format!("{:.3} points after {}", record.points(header, seat), time(record.times[seat.index()]))
        };
        Ok(Self { film, charges: header.plan.seating(&record.spec).map(|(seat, _)| charge(seat)).collect() })
    }

    /// Prints these frames, each with the whole board, and an empty line between them.
    pub fn print(mut self, frames: RangeInclusive<usize>, out: &mut dyn Write) -> Result<()> {
        let boundless = Point { x: usize::MAX / 2, y: usize::MAX / 2 };
        for frame in frames.clone() {
            self.film.seek(frame);
            if frame > *frames.start() {
                writeln!(out)?;
            }
            let rows = self.stage("").lay_out(&mut Viewport::plain(), boundless).rows;
            for row in rows.iter().filter(|row| row.width() > 0) {
                writeln!(out, "{row}")?;
            }
        }
        Ok(())
    }

    /// Shows the game from the present frame, until the user quits.
    pub fn show(mut self, mut terminal: Terminal, mut speed: u32, mut is_playing: bool) -> Result<()> {
        let (mut viewport, mut stepped) = (Viewport::default(), Instant::now());
        loop {
            let pause = Duration::from_secs(1) / speed;
            // A stop in between, such as by Ctrl-Z, is no reason to skip ahead.
            let due = stepped.elapsed().min(pause + 4 * REDRAW_EVERY).div_duration_f64(pause) as usize;
            if is_playing && due > 0 {
                self.film.seek(self.film.frame() + due);
                stepped = Instant::now();
            }
            let (frame, last) = (self.film.frame(), self.film.last_frame());
            is_playing &= frame < last;
            terminal.show(self.rows(&mut viewport, terminal.size(), is_playing.then_some(speed)))?;

            let until_due = pause.saturating_sub(stepped.elapsed()).max(REDRAW_EVERY);
            let Some(input) = terminal.listen(if is_playing { until_due } else { Duration::MAX })? else { continue };
            let Input::Key(key) = input else { continue };
            match key {
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char(' ') => {
                    (is_playing, stepped) = (!is_playing, Instant::now());
                    self.film.seek(if frame == last { 0 } else { frame });
                }
                KeyCode::Char('+' | '=') => speed = (speed * 2).min(*SPEEDS.end()),
                KeyCode::Char('-') => speed = (speed / 2).max(*SPEEDS.start()),
                _ => match target(key, frame, last) {
                    Some(target) => {
                        is_playing = false;
                        self.film.seek(target);
                    }
                    None => viewport.obey(input),
                },
            }
        }
    }

    fn rows(&self, viewport: &mut Viewport, window: Point, speed: Option<u32>) -> Vec<Row> {
        let state = match speed {
            Some(speed) => format!(", playing {} a second", counted(speed.into(), "move")),
            None if self.film.frame() < self.film.last_frame() => ", paused".into(),
            None => String::new(),
        };
        let keys = [
            ("q", "quit"),
            ("space", if speed.is_some() { "pause" } else { "play" }),
            ("← →", "step"),
            ("↑ ↓", "jump"),
            ("Home End", "ends"),
            ("+ -", "speed"),
            ("z", "zoom"),
        ];
        stage::with_keys(self.stage(&state).lay_out(viewport, stage::above_keys(window)).rows, &keys, window)
    }

    fn stage(&self, state: &str) -> Stage<'_> {
        let status = Row::new(self.film.place(true) + state, Ink::Plain);
        let notes = if self.film.frame() == self.film.last_frame() { self.charges.clone() } else { Vec::new() };
        Stage { notes, ..Stage::of(&self.film, status) }
    }
}

/// The frame that a key asks for.
fn target(key: KeyCode, frame: usize, last: usize) -> Option<usize> {
    let tenth = last.div_ceil(10);
    match key {
        KeyCode::Left | KeyCode::Char('h') => Some(frame.saturating_sub(1)),
        KeyCode::Right | KeyCode::Char('l') => Some(frame + 1),
        KeyCode::Up | KeyCode::PageUp | KeyCode::Char('k') => Some(frame.saturating_sub(tenth)),
        KeyCode::Down | KeyCode::PageDown | KeyCode::Char('j') => Some(frame + tenth),
        KeyCode::Home | KeyCode::Char('g') => Some(0),
        KeyCode::End | KeyCode::Char('G') => Some(last),
        _ => None,
    }
}
