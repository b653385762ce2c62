//! Dots: the geometry of a board, and a view of the lines drawn on it.

mod board;
mod grid;

pub use board::Board;
pub use grid::{Dot, Grid, Line, Square};
