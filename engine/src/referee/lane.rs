//! One job of a tournament: a thread with agents of its own, which plays one pairing at a time.

use std::thread;
use std::time::{Duration, Instant};

use super::context::RunContext;
use super::dispatcher::Dispatcher;
use super::game_loop::{GameLoop, Mode};
use super::idle_sides::{IdleLimits, IdleSides};
use super::live_game::LiveGame;
use super::memory_pool::{MemoryPool, Reservation};
use super::side::Side;
use super::source::GameSource;
use crate::agents::MemoryUse;
use crate::error::Result;
use crate::plan::{GameSpec, PlayerId};
use crate::results::{Notice, NoticeKind, Record};

/// A lane that has no room in memory asks again after this long.
const WAIT_FOR_MEMORY: Duration = Duration::from_millis(10);

pub(super) struct Lane<'a> {
    pub number: usize,
    pub context: &'a RunContext<'a>,
    pub dispatcher: &'a Dispatcher,
    pub memory: &'a MemoryPool,
}

impl Lane<'_> {
    /// Plays until the dispatcher has no more games.
    pub fn run(&self, limits: IdleLimits) -> Result<()> {
        let Self { context, dispatcher, .. } = *self;
        let mut idle = IdleSides::new(limits);
        while let Some(pairing) = dispatcher.next_pairing() {
            dispatcher.cancel.check()?;
            let players = context.header.plan.players(pairing);
            let new_side = |player: PlayerId| Side::new(context.players[player.index()], dispatcher.hold_of(player));
            let mut sides = idle.take(players, new_side);
            if !self.reserve_memory(players, &mut idle) {
                drop(sides);
                thread::sleep(WAIT_FOR_MEMORY);
                continue;
            }
            let mut source = PairingGames::new(self, pairing);
            let started = Instant::now();
            let config = &context.header.config;
            let played = GameLoop::new(config, Mode::Tournament, &mut sides, &mut source, &dispatcher.cancel).run();
            dispatcher.add_lane_time(pairing, started.elapsed());
            played?;
            idle.put_back(players, sides);
        }
        idle.clear();
        self.memory.release(self.number);
        Ok(())
    }

    /// Reserves room for these players, if need be by ending the idle agents.
    fn reserve_memory(&self, players: &[PlayerId], idle: &mut IdleSides) -> bool {
        let reserve =
            |idle_bytes| self.memory.reserve(self.number, Reservation { players: players.into(), idle_bytes });
        if reserve(idle.bytes()) {
            return true;
        }
        idle.clear();
        reserve(0)
    }
}

/// The games of one pairing, for as long as they are at the head of the dispatcher's queue.
struct PairingGames<'a> {
    lane: &'a Lane<'a>,
    pairing: usize,
    /// Once this is false, the lane takes no more games until it has reserved memory again.
    has_memory: bool,
    finished: Vec<Record>,
    /// This is a field only to save allocating it for each exchange with the dispatcher.
    specs: Vec<GameSpec>,
}

impl<'a> PairingGames<'a> {
    fn new(lane: &'a Lane<'a>, pairing: usize) -> Self {
        Self { lane, pairing, has_memory: true, finished: Vec::new(), specs: Vec::new() }
    }

    fn player(&self, side: usize) -> PlayerId {
        self.lane.context.header.plan.players(self.pairing)[side]
    }
}

impl GameSource for PairingGames<'_> {
    fn supply(&mut self, room: usize, new: &mut Vec<LiveGame>) -> Result<()> {
        let room = if self.has_memory { room } else { 0 };
        self.lane.dispatcher.exchange(&mut self.finished, self.pairing, room, &mut self.specs);
        for spec in self.specs.drain(..) {
            new.push(self.lane.context.start(spec)?);
        }
        Ok(())
    }

    fn take_back(&mut self, game: LiveGame) {
        let record = game.into_record(&self.lane.context.header.config);
        let has_fault = record.fault.is_some();
        self.finished.push(record);
        // A fault may disqualify the player, and so make the next game to retry void.
        if has_fault {
            self.lane.dispatcher.exchange(&mut self.finished, self.pairing, 0, &mut self.specs);
        }
    }

    fn watch(&mut self, games: &mut [LiveGame]) {
        if let Some(featured) = &self.lane.dispatcher.featured {
            featured.publish_from(games);
        }
    }

    fn is_void(&self, spec: &GameSpec) -> bool {
        self.lane.dispatcher.is_void(spec)
    }

    fn name(&self, side: usize) -> String {
        format!("{:?}", self.lane.context.header.name(self.player(side)))
    }

    fn notice(&mut self, side: usize, kind: NoticeKind, text: String) {
        self.lane.dispatcher.add_notice(Notice { player: self.player(side), kind, text });
    }

    fn memory_sampled(&mut self, side: usize, memory: MemoryUse) {
        self.has_memory &= self.lane.memory.update(self.lane.number, self.player(side), memory.now.resident);
    }
}
