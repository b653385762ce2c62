//! Workers: processes that each hold one player's plugin, pass words in and out, and time its calls.
//!
//! [`host`] is the engine's end and trusts nothing that it is sent. [`child`] runs in the worker, beside the plugin.

pub(super) mod child;
pub(super) mod host;
mod messages;

pub(crate) use child::{BUILD_LOG, BUILD_OUTPUT, Library};
pub use host::serve_if_worker;
