//! The interface to the operating system. Files outside this folder reach it only through the portable parts of `std`.
//!
//! What differs from system to system is the trait [`System`], and [`system()`] is the implementation in use. The
//! other modules here are for any Unix.

mod cancel;
pub(crate) mod choice;
pub(crate) mod clocks;
pub(crate) mod crash_report;
pub(crate) mod file_lock;
pub(crate) mod files;
mod gap;
pub(crate) mod keeper;
pub(crate) mod library;
#[cfg(target_os = "linux")]
mod linux;
pub(crate) mod parallel;
pub(crate) mod pipes;
mod portable;
pub(crate) mod process;
pub(crate) mod same_file;
pub(crate) mod signals;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox and a view of processes"))]
mod system;
pub(crate) mod terminal;
pub(crate) mod worker_process;

pub(crate) use cancel::CancelToken;
pub(crate) use choice::system;
pub(crate) use gap::Gap;
pub(crate) use system::{Activity, Core, CpuClocks, Folders, Footprint, Monitor, Sandbox, System};
