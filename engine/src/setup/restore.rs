//! Loads the tournament of a stored run again, and says what has changed if it cannot be the same.

use crate::error::{Error, Result};
use crate::input::Fingerprint;
use crate::os::choice;
use crate::results::{Header, InputChange, Results};
use crate::setup::code;
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;

impl Tournament {
    /// Loads the tournament of a stored run again, provided that no plugin or input has changed.
    pub(crate) fn restore(results: &mut Results, options: Options) -> Result<Self> {
        let stored = &results.header;
        if stored.manifest.has_submissions {
            choice::check_entries_may_run(&stored.config.origin, "a run with submissions")?;
        }
        let options = Options { keep_output: stored.manifest.keeps_output, ..options };
        let prepared = Self::prepare_in_order(stored.config.clone(), stored.manifest.deal_order(), options);
        let mut tournament = prepared.map_err(|error| changed_plugin_error(stored).unwrap_or(error))?;
        let now = &tournament.header.manifest;
        match stored.manifest.changed_input(now) {
            Some(InputChange::Changed(was)) => return Err(changed_input_error(&stored.config.origin, was)),
            Some(InputChange::AddedLibrary(library)) => {
                let cause = format!("a plugin now loads {}, which it did not when this run began", library.file);
                return Err(Error::at(&stored.config.origin, cause + "; put LD_LIBRARY_PATH back, or start a new run"));
            }
            None => {}
        }
        results.header.manifest.add_machines(now);
        results.save_manifest()?;
        tournament.header.manifest = results.header.manifest.clone();
        tournament.header.plan = results.header.plan.clone();
        Ok(tournament)
    }
}

/// The error for a player's or a hider's plugin that has changed, which may be why it no longer fits its settings.
fn changed_plugin_error(stored: &Header) -> Option<Error> {
    let was = changed_plugin(stored).or_else(|| changed_plugin(&stored.hiding()?))?;
    Some(changed_input_error(&stored.config.origin, &was))
}

/// The stored fingerprint of the first plugin whose bytes are not those that played.
fn changed_plugin(header: &Header) -> Option<Fingerprint> {
    let config = &header.config;
    for (build, player) in header.manifest.builds.iter().zip(&config.players) {
        let now = code::fingerprint(config, &player.program.value, config.isolation_of(player));
        if now.is_some_and(|now| now.sha256 != build.plugin.sha256) {
            return Some(build.plugin.clone());
        }
    }
    None
}

fn changed_input_error(results: &str, was: &Fingerprint) -> Error {
    let what = if was.is_engine() { "Ringside, whose built-in strategies play in it," } else { &was.file };
    let cure = format!("put back the one whose SHA-256 is {}, or start a new run", was.sha256);
    Error::at(results, format_args!("{what} has changed since this run began; {cure}"))
}
