//! End-to-end tests: the real binary, real shared libraries and real results files.

mod arena;
mod checking;
mod clock;
mod commands;
mod comparing;
mod debugging;
mod dots_strategies;
mod extremes;
mod faults;
mod header;
mod html;
mod hunters;
mod inputs;
mod interruptions;
mod manual;
mod promises;
mod reports;
mod reuse;
mod sandbox;
mod screen;
mod shards;
mod structure;
mod templates;
mod tournaments;
mod verdicts;
mod vices;
