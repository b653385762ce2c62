//! What people and programs are shown: reports of a results file, and games on a terminal.

pub(crate) mod listing;
mod matches;
pub(crate) mod profile;
pub(crate) mod report;
pub(crate) mod rerun;
pub(crate) mod screen;
pub(crate) mod tuning;
pub(crate) mod versions;
