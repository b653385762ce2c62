//! Finds the file behind a bare library name.

use std::env::{self, consts::DLL_EXTENSION};
use std::path::{Path, PathBuf};

use crate::config::{Config, PlayerConfig, Program, has_ending, library_names};
use crate::error::Result;
use crate::games::GAMES;

const PLUGIN_PATH: &str = "RINGSIDE_PLUGIN_PATH";

/// The player with any bare name replaced by a file, or by the built-in copy of a bundled library.
pub(crate) fn locate(config: &Config, player: &PlayerConfig) -> Result<PlayerConfig> {
    let mut player = player.clone();
    if let Program::File(file) = &mut player.program.value {
        *file = with_local_ending(file);
    }
    let Program::Named(name) = &player.program.value else { return Ok(player) };
    let listed = env::var_os(PLUGIN_PATH).unwrap_or_default();
    let listed = env::split_paths(&listed).filter_map(|folder| std::path::absolute(folder).ok());
    let beside_engine = env::current_exe().ok().and_then(|engine| Some(engine.parent()?.to_owned()));
    let folders = [config.folder.clone()].into_iter().chain(listed).chain(beside_engine);
    let mut files = folders.flat_map(|folder| library_names(name).map(|file| folder.join(file)));
    player.program.value = match files.find(|file| file.is_file()) {
        Some(file) => Program::File(file),
        None if is_bundled(name) => Program::BuiltIn,
        None => {
            let [usual, ..] = library_names(name);
            let cause = format!("there is no {usual} beside the config, in {PLUGIN_PATH} or beside the executable");
            return Err(player.program.error(cause + "; give its path, or leave `plugin` out for a built-in strategy"));
        }
    };
    Ok(player)
}

/// One config serves Linux and macOS: in place of a missing `.so` or `.dylib`, it takes the one that this system builds.
fn with_local_ending(file: &Path) -> PathBuf {
    let local = file.with_extension(DLL_EXTENSION);
    let is_either = has_ending(file, "so") || has_ending(file, "dylib");
    let has_only_local = is_either && !file.exists() && local.is_file();
    if has_only_local { local } else { file.into() }
}

/// Whether a bare name is that of a bundled library.
pub(crate) fn is_bundled(name: &str) -> bool {
    GAMES.iter().any(|game| name.strip_prefix("ringside_") == Some(game.name))
}
