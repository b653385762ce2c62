//! The host's end of a worker: start it, exchange messages with it, and watch it.

mod cause_of_death;
mod claim;
mod elf;
mod options;
mod output;
mod plugin;
mod process;
mod roles;
mod threads;
mod watchdog;
mod worker;

pub(in crate::agents) use claim::Claim;
pub(crate) use options::WorkerOptions;
pub(crate) use plugin::Plugin;
pub(crate) use process::DESCRIPTORS_PER_WORKER;
pub use roles::serve_if_worker;
pub(crate) use threads::thread_shortage;
pub(in crate::agents) use worker::{Exchange, Worker};
