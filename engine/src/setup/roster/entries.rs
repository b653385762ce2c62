//! What lies in a config's `enter` and `submissions` folders.

use std::collections::HashSet;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::refusals::too_many_players;
use crate::config::{
    Config, Located, MAX_PLAYERS, PlayerConfig, Program, is_foreign_library, is_library, is_source, library_names,
    player_name,
};
use crate::error::Result;
use crate::input::is_clutter;
use crate::os::choice;
use crate::results::Rejected;
use crate::words::quoted_list;

/// A submission brings at most this many players, so that one entrant cannot crowd out the others.
const MOST_SUBMITTED_STRATEGIES: usize = 8;

/// A file or folder that joins if it can play, and is otherwise only rejected.
#[derive(Clone)]
pub(crate) struct Entry {
    /// Its path from the config's folder.
    pub file: String,
    pub name: String,
    pub has_utf8_name: bool,
    /// Whether it lies in a `submissions` folder, and not in an `enter` folder.
    pub is_submission: bool,
    pub player: PlayerConfig,
}

impl Entry {
    /// How many players it may bring.
    pub fn most_strategies(&self) -> usize {
        if self.is_submission { MOST_SUBMITTED_STRATEGIES } else { MAX_PLAYERS }
    }

    /// A player is named after its file, so the file's name must be text.
    pub fn check_name(&self) -> Result<(), String> {
        if self.has_utf8_name { Ok(()) } else { Err("its name is not in UTF-8; rename the file".into()) }
    }

    pub fn rejected(&self, reason: String) -> Rejected {
        Rejected { file: self.file.clone(), player: Some(self.name.clone()), reason }
    }
}

/// Finds every entry that is not one of the `listed` players already, folder by folder.
pub(crate) fn find(config: &Config, listed: &[PlayerConfig], warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
    if let Some(folder) = config.submissions.first() {
        choice::check_entries_may_run(&folder.place, "`submissions`")?;
    }
    let mut seen: HashSet<_> = listed.iter().flat_map(files_of).map(|file| identity(&file)).collect();
    let mut entries = Vec::new();
    let mut skipped = Vec::new();
    let enter = config.enter.iter().map(|folder| (folder, false));
    for (folder, is_submission) in enter.chain(config.submissions.iter().map(|folder| (folder, true))) {
        let key = if is_submission { "submissions" } else { "enter" };
        let unreadable = |error| {
            let path = folder.value.display();
            folder.error(format_args!("cannot enter the folder {path}: {error}; create it, or mend `{key}`"))
        };
        for path in contents(&folder.value).map_err(unreadable)? {
            let file = path.strip_prefix(&config.folder).unwrap_or(&path).display().to_string();
            let is_library = is_library(&path);
            if !is_library && is_clutter(&path.file_name().unwrap_or_default().to_string_lossy()) {
                continue;
            }
            if !is_library && !is_submission {
                skipped.extend(lacks_library(&path).then(|| (identity(&path), file)));
            } else if seen.insert(identity(&path)) {
                let name = player_name(&path);
                let has_utf8_name = path.file_name().is_some_and(|name| name.to_str().is_some());
                let program = if is_library { Program::File(path) } else { Program::Source(path) };
                let player = PlayerConfig::new(Located::new(program, &folder.place));
                entries.push(Entry { file, name, has_utf8_name, is_submission, player });
            }
        }
        if listed.len() + entries.len() > MAX_PLAYERS {
            return Err(too_many_players(&folder.place));
        }
    }
    let skipped: Vec<_> = skipped.into_iter().filter(|(path, _)| !seen.contains(path)).map(|(_, file)| file).collect();
    if !skipped.is_empty() {
        let files = quoted_list(&skipped, "and");
        warnings.push(format!(
            "`enter` takes only *.{DLL_EXTENSION} files, and skips {files}; `submissions` takes source too"
        ));
    }
    Ok(entries)
}

/// What two paths of one entry have in common. The folder is resolved and the file is not, so that two links to one
/// library are two entries.
fn identity(path: &Path) -> Option<(PathBuf, OsString)> {
    let folder = path.parent()?.canonicalize().ok()?;
    Some((folder, path.file_name()?.to_owned()))
}

fn files_of(player: &PlayerConfig) -> Vec<PathBuf> {
    match &player.program.value {
        Program::File(path) | Program::Source(path) => vec![path.clone()],
        Program::Command(command) => command.named_files().collect(),
        Program::BuiltIn | Program::Named(_) => Vec::new(),
    }
}

/// A folder's libraries, in order of name.
pub(crate) fn libraries_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(contents(folder)?.into_iter().filter(|path| is_library(path)).collect())
}

fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Whether something looks like a player, and is not just the source of a library beside it.
fn lacks_library(path: &Path) -> bool {
    let has_library = library_names(&player_name(path)).iter().any(|file| path.with_file_name(file).exists());
    (is_source(path) || is_foreign_library(path)) && !has_library
}
