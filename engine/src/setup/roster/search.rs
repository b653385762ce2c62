//! Finds the file behind a bare library name.

use std::env;

use crate::config::{Config, PlayerConfig, Program};
use crate::error::Result;
use crate::games::GAMES;

const PLUGIN_PATH: &str = "RINGSIDE_PLUGIN_PATH";

/// The player with any bare name replaced by a file, or by the built-in copy of a bundled library.
pub(crate) fn locate(config: &Config, player: &PlayerConfig) -> Result<PlayerConfig> {
    let mut player = player.clone();
    let Program::Named(name) = &player.program.value else { return Ok(player) };
    let listed = env::var_os(PLUGIN_PATH).unwrap_or_default();
    let listed = env::split_paths(&listed).filter_map(|folder| std::path::absolute(folder).ok());
    let beside_engine = env::current_exe().ok().and_then(|engine| Some(engine.parent()?.to_owned()));
    let folders = [config.folder.clone()].into_iter().chain(listed).chain(beside_engine);
    let mut files =
        folders.flat_map(|folder| [folder.join(format!("lib{name}.so")), folder.join(format!("{name}.so"))]);
    player.program.value = match files.find(|file| file.is_file()) {
        Some(file) => Program::File(file),
        None if is_bundled(name) => Program::BuiltIn,
        None => {
            let cause =
                format!("there is no lib{name}.so beside the config, in {PLUGIN_PATH} or beside the executable");
            return Err(player.program.error(cause + "; give its path, or leave `plugin` out for a built-in strategy"));
        }
    };
    Ok(player)
}

/// Whether a bare name is that of a bundled library.
pub(crate) fn is_bundled(name: &str) -> bool {
    GAMES.iter().any(|game| name.strip_prefix("ringside_") == Some(game.name))
}
