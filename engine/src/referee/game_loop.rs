//! The one loop that drives games: it asks each side for the calls that it owes, and applies the answers.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::live_game::LiveGame;
use super::side::Side;
use super::source::GameSource;
use super::width::{self, Width};
use crate::agents::{Agent, Answer, Death, Reply, Request, with_output};
use crate::config::{ClockKind, Config};
use crate::error::Result;
use crate::games::FaultKind;
use crate::os::CancelToken;

/// What the games are played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// A message carries a call of every open game. A death that may belong to any of them has them all retried.
    Tournament,
    /// As in a tournament, but nothing runs on while a person takes minutes over a turn.
    WithPerson,
    /// Nothing is charged, and the source alone says how many games are open. Each call has a message of its own, so a
    /// death is blamed on that call and nothing is retried.
    Rerun,
}

pub(crate) struct GameLoop<'a, 'agents, S> {
    config: &'a Config,
    mode: Mode,
    sides: &'a mut [Side<'agents>],
    source: &'a mut S,
    cancel: &'a CancelToken,
    games: Vec<LiveGame>,
    free_slots: Vec<usize>,
    /// Games that were ended early, to be played again one at a time.
    retries: VecDeque<LiveGame>,
    /// The rest are kept only to save allocating them for each message.
    request: Request,
    /// The index in `games` of each call of the request.
    asked: Vec<usize>,
    reply: Reply,
}

impl<'a, 'agents, S: GameSource> GameLoop<'a, 'agents, S> {
    pub fn new(
        config: &'a Config,
        mode: Mode,
        sides: &'a mut [Side<'agents>],
        source: &'a mut S,
        cancel: &'a CancelToken,
    ) -> Self {
        Self {
            config,
            mode,
            sides,
            source,
            cancel,
            games: Vec::new(),
            free_slots: Vec::new(),
            retries: VecDeque::new(),
            request: Request::default(),
            asked: Vec::new(),
            reply: Reply::default(),
        }
    }

    /// Plays until the source has no more games.
    pub fn run(mut self) -> Result<()> {
        loop {
            self.admit()?;
            if self.games.is_empty() {
                return Ok(());
            }
            self.source.watch(&mut self.games);
            let per_message = if self.mode == Mode::Rerun { 1 } else { self.games.len() };
            for side in 0..self.sides.len() {
                for first in (0..self.games.len()).step_by(per_message) {
                    self.serve(side, first..first + per_message)?;
                    self.source.watch(&mut self.games[first..first + per_message]);
                }
            }
            self.remove_done()?;
        }
    }

    /// Starts as many games as there is room for. Retries come first, and are played alone.
    fn admit(&mut self) -> Result<()> {
        let already_open = self.games.len();
        if already_open == 0 {
            let retry = self.next_retry();
            self.games.extend(retry);
        }
        let room = if self.is_retrying() { 0 } else { self.games_wanted().saturating_sub(self.games.len()) };
        // The source is asked even with no room, so that it can pass on finished games and end the run.
        self.source.supply(room, &mut self.games)?;
        self.cancel.check()?;
        for (index, game) in self.games.iter_mut().enumerate().skip(already_open) {
            game.slot = self.free_slots.pop().unwrap_or(index);
        }
        Ok(())
    }

    fn is_retrying(&self) -> bool {
        !self.retries.is_empty()
            || self.games.first().is_some_and(LiveGame::needs_retry)
            || self.sides.iter().any(|side| side.unexplained_death.is_some())
    }

    fn games_wanted(&self) -> usize {
        match self.mode {
            Mode::Rerun => usize::MAX,
            _ => self.sides.iter().map(Side::games_wanted).min().unwrap_or(1),
        }
    }

    /// The next game to retry. After the last, a death that none of them repeated is put down to the width.
    fn next_retry(&mut self) -> Option<LiveGame> {
        while let Some(game) = self.retries.pop_front() {
            if !self.source.is_void(&game.spec) {
                return Some(game);
            }
            // The game to blame may be this one.
            self.sides.iter_mut().for_each(|side| side.unexplained_death = None);
        }
        for (index, side) in self.sides.iter_mut().enumerate() {
            if let Some(cause) = side.unexplained_death.take() {
                side.hold_to_one_game();
                let warning = format!(
                    "failed with several games open ({cause}), but in none of them alone. It forfeits nothing, and now \
                     plays one game at a time; if it keeps a game in globals, drop RINGSIDE_INTERLEAVE"
                );
                self.source.warn(index, &warning);
            }
        }
        None
    }

    /// Sends one side every call that it owes in some of the games, and applies its answers.
    fn serve(&mut self, side: usize, games: Range<usize>) -> Result<()> {
        let is_alone = self.fill_request(side, games) == 1;
        let Some(&first) = self.asked.first() else { return Ok(()) };
        let used = if is_alone { self.games[first].charged(side) } else { Duration::ZERO };
        let allowed = self.config.clock.limit.saturating_sub(used);

        let mut agent = match self.sides[side].take_agent(self.cancel) {
            Ok(agent) => agent,
            Err(error) => {
                let death = error.into_death()?;
                let cause = format!("it could not be started again: {}", death.cause);
                self.games[first].forfeit_for_death(&Death { cause, ..death });
                return Ok(());
            }
        };
        self.reply.clear();
        if let Err(error) = agent.answer(&mut self.request, allowed, &mut self.reply) {
            self.blame_death(side, error.into_death()?, is_alone);
            return Ok(());
        }
        // The wall clock does not charge what a player does between calls, and charges the opponent whose core it takes.
        if self.config.clock.kind == ClockKind::Wall || self.mode == Mode::WithPerson {
            agent.pause();
        }
        self.apply_reply(side, &mut *agent);
        if !is_alone || !self.games[first].parts[side].is_open {
            agent.forget_output();
        }
        if agent.is_distrusted() {
            let warning = "used far more time than its worker reported, so it is charged by the kernel's figures alone";
            self.source.warn(side, warning);
        }
        if agent.needs_one_game() {
            self.sides[side].hold_to_one_game();
            if !is_alone {
                self.retry_all(side);
                return Ok(());
            }
        }
        self.sides[side].agent = Some(agent);
        Ok(())
    }

    /// Gathers the calls that a side owes in some of the games, and returns how many of those games it is in.
    fn fill_request(&mut self, side: usize, games: Range<usize>) -> usize {
        self.request.clear();
        self.asked.clear();
        let mut joined = 0;
        for (index, game) in games.clone().zip(&self.games[games]) {
            let call = game.call(side);
            joined += usize::from(call.is_some() || game.parts[side].is_open);
            if let Some(call) = call {
                self.request.push(game.slot, call);
                self.asked.push(index);
            }
        }
        joined
    }

    fn apply_reply(&mut self, side: usize, agent: &mut dyn Agent) {
        let limit_ns = self.config.clock.limit.as_nanos() as u64;
        let is_charged = self.mode != Mode::Rerun;
        for (&index, answer) in self.asked.iter().zip(self.reply.answers()) {
            let game = &mut self.games[index];
            let answer = Answer { charged_ns: if is_charged { answer.charged_ns } else { 0 }, ..answer };
            let is_turn = game.awaits_turn(side) && answer.is_turn();
            if let Err(mut foul) = game.answer(&answer, limit_ns) {
                // A call that is late or fails alone may have been the one that was cut off or ran out of memory.
                if matches!(foul.kind, FaultKind::Timeout | FaultKind::Error) && !game.needs_retry() {
                    self.sides[side].unexplained_death = None;
                }
                foul.detail = with_output(&foul.detail, &agent.last_output());
                game.forfeit(foul);
            }
            if is_turn {
                self.source.turn_made(game, side, answer.moves);
            }
        }
    }

    fn blame_death(&mut self, side: usize, death: Death, is_alone: bool) {
        self.sides[side].width = Width::default();
        if !is_alone {
            self.sides[side].unexplained_death = Some(death.cause);
            return self.retry_all(side);
        }
        self.sides[side].unexplained_death = None;
        self.games[self.asked[0]].forfeit_for_death(&death);
        // Only in a rerun can the agent have had other games open.
        for game in self.games.iter_mut().filter(|game| game.parts[side].is_open) {
            game.parts[side].is_open = false;
            game.abandon();
        }
    }

    /// Has every open game retried, now that a side's agent is gone. That agent must never see a game twice, since it
    /// could remember what the first try revealed.
    fn retry_all(&mut self, side: usize) {
        for game in &mut self.games {
            game.parts[side].is_open = false;
            game.end_for_retry();
        }
    }

    fn remove_done(&mut self) -> Result<()> {
        let earlier_retries = self.retries.len();
        let mut index = 0;
        while let Some(game) = self.games.get(index) {
            if !game.is_done() {
                index += 1;
                continue;
            }
            let game = self.games.swap_remove(index);
            self.free_slots.push(game.slot);
            if game.needs_retry() {
                self.retries.push_back(game.into_retry(self.config)?);
                continue;
            }
            for (side, part) in self.sides.iter_mut().zip(game.parts) {
                let is_crowded = || side.agent.as_ref().and_then(|agent| agent.memory()).is_some_and(width::is_crowded);
                side.width.finished(part.charged_ns, part.turns + 2, is_crowded);
            }
            self.source.take_back(game);
        }
        if self.retries.len() > earlier_retries {
            self.retries.make_contiguous().sort_by_key(|game| game.spec.id);
        }
        Ok(())
    }
}
