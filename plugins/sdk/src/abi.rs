//! Plugin ABI 1 as Rust types. `include/ringside.h` is the specification, and says who owns each pointer.
//!
//! A strategy that implements [`Strategy`](crate::Strategy) needs nothing from here.

use std::ffi::{CStr, c_char, c_void};

/// The ABI version that these types describe.
pub const VERSION: u32 = 1;
/// The name of a plugin's one export, whose type is [`Entry`].
pub const ENTRY_NAME: &CStr = c"ringside_strategy";
/// A [`Param`] flag: whole numbers only.
pub const PARAM_INTEGER: u32 = 1;
/// A [`Strategy`] flag: many games may be open at once.
pub const INTERLEAVE: u32 = 1;
/// A [`Strategy`] flag: it plays Battleship under every `reveal`.
pub const ANY_REVEAL: u32 = 2;
/// A [`Turn`] status: the game goes on.
pub const PLAYING: u32 = 0;
/// A [`Turn`] status: the game was played out.
pub const FINISHED: u32 = 1;
/// A [`Turn`] status: the game was broken off.
pub const ABANDONED: u32 = 2;
/// A flag in a Battleship news word: this shot sank the ship.
pub const SHOT_SUNK: u32 = 1 << 24;
/// A flag in a Battleship news word: the cell was shot earlier.
pub const SHOT_REPEAT: u32 = 1 << 25;
/// The ship in a Battleship news word for a hit that does not name its ship.
pub const SHIP_UNNAMED: u32 = 255;
/// The most ships in a fleet.
pub const MAX_SHIPS: usize = 16;

/// Lists a plugin's strategies from index 0, and gives null after the last.
pub type Entry = unsafe extern "C" fn(index: u32) -> *const Strategy;

/// `RingsideParam`: a number that a config may set.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its key in a config.
    pub name: *const c_char,
    /// One line of help, or null.
    pub about: *const c_char,
    /// The default.
    pub value: f64,
    /// The least value allowed.
    pub min: f64,
    /// The greatest value allowed.
    pub max: f64,
    /// [`PARAM_INTEGER`] or 0.
    pub flags: u32,
}

/// `RingsideOptions`: what `open` is given.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The size of this struct in bytes.
    pub size: u32,
    /// The length of `params`.
    pub param_count: u32,
    /// A value for each declared param, in order.
    pub params: *const f64,
    /// The `data` file, or null.
    pub data: *const u8,
    /// The length of `data`.
    pub data_len: usize,
}

/// `RingsideDotsRules`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DotsRules {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Rows of dots.
    pub rows: u32,
    /// Columns of dots.
    pub cols: u32,
}

/// `RingsideBattleshipRules`, as far as every host fills it in. The field `reveal` follows if `size` has room for it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BattleshipRules {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Rows of cells.
    pub rows: u32,
    /// Columns of cells.
    pub cols: u32,
    /// 1 when ships can lie on diagonals.
    pub diagonal: u32,
    /// How much of the two arrays is in use.
    pub ship_count: u32,
    /// Each ship's length, shortest first.
    pub lengths: [u8; MAX_SHIPS],
    /// Each ship's letter.
    pub letters: [u8; MAX_SHIPS],
}

/// `RingsideGame`: what `begin` is given.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Seat 0 has the first turn.
    pub seat: u32,
    /// This player's seed for this game.
    pub seed: u64,
    /// The most that this game may charge this player.
    pub limit_ns: u64,
    /// 0.01 means 1% of the score.
    pub penalty_per_ms: f64,
    /// [`DotsRules`] or [`BattleshipRules`].
    pub rules: *const c_void,
}

/// `RingsideTurn`: what `play` and `end` are given.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The size of this struct in bytes.
    pub size: u32,
    /// The length of `news`.
    pub news_count: u32,
    /// All that happened since the previous call.
    pub news: *const u32,
    /// Where `play` writes its turn.
    pub moves: *mut u32,
    /// The length of `moves`.
    pub move_capacity: u32,
    /// [`PLAYING`], [`FINISHED`] or [`ABANDONED`].
    pub status: u32,
    /// The time charged in this game before this call.
    pub used_ns: u64,
}

/// `RingsideStrategy`: one strategy's description and calls.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    /// [`VERSION`].
    pub abi: u32,
    /// The size of this struct in bytes.
    pub size: u32,
    /// Any of [`INTERLEAVE`] and [`ANY_REVEAL`].
    pub flags: u32,
    /// The length of `params`.
    pub param_count: u32,
    /// The size of one [`Param`] in bytes.
    pub param_size: usize,
    /// The declared params; may be null when there are none.
    pub params: *const Param,
    /// The strategy's name.
    pub name: *const c_char,
    /// The game that it plays.
    pub game: *const c_char,
    /// One line of help, or null.
    pub about: *const c_char,
    /// Called once in each worker.
    pub open: Option<unsafe extern "C" fn(options: *const Options, player: *mut *mut c_void) -> i32>,
    /// Called once in each game.
    pub begin: Option<unsafe extern "C" fn(player: *mut c_void, game: *const Game, state: *mut *mut c_void) -> i32>,
    /// Called once in each turn. It is the only call that is required.
    pub play: Option<unsafe extern "C" fn(state: *mut c_void, turn: *const Turn) -> i32>,
    /// Called once for each `begin` that succeeded.
    pub end: Option<unsafe extern "C" fn(state: *mut c_void, last: *const Turn)>,
    /// Called when the worker retires, unless it is killed.
    pub close: Option<unsafe extern "C" fn(player: *mut c_void)>,
}
