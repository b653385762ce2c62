//! One pairing's games, played side by side against its workers.

use std::collections::VecDeque;
use std::time::Duration;

use super::RunContext;
use super::desk::Desk;
use super::game::LiveGame;
use super::pace::Pace;
use super::side::Side;
use crate::agents::worker::Request;
use crate::agents::worker::host::{Death, Reply, Worker, with_output};
use crate::error::Result;
use crate::games::FaultKind;
use crate::plan::GameSpec;
use crate::results::Record;

pub(super) struct Table<'a> {
    context: &'a RunContext<'a>,
    desk: &'a Desk,
    pairing: usize,
    sides: &'a mut [Side],
    games: Vec<LiveGame>,
    free_slots: Vec<usize>,
    /// Games that were broken off, to be played one at a time.
    replays: VecDeque<GameSpec>,
    finished: Vec<Record>,
    /// The rest are kept only to save allocating them for each message.
    specs: Vec<GameSpec>,
    request: Request,
    /// The index in `games` of each call of the request.
    asked: Vec<usize>,
    reply: Reply,
}

impl<'a> Table<'a> {
    pub fn new(context: &'a RunContext<'a>, desk: &'a Desk, pairing: usize, sides: &'a mut [Side]) -> Self {
        let (games, free_slots, replays, finished, specs, request, asked, reply) = Default::default();
        Self { context, desk, pairing, sides, games, free_slots, replays, finished, specs, request, asked, reply }
    }

    /// Plays until the desk has no more games of this pairing at the head of its queue.
    pub fn play(mut self) -> Result<()> {
        loop {
            self.admit()?;
            if self.games.is_empty() {
                return Ok(());
            }
            self.publish();
            for side in 0..self.sides.len() {
                self.serve(side)?;
                self.publish();
            }
            self.clear_away();
        }
    }

    fn publish(&self) {
        if let Some(spotlight) = &self.desk.spotlight {
            spotlight.shine_on(&self.games);
        }
    }

    /// Hands in the finished games, and starts as many as there is room for.
    fn admit(&mut self) -> Result<()> {
        let doubted = self.sides.iter().any(|side| side.unexplained_death.is_some());
        let alone = doubted || !self.replays.is_empty() || self.games.first().is_some_and(|game| game.to_replay);
        let wanted = if alone { 0 } else { self.width().saturating_sub(self.games.len()) };
        self.desk.trade(&mut self.finished, self.pairing, wanted, &mut self.specs)?;
        if alone && self.games.is_empty() {
            match self.next_replay() {
                Some(spec) => self.specs.push(spec),
                None => return self.admit(),
            }
        }
        for spec in self.specs.drain(..) {
            let slot = self.free_slots.pop().unwrap_or(self.games.len());
            self.games.push(LiveGame::start(self.context, spec, slot)?);
        }
        Ok(())
    }

    fn width(&self) -> usize {
        let interleaves =
            |side: &Side| self.context.players[side.player.index()].interleaves && !self.desk.is_narrowed(side.player);
        self.sides.iter().map(|side| if interleaves(side) { side.pace.width() } else { 1 }).min().unwrap_or(1)
    }

    /// The next game to replay. After the last, a death that none of them repeated is put down to the width.
    fn next_replay(&mut self) -> Option<GameSpec> {
        while let Some(spec) = self.replays.pop_front() {
            if !self.desk.is_void(&spec) {
                return Some(spec);
            }
            // The game to blame may be this one.
            self.sides.iter_mut().for_each(|side| side.unexplained_death = None);
        }
        for side in self.sides.iter_mut() {
            if let Some(cause) = side.unexplained_death.take() {
                let name = self.context.header.name(side.player);
                self.desk.narrow(side.player);
                self.desk.warn(format!(
                    "{name:?} failed with several games open ({cause}), but in none of them alone. It forfeits nothing, \
                     and now plays one game at a time; if it keeps a game in globals, drop RINGSIDE_INTERLEAVE"
                ));
            }
        }
        None
    }

    /// Sends one side every call that it owes, and applies its answers.
    fn serve(&mut self, side: usize) -> Result<()> {
        self.request.clear();
        self.asked.clear();
        let mut open = 0;
        for (index, game) in self.games.iter().enumerate() {
            let call = game.call(self.context, side);
            open += usize::from(call.is_some() || game.parts[side].open);
            if let Some(call) = call {
                self.request.push(game.slot, call);
                self.asked.push(index);
            }
        }
        let Some(&first) = self.asked.first() else { return Ok(()) };
        let limit = self.context.header.config.clock.limit;
        let used = Duration::from_nanos(if open == 1 { self.games[first].parts[side].charged_ns } else { 0 });

        let Side { player, worker, .. } = &mut self.sides[side];
        let mut running = match worker.take().map_or_else(|| Worker::start(&self.context.players[player.index()]), Ok) {
            Ok(running) => running,
            Err(error) => {
                let death = error.into_death()?;
                self.games[first]
                    .bury(&Death { cause: format!("it could not be started again: {}", death.cause), ..death });
                return Ok(());
            }
        };
        let death = match running.exchange(&mut self.request, limit.saturating_sub(used), &mut self.reply) {
            Ok(()) if open > 1 && self.reply.is_starved() => {
                Death::out_of_memory(self.context.header.config.limits.memory_mb)
            }
            Ok(()) => {
                self.apply_reply(side, &mut running, limit.as_nanos() as u64);
                if open > 1 || !self.games[first].parts[side].open {
                    running.forget_output();
                }
                if self.must_play_alone(side, &running) && open > 1 {
                    self.start_over(side);
                } else {
                    self.sides[side].worker = Some(running);
                }
                return Ok(());
            }
            Err(error) => error.into_death()?,
        };

        self.sides[side].pace = Pace::default();
        if open == 1 {
            self.sides[side].unexplained_death = None;
            self.games[first].bury(&death);
        } else {
            self.sides[side].unexplained_death = Some(death.cause);
            self.start_over(side);
        }
        Ok(())
    }

    /// Has every game replayed, now that a side's worker is gone. A worker never sees a game twice, since it could
    /// remember what the first try revealed.
    fn start_over(&mut self, side: usize) {
        for game in &mut self.games {
            game.parts[side].open = false;
            game.break_off();
        }
    }

    fn apply_reply(&mut self, side: usize, worker: &mut Worker, limit_ns: u64) {
        for (&index, answer) in self.asked.iter().zip(self.reply.answers()) {
            let game = &mut self.games[index];
            if let Err(mut foul) = game.answer(&answer, limit_ns) {
                if matches!(foul.kind, FaultKind::Timeout | FaultKind::Error) && !game.to_replay {
                    self.sides[side].unexplained_death = None;
                }
                foul.detail = with_output(&foul.detail, &worker.last_output());
                game.blame(foul);
            }
        }
    }

    /// Time that the kernel reports for a whole worker can be given to the right game only if one is open.
    fn must_play_alone(&self, side: usize, worker: &Worker) -> bool {
        let player = self.sides[side].player;
        if worker.is_distrusted() {
            let name = self.context.header.name(player);
            self.desk.warn(format!(
                "{name:?} used far more time than its worker reported, so it is charged by the kernel's figures alone"
            ));
        }
        let alone = worker.is_distrusted() || worker.uses_threads();
        if alone {
            self.desk.narrow(player);
        }
        alone
    }

    fn clear_away(&mut self) {
        let replays = self.replays.len();
        let mut index = 0;
        while let Some(game) = self.games.get(index) {
            if !game.is_done() {
                index += 1;
                continue;
            }
            let game = self.games.swap_remove(index);
            self.free_slots.push(game.slot);
            if game.to_replay {
                self.replays.push_back(game.spec);
                continue;
            }
            for (Side { pace, worker, .. }, part) in self.sides.iter_mut().zip(game.parts) {
                pace.finished(part.charged_ns, part.turns + 2, || worker.as_ref().is_some_and(Worker::is_crowded));
            }
            self.finished.push(game.into_record(self.context));
        }
        if self.replays.len() > replays {
            self.replays.make_contiguous().sort_by_key(|spec| spec.id);
        }
    }
}
