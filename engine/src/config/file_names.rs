//! What the name of a player's file says: whether it is a library or source, and what the player is called.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;

use clap::ValueEnum;

use super::Language;

/// Whether a file's name ends in a dot and `ending`, in any letter case.
pub(crate) fn has_ending(path: impl AsRef<Path>, ending: &str) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

/// Whether a file is named like a library: `.so` on any system, and `.dylib` too on macOS.
pub(crate) fn is_library(path: impl AsRef<Path>) -> bool {
    has_ending(&path, "so") || has_ending(&path, DLL_EXTENSION)
}

/// Whether a file is named like a library that only another system can load.
pub(crate) fn is_foreign_library(path: impl AsRef<Path>) -> bool {
    (has_ending(&path, "dll") || has_ending(&path, "dylib")) && !is_library(&path)
}

/// The names that the library of a player may have, the usual one first.
pub(crate) fn library_names(player: &str) -> [String; 4] {
    [("lib", DLL_EXTENSION), ("", DLL_EXTENSION), ("lib", "so"), ("", "so")]
        .map(|(start, ending)| format!("{start}{player}.{ending}"))
}

/// Whether a path is of something that a player is made from: a source file, a folder, a jar or a zip.
pub(crate) fn is_source(path: &Path) -> bool {
    path.is_dir() || Language::of_file(path).is_some() || has_ending(path, "jar") || has_ending(path, "zip")
}

/// The ending of a file's name in lower case, if a player can be made from such a file.
pub(crate) fn playable_ending(path: impl AsRef<Path>) -> Option<&'static str> {
    let of_sources = Language::value_variants().iter().flat_map(|language| language.endings());
    of_sources.chain(&["so", DLL_EXTENSION, "jar", "zip"]).copied().find(|ending| has_ending(&path, ending))
}

/// The name of the player in a file or folder: `alice.py`, `alice/` and `libalice.so` are all `alice`.
pub(crate) fn player_name(path: &Path) -> String {
    let stem = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let stem = stem.unwrap_or_default().to_string_lossy();
    match stem.strip_prefix("lib") {
        Some(name) if !name.is_empty() && !is_source(path) => name.into(),
        _ => stem.into_owned(),
    }
}
