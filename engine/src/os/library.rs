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

/// The variable that a process must be started with to load a library that asks for an executable stack. From version
/// 2.41, glibc will not make the stack executable later. It is `None` if the process would inherit it anyway.
pub(crate) fn executable_stack_setting(keeps_environment: bool) -> Option<(&'static str, String)> {
    const VARIABLE: &str = "GLIBC_TUNABLES";
    const SETTING: &str = "glibc.rtld.execstack=2";
    let value = match std::env::var(VARIABLE).ok().filter(|_| keeps_environment) {
        Some(inherited) if inherited.contains(SETTING) => return None,
        Some(inherited) => format!("{inherited}:{SETTING}"),
        None => SETTING.into(),
    };
    Some((VARIABLE, value))
}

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
    let folder = name.rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    match folder.and_then(|folder| complaint.strip_prefix(&format!("{folder}/"))) {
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
