//! What can take a seat in a game.

pub(crate) mod worker;
