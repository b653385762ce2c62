//! Which configs can be a ladder, and which can go on with the games of a state folder.

use std::path::{Path, PathBuf};

use crate::config::{ClockKind, Config, Located};
use crate::error::{Error, Result};
use crate::os::choice;
use crate::results::Manifest;
use crate::results::ladder::Field;

pub(super) fn check_fit_for_a_ladder(config: &Config, folder: &Path) -> Result<()> {
    choice::check_entries_may_run(&config.origin, "a ladder")?;
    if config.clock.kind == ClockKind::Wall {
        let cause = "a ladder builds and serves while it plays, and the wall clock would charge players for that";
        return Err(Error::at(&config.origin, format_args!("{cause}; set kind = \"cpu\" under [clock]")));
    }
    if config.hiders.is_some() {
        let cause = "a ladder ranks only hunters, since a new hider would change everyone's boards";
        let cure = "remove [[hider]], or hunt on a file from `ringside boards generate --hider`";
        return Err(Error::at(&config.origin, format_args!("{cause}; {cure}")));
    }
    let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    // The state folder may not have been made yet, and then its nearest ancestor tells where it will lie.
    let existing = absolute.ancestors().find_map(|place| place.canonicalize().ok()).unwrap_or_default();
    let holds_state =
        |watched: &&Located<PathBuf>| watched.value.canonicalize().is_ok_and(|path| existing.starts_with(path));
    match config.submissions.iter().find(holds_state) {
        Some(watched) => Err(watched.error("the --state folder lies in this one, and would be an entry; move either")),
        None => Ok(()),
    }
}

/// Refuses a config under which the stored games would have gone otherwise.
pub(super) fn check_same_settings(earlier: &Field, now: &Config, manifest: &Manifest, folder: &Path) -> Result<()> {
    let then = &earlier.config;
    let sizes =
        |config: &Config| config.rules.sizes().iter().map(|size| (size.key, size.rules.clone())).collect::<Vec<_>>();
    let deals_hash = |manifest: &Manifest| manifest.deals.as_ref().map(|deals| deals.sha256.clone());
    let other_settings = |config: &Config| {
        let mut settings = config.rules_with_drawn_deals().map(|rules| rules.settings()).unwrap_or_default();
        settings.retain(|key, _| Some(key) != config.game.deal_count_key);
        settings
    };
    let change = if then.game.name != now.game.name {
        "another `game`".into()
    } else if then.seed != now.seed {
        "another `seed`".into()
    } else if then.clock != now.clock {
        "another [clock]".into()
    } else if then.limits.memory_mb != now.limits.memory_mb {
        "another `memory_mb`".into()
    } else if deals_hash(&earlier.setup.manifest) != deals_hash(manifest) {
        "other boards or openings".into()
    } else if sizes(then) != sizes(now) || other_settings(then) != other_settings(now) {
        format!("another [{}]", now.game.name)
    } else {
        return Ok(());
    };
    let cause = format!("the games in {} were played with {change}", folder.display());
    Err(Error::at(&now.origin, cause + "; change it back, or give --state a new folder"))
}
