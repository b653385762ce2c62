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

const IS_A_FOLDER: &str = "this is a folder; name a library, script or config in it";

/// The player that a PLAYER argument asks for, with the strategies that it could be or why its library does not load.
pub(crate) fn inspect_argument(
    argument: &str,
    isolation: Isolation,
) -> Result<(PlayerConfig, Result<Vec<StrategyInfo>, String>)> {
    let player = parse_argument(argument, isolation)?;
    let bundled_game = match &player.program.value {
        Program::Named(name) => name.strip_prefix("ringside_").map(String::from),
        _ => None,
    };
    let player = search::locate(&default_config()?, &player)?;
    if let Program::File(path) = &player.program.value {
        let metadata = fs::metadata(path).map_err(|error| Error::unreadable(path, &error))?;
        if metadata.is_dir() {
            return Err(Error::at(path.display(), IS_A_FOLDER));
        }
    }
    let mut strategies = match strategies(&player.program.value, isolation)? {
        Ok(strategies) => strategies,
        Err(reason) => return Ok((player, Err(reason))),
    };
    if let (Program::BuiltIn, Some(game)) = (&player.program.value, bundled_game) {
        strategies.retain(|info| info.game == game);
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

/// Reads a PLAYER argument, in which a bare word is a built-in strategy or else a library's name.
fn parse_argument(argument: &str, isolation: Isolation) -> Result<PlayerConfig> {
    let player = PlayerConfig::from_argument(argument)?;
    let Some(word) = player.strategy.as_ref().filter(|_| player.program.value == Program::BuiltIn) else {
        return Ok(player);
    };
    let is_built_in = strategies(&Program::BuiltIn, isolation)?.iter().flatten().any(|info| info.name == word.value);
    if is_built_in {
        return Ok(player);
    }
    let mut library = PlayerConfig { strategy: None, ..player.clone() };
    library.program.value = Program::Named(word.value.clone());
    if search::locate(&default_config()?, &library).is_ok() {
        return Ok(library);
    }
    if Path::new(&word.value).is_dir() {
        return Err(Error::at(&word.value, IS_A_FOLDER));
    }
    Ok(player)
}

/// A library's strategies, of which there is at least one, or why it does not load.
pub(crate) fn strategies(program: &Program, isolation: Isolation) -> Result<Result<Vec<StrategyInfo>, String>> {
    let mut player = PlayerConfig::new(Located::new(program.clone(), ""));
    player.isolation = Some(isolation);
    let loaded = LoadedLibrary::load(program, &worker_options(&default_config()?, &player, None))?;
    Ok(match loaded {
        Ok(library) if library.strategies.is_empty() => Err(super::choice::NO_STRATEGY.into()),
        Ok(library) => Ok(library.strategies),
        Err(reason) => Err(reason),
    })
}

/// The folder and limits that apply without a config, which are the same for every game.
fn default_config() -> Result<Config> {
    Config::from_flags("", GAMES[0], toml::Table::new())
}
