//! A person plays Dots. The opponent thinks on another thread, so that the keys always work.

mod sitting;

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use sitting::Sitting;

use super::Terminal;
use super::row::Row;
use super::stage::{self, Layout, Stage};
use super::terminal::Input;
use super::viewport::Viewport;
use crate::error::{Error, Result};
use crate::games::{Ink, Point, Scene};
use crate::os::CancelToken;
use crate::referee::RunContext;
use crate::tools::play::{self, GameSoFar, TurnRequest};

/// The opponent's lines appear one at a time, this far apart.
const LINE_EVERY: Duration = Duration::from_millis(150);
const WAITING_LOOK: Duration = Duration::from_millis(15);

const KEYS: [(&str, &str); 6] =
    [("q", "quit"), ("arrows", "choose"), ("space or click", "draw"), ("u", "undo"), ("n", "new game"), ("z", "zoom")];

/// Plays games until the person quits. In the context's one pairing, the person stands in for the second player.
pub(crate) fn play(terminal: Terminal, context: &RunContext, person_starts: bool) -> Result<()> {
    let (questions, received_questions) = mpsc::channel();
    let (sent_answers, answers) = mpsc::channel();
    let cancel = CancelToken::on_interrupt();
    thread::scope(|scope| {
        let opponent = || play::serve(context, received_questions, sent_answers, &cancel);
        thread::Builder::new()
            .spawn_scoped(scope, opponent)
            .map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?;
        let sitting = Sitting::new(context, 0, person_starts)?;
        let (viewport, unanswered, awaited) = Default::default();
        let mut parlour = Parlour { context, sitting, viewport, questions, answers, unanswered, awaited };
        let played = parlour.run(terminal.with_mouse());
        if parlour.unanswered > 0 {
            cancel.cancel();
        }
        played
    })
}

struct Parlour<'a> {
    context: &'a RunContext<'a>,
    sitting: Sitting,
    viewport: Viewport,
    questions: Sender<TurnRequest>,
    answers: Receiver<Result<GameSoFar>>,
    unanswered: usize,
    /// Whether the answer to the last question is still wanted. An undo or a new game makes it stale.
    awaited: bool,
}

impl Parlour<'_> {
    fn run(&mut self, mut terminal: Terminal) -> Result<()> {
        let mut stepped = Instant::now();
        loop {
            self.consult_opponent()?;
            if !self.sitting.is_behind() {
                stepped = Instant::now();
            } else if stepped.elapsed() >= LINE_EVERY {
                self.sitting.show_more();
                stepped = Instant::now();
            }
            let window = terminal.size();
            let Layout { rows, board_top } = self.lay_out(stage::above_keys(window));
            terminal.show(stage::with_keys(rows, &KEYS, window))?;
            let is_busy = self.awaited || self.sitting.is_behind();
            match terminal.listen(if is_busy { WAITING_LOOK } else { Duration::MAX })? {
                Some(Input::Key(KeyCode::Char('q'))) => return Ok(()),
                Some(input) => self.obey(input, board_top)?,
                None => {}
            }
        }
    }

    fn consult_opponent(&mut self) -> Result<()> {
        for game in self.answers.try_iter() {
            let game = game?;
            self.unanswered -= 1;
            if self.unanswered == 0 && std::mem::take(&mut self.awaited) {
                self.sitting.hear(game);
            }
        }
        if let Some(question) = self.sitting.take_question() {
            (self.unanswered, self.awaited) = (self.unanswered + 1, true);
            self.questions.send(question).map_err(|_| Error::Failed("the opponent's thread has stopped".into()))?;
        }
        Ok(())
    }

    fn lay_out(&mut self, room: Point) -> Layout {
        let sitting = &self.sitting;
        let prompt = match sitting.remark {
            _ if self.awaited => Row::new("Your opponent is thinking…", Ink::Faint),
            _ if sitting.is_behind() => Row::default(),
            Some(remark) => Row::new(remark, Ink::Plain.bold()),
            None if sitting.is_mid_turn() => Row::new("You took a square, so draw again.", Ink::Cursor),
            None => Row::new("Your turn.", Ink::Cursor),
        };
        let (billing, scene): (_, &dyn Scene) = (&sitting.billing, &sitting.drawing);
        let (fault, status, notes) = (sitting.shown_fault(), Row::default(), sitting.notes());
        Stage { billing, scene, fault, status, notes, prompt }.lay_out(&mut self.viewport, room)
    }

    fn obey(&mut self, input: Input, board_top: usize) -> Result<()> {
        match input {
            Input::Key(KeyCode::Char('u') | KeyCode::Backspace) => self.awaited &= !self.sitting.undo(),
            Input::Key(KeyCode::Char('n')) => {
                (self.sitting, self.awaited) = (self.sitting.rematch(self.context)?, false)
            }
            Input::Key(KeyCode::Char(' ') | KeyCode::Enter) => self.sitting.draw(),
            Input::Key(key) if let Some((down, right)) = direction(key) => {
                self.sitting.move_cursor(down, right);
                self.viewport.follow();
            }
            Input::Click(Point { x, y }) | Input::Hover(Point { x, y }) => {
                let place = y.checked_sub(board_top).and_then(|y| self.viewport.locate(Point { x, y }));
                if let Some(line) = place.and_then(|(scale, point)| self.sitting.drawing.line_near(scale, point)) {
                    self.sitting.point_at(line);
                    // The board must not slide away under the pointer.
                    self.viewport.hold();
                    if matches!(input, Input::Click(_)) {
                        self.sitting.draw();
                    }
                }
            }
            _ => self.viewport.obey(input),
        }
        Ok(())
    }
}

/// Steps down and to the right.
fn direction(key: KeyCode) -> Option<(isize, isize)> {
    match key {
        KeyCode::Left | KeyCode::Char('h') => Some((0, -1)),
        KeyCode::Right | KeyCode::Char('l') => Some((0, 1)),
        KeyCode::Up | KeyCode::Char('k') => Some((-1, 0)),
        KeyCode::Down | KeyCode::Char('j') => Some((1, 0)),
        _ => None,
    }
}
