//! Shares the machine's memory among the lanes, so that their workers together stay within it.
//!
//! A player is taken to need all of `memory_mb` until it has played a game, and then twice the most that it has been
//! seen to hold. A lane whose players do not fit beside the others' waits. One lane may always play.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::plan::PlayerId;

pub(super) struct MemoryPool {
    total_bytes: u64,
    /// The most that one worker may take.
    pub limit_bytes: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The most that each player that has been measured has held.
    peaks: HashMap<PlayerId, u64>,
    /// The key is the lane's number.
    reservations: HashMap<usize, Reservation>,
}

pub(super) struct Reservation {
    /// The players of the lane's pairing.
    pub players: Vec<PlayerId>,
    /// What the lane's other workers hold.
    pub idle_bytes: u64,
}

impl MemoryPool {
    pub fn new(total_bytes: u64, limit_bytes: u64) -> Self {
        Self { total_bytes, limit_bytes, state: Mutex::default() }
    }

    /// Gives a lane this reservation in place of its last. If it does not fit, leaves the lane none and returns false.
    pub fn reserve(&self, lane: usize, reservation: Reservation) -> bool {
        let mut state = self.lock();
        state.reservations.insert(lane, reservation);
        self.keeps_place(&mut state, lane)
    }

    pub fn release(&self, lane: usize) {
        self.lock().reservations.remove(&lane);
    }

    /// Takes in what a player holds now. Returns false if the lane must make way, having lost its reservation.
    pub fn update(&self, lane: usize, player: PlayerId, bytes: u64) -> bool {
        let mut state = self.lock();
        let peak = state.peaks.entry(player).or_default();
        *peak = bytes.max(*peak);
        self.keeps_place(&mut state, lane)
    }

    /// Whether the lane's reservation fits beside the others. If not, it is removed.
    fn keeps_place(&self, state: &mut State, lane: usize) -> bool {
        let Some(own) = state.reservations.get(&lane) else { return false };
        let need =
            |player: &PlayerId| state.peaks.get(player).map_or(self.limit_bytes, |peak| self.limit_bytes.min(2 * peak));
        let size =
            |reservation: &Reservation| reservation.idle_bytes + reservation.players.iter().map(need).sum::<u64>();
        let cannot_shrink = state.reservations.len() == 1 && own.idle_bytes == 0;
        let fits = cannot_shrink || state.reservations.values().map(size).sum::<u64>() <= self.total_bytes;
        if !fits {
            state.reservations.remove(&lane);
        }
        fits
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAYER: PlayerId = PlayerId(0);

    fn reserve(pool: &MemoryPool, lane: usize, idle_bytes: u64) -> bool {
        pool.reserve(lane, Reservation { players: vec![PLAYER], idle_bytes })
    }

    #[test]
    fn lanes_join_once_their_player_is_known_to_be_small_and_leave_as_it_grows() {
        let pool = MemoryPool::new(100, 60);
        assert_eq!([0, 1].map(|lane| reserve(&pool, lane, 0)), [true, false]);
        assert!(pool.update(0, PLAYER, 15));
        assert_eq!([1, 2, 3].map(|lane| reserve(&pool, lane, 0)), [true, true, false]);
        assert_eq!([2, 1, 0].map(|lane| pool.update(lane, PLAYER, 40)), [false, false, true]);
    }

    #[test]
    fn one_lane_may_always_play_but_only_without_idle_workers() {
        let pool = MemoryPool::new(10, 60);
        assert_eq!([5, 0].map(|idle_bytes| reserve(&pool, 0, idle_bytes)), [false, true]);
    }
}
