//! Plays a four-function entry of the Dots contest as if it were a strategy.
#![allow(unsafe_code)]

use std::ffi::{c_short, c_void};
use std::ptr;

use libloading::Library;
use ringside_sdk::dots::{Dot, Grid};

use super::OpenStrategy;
use crate::agents::{Call, StrategyInfo, StrategySetup};

/// `DotLine` in dots_classic.h: the row and column of each of two dots.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct DotLine([[c_short; 2]; 2]);

pub(super) struct Classic {
    init: unsafe extern "C" fn(c_short, u8, *mut c_void),
    opponent_move: unsafe extern "C" fn(DotLine),
    play: unsafe extern "C" fn(*mut DotLine) -> c_short,
    term: unsafe extern "C" fn(),
}

impl Classic {
    pub fn find(library: &Library) -> Result<Self, String> {
        /// # Safety
        /// `T` is the function's type in dots_classic.h.
        unsafe fn function<T: Copy>(library: &Library, name: &str) -> Result<T, String> {
            // SAFETY: the caller's promise.
            unsafe { library.get::<T>(name) }.map(|symbol| *symbol).map_err(|_| format!("it does not export {name}"))
        }
        // SAFETY: the fields have the header's types.
        unsafe {
            Ok(Self {
                init: function(library, "InitDots")?,
                opponent_move: function(library, "OpponentMove")?,
                play: function(library, "PlayDots")?,
                term: function(library, "TermDots")?,
            })
        }
    }

    pub fn info() -> StrategyInfo {
        let about = "A four-function contest entry".into();
        StrategyInfo { game: "dots".into(), about, classic: true, ..StrategyInfo::default() }
    }

    pub fn open(self, setup: &StrategySetup) -> impl OpenStrategy {
        ClassicEntry { functions: self, setup, grid: None, lines: vec![DotLine::default(); setup.longest_turn()] }
    }
}

struct ClassicEntry<'a> {
    functions: Classic,
    setup: &'a StrategySetup,
    /// The board of the one open game.
    grid: Option<Grid>,
    lines: Vec<DotLine>,
}

impl ClassicEntry<'_> {
    fn tell(&self, grid: Grid, news: &[u32]) {
        for line in news.iter().filter_map(|&number| grid.line(number)) {
            let dots = grid.ends(line).map(|dot| [dot.row as c_short, dot.col as c_short]);
            // SAFETY: a game is open, and the line is on its board.
            unsafe { (self.functions.opponent_move)(DotLine(dots)) };
        }
    }
}

/// A line's number. Dots that make no line get one that is off every board, and a message says why.
fn number(grid: Grid, DotLine(dots): DotLine) -> u32 {
    let [one, other] = dots.map(|[row, col]| Dot { row: row as usize, col: col as usize });
    grid.join(one, other).map(u32::from).unwrap_or_else(|| {
        let [from, to] = dots.map(|[row, col]| format!("({row},{col})"));
        eprintln!("PlayDots gave {from}-{to}, which are not neighbouring dots of the board");
        u32::MAX
    })
}

impl OpenStrategy for ClassicEntry<'_> {
    fn call(&mut self, _slot: usize, call: Call, moves: &mut [u32]) -> i32 {
        match (call, self.grid) {
            (Call::Begin { size, seat, .. }, _) => {
                let dots = self.setup.rules[size][1] as usize;
                self.grid = Grid::new(dots, dots);
                // SAFETY: the header allows a null window.
                unsafe { (self.functions.init)(dots as c_short, (seat.0 == 0).into(), ptr::null_mut()) };
                0
            }
            (Call::Play { news, .. }, Some(grid)) => {
                self.tell(grid, news);
                // SAFETY: `lines` has room for every line of the board.
                let count = unsafe { (self.functions.play)(self.lines.as_mut_ptr()) };
                for (word, &line) in moves.iter_mut().zip(self.lines.get(..count as usize).unwrap_or_default()) {
                    *word = number(grid, line);
                }
                count.into()
            }
            (Call::End { news, .. }, Some(grid)) => {
                self.tell(grid, news);
                // SAFETY: a game is open.
                unsafe { (self.functions.term)() };
                0
            }
            (_, None) => -1,
        }
    }
}
