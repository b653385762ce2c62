//! One job of a tournament: a thread with agents of its own, which plays one pairing at a time.

use std::collections::VecDeque;

use super::dispatcher::Dispatcher;
use super::game_loop::{GameLoop, Mode};
use super::live_game::{LiveGame, RunContext};
use super::side::Side;
use super::source::GameSource;
use crate::error::Result;
use crate::plan::{GameSpec, PlayerId};
use crate::results::Record;

/// Plays until the dispatcher has no more games. At most `capacity` agents are alive at a time.
pub(super) fn run(context: &RunContext, dispatcher: &Dispatcher, capacity: usize) -> Result<()> {
    let mut idle = IdleSides { sides: VecDeque::new(), capacity };
    while let Some(pairing) = dispatcher.next_pairing() {
        let players = context.header.plan.players(pairing);
        let new_side = |player: PlayerId| Side::new(context.players[player.index()], dispatcher.hold_of(player));
        let mut sides = idle.take(players, new_side);
        let mut source = PairingGames { context, dispatcher, pairing, finished: Vec::new(), specs: Vec::new() };
        GameLoop::new(&context.header.config, Mode::Tournament, &mut sides, &mut source, &dispatcher.cancel).run()?;
        idle.put_back(players, sides);
    }
    Ok(())
}

/// The games of one pairing, for as long as they are at the head of the dispatcher's queue.
struct PairingGames<'a> {
    context: &'a RunContext<'a>,
    dispatcher: &'a Dispatcher,
    pairing: usize,
    finished: Vec<Record>,
    /// This is kept only to save allocating it each time.
    specs: Vec<GameSpec>,
}

impl GameSource for PairingGames<'_> {
    fn supply(&mut self, room: usize, new: &mut Vec<LiveGame>) -> Result<()> {
        self.dispatcher.exchange(&mut self.finished, self.pairing, room, &mut self.specs);
        for spec in self.specs.drain(..) {
            new.push(self.context.start(spec)?);
        }
        Ok(())
    }

    fn take_back(&mut self, game: LiveGame) {
        let record = game.into_record(&self.context.header.config);
        let has_fault = record.fault.is_some();
        self.finished.push(record);
        // A fault may disqualify the player, and so make the next game to retry void.
        if has_fault {
            self.dispatcher.exchange(&mut self.finished, self.pairing, 0, &mut self.specs);
        }
    }

    fn watch(&mut self, games: &mut [LiveGame]) {
        if let Some(featured) = &self.dispatcher.featured {
            featured.publish_from(games);
        }
    }

    fn is_void(&self, spec: &GameSpec) -> bool {
        self.dispatcher.is_void(spec)
    }

    fn warn(&mut self, side: usize, warning: &str) {
        let header = self.context.header;
        let name = header.name(header.plan.players(self.pairing)[side]);
        self.dispatcher.warn(format!("{name:?} {warning}"));
    }
}

/// The sides that a lane has used lately, the latest last. Keeping their agents saves loading them again.
struct IdleSides<'a> {
    sides: VecDeque<(PlayerId, Side<'a>)>,
    /// This counts the sides in play too.
    capacity: usize,
}

impl<'a> IdleSides<'a> {
    fn take(&mut self, players: &[PlayerId], new_side: impl Fn(PlayerId) -> Side<'a>) -> Vec<Side<'a>> {
        let take = |&player: &PlayerId| {
            let index = self.sides.iter().position(|&(idle, _)| idle == player);
            index.and_then(|index| self.sides.remove(index)).map_or_else(|| new_side(player), |(_, side)| side)
        };
        let sides: Vec<_> = players.iter().map(take).collect();
        self.sides.drain(..(self.sides.len() + sides.len()).saturating_sub(self.capacity));
        sides
    }

    /// The first side goes back last, since a round robin needs it again sooner than the second.
    fn put_back(&mut self, players: &[PlayerId], sides: Vec<Side<'a>>) {
        for (&player, mut side) in players.iter().zip(sides).rev() {
            // Without a game, its threads must neither think for free nor be charged for it.
            side.pause();
            self.sides.push_back((player, side));
        }
    }
}
