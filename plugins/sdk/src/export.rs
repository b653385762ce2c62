//! The bridge from the C ABI to a [`Strategy`]. All of the SDK's `unsafe` is here.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use std::{ptr, slice};

use crate::{Clock, Game, Params, Player, Result, Strategy, View, abi};

/// A strategy as the ABI sees it. [`export!`](crate::export) makes these for you.
#[derive(Debug)]
#[repr(transparent)]
pub struct Table(abi::Strategy);

// SAFETY: a table is never written, and points only at constants and functions.
unsafe impl Sync for Table {}

impl Table {
    /// The table of strategy `S`.
    pub const fn of<S: Strategy>() -> Self {
        let params = <S::Player as Player>::Params::DECLARED;
        Self(abi::Strategy {
            abi: abi::VERSION,
            size: size_of::<abi::Strategy>() as u32,
            flags: (S::INTERLEAVE as u32 * abi::INTERLEAVE) | (S::ANY_REVEAL as u32 * abi::ANY_REVEAL),
            param_count: params.len() as u32,
            param_size: size_of::<abi::Param>(),
            params: params.as_ptr(),
            name: S::NAME.as_ptr(),
            game: S::View::GAME.as_ptr(),
            about: S::ABOUT.as_ptr(),
            open: Some(open::<S>),
            begin: Some(begin::<S>),
            play: Some(play::<S>),
            end: Some(end::<S>),
            close: Some(close::<S>),
        })
    }

    /// What `ringside_strategy(index)` returns for a plugin that holds `tables`.
    pub fn entry(tables: &'static [Table], index: u32) -> *const abi::Strategy {
        tables.get(index as usize).map_or(ptr::null(), |table| &raw const table.0)
    }
}

/// Makes the crate a plugin that holds these strategies: `export!(Careful, Bold);`. Use it once in a library.
///
/// `export!(tables = SLICE)` does the same for a static slice of [`Table`]s from another crate.
#[macro_export]
macro_rules! export {
    (tables = $tables:expr) => {
        /// The plugin's entry point.
        #[unsafe(no_mangle)]
        pub extern "C" fn ringside_strategy(index: u32) -> *const $crate::abi::Strategy {
            $crate::Table::entry($tables, index)
        }

        /// Sends on a line that is not finished. The engine calls this only while it keeps or shows output.
        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub extern "C" fn ringside_sdk_flush() {
            let _ = ::std::io::Write::flush(&mut ::std::io::stdout());
        }
    };
    ($($strategy:ty),+ $(,)?) => {
        $crate::export!(tables = {
            static TABLES: &[$crate::Table] = &[$($crate::Table::of::<$strategy>()),+];
            TABLES
        });
    };
}

struct State<S: Strategy> {
    player: *mut S::Player,
    view: S::View,
    strategy: S,
}

/// Runs an author's code. After a panic the player's shared state cannot be trusted, so the worker dies and the host
/// starts another; the panic's message has been printed by then, and goes into the fault's detail.
#[inline]
fn guard(call: impl FnOnce() -> Result<i32>) -> i32 {
    let report = || {
        call().unwrap_or_else(|error| {
            eprintln!("{error}");
            -1
        })
    };
    catch_unwind(AssertUnwindSafe(report)).unwrap_or_else(|_| std::process::abort())
}

/// # Safety
/// Unless `len` is 0, `items` points at `len` values that nothing writes during `'a`.
unsafe fn borrow<'a, T>(items: *const T, len: usize) -> &'a [T] {
    // SAFETY: the caller promises that `items` points at `len` values.
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(items, len) } }
}

unsafe extern "C" fn open<S: Strategy>(options: *const abi::Options, player: *mut *mut c_void) -> i32 {
    guard(|| {
        // SAFETY: the ABI promises valid options.
        let options = unsafe { &*options };
        // SAFETY: the ABI promises as many params as the options state.
        let values = unsafe { borrow(options.params, options.param_count as usize) };
        // SAFETY: the ABI promises as much data as the options state.
        let data = (!options.data.is_null()).then(|| unsafe { borrow(options.data, options.data_len) });
        let opened = Box::new(S::Player::open(Params::from_values(values), data)?);
        // SAFETY: the ABI promises a place for the player.
        unsafe { player.write(Box::into_raw(opened).cast()) };
        Ok(0)
    })
}

unsafe extern "C" fn begin<S: Strategy>(player: *mut c_void, game: *const abi::Game, state: *mut *mut c_void) -> i32 {
    guard(|| {
        let player = player.cast::<S::Player>();
        // SAFETY: `player` came from `open`, and calls never overlap.
        let shared = unsafe { &mut *player };
        // SAFETY: the ABI promises a valid game.
        let game = unsafe { &*game };
        // SAFETY: the rules are those of the game that the table names, which is the view's.
        let rules = unsafe { &*game.rules.cast() };
        // SAFETY: every rules struct starts with its size in bytes.
        let size = unsafe { game.rules.cast::<u32>().read() } as usize;
        // SAFETY: the struct has that size, and is aligned as its first field is.
        let words = unsafe { borrow(game.rules.cast::<u32>(), size / size_of::<u32>()) };
        let later_fields = words.get(size_of_val(rules) / size_of::<u32>()..).unwrap_or_default();
        let view = S::View::from_rules(rules).and_then(|view| view.with_later_fields(later_fields));
        let view = view.ok_or("these rules are past the limits of this plugin's SDK")?;
        let game_info =
            Game::new(game.seat as usize, game.seed, Duration::from_nanos(game.limit_ns), game.penalty_per_ms);
        let strategy = S::begin(shared, &view, &game_info)?;
        // SAFETY: the ABI promises a place for the state.
        unsafe { state.write(Box::into_raw(Box::new(State { player, view, strategy })).cast()) };
        Ok(0)
    })
}

unsafe extern "C" fn play<S: Strategy>(state: *mut c_void, turn: *const abi::Turn) -> i32 {
    guard(|| {
        // SAFETY: `state` came from `begin`, and calls never overlap.
        let state = unsafe { &mut *state.cast::<State<S>>() };
        // SAFETY: the player outlives the state, and calls never overlap.
        let player = unsafe { &mut *state.player };
        // SAFETY: the ABI promises a valid turn.
        let turn = unsafe { &*turn };
        // SAFETY: the ABI promises as much news as the turn states.
        let news = unsafe { borrow(turn.news, turn.news_count as usize) };
        news.iter().for_each(|&word| state.view.hear(word));
        let mut count = 0;
        while count < turn.move_capacity {
            let chosen = state.strategy.choose(player, &state.view, Clock::from_nanos(turn.used_ns));
            // SAFETY: `count` is below the capacity of `moves`.
            unsafe { turn.moves.add(count as usize).write(chosen.into()) };
            count += 1;
            if !state.view.make(chosen) {
                break;
            }
        }
        Ok(count as i32)
    })
}

unsafe extern "C" fn end<S: Strategy>(state: *mut c_void, last: *const abi::Turn) {
    guard(|| {
        // SAFETY: `state` came from `begin`, and `end` is its last use, so its box can be taken back.
        let mut state = unsafe { Box::from_raw(state.cast::<State<S>>()) };
        // SAFETY: the player outlives the state, and calls never overlap.
        let player = unsafe { &mut *state.player };
        // SAFETY: the ABI promises a valid turn.
        let turn = unsafe { &*last };
        // SAFETY: the ABI promises as much news as the turn states.
        let news = unsafe { borrow(turn.news, turn.news_count as usize) };
        news.iter().for_each(|&word| state.view.hear(word));
        state.strategy.end(player, &state.view);
        Ok(0)
    });
}

unsafe extern "C" fn close<S: Strategy>(player: *mut c_void) {
    guard(|| {
        // SAFETY: `player` came from `open`, and `close` is its last use.
        drop(unsafe { Box::from_raw(player.cast::<S::Player>()) });
        Ok(0)
    });
}
