//! Dots: the geometry of a board, a view of the lines drawn on it, and its chains.

mod board;
mod chain;
mod grid;

pub use board::Board;
pub use chain::{Chain, DoubleDeal};
pub use grid::{Dot, Grid, Line, Square};
