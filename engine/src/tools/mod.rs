//! The jobs of the commands that help an author, each built on tournaments or on the referee's loop.

pub(crate) mod check;
pub(crate) mod debug;
pub(crate) mod play;
pub(crate) mod practice;
pub(crate) mod profile;
pub(crate) mod ranking;
pub(crate) mod rerun;
pub(crate) mod scaffold;
mod stage;
pub(crate) mod suite;
pub(crate) mod tune;
