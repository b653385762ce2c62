//! Battleship: the rules of a sea, where ships can lie, a view of the shots fired, hiders, and boards files.

mod boards_file;
mod guess;
mod hider;
mod layout;
mod placement_set;
mod reveal;
mod rules;
mod sea;
mod shot;
#[cfg(test)]
mod tests;

pub use boards_file::read_boards;
pub use guess::guess_rules;
pub use hider::{Hider, Hiding};
pub use layout::Layout;
// This is only for the engine and for training the champion, and is no promise.
#[doc(hidden)]
pub use placement_set::PlacementSet;
pub use reveal::Reveal;
pub use rules::{Cell, Placement, Rules, Ship};
pub use sea::{Mark, Sea};
pub use shot::Shot;
