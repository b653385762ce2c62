//! A stored game: played back on a terminal, or printed as plain frames.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::game_view::{self, GameView};
use super::output::OutputPanel;
use super::review::ReviewPanel;
use super::row::Row;
use super::terminal::Input;
use super::viewport::Viewport;
use super::{Playback, Terminal};
use crate::error::Result;
use crate::games::{Ink, Judge, Point, Seat};
use crate::results::{Record, Results};
use crate::words::{counted, time};

/// The speeds at which a replay can play, in moves a second.
pub(crate) const SPEEDS: RangeInclusive<u32> = 1..=4096;

/// The screen is drawn no more often than this, so a faster replay skips frames.
const REDRAW_EVERY: Duration = Duration::from_millis(30);

/// While the judge is at work, the screen is updated this often.
const ANALYSIS_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Replay {
    pub playback: Playback,
    /// Each seat's points and time in words. They are known only for the whole game, so only the last frame shows them.
    totals: Vec<String>,
    output: OutputPanel,
    review: ReviewPanel,
    /// The frames that end a turn, in order.
    turn_ends: Vec<usize>,
    /// The frames that begin a run of captures or hits, in order.
    captures: Vec<usize>,
}

impl Replay {
    pub fn of(results: &Results, record: &Record) -> Result<Self> {
        let header = &results.header;
        let (deal, moves) = results.unpack(record)?;
        let damaged = || results.damaged(format_args!("the moves of game {}", record.spec.id.0));
        let mut playback = Playback::new(header, &record.spec, deal).ok_or_else(damaged)?;
        playback.moves = moves;
        playback.fault = record.fault.clone();
        let (turn_ends, captures) = turn_ends_and_captures(&mut playback);
        if playback.frame() < playback.last_frame() {
            return Err(damaged());
        }
        playback.seek(0);
        let total = |seat: Seat| {
            format!("{:.3} points after {}", record.points(header, seat), time(record.times[seat.index()]))
        };
        let output = OutputPanel(record.output.clone());
        let totals = header.plan.seating(&record.spec).map(|(seat, _)| total(seat)).collect();
        Ok(Self { playback, output, totals, review: ReviewPanel::default(), turn_ends, captures })
    }

    /// Has the moves judged in the background.
    pub fn start_analysis(&mut self, judge: Box<dyn Judge>, time: Duration) {
        self.review = ReviewPanel::start(judge, self.playback.game_to_judge(), time);
    }

    /// Prints these frames, each with the whole board, and an empty line between them.
    pub fn print(mut self, frames: RangeInclusive<usize>, out: &mut dyn Write) -> Result<()> {
        let unlimited_room = Point { x: usize::MAX / 2, y: usize::MAX / 2 };
        self.review.wait();
        for frame in frames.clone() {
            self.playback.seek(frame);
            self.playback.scene.suggest(self.review.better_moves(frame));
            if frame > *frames.start() {
                writeln!(out)?;
            }
            let mut rows = self.view("").lay_out(&mut Viewport::plain(), unlimited_room).rows;
            rows.extend(self.review.note(frame, unlimited_room.x));
            rows.extend(self.output.rows(&self.playback, unlimited_room.x));
            for row in rows.iter().filter(|row| row.width() > 0) {
                writeln!(out, "{row}")?;
            }
        }
        Ok(())
    }

    /// Shows the game from the present frame, until the user quits.
    pub fn show(mut self, mut terminal: Terminal, mut speed: u32, mut is_playing: bool) -> Result<()> {
        let mut viewport = Viewport::default();
        let mut stepped = Instant::now();
        loop {
            let pause = Duration::from_secs(1) / speed;
            // If the process was stopped for a while, as by Ctrl-Z, the replay does not skip ahead to make up for it.
            let due = stepped.elapsed().min(pause + 4 * REDRAW_EVERY).div_duration_f64(pause) as usize;
            if is_playing && due > 0 {
                self.playback.seek(self.playback.frame() + due);
                stepped = Instant::now();
            }
            let frame = self.playback.frame();
            let last = self.playback.last_frame();
            is_playing &= frame < last;
            self.review.update();
            self.playback.scene.suggest(self.review.better_moves(frame));
            terminal.show(self.rows(&mut viewport, terminal.size(), is_playing.then_some(speed)))?;

            let until_due = pause.saturating_sub(stepped.elapsed()).max(REDRAW_EVERY);
            let longest_wait = if self.review.is_working() { ANALYSIS_POLL_INTERVAL } else { Duration::MAX };
            let timeout = if is_playing { until_due } else { longest_wait };
            let Some(input @ Input::Key(key)) = terminal.read_input(timeout)? else { continue };
            match key {
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char(' ') => {
                    is_playing = !is_playing;
                    stepped = Instant::now();
                    self.playback.seek(if frame == last { 0 } else { frame });
                }
                KeyCode::Char('+' | '=') => speed = (speed * 2).min(*SPEEDS.end()),
                KeyCode::Char('-') => speed = (speed / 2).max(*SPEEDS.start()),
                _ => match frame_for_key(key, frame, last).or_else(|| self.frame_for_leap(key)) {
                    Some(target) => {
                        is_playing = false;
                        self.playback.seek(target);
                    }
                    None => viewport.handle_input(input),
                },
            }
        }
    }

    /// The next turn, capture or blunder, or for a capital letter the one before. If there is none, it stays.
    fn frame_for_leap(&self, key: KeyCode) -> Option<usize> {
        let KeyCode::Char(letter) = key else { return None };
        let is_wanted: &dyn Fn(&usize) -> bool = match letter.to_ascii_lowercase() {
            't' => &|frame| self.turn_ends.binary_search(frame).is_ok(),
            'c' => &|frame| self.captures.binary_search(frame).is_ok(),
            'b' => &|&frame| self.review.is_blunder(frame),
            _ => return None,
        };
        let now = self.playback.frame();
        let found = if letter.is_ascii_uppercase() {
            (0..now).rfind(is_wanted)
        } else {
            (now + 1..=self.playback.last_frame()).find(is_wanted)
        };
        Some(found.unwrap_or(now))
    }

    fn rows(&self, viewport: &mut Viewport, window: Point, speed: Option<u32>) -> Vec<Row> {
        let state = match speed {
            Some(speed) => format!(", playing {} a second", counted(speed.into(), "move")),
            None if self.playback.frame() < self.playback.last_frame() => ", paused".into(),
            None => String::new(),
        };
        let keys = [
            ("q", "quit"),
            ("space", if speed.is_some() { "pause" } else { "play" }),
            ("← →", "step"),
            ("t c b", "turn, capture, blunder"),
            ("↑ ↓", "jump"),
            ("Home End", "ends"),
            ("+ -", "speed"),
            ("z", "zoom"),
        ];
        let mut room = game_view::above_keys(window);
        let output_height = self.output.height(window);
        let above_output = Point { y: window.y - output_height, ..window };
        room.y -= output_height + self.review.height(above_output);
        let mut rows = self.view(&state).lay_out(viewport, room).rows;
        rows.extend(self.review.rows(&self.playback, above_output));
        rows.extend(self.output.fitted_rows(&self.playback, window.x, output_height));
        game_view::with_keys(rows, &keys, window)
    }

    fn view(&self, state: &str) -> GameView<'_> {
        let status = Row::new(self.playback.position_text(true) + state, Ink::Plain);
        let notes = if self.playback.frame() == self.playback.last_frame() { self.totals.clone() } else { Vec::new() };
        GameView { notes, ..GameView::of(&self.playback, status) }
    }
}

/// Plays a game from its start for as far as the rules allow.
fn turn_ends_and_captures(playback: &mut Playback) -> (Vec<usize>, Vec<usize>) {
    let mut turn_ends = vec![0];
    let mut captures = Vec::new();
    for frame in 1..=playback.last_frame() {
        let mover = playback.scene.mover();
        let had_scored = playback.scene.has_just_scored();
        playback.seek(frame);
        let has_scored = playback.scene.has_just_scored();
        let is_turn_over = playback.scene.mover() != mover || playback.info.names.len() == 1;
        if is_turn_over || frame == playback.last_frame() {
            turn_ends.push(frame);
        }
        if has_scored && !had_scored {
            captures.push(frame);
        }
    }
    (turn_ends, captures)
}

/// The frame that a key asks for.
fn frame_for_key(key: KeyCode, frame: usize, last: usize) -> Option<usize> {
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
