//! From a config to games that are ready to play: players loaded, inputs read, and earlier games reused.

pub(crate) mod code;
mod hiding;
mod restore;
pub(crate) mod reuse;
pub(crate) mod roster;
mod seeding;
pub(crate) mod tournament;
