//! The host's end of a worker: start it, exchange messages with it, and watch it.

mod build;
mod cause_of_death;
mod claim;
mod command;
mod dependencies;
mod elf;
mod excerpt;
mod library_format;
mod options;
mod output;
mod plugin;
mod process;
mod roles;
mod scratch;
mod tail;
mod threads;
mod watchdog;
mod worker;

pub(crate) use build::build;
pub(in crate::agents) use claim::Claim;
pub(in crate::agents) use command::RunningCommand;
pub(crate) use options::WorkerOptions;
pub(crate) use plugin::{Origin, Plugin};
pub(crate) use process::DESCRIPTORS_PER_WORKER;
pub(in crate::agents) use process::Launch;
pub use roles::serve_if_worker;
pub(crate) use threads::thread_shortage;
pub(in crate::agents) use worker::{Exchange, Worker};
