//! Which of a library's strategies a player is, and with what params.

use std::sync::Arc;

use itertools::Itertools;

use super::libraries::LoadedLibrary;
use super::refusals::RosterError;
use crate::agents::{Plugin, StrategyInfo, StrategySetup};
use crate::config::{Config, Located, PlayerConfig};
use crate::error::Result;
use crate::games::{GAMES, Game};
use crate::words::{quoted_list, suggestion};

pub(super) const NO_STRATEGY: &str = "it lists no strategy; ringside_strategy(0) must return one";

/// The indices of the library's strategies that can play in this tournament, or why there is none.
pub(super) fn playable(config: &Config, library: &LoadedLibrary) -> Result<Vec<usize>, String> {
    let first = library.strategies.first().ok_or(NO_STRATEGY)?;
    let candidates: Vec<_> = library.strategies.iter().positions(|info| info.game == config.game.name).collect();
    if candidates.is_empty() {
        return Err(why_none_plays(config.game, first));
    }
    match config.rules.sizes().iter().find(|size| size.rows != size.cols) {
        Some(oblong) if first.classic => {
            Err(format!("a four-function entry plays only on square boards, and `sizes` has {}", oblong.label()))
        }
        _ => Ok(candidates),
    }
}

/// What to say of a library that has no strategy for this game, given the `first` that it has.
fn why_none_plays(game: &Game, first: &StrategyInfo) -> String {
    if game.hiding.is_some_and(|hiding| hiding.name == first.game) {
        "it has only hiders; enter it with [[hider]]".into()
    } else if game.is_hiding() {
        format!("it has no hider, which is a strategy whose game is {:?}", game.name)
    } else {
        format!("it plays {:?}, and this tournament's game is {:?}", first.game, game.name)
    }
}

/// Refuses a strategy that would misread what this tournament's rule tells it.
pub(super) fn check_reveal(config: &Config, library: &LoadedLibrary, strategy: usize) -> Result<(), String> {
    let info = &library.strategies[strategy];
    let Some(reveal) = config.rules.reveal().filter(|_| !info.any_reveal) else { return Ok(()) };
    let cure = if library.plugin.is_command() {
        "set `any_reveal = True` in a Python class, `static anyReveal = true` in JavaScript or `anyReveal()` in Java, or \
         without a kit declare `any_reveal`"
    } else {
        "set the flag RINGSIDE_ANY_REVEAL, or ANY_REVEAL in Rust"
    };
    Err(format!(
        "strategy {:?} expects every hit to name its ship, and so cannot play with reveal = {reveal:?}; once it handles \
         unnamed hits, {cure}",
        info.name
    ))
}

/// The index of the strategy that a listed player asks for, if it can play here.
pub(super) fn strategy(config: &Config, player: &PlayerConfig, library: &LoadedLibrary) -> Result<usize, RosterError> {
    let cannot_play = |reason: String| RosterError::cannot_play(player, &reason);
    let candidates = playable(config, library).map_err(cannot_play)?;
    let index = wanted_strategy(config, player, library, &candidates)?;
    check_reveal(config, library, index).map_err(cannot_play)?;
    Ok(index)
}

/// The one among the `candidates` that the player's settings name.
fn wanted_strategy(
    config: &Config,
    player: &PlayerConfig,
    library: &LoadedLibrary,
    candidates: &[usize],
) -> Result<usize> {
    let names: Vec<_> = candidates.iter().map(|&index| library.strategies[index].name.as_str()).collect();
    let wanted = match (&player.strategy, &player.name, candidates) {
        (None, _, &[only]) if library.plugin.path().is_some() => return Ok(only),
        (Some(wanted), ..) | (None, Some(wanted), _) => wanted,
        (None, None, _) => {
            let noun = config.game.player_noun();
            let choices = quoted_list(&names, "or");
            return Err(player.program.error(format_args!("say which `strategy` this {noun} is: {choices}")));
        }
    };
    if let Some(found) = find_name(&names, &wanted.value) {
        return Ok(candidates[found]);
    }
    let title = config.game.title;
    let role = other_role(config, library, &wanted.value).unwrap_or_default();
    let cure = format!("{role}{}", suggestion(&wanted.value, &names));
    Err(wanted.error(match library.plugin.path() {
        Some(path) => format!("{} has no {title} strategy named {:?}; {cure}", path.display(), wanted.value),
        None => format!("no built-in {title} strategy is named {:?}; {cure}", wanted.value),
    }))
}

/// The start of a cure, if the name is that of a strategy for the game's other role.
fn other_role(config: &Config, library: &LoadedLibrary, name: &str) -> Option<&'static str> {
    let is_of = |game: &str| library.strategies.iter().any(|info| info.game == game && info.name == name);
    if config.game.is_hiding() {
        let mut hunted = GAMES.iter().filter(|game| game.hiding.is_some());
        hunted.any(|game| is_of(game.name)).then_some("that is a hunter, and plays as a [[player]]; ")
    } else {
        is_of(config.game.hiding?.name).then_some("that is a hider, and plays as a [[hider]]; ")
    }
}

/// A value for each declared param, in declared order.
pub(super) fn params(player: &PlayerConfig, info: &StrategyInfo) -> Result<Vec<f64>> {
    let names: Vec<_> = info.params.iter().map(|param| param.name.as_str()).collect();
    let mut values = vec![None; names.len()];
    for given in &player.params {
        let (name, value) = &given.value;
        let unknown =
            || given.error(format_args!("{:?} has no param {name:?}; {}", info.name, suggestion(name, &names)));
        let index = find_name(&names, name).ok_or_else(unknown)?;
        if !info.params[index].allows(*value) {
            let bounds = info.params[index].bounds();
            return Err(given.error(format_args!("param {name:?} must be {bounds}, not {value}")));
        }
        if values[index].replace(*value).is_some() {
            return Err(given.error(format_args!("param {name:?} is set twice; keep one")));
        }
    }
    Ok(values.into_iter().zip(&info.params).map(|(value, param)| value.unwrap_or(param.default)).collect())
}

/// Sets up the strategy of a stored player whose library may have been rebuilt. Its one strategy may have another name
/// by now, and some of the `stored_params` may have gone. The player's own params come before those.
pub(crate) fn setup_of_rebuilt(
    config: &Config,
    mut player: PlayerConfig,
    stored_params: &[Located<(String, f64)>],
    plugin: Arc<Plugin>,
    strategies: Vec<StrategyInfo>,
) -> Result<StrategySetup> {
    let library = LoadedLibrary { plugin, strategies };
    let has_one_strategy = playable(config, &library).is_ok_and(|candidates| candidates.len() == 1);
    if has_one_strategy && library.plugin.path().is_some() {
        player.strategy = None;
    }
    let index = strategy(config, &player, &library)?;
    let info = &library.strategies[index];
    let is_declared = |stored: &&Located<(String, f64)>| info.params.iter().any(|param| param.name == stored.value.0);
    player.add_params(stored_params.iter().filter(is_declared));
    Ok(StrategySetup::new(config, &player, index, info, params(&player, info)?))
}

/// Finds a name as written, or failing that in another letter case.
pub(crate) fn find_name(names: &[&str], wanted: &str) -> Option<usize> {
    let exact = names.iter().position(|&name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
}
