//! Workers: processes that each hold one player, pass words in and out, and time its calls.
//!
//! [`host`] is the engine's end and trusts nothing that it is sent. [`child`] runs in the worker, beside the plugin.

pub(crate) mod child;
pub(crate) mod host;
mod setup;
mod wire;

pub(crate) use setup::{ParamInfo, StrategyInfo, StrategySetup};
pub(crate) use wire::{Call, Request};
