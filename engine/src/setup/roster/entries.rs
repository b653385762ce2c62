//! The libraries in a config's `enter` folders.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::too_many_players;
use crate::config::{Config, Located, MAX_PLAYERS, PlayerConfig, Program};
use crate::error::Result;

/// A library that was found in an `enter` folder.
pub(super) struct Entry {
    /// Its path from the config's folder.
    pub file: String,
    pub has_utf8_name: bool,
    pub player: PlayerConfig,
}

/// Finds every library that is not one of the `listed` players already, folder by folder.
pub(super) fn find(config: &Config, listed: &[PlayerConfig]) -> Result<Vec<Entry>> {
    // The folder is resolved and the file is not, so that two links to one library are two entries.
    let identity = |path: &Path| Some((path.parent()?.canonicalize().ok()?, path.file_name()?.to_owned()));
    let mut seen = HashSet::new();
    for player in listed {
        if let Program::File(path) = &player.program.value {
            seen.insert(identity(path));
        }
    }
    let mut entries = Vec::new();
    for folder in &config.enter {
        let unreadable = |error| {
            folder.error(format_args!(
                "cannot enter the folder {}: {error}; create it, or mend `enter`",
                folder.value.display()
            ))
        };
        for path in libraries_in(&folder.value).map_err(unreadable)? {
            if seen.insert(identity(&path)) {
                let file = path.strip_prefix(&config.folder).unwrap_or(&path).display().to_string();
                let has_utf8_name = path.file_name().is_some_and(|name| name.to_str().is_some());
                let player = PlayerConfig::new(Located::new(Program::File(path), &folder.place));
                entries.push(Entry { file, has_utf8_name, player });
            }
        }
        if listed.len() + entries.len() > MAX_PLAYERS {
            return Err(too_many_players(&folder.place));
        }
    }
    Ok(entries)
}

/// A folder's `*.so` files, in order of name.
pub(crate) fn libraries_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("so")));
    paths.sort();
    Ok(paths)
}
