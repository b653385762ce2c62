//! The one loop that drives games: it asks each side for the calls that it owes, and applies the answers.
//!
//! [`retries`] has what it does when an agent dies, and [`upkeep`] how it keeps its agents fit for more games.

mod retries;
mod upkeep;

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::live_game::LiveGame;
use super::side::Side;
use super::source::GameSource;
use crate::agents::{Agent, Answer, Reply, Request, with_output};
use crate::config::{ClockKind, Config};
use crate::error::Result;
use crate::os::CancelToken;

/// What the games are played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// A message carries a call of every open game, unless output is attributed to calls. A death that may belong to
    /// any of the games has them all retried.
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
    /// This, `asked` and `reply` are fields only to save allocating them for each message.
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
        let has_single_calls = self.mode == Mode::Rerun || self.sides.iter().any(Side::attributes_output);
        loop {
            self.admit()?;
            if self.games.is_empty() {
                return Ok(());
            }
            self.source.watch(&mut self.games);
            let per_message = if has_single_calls { 1 } else { self.games.len() };
            for side in 0..self.sides.len() {
                for first in (0..self.games.len()).step_by(per_message) {
                    self.serve(side, first..first + per_message)?;
                    self.source.watch(&mut self.games[first..first + per_message]);
                }
            }
            self.remove_done()?;
            (0..self.sides.len()).for_each(|side| self.sample_memory(side));
        }
    }

    /// Starts as many games as there is room for. Retries come first, and are played alone.
    fn admit(&mut self) -> Result<()> {
        let already_open = self.games.len();
        if already_open == 0 {
            self.replace_retiring_agents();
            let retry = self.next_retry();
            self.games.extend(retry);
        }
        let is_draining = self.is_retrying() || self.sides.iter().any(|side| side.history.is_retiring);
        let room = if is_draining { 0 } else { self.games_wanted().saturating_sub(self.games.len()) };
        // The source is asked even with no room, so that it can pass on finished games and end the run.
        self.source.supply(room, &mut self.games)?;
        self.cancel.check()?;
        for (index, game) in self.games.iter_mut().enumerate().skip(already_open) {
            game.slot = self.free_slots.pop().unwrap_or(index);
        }
        Ok(())
    }

    fn games_wanted(&self) -> usize {
        match self.mode {
            Mode::Rerun => usize::MAX,
            _ => self.sides.iter().map(Side::games_wanted).min().unwrap_or(1),
        }
    }

    /// Sends one side every call that it owes in some of the games, and applies its answers.
    fn serve(&mut self, side: usize, games: Range<usize>) -> Result<()> {
        let may_have_others = self.mode != Mode::Rerun && games.len() < self.games.len();
        let is_alone = self.fill_request(side, games) == 1 && !may_have_others;
        let Some(&first) = self.asked.first() else { return Ok(()) };
        let label = self.games[first].call_label().filter(|_| self.asked.len() == 1);
        self.request.label = label;
        let mut agent = match self.sides[side].take_agent(self.cancel) {
            Ok(agent) => agent,
            Err(error) => return self.handle_failed_start(side, error.into_death()?),
        };
        let limit = agent.limit().unwrap_or(self.config.clock.limit);
        let used = if is_alone { self.games[first].charged(side) } else { Duration::ZERO };
        let allowed = limit.saturating_sub(used);

        self.reply.clear();
        if let Err(error) = agent.answer(&mut self.request, allowed, &mut self.reply) {
            return self.handle_death(side, error.into_death()?, is_alone);
        }
        // Under the wall clock, work between calls would be free, and would slow the opponent whose core it takes.
        if self.config.clock.kind == ClockKind::Wall || self.mode == Mode::WithPerson {
            agent.pause();
        }
        let moves_before = self.games[first].moves().len();
        self.apply_reply(side, &mut *agent, limit);
        if let Some((label, text)) = label.zip(self.reply.printed.as_deref()) {
            self.games[first].keep_output(side, label.moment, moves_before, text);
        }
        // The last lines are kept only while they all come from one game, so that a later fault does not quote another's.
        if self.games.len() > 1 || !self.games[first].parts[side].is_open {
            agent.forget_output();
        }
        self.note_charging(side, &*agent);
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

    fn apply_reply(&mut self, side: usize, agent: &mut dyn Agent, limit: Duration) {
        let limit_ns = limit.as_nanos() as u64;
        let is_charged = self.mode != Mode::Rerun;
        for (&index, answer) in self.asked.iter().zip(self.reply.answers()) {
            let game = &mut self.games[index];
            let answer = Answer { charged_ns: if is_charged { answer.charged_ns } else { 0 }, ..answer };
            let is_turn = game.awaits_turn(side) && answer.is_turn();
            if let Err(mut foul) = game.answer(&answer, limit_ns) {
                foul.detail = with_output(&foul.detail, &agent.last_output());
                game.forfeit(foul);
            }
            if is_turn {
                self.source.turn_made(game, side, answer.moves);
            }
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
            self.learn_from(&game);
            if let Some(game) = self.judge_retry(game) {
                self.source.take_back(game);
            }
        }
        if self.retries.len() > earlier_retries {
            self.retries.make_contiguous().sort_by_key(|game| game.spec.id);
        }
        Ok(())
    }
}
