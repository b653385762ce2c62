//! Builds and opens a version, as a tournament would an entry.

use super::shared::Loaded;
use crate::config::{Config, Isolation, Located, PlayerConfig};
use crate::error::Result;
use crate::results::ladder::{Source, Version};
use crate::setup::roster::{ONLY_HIDES, Options, Roster};
use crate::setup::tournament;

/// A player for each of the version's strategies. The inner error is why it cannot play, which is its author's to mend.
pub(super) fn load(config: &Config, version: &Version, machine: Options) -> Result<Result<Vec<Loaded>, String>> {
    let folder = vec![Located::new(version.path.parent().unwrap_or(&version.path).into(), version.label())];
    let mut config = Config { players: Vec::new(), enter: Vec::new(), submissions: Vec::new(), ..config.clone() };
    match version.source {
        Source::Enter => config.enter = folder,
        Source::Submissions => config.submissions = folder,
        Source::Upload => {
            config.submissions = folder;
            // The organiser may trust the files in its folders, but has never seen this one.
            config.limits.isolation = Isolation::Sandbox;
        }
    }
    let options = Options { jobs: 1, ..machine };
    let mut roster = Roster::resolve(&config, options)?;
    roster.test_start(options)?;
    if roster.members.is_empty() {
        return Ok(Err(match roster.rejected.into_iter().next().map(|entry| entry.reason) {
            None => "its file is gone from the state folder; hand it in again".into(),
            Some(reason) if reason.starts_with(ONLY_HIDES) => format!("{ONLY_HIDES}, and a ladder ranks only hunters"),
            Some(reason) => reason,
        }));
    }
    let loaded = |member| {
        let build = tournament::build(&member)?;
        Ok(Loaded { config: member.config, player: member.player, build })
    };
    roster.members.into_iter().map(loaded).collect::<Result<_>>().map(Ok)
}

/// The name of the player's strategy in its plugin.
pub(super) fn strategy_of(config: &PlayerConfig) -> &str {
    config.strategy.as_ref().map_or("", |strategy| &strategy.value)
}
