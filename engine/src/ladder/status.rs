//! Keeps the small JSON that says what the ladder is doing. A page asks for it every second.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use super::Job;
use super::shared::{Activity, Phase, Shared};
use crate::error::Result;
use crate::results::ladder::{LadderStore, Version};

/// The status names so many of the versions that wait.
const MOST_NAMED: usize = 50;

pub(super) struct StatusKeeper {
    pub store: LadderStore,
}

impl Job for StatusKeeper {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let mut queued = self.store.queued()?;
        let revision = self.store.revision()?;
        let publication = shared.publication.lock().clone();
        let activity = shared.activity.lock();
        let is_published = publication.revision == revision && publication.commits == shared.commits.load(Relaxed);
        let has_no_work = queued.is_empty() && activity.finished_revision == Some(revision);
        let state = if !activity.errors.is_empty() {
            "delayed"
        } else if has_no_work && is_published {
            "resting"
        } else {
            "playing"
        };
        queued.sort_by_key(|version| matches!(phase_of(&activity, version), Phase::Queued));
        let waiting = |version: &Version| {
            let phase = phase_of(&activity, version);
            json!({ "entrant": version.entrant, "version": version.number, "phase": phase })
        };
        let status = json!({
            "state": state,
            "stamp": publication.stamp,
            "games": publication.games,
            "planned_games": publication.planned,
            "playing": activity.portion,
            "queued": queued.len(),
            "queue": queued.iter().take(MOST_NAMED).map(waiting).collect::<Value>(),
            "upload_mb": shared.options.web.upload_mb,
            "uploads_per_hour": shared.options.web.uploads_per_hour,
        });
        *shared.status.lock() = status.to_string().into();
        Ok(false)
    }
}

/// How far a queued version has come.
pub(super) fn phase_of(activity: &Activity, version: &Version) -> Phase {
    let admitting = activity.admitting.get(&version.entrant).filter(|(number, _)| *number == version.number);
    admitting.map_or(Phase::Queued, |&(_, phase)| phase)
}
