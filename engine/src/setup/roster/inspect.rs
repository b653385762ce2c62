//! Finds the strategies of a library that is named on the command line, outside any tournament.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::libraries::LoadedLibrary;
use super::{search, worker_options};
use crate::agents::StrategyInfo;
use crate::config::{Config, Isolation, Located, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::GAMES;
use crate::words::suggestion;

/// The player that a PLAYER argument asks for, with the strategies that it could be or why its library does not load.
pub(crate) fn inspect_argument(
    argument: &str,
    isolation: Option<Isolation>,
) -> Result<(PlayerConfig, Result<Vec<StrategyInfo>, String>)> {
    let player = player_of_argument(argument)?;
    let bundled_game = match &player.program.value {
        Program::Named(name) => name.strip_prefix("ringside_").map(String::from),
        _ => None,
    };
    let player = search::locate(&default_config()?, &player)?;
    if let Program::File(path) | Program::Source(path) = &player.program.value {
        fs::metadata(path).map_err(|error| Error::unreadable(path, &error))?;
    }
    let mut strategies = match strategies(&player.program.value, isolation)? {
        Ok(strategies) => strategies,
        Err(reason) => return Ok((player, Err(reason))),
    };
    if let (Program::BuiltIn, Some(game)) = (&player.program.value, bundled_game) {
        let bundled = GAMES.iter().filter(|known| known.name == game);
        let roles: Vec<_> = bundled.flat_map(|&game| [game].into_iter().chain(game.hiding)).collect();
        strategies.retain(|info| roles.iter().any(|role| role.name == info.game));
    }
    if let Some(wanted) = &player.strategy {
        let names: BTreeSet<_> = strategies.iter().map(|info| info.name.clone()).collect();
        strategies.retain(|info| info.name.eq_ignore_ascii_case(&wanted.value));
        if strategies.is_empty() {
            let kind = if player.program.value == Program::BuiltIn { "built-in strategy" } else { "strategy in it" };
            let cure = suggestion(&wanted.value, &Vec::from_iter(names));
            return Err(wanted.error(format_args!("no {kind} is named {:?}; {cure}", wanted.value)));
        }
    }
    Ok((player, Ok(strategies)))
}

/// Reads a PLAYER argument, in which a bare word is a built-in strategy, or else a library's name, or else a folder.
pub(crate) fn player_of_argument(argument: &str) -> Result<PlayerConfig> {
    let player = PlayerConfig::from_argument(argument)?;
    let Some(word) = player.strategy.as_ref().filter(|_| player.program.value == Program::BuiltIn) else {
        return Ok(player);
    };
    let with_program =
        |program| PlayerConfig { program: Located::new(program, &word.place), strategy: None, ..player.clone() };
    let library = with_program(Program::Named(word.value.clone()));
    let other = match Path::new(&word.value) {
        _ if search::locate(&default_config()?, &library).is_ok() => library,
        folder if folder.is_dir() => with_program(Program::of_file(folder)?),
        _ => return Ok(player),
    };
    let is_built_in = strategies(&Program::BuiltIn, None)?.iter().flatten().any(|info| info.name == word.value);
    Ok(if is_built_in { player } else { other })
}

/// A plugin's strategies, of which there is at least one, or why it does not load.
pub(crate) fn strategies(program: &Program, isolation: Option<Isolation>) -> Result<Result<Vec<StrategyInfo>, String>> {
    let config = default_config()?;
    let player = PlayerConfig { isolation, ..PlayerConfig::new(Located::new(program.clone(), "")) };
    Ok(match LoadedLibrary::load(&config, program, &worker_options(&config, &player, None))? {
        Ok(library) if library.strategies.is_empty() => Err(super::choice::NO_STRATEGY.into()),
        Ok(library) => Ok(library.strategies),
        Err(reason) => Err(reason),
    })
}

/// The folder and limits that apply without a config, which are the same for every game.
fn default_config() -> Result<Config> {
    Config::from_flags("", GAMES[0], toml::Table::new())
}
