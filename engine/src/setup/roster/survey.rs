//! What a library on the command line holds, outside any tournament.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::shelf::Stocked;
use super::{search, worker_options};
use crate::agents::StrategyInfo;
use crate::config::{Config, Isolation, Located, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::GAMES;
use crate::words::suggestion;

const FOLDER: &str = "this is a folder; name a library, script or config in it";

/// The player that a PLAYER argument asks for, with the strategies that it could be or why its library does not load.
/// A bare word is a built-in strategy or else a library's name.
pub(crate) fn survey(
    argument: &str,
    isolation: Isolation,
) -> Result<(PlayerConfig, Result<Vec<StrategyInfo>, String>)> {
    let mut player = PlayerConfig::from_argument(argument)?;
    if let (Program::BuiltIn, Some(word)) = (&player.program.value, &player.strategy) {
        let is_built_in =
            strategies(&Program::BuiltIn, isolation)?.iter().flatten().any(|info| info.name == word.value);
        let mut library = PlayerConfig { strategy: None, ..player.clone() };
        library.program.value = Program::Named(word.value.clone());
        if !is_built_in && search::locate(&defaults()?, &library).is_ok() {
            player = library;
        } else if !is_built_in && Path::new(&word.value).is_dir() {
            return Err(Error::at(&word.value, FOLDER));
        }
    }
    let bundled_game = match &player.program.value {
        Program::Named(name) => name.strip_prefix("ringside_").map(String::from),
        _ => None,
    };
    let player = search::locate(&defaults()?, &player)?;
    if let Program::File(path) = &player.program.value {
        let metadata = fs::metadata(path).map_err(|error| Error::unreadable(path, &error))?;
        if metadata.is_dir() {
            return Err(Error::at(path.display(), FOLDER));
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

/// A library's strategies, of which there is at least one, or why it does not load.
pub(crate) fn strategies(program: &Program, isolation: Isolation) -> Result<Result<Vec<StrategyInfo>, String>> {
    let mut player = PlayerConfig::new(Located::new(program.clone(), ""));
    player.isolation = Some(isolation);
    let strategies =
        Stocked::load(program, &worker_options(&defaults()?, &player, None))?.map(|stocked| stocked.strategies);
    Ok(strategies.and_then(
        |strategies| if strategies.is_empty() { Err(super::choice::NO_STRATEGY.into()) } else { Ok(strategies) },
    ))
}

/// The folder and limits that apply without a config, which are the same for every game.
fn defaults() -> Result<Config> {
    Config::from_flags("", GAMES[0], toml::Table::new())
}
