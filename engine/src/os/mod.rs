//! The one door to the operating system.

pub(crate) mod files;
pub(crate) mod linux;
pub(crate) mod parallel;
