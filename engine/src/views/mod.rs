//! What people and programs are shown: reports of a results file, and games on a terminal.

mod matches;
pub(crate) mod report;
pub(crate) mod screen;
pub(crate) mod versions;
