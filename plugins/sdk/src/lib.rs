//! Write Ringside strategy plugins in safe Rust.
//!
//! Implement [`Strategy`], name it in [`export!`], and build the crate with `crate-type = ["cdylib"]`. The SDK keeps
//! the board up to date and gathers moves into turns, so a strategy only chooses its next move.
//!
//! ```
//! use ringside_sdk::dots::{Board, Line};
//! use ringside_sdk::{Clock, Game, Result, Strategy};
//!
//! struct Grabber;
//!
//! impl Strategy for Grabber {
//!     type View = Board;
//!     type Player = ();
//!     const NAME: &std::ffi::CStr = c"grabber";
//!     const ABOUT: &std::ffi::CStr = c"Takes a square if it can";
//!
//!     fn begin(_: &mut (), _: &Board, _: &Game) -> Result<Self> {
//!         Ok(Grabber)
//!     }
//!
//!     fn choose(&mut self, _: &mut (), board: &Board, _: Clock) -> Line {
//!         let free = board.free_lines();
//!         *free.iter().find(|&&line| board.completes(line) > 0).unwrap_or(&free[0])
//!     }
//! }
//!
//! ringside_sdk::export!(Grabber);
//! # assert!(!ringside_strategy(0).is_null() && ringside_strategy(1).is_null());
//! ```
//!
//! To place fleets in Battleship, implement [`battleship::Hider`] instead.
//!
//! Declare settings with [`params!`]. Implement [`Player`] to read a `data` file or to share tables between games.

pub mod abi;
pub mod battleship;
pub mod dots;
mod export;
mod params;
mod rng;
mod strategy;
pub mod text;

pub use export::Table;
pub use params::{Number, Params};
pub use rng::Rng;
pub use strategy::{Clock, Error, Game, Player, Result, Strategy, View};
