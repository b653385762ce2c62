//! Battleship: the rules of a sea, where ships can lie, and a view of the shots fired.

mod layout;
mod rules;
mod sea;
mod shot;

pub use layout::Layout;
pub use rules::{Cell, Placement, Rules, Ship};
pub use sea::{Mark, Sea};
pub use shot::Shot;
