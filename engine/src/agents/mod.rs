//! What can take a seat in a game. Each kind of player is one file here that implements [`Agent`].
//!
//! | File | The player is |
//! |---|---|
//! | [`library`] | a shared library, or a built-in strategy, in a [`worker`] process |
//! | [`command`] | a program that speaks the line protocol, which a [`worker`] process has become |
//! | [`in_process`] | a library in this process, for a debugger |
//! | [`person`] | someone at the terminal |
//! | [`recorded`] | the opponent's stored turns |
//! | `fake` | a function in a test |

mod agent;
mod command;
mod death;
#[cfg(test)]
pub(crate) mod fake;
mod in_process;
mod library;
mod loaded_player;
mod person;
mod recorded;
mod reply;
mod request;
mod strategy;
mod time_audit;
mod wire;
pub(crate) mod worker;

pub(crate) use agent::{Agent, AgentFactory, MemoryUse};
pub(crate) use death::{Accident, AgentError, Death, with_output};
pub(crate) use in_process::InProcessAgent;
pub(crate) use loaded_player::LoadedPlayer;
pub(crate) use person::PersonAgent;
pub(crate) use recorded::RecordedAgent;
pub(crate) use reply::{Answer, Reply};
pub(crate) use request::{Call, CallLabel, Request};
pub(crate) use strategy::{ParamInfo, StrategyInfo, StrategySetup};
pub(crate) use worker::host::{DESCRIPTORS_PER_WORKER, Origin, Plugin, WorkerOptions, build, thread_shortage};
