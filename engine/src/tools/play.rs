//! Games between a person and a player, on the referee's own loop.
//!
//! A player cannot take a turn back. So after an undo its game is given up, and it begins again and gets the same
//! calls. Should it then choose another turn than before, the game goes on from that one.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use crate::agents::PersonAgent;
use crate::error::Result;
use crate::os::CancelToken;
use crate::plan::GameSpec;
use crate::referee::{GameLoop, GameSource, LiveGame, Mode, RunContext, Side};
use crate::results::Fault;

/// The two sides of the pairing. The person takes the place of its second player.
const OPPONENT: usize = 0;
pub(crate) const PERSON: usize = 1;

/// Asks for a game to be played through these turns, and on until the person must move or it is over.
pub(crate) struct TurnRequest {
    pub spec: GameSpec,
    pub turns: Vec<Vec<u32>>,
}

/// A game as far as it has gone. Each [`TurnRequest`] gets one.
#[derive(Clone, Default)]
pub(crate) struct GameSoFar {
    pub turns: Vec<Vec<u32>>,
    pub fault: Option<Box<Fault>>,
    /// What the opponent has been charged.
    pub charged: Duration,
}

/// Answers requests until their sender is dropped or `cancel` is cancelled.
pub(crate) fn serve(
    context: &RunContext,
    requests: Receiver<TurnRequest>,
    replies: Sender<Result<GameSoFar>>,
    cancel: &CancelToken,
) {
    let session = RefCell::new(Session { requests, replies, pending: None, game: GameSoFar::default() });
    let person = PersonAgent(|| session.borrow_mut().next_turn());
    let mut sides = [Side::new(context.players[OPPONENT], Arc::default()), Side::of_agent(Box::new(person))];
    let mut source = RequestedGames { context, session: &session };
    if let Err(error) = GameLoop::new(&context.header.config, Mode::WithPerson, &mut sides, &mut source, cancel).run() {
        // If the screen has closed, nobody needs to know.
        let _ = session.borrow().replies.send(Err(error));
    }
}

/// What the person's agent and the source of games share.
struct Session {
    requests: Receiver<TurnRequest>,
    replies: Sender<Result<GameSoFar>>,
    /// The request that has not been answered yet.
    pending: Option<TurnRequest>,
    game: GameSoFar,
}

impl Session {
    /// Waits for the person's next turn. `None` if the person has left this game.
    fn next_turn(&mut self) -> Option<Vec<u32>> {
        loop {
            let request = self.pending.as_ref()?;
            if let Some([turn, ..]) = request.turns.strip_prefix(&self.game.turns[..]) {
                return Some(turn.clone());
            }
            let spec = request.spec;
            self.reply();
            let request = self.pending.insert(self.requests.recv().ok()?);
            if request.spec != spec || !request.turns.starts_with(&self.game.turns) {
                return None;
            }
        }
    }

    fn reply(&mut self) {
        self.pending = None;
        let _ = self.replies.send(Ok(self.game.clone()));
    }
}

struct RequestedGames<'a> {
    context: &'a RunContext<'a>,
    session: &'a RefCell<Session>,
}

impl GameSource for RequestedGames<'_> {
    fn supply(&mut self, room: usize, new: &mut Vec<LiveGame>) -> Result<()> {
        if room == 0 {
            return Ok(());
        }
        let mut session = self.session.borrow_mut();
        session.pending = session.pending.take().or_else(|| session.requests.recv().ok());
        if let Some(request) = &session.pending {
            new.push(self.context.start(request.spec)?);
        }
        Ok(())
    }

    fn take_back(&mut self, game: LiveGame) {
        let was_given_up = game.fault().is_some_and(|fault| fault.seat == game.spec.seat(PERSON));
        if !was_given_up {
            let mut session = self.session.borrow_mut();
            session.game.fault = game.fault().cloned().map(Box::new);
            session.reply();
        }
    }

    fn watch(&mut self, games: &mut [LiveGame]) {
        let so_far = &mut self.session.borrow_mut().game;
        for game in games {
            if game.moves().is_empty() {
                *so_far = GameSoFar::default();
            }
            so_far.charged = game.charged(OPPONENT);
        }
    }

    fn turn_made(&mut self, game: &mut LiveGame, _side: usize, moves: &[u32]) {
        if game.fault().is_none() {
            self.session.borrow_mut().game.turns.push(moves.to_vec());
        }
    }
}
