//! Ordinary runs from a ladder: a snapshot of its games, and a final.

use std::path::Path;

use itertools::Itertools;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::results::Results;
use crate::results::ladder::{Field, LadderStore, Series};
use crate::words::counted;

const GAMES_PER_STEP: usize = 1024;

/// Copies the games behind the standings into a new results file. A copy that fails leaves no file.
pub(crate) fn snapshot(store: &LadderStore, out: &Path) -> Result<Results> {
    let field = store.field()?;
    check_enough_players(store, &field.config, field.members.len())?;
    let ladder = store.results(&field, Series::Ranked, &CancelToken::on_interrupt())?;
    let mut results = Results::create(Some(out), ladder.header.clone())?;
    let mut copy = || {
        for step in &ladder.games().chunks(GAMES_PER_STEP) {
            results.add(&step.collect::<Result<Vec<_>>>()?)?;
        }
        results.commit()
    };
    match copy() {
        Ok(()) => Ok(results),
        Err(error) => {
            drop(results);
            Results::discard(out);
            Err(error)
        }
    }
}

/// The config of a final: that of the ladder or another, with each entrant's latest accepted version, and with no seed
/// if it would be the ladder's.
pub(crate) fn final_config(store: &LadderStore, field: &Field, other: Option<Config>) -> Result<Config> {
    let mut config =
        other.unwrap_or_else(|| Config { name: format!("{}, final", field.config.name), ..field.config.clone() });
    if config.game.name != field.config.game.name {
        return Err(Error::at(
            &config.origin,
            format_args!("the ladder's game is {:?}; set `game` to that", field.config.game.name),
        ));
    }
    config.seed.take_if(|seed| Some(*seed) == field.config.seed);
    config.enter.clear();
    config.submissions.clear();
    config
        .players
        .extend(field.members.iter().filter(|member| member.version.is_some()).map(|member| member.config.clone()));
    check_enough_players(store, &config, config.players.len())?;
    Ok(config)
}

fn check_enough_players(store: &LadderStore, config: &Config, players: usize) -> Result<()> {
    let seats = config.game.kind.seats();
    if players >= seats {
        return Ok(());
    }
    let cause =
        format!("{} needs {}, and the ladder has {players}", config.game.title, counted(seats as u64, "player"));
    Err(Error::at(store.folder().display(), cause + "; wait for more entrants"))
}
