//! Ordinary runs from a ladder: a snapshot of its games, and a final.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::loading;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::os::{CancelToken, parallel};
use crate::results::ladder::{Field, LadderStore, Series};
use crate::results::{Rejected, Results};
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;
use crate::words::{counted, short_list};

/// Copies the games behind the standings into a new results file. A copy that fails leaves no file.
pub(crate) fn snapshot(store: &LadderStore, out: &Path) -> Result<Results> {
    let field = store.field()?;
    check_enough_players(store, &field.config, field.members.len())?;
    let ladder = store.results(&field, Series::Ranked, &CancelToken::on_interrupt())?;
    let mut results = Results::create(Some(out), ladder.header.clone())?;
    match results.copy_in(ladder.games()) {
        Ok(()) => Ok(results),
        Err(error) => {
            drop(results);
            Results::discard(out);
            Err(error)
        }
    }
}

/// A final with each entrant's latest accepted version, under the ladder's config or another. It draws a seed, unless it
/// is given one or the other config has one of its own. The warnings are for the organiser.
pub(crate) fn prepare_final(
    store: &LadderStore,
    other: Option<Config>,
    seed: Option<Seed>,
    options: Options,
) -> Result<(Tournament, Vec<String>)> {
    check_nothing_queued(store)?;
    let field = store.field_of_latest_versions()?;
    let mut config = final_rules(&field, other)?;
    config.seed = seed.or(config.seed);
    let mut warnings = Vec::new();
    let mut rejected = Vec::new();

    // One entrant that cannot play must not stop the final, as a listed player would.
    let versions =
        field.members.iter().flat_map(|member| &member.version).unique_by(|version| version.id).collect_vec();
    let all_loaded = parallel::map(&versions, options.jobs, |version| loading::load(&config, version, options));
    for (version, loaded) in versions.iter().zip(all_loaded) {
        let loaded = loaded?;
        for member in field.members.iter().filter(|member| member.is_of(version)) {
            match loaded.as_ref().map_err(String::clone).and_then(|loaded| loading::player_for(member, loaded)) {
                Ok(_) => config.players.push(member.config.clone()),
                Err(reason) => {
                    warnings.push(format!("{}, does not play: {reason}", version.label()));
                    let player = Some(member.config.name().into());
                    rejected.push(Rejected { file: version.file.clone(), player, reason });
                }
            }
        }
    }
    for entry in &field.rejected {
        let entrant = entry.player.as_deref().unwrap_or_default();
        let earlier = versions.iter().find(|version| version.entrant == entrant);
        let instead =
            earlier.map_or("it has no other".into(), |version| format!("version {} is taken", version.number));
        warnings.push(format!("the latest version of {entrant} was rejected, and {instead}"));
        rejected.extend(earlier.is_none().then(|| entry.clone()));
    }
    check_enough_players(store, &config, config.players.len())?;

    let mut tournament = Tournament::prepare(config, options)?;
    let manifest = &mut tournament.header.manifest;
    manifest.rejected.extend(rejected);
    if let (Some(now), Some(then)) = (&manifest.deals, &field.setup.manifest.deals)
        && now.sha256 == then.sha256
    {
        let cause = format!("the ladder played on {} too, and entrants may have fitted it", now.file);
        warnings.push(cause + "; give --config another");
    }
    Ok((tournament, warnings))
}

fn check_nothing_queued(store: &LadderStore) -> Result<()> {
    let entrants: BTreeSet<_> = store.queued()?.into_iter().map(|version| version.entrant).collect();
    if entrants.is_empty() {
        return Ok(());
    }
    let cause = format!("versions of {} are still queued", short_list(entrants, "and"));
    Err(Error::at(store.folder().display(), cause + "; let `ringside serve` check them, and then try again"))
}

/// The final's config, without the entrants, and with no seed if it would be the ladder's.
fn final_rules(field: &Field, other: Option<Config>) -> Result<Config> {
    let own = &field.config;
    let mut config = other.unwrap_or_else(|| Config { name: format!("{}, final", own.name), ..own.clone() });
    if config.game.name != own.game.name {
        let cause = format!("the ladder's game is {:?}", own.game.name);
        return Err(Error::at(&config.origin, cause + "; set `game` to that"));
    }
    config.seed.take_if(|seed| Some(*seed) == own.seed);
    config.enter.clear();
    config.submissions.clear();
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
