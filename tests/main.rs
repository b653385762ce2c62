//! End-to-end tests: the real binary, real shared libraries and real results files.

mod arena;
mod faults;
mod hunters;
mod tournaments;
mod vices;
