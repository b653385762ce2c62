//! The one door to the operating system.

mod cancel;
pub(crate) mod files;
pub(crate) mod linux;
pub(crate) mod parallel;

pub(crate) use cancel::CancelToken;
