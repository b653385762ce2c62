//! Ordinary runs from a ladder: a snapshot of its games, and a final.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::os::CancelToken;
use crate::os::choice;
use crate::results::Results;
use crate::results::ladder::{Field, FieldMember, LadderStore, Series, Source, Version};
use crate::setup::roster::{Entry, Options};
use crate::setup::tournament::Tournament;
use crate::words::{counted, short_list};

/// Copies the games behind the standings into a new results file. A copy that fails leaves no file.
pub(crate) fn snapshot(store: &LadderStore, out: &Path) -> Result<Results> {
    let field = store.field()?;
    check_enough_players(store, &field.config, field.members.len())?;
    let ladder = store.results(&field, Series::Ranked, &CancelToken::on_interrupt())?;
    Results::create_filled(out, ladder.header.clone(), |results| results.copy_in(ladder.games()))
}

/// A final with each entrant's latest accepted version, under the ladder's config or another. It draws a seed, unless it
/// is given one or the other config has one of its own. The warnings are for the organiser.
pub(crate) fn prepare_final(
    store: &LadderStore,
    other: Option<Config>,
    seed: Option<Seed>,
    options: Options,
) -> Result<(Tournament, Vec<String>)> {
    choice::check_entries_may_run(store.folder().display(), "its final")?;
    check_nothing_queued(store)?;
    let field = store.field_of_latest_versions()?;
    let mut config = final_config(&field, other)?;
    config.seed = seed.or(config.seed);

    // The entrants join as entries, since one that cannot play must not stop the final, as a listed player would.
    let entrants = field.members.iter().filter_map(|member| Some((member.version.as_ref()?, member))).collect_vec();
    let entries = entrants.iter().map(|(version, member)| entry_of(version, member)).collect_vec();
    check_enough_players(store, &config, config.players.len() + entries.len())?;
    let mut tournament = Tournament::prepare_with(config, &entries, options)?;

    let manifest = &mut tournament.header.manifest;
    let mut warnings = Vec::new();
    for ((version, _), entry) in entrants.iter().zip(&entries) {
        let rejected = manifest.rejected.iter().find(|rejected| rejected.player.as_ref() == Some(&entry.name));
        if let Some(rejected) = rejected {
            warnings.push(format!("{}, does not play: {}", version.label(), rejected.reason));
        }
    }
    for entry in &field.rejected {
        let entrant = entry.player.as_deref().unwrap_or_default();
        let earlier = entrants.iter().map(|(version, _)| version).find(|version| version.entrant == entrant);
        let instead = match earlier {
            Some(version) => format!("version {} is taken", version.number),
            None => {
                manifest.rejected.push(entry.clone());
                "it has no other".into()
            }
        };
        warnings.push(format!("the latest version of {entrant} was rejected, and {instead}"));
    }
    if let (Some(now), Some(then)) = (&manifest.deals, &field.setup.manifest.deals)
        && now.sha256 == then.sha256
    {
        let cause = format!("the ladder played on {} too, and entrants may have fitted it", now.file);
        warnings.push(cause + "; give --config another");
    }
    Ok((tournament, warnings))
}

fn entry_of(version: &Version, member: &FieldMember) -> Entry {
    Entry {
        file: version.file.clone(),
        name: member.config.name().into(),
        has_utf8_name: true,
        is_submission: version.source != Source::Enter,
        player: member.config.clone(),
    }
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
fn final_config(field: &Field, other: Option<Config>) -> Result<Config> {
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
