//! What people and programs are shown: reports of a results file, and games on a terminal.

pub(crate) mod report;
pub(crate) mod screen;
