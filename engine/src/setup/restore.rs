//! Loads the tournament of a stored run again, and says what has changed if it cannot be the same.

use crate::config::PlayerConfig;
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
        let mut tournament = Self::prepare_in_order(stored.config.clone(), stored.manifest.deal_order(), options)
            .map_err(|error| {
                let changed = changed_plugin(stored).cloned().or_else(|| changed_plugin(&stored.hiding()?).cloned());
                changed.map_or(error, |was| changed_input_error(&stored.config.origin, &was))
            })?;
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

/// The first plugin whose bytes are not those that played, which may be why it no longer fits its settings.
fn changed_plugin(header: &Header) -> Option<&Fingerprint> {
    let config = &header.config;
    let current_fingerprint =
        |player: &PlayerConfig| code::fingerprint(config, &player.program.value, config.isolation_of(player));
    let mut plugins = header.manifest.builds.iter().map(|build| &build.plugin).zip(&header.config.players);
    plugins
        .find(|(was, player)| current_fingerprint(player).is_some_and(|now| now.sha256 != was.sha256))
        .map(|(was, _)| was)
}

fn changed_input_error(results: &str, was: &Fingerprint) -> Error {
    let what = if was.is_engine() { "Ringside, whose built-in strategies play in it," } else { &was.file };
    let cure = format!("put back the one whose SHA-256 is {}, or start a new run", was.sha256);
    Error::at(results, format_args!("{what} has changed since this run began; {cure}"))
}
