//! The dynamic loader.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::path::Path;

use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};

/// The variable that lists the folders in which the loader looks first.
pub(crate) const SEARCH_PATH: &str = "LD_LIBRARY_PATH";
/// The variable that lists the libraries to load before a program's own.
pub(crate) const PRELOAD: &str = "LD_PRELOAD";

/// Loads a library, or returns the loader's complaint. This runs the library's constructors, so the caller must be a
/// worker or mean to trust it.
pub(crate) fn load(path: &Path, binds_itself: bool) -> Result<libloading::Library, String> {
    let flags = RTLD_NOW | RTLD_LOCAL | if binds_itself { own_names_first() } else { 0 };
    // SAFETY: none can be promised of a stranger's code, which is why it gets a process of its own.
    let loaded = unsafe { unix::Library::open(Some(path), flags) };
    loaded.map(Into::into).map_err(|error| {
        let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
        cause.replace(&format!("{}: ", path.display()), "")
    })
}

/// The flag under which a library that defines `step` or `link` calls its own, as a program would, and not the C
/// library's. It would also bypass a preloaded allocator or sanitizer, and so gives way to those.
fn own_names_first() -> c_int {
    #[cfg(target_env = "gnu")]
    if std::env::var_os(PRELOAD).is_none_or(|preloaded| preloaded.is_empty()) {
        return libc::RTLD_DEEPBIND;
    }
    0
}
