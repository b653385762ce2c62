//! A person plays Dots. The opponent thinks on another thread, so that the keys always work.

mod game;

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use game::InteractiveGame;

use super::Terminal;
use super::game_view::{self, FrameLayout, GameView};
use super::row::Row;
use super::terminal::Input;
use super::viewport::Viewport;
use crate::error::{Error, Result};
use crate::games::{Ink, Point};
use crate::os::CancelToken;
use crate::referee::RunContext;
use crate::tools::play::{self, GameSoFar, TurnRequest};

/// The opponent's lines appear one at a time, this far apart.
const LINE_EVERY: Duration = Duration::from_millis(150);
/// While the opponent thinks or its lines appear, the screen is updated this often.
const BUSY_POLL_INTERVAL: Duration = Duration::from_millis(15);

const KEYS: [(&str, &str); 6] =
    [("q", "quit"), ("arrows", "choose"), ("space or click", "draw"), ("u", "undo"), ("n", "new game"), ("z", "zoom")];

/// Plays games until the person quits. In the context's one pairing, the person stands in for the second player.
pub(crate) fn play(terminal: Terminal, context: &RunContext, person_starts: bool) -> Result<()> {
    let (requests, received_requests) = mpsc::channel();
    let (sent_replies, replies) = mpsc::channel();
    let cancel = CancelToken::on_interrupt();
    thread::scope(|scope| {
        let opponent = || play::serve(context, received_requests, sent_replies, &cancel);
        thread::Builder::new().spawn_scoped(scope, opponent).map_err(Error::of_new_thread)?;
        let game = InteractiveGame::new(context, 0, person_starts)?;
        let mut screen = PlayScreen {
            context,
            game,
            viewport: Viewport::default(),
            requests,
            replies,
            unanswered: 0,
            awaits_reply: false,
        };
        let played = screen.run(terminal.with_mouse());
        if screen.unanswered > 0 {
            cancel.cancel();
        }
        played
    })
}

struct PlayScreen<'a> {
    context: &'a RunContext<'a>,
    game: InteractiveGame,
    viewport: Viewport,
    requests: Sender<TurnRequest>,
    replies: Receiver<Result<GameSoFar>>,
    /// How many requests the opponent has not replied to yet.
    unanswered: usize,
    /// Whether the reply to the last request is still wanted. An undo or a new game makes it stale.
    awaits_reply: bool,
}

impl PlayScreen<'_> {
    fn run(&mut self, mut terminal: Terminal) -> Result<()> {
        let mut stepped = Instant::now();
        loop {
            self.exchange_with_opponent()?;
            if !self.game.has_unshown_lines() {
                stepped = Instant::now();
            } else if stepped.elapsed() >= LINE_EVERY {
                self.game.show_more();
                stepped = Instant::now();
            }
            let window = terminal.size();
            let FrameLayout { rows, board_top } = self.lay_out(game_view::above_keys(window));
            terminal.show(game_view::with_keys(rows, &KEYS, window))?;
            let is_busy = self.awaits_reply || self.game.has_unshown_lines();
            match terminal.read_input(if is_busy { BUSY_POLL_INTERVAL } else { Duration::MAX })? {
                Some(Input::Key(KeyCode::Char('q'))) => return Ok(()),
                Some(input) => self.handle_input(input, board_top)?,
                None => {}
            }
        }
    }

    /// Takes the opponent's replies, and sends it a request if the person has finished a turn.
    fn exchange_with_opponent(&mut self) -> Result<()> {
        for reply in self.replies.try_iter() {
            let reply = reply?;
            self.unanswered -= 1;
            if self.unanswered == 0 && std::mem::take(&mut self.awaits_reply) {
                self.game.apply_reply(reply);
            }
        }
        if let Some(request) = self.game.take_request() {
            self.unanswered += 1;
            self.awaits_reply = true;
            self.requests.send(request).map_err(|_| Error::Failed("the opponent's thread has stopped".into()))?;
        }
        Ok(())
    }

    fn lay_out(&mut self, room: Point) -> FrameLayout {
        let game = &self.game;
        let prompt = match game.message {
            _ if self.awaits_reply => Row::new("Your opponent is thinking…", Ink::Faint),
            _ if game.has_unshown_lines() => Row::default(),
            Some(message) => Row::new(message, Ink::Plain.bold()),
            None if game.is_mid_turn() => Row::new("You took a square, so draw again.", Ink::Cursor),
            None => Row::new("Your turn.", Ink::Cursor),
        };
        let view = GameView {
            info: &game.info,
            scene: &game.drawing,
            fault: game.shown_fault(),
            status: Row::default(),
            notes: game.notes(),
            prompt,
        };
        view.lay_out(&mut self.viewport, room)
    }

    fn handle_input(&mut self, input: Input, board_top: usize) -> Result<()> {
        match input {
            Input::Key(KeyCode::Char('u') | KeyCode::Backspace) => {
                if self.game.undo() {
                    self.awaits_reply = false;
                }
            }
            Input::Key(KeyCode::Char('n')) => {
                self.game = self.game.rematch(self.context)?;
                self.awaits_reply = false;
            }
            Input::Key(KeyCode::Char(' ') | KeyCode::Enter) => self.game.draw(),
            Input::Key(key) => match direction(key) {
                Some((down, right)) => {
                    self.game.move_cursor(down, right);
                    self.viewport.follow();
                }
                None => self.viewport.handle_input(input),
            },
            Input::Click(Point { x, y }) | Input::Hover(Point { x, y }) => {
                let place = y.checked_sub(board_top).and_then(|y| self.viewport.locate(Point { x, y }));
                if let Some(line) = place.and_then(|(scale, point)| self.game.drawing.line_near(scale, point)) {
                    self.game.point_at(line);
                    // The board must not slide away under the pointer.
                    self.viewport.hold();
                    if matches!(input, Input::Click(_)) {
                        self.game.draw();
                    }
                }
            }
            _ => self.viewport.handle_input(input),
        }
        Ok(())
    }
}

/// How many steps down and how many to the right a key moves the cursor.
fn direction(key: KeyCode) -> Option<(isize, isize)> {
    match key {
        KeyCode::Left | KeyCode::Char('h') => Some((0, -1)),
        KeyCode::Right | KeyCode::Char('l') => Some((0, 1)),
        KeyCode::Up | KeyCode::Char('k') => Some((-1, 0)),
        KeyCode::Down | KeyCode::Char('j') => Some((1, 0)),
        _ => None,
    }
}
