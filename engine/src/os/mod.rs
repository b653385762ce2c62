//! The interface to the operating system. Files outside this folder reach it only through the portable parts of `std`.
//!
//! What differs from system to system is the trait [`System`], and [`Os`] is the implementation in use. The other
//! modules here are meant for any Unix, though [`library`] and [`worker_process`] use some of Linux's names.

mod cancel;
pub(crate) mod clocks;
pub(crate) mod file_lock;
pub(crate) mod files;
pub(crate) mod library;
mod linux;
pub(crate) mod parallel;
pub(crate) mod pipes;
pub(crate) mod process;
pub(crate) mod same_file;
pub(crate) mod signals;
mod system;
pub(crate) mod terminal;
pub(crate) mod worker_process;

pub(crate) use cancel::CancelToken;
pub(crate) use linux::Linux as Os;
pub(crate) use system::{Activity, Core, CrashMessages, Folders, Footprint, KeeperDuties, Monitor, Sandbox, System};

/// The [`Monitor`] of the system in use.
pub(crate) type ProcessMonitor = <Os as System>::Monitor;
