//! Calls into a strategy through its table.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;

use ringside_sdk::abi;

use super::OpenStrategy;
use crate::agents::{Call, StrategySetup};

pub(super) struct Instance<'a> {
    table: abi::Strategy,
    setup: &'a StrategySetup,
    player: *mut c_void,
    /// For each slot, the strategy's state and the game's longest turn.
    games: Vec<(*mut c_void, usize)>,
}

impl<'a> Instance<'a> {
    pub fn open(table: abi::Strategy, setup: &'a StrategySetup, data: Option<&'a [u8]>) -> Result<Self, String> {
        let options = abi::Options {
            size: size_of::<abi::Options>() as u32,
            param_count: setup.params.len() as u32,
            params: setup.params.as_ptr(),
            data: data.map_or(ptr::null(), <[u8]>::as_ptr),
            data_len: data.map_or(0, <[u8]>::len),
        };
        let mut player = ptr::null_mut();
        // SAFETY: the options are as the ABI says, and the data outlives the instance.
        match table.open.map_or(0, |open| unsafe { open(&options, &mut player) }) {
            0.. => Ok(Self { table, setup, player, games: Vec::new() }),
            result => Err(format!("its `open` returned {result}")),
        }
    }

    fn begin(&mut self, slot: usize, size: usize, seat: u32, seed: u64) -> i32 {
        let game = abi::Game {
            size: size_of::<abi::Game>() as u32,
            seat,
            seed,
            limit_ns: self.setup.clock.limit.as_nanos() as u64,
            penalty_per_ms: self.setup.clock.penalty_percent_per_ms / 100.0,
            rules: self.setup.rules[size].as_ptr().cast(),
        };
        let mut state = ptr::null_mut();
        // SAFETY: the player came from `open`, and the rules outlive every game.
        let result = self.table.begin.map_or(0, |begin| unsafe { begin(self.player, &game, &mut state) });
        self.games.resize(self.games.len().max(slot + 1), (ptr::null_mut(), 0));
        self.games[slot] = (state, self.setup.longest_turns[size]);
        result
    }
}

impl OpenStrategy for Instance<'_> {
    fn call(&mut self, slot: usize, call: Call, moves: &mut [u32]) -> i32 {
        let (status, used_ns, news) = match call {
            Call::Begin { size, seat, seed } => return self.begin(slot, size, seat.0.into(), seed),
            Call::Play { used_ns, news } => (abi::PLAYING, used_ns, news),
            Call::End { used_ns, news, finished } => {
                (if finished { abi::FINISHED } else { abi::ABANDONED }, used_ns, news)
            }
        };
        let (state, longest_turn) = self.games[slot];
        let turn = abi::Turn {
            size: size_of::<abi::Turn>() as u32,
            news_count: news.len() as u32,
            news: news.as_ptr(),
            moves: moves[..longest_turn].as_mut_ptr(),
            move_capacity: longest_turn as u32,
            status,
            used_ns,
        };
        match (status, self.table.play, self.table.end) {
            // SAFETY: the state came from this slot's `begin`, and the turn's arrays have the lengths that it states.
            (abi::PLAYING, Some(play), _) => unsafe { play(state, &turn) },
            (_, _, Some(end)) => {
                // SAFETY: as for `play`; and the host ends each game once.
                unsafe { end(state, &turn) };
                0
            }
            _ => 0,
        }
    }
}

impl Drop for Instance<'_> {
    fn drop(&mut self) {
        if let Some(close) = self.table.close {
            // SAFETY: the player came from `open`, and this is its last use.
            unsafe { close(self.player) };
        }
    }
}
