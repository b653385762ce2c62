//! A game between a person and a worker, by the same calls and with the same faults as a game at a table.

use std::time::Duration;

use super::RunContext;
use super::game::LiveGame;
use crate::agents::worker::host::{Answer, Reply, Worker, with_output};
use crate::agents::worker::{Call, Request};
use crate::error::Result;
use crate::plan::GameSpec;
use crate::results::Fault;

/// The sides of the pairing. The person stands in for its second player.
const PLAYER: usize = 0;
pub(crate) const PERSON: usize = 1;

/// A game as far as it has gone.
pub(crate) struct Account {
    pub turns: Vec<Vec<u32>>,
    pub fault: Option<Box<Fault>>,
    /// What the player has been charged.
    pub charged: Duration,
}

/// It must stay on one thread, since its worker dies with the thread that started it.
pub(crate) struct Exhibition<'a> {
    context: &'a RunContext<'a>,
    worker: Option<Worker>,
    game: Option<LiveGame>,
    turns: Vec<Vec<u32>>,
}

impl<'a> Exhibition<'a> {
    pub fn new(context: &'a RunContext<'a>) -> Self {
        Self { context, worker: None, game: None, turns: Vec::new() }
    }

    /// Plays `turns`, and goes on until the person must move or the game is over.
    ///
    /// A player cannot take a turn back, so if `turns` does not continue its game, it begins again and gets the same
    /// calls. Should it then choose another turn than before, the game goes on from that one.
    pub fn play(&mut self, spec: GameSpec, turns: &[Vec<u32>]) -> Result<Account> {
        self.set_resting(false);
        let mut game = match self.game.take() {
            Some(game) if game.spec == spec && !game.is_done() && turns.starts_with(&self.turns) => game,
            old => {
                if let Some(mut old) = old {
                    old.break_off();
                    self.go_on(&mut old, &[])?;
                }
                self.turns.clear();
                LiveGame::start(self.context, spec, 0)?
            }
        };
        self.go_on(&mut game, turns)?;
        self.set_resting(true);
        let charged = Duration::from_nanos(game.parts[PLAYER].charged_ns);
        let account = Account { turns: self.turns.clone(), fault: game.fault().cloned().map(Box::new), charged };
        self.game = Some(game);
        Ok(account)
    }

    fn go_on(&mut self, game: &mut LiveGame, turns: &[Vec<u32>]) -> Result<()> {
        let mut agrees = true;
        while !game.is_done() {
            let (played, call) = (self.turns.len(), game.call(self.context, PERSON));
            let Some(is_turn) = call.map(|call| matches!(call, Call::Play { .. })) else {
                self.serve(game)?;
                agrees &= self.turns.get(played).is_none_or(|turn| turns.get(played) == Some(turn));
                continue;
            };
            let moves = match turns.get(played) {
                _ if !is_turn => &[][..],
                Some(turn) if agrees => turn,
                _ => break,
            };
            match game.answer(&Answer { result: moves.len() as i32, charged_ns: 0, moves }, u64::MAX) {
                Ok(()) => self.turns.extend(is_turn.then(|| moves.to_vec())),
                Err(foul) => game.blame(foul),
            }
        }
        Ok(())
    }

    /// Makes the call that the player owes.
    fn serve(&mut self, game: &mut LiveGame) -> Result<()> {
        let Some(call) = game.call(self.context, PLAYER) else { return Ok(()) };
        let (mut request, mut reply) = (Request::default(), Reply::default());
        let is_turn = matches!(call, Call::Play { .. });
        request.push(game.slot, call);
        let limit = self.context.header.config.clock.limit;
        let left = limit.saturating_sub(Duration::from_nanos(game.parts[PLAYER].charged_ns));
        let worker = self.worker.take().map_or_else(|| Worker::start(&self.context.players[PLAYER]), Ok);
        let worker =
            match worker.and_then(|mut worker| worker.exchange(&mut request, left, &mut reply).map(|()| worker)) {
                Ok(worker) => self.worker.insert(worker),
                Err(error) => return error.into_death().map(|death| game.bury(&death)),
            };
        for answer in reply.answers() {
            match game.answer(&answer, limit.as_nanos() as u64) {
                Ok(()) => self.turns.extend(is_turn.then(|| answer.moves.to_vec())),
                Err(mut foul) => {
                    foul.detail = with_output(&foul.detail, &worker.last_output());
                    game.blame(foul);
                }
            }
        }
        Ok(())
    }

    fn set_resting(&mut self, resting: bool) {
        if let Some(worker) = &mut self.worker {
            worker.set_resting(resting);
        }
    }
}
