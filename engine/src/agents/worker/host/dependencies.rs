//! Finds the libraries that a plugin needs from outside the system's folders, as the dynamic loader would.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::elf::{self, Needs};
use crate::input::paths;
use crate::os::library::SEARCH_PATH;

/// Each library in these folders that is needed, directly or by another of them, and the needs of each.
pub(super) fn find(needs: &Needs, folders: &[PathBuf]) -> (Vec<PathBuf>, Vec<Needs>) {
    let mut wanted = needs.libraries.clone();
    let mut sought = HashSet::new();
    let mut found = Vec::new();
    while let Some(name) = wanted.pop() {
        let is_library = name.contains(".so") && !name.contains('/');
        if !is_library || !sought.insert(name.clone()) {
            continue;
        }
        // As the loader does, this passes over a file that it may not read or that is for another processor.
        let mut candidates = folders.iter().map(|folder| folder.join(paths::from_text(&name)));
        if let Some((its_needs, path)) = candidates.find_map(|path| Some((needs_of(&path)?, path))) {
            wanted.extend(its_needs.libraries.clone());
            found.push((path, its_needs));
        }
    }
    found.into_iter().unzip()
}

/// The needs of the library or program at a path, if it is one for this machine.
pub(super) fn needs_of(path: &Path) -> Option<Needs> {
    if !path.is_file() {
        return None;
    }
    elf::needs_of(&fs::read(path).ok()?)
}

/// The folders of the user's search path.
pub(super) fn inherited_folders() -> Vec<PathBuf> {
    let path = env::var_os(SEARCH_PATH).unwrap_or_default();
    env::split_paths(&path).filter_map(|folder| std::path::absolute(folder).ok()).collect()
}
