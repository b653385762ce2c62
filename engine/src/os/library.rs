//! The dynamic loader.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::path::Path;

use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};

/// The variable that lists the folders in which the loader looks first.
pub(crate) const SEARCH_PATH: &str = if IS_APPLE { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
/// The variable that lists the libraries to load before a program's own.
pub(crate) const PRELOAD: &str = if IS_APPLE { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };
/// Apple's loader has variables of its own, and takes Mach-O files in place of ELF.
pub(crate) const IS_APPLE: bool = cfg!(target_vendor = "apple");

/// Loads a library, or returns the loader's complaint. This runs the library's constructors, so the caller must be a
/// worker or mean to trust it.
pub(crate) fn load(path: &Path, binds_itself: bool) -> Result<libloading::Library, String> {
    let flags = RTLD_NOW | RTLD_LOCAL | if binds_itself { own_names_first() } else { 0 };
    // SAFETY: none can be promised of a stranger's code, which is why it gets a process of its own.
    let loaded = unsafe { unix::Library::open(Some(path), flags) };
    loaded.map(Into::into).map_err(|error| {
        let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
        in_authors_terms(&cause, path)
    })
}

/// Takes the library's path out of a complaint. It is often that of a copy, which means nothing to the library's author.
fn in_authors_terms(complaint: &str, path: &Path) -> String {
    let name = path.display().to_string();
    let complaint = complaint.replace(&format!("{name}: "), "").replace(&name, "the library");
    match name.rsplit_once('/').and_then(|(folder, _)| complaint.strip_prefix(&format!("{folder}/"))) {
        Some(rest) => format!("$ORIGIN/{rest}"),
        None => complaint,
    }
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
