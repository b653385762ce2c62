//! All that is specific to Linux.

pub(crate) mod clocks;
pub(crate) mod cores;
mod filter;
pub(crate) mod keeper;
pub(crate) mod last_words;
pub(crate) mod peer;
pub(crate) mod procfs;
pub(crate) mod sandbox;
pub(crate) mod signals;
pub(crate) mod startup;
