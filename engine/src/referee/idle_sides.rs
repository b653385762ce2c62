//! The sides that a lane has used lately. Keeping their agents saves loading them again.

use std::collections::VecDeque;

use super::side::Side;
use crate::os::Footprint;
use crate::plan::PlayerId;

/// What a lane's idle agents may hold together.
#[derive(Clone, Copy)]
pub(super) struct IdleLimits {
    pub agents: usize,
    pub bytes: u64,
    pub threads: u64,
}

pub(super) struct IdleSides<'a> {
    /// The latest comes last.
    sides: VecDeque<IdleSide<'a>>,
    limits: IdleLimits,
}

struct IdleSide<'a> {
    player: PlayerId,
    side: Side<'a>,
    /// Its agent is paused, so this stays true.
    footprint: Footprint,
}

impl<'a> IdleSides<'a> {
    pub fn new(limits: IdleLimits) -> Self {
        Self { sides: VecDeque::new(), limits }
    }

    /// The sides of these players, each from here or else new. The oldest of the rest are dropped until they fit.
    pub fn take(&mut self, players: &[PlayerId], new_side: impl Fn(PlayerId) -> Side<'a>) -> Vec<Side<'a>> {
        let take = |&player: &PlayerId| {
            let index = self.sides.iter().position(|idle| idle.player == player);
            index.and_then(|index| self.sides.remove(index)).map_or_else(|| new_side(player), |idle| idle.side)
        };
        let sides = players.iter().map(take).collect();
        while !self.is_within_limits() {
            self.sides.pop_front();
        }
        sides
    }

    /// The first side goes back last, since a round robin needs it again sooner than the second.
    pub fn put_back(&mut self, players: &[PlayerId], sides: Vec<Side<'a>>) {
        for (&player, mut side) in players.iter().zip(sides).rev() {
            // Without a game, its threads must neither think for free nor be charged for it.
            side.pause();
            let footprint = side.memory().map(|memory| memory.now).unwrap_or_default();
            self.sides.push_back(IdleSide { player, side, footprint });
        }
    }

    pub fn clear(&mut self) {
        self.sides.clear();
    }

    pub fn bytes(&self) -> u64 {
        self.sides.iter().map(|idle| idle.footprint.resident).sum()
    }

    fn is_within_limits(&self) -> bool {
        let threads: u64 = self.sides.iter().map(|idle| idle.footprint.threads).sum();
        self.sides.len() <= self.limits.agents && self.bytes() <= self.limits.bytes && threads <= self.limits.threads
    }
}
