//! Works out what is too slow to wait for: hunters' adjusted points, and the blunders in practice games.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Job;
use super::shared::Shared;
use crate::analysis::Summary;
use crate::error::Result;
use crate::os::system;
use crate::results::ladder::{LadderStore, PlayerKey, Series};
use crate::views::report::live::Reviews;

/// While games are being played, this job waits so many times as long as it last took.
const PAUSE_FACTOR: u32 = 40;
const FIRST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Review {
    /// The players of `summary`, in the order of its config.
    pub players: Vec<PlayerKey>,
    /// Only a game with luck has this.
    pub summary: Option<Summary>,
    pub games: Reviews,
}

pub(super) struct Reviewer {
    store: LadderStore,
    /// How many commits of games there had been when the last review began, if it got through all of them.
    reviewed: Option<u64>,
    next_while_playing: Instant,
}

impl Reviewer {
    pub fn new(store: LadderStore) -> Self {
        Self { store, reviewed: None, next_while_playing: Instant::now() + FIRST_PAUSE }
    }
}

impl Job for Reviewer {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let started = Instant::now();
        let commits = shared.commits.load(Relaxed);
        if self.reviewed == Some(commits) {
            return Ok(false);
        }
        let revision = self.store.revision()?;
        let is_resting = shared.activity.lock().finished_revision == Some(revision) && self.store.queued()?.is_empty();
        if !is_resting && started < self.next_while_playing {
            return Ok(false);
        }
        // Newcomers and readers must not wait for a review.
        system().lower_priority();
        let field = self.store.field()?;
        let mut summary = None;
        if field.config.rules.luck().is_some() {
            let ranked = self.store.results(&field, Series::Ranked, &shared.stop)?;
            summary = Some(Summary::of(&ranked)?);
        }
        let earlier = shared.review.lock().clone();
        let practice = self.store.results(&field, Series::Practice, &shared.stop)?;
        let (games, is_whole) = earlier.games.updated(&practice)?;
        let players = field.members.iter().map(|member| member.key).collect();
        *shared.review.lock() = Arc::new(Review { players, summary, games });
        shared.has_news.store(true, Relaxed);
        self.reviewed = is_whole.then_some(commits);
        self.next_while_playing = Instant::now() + started.elapsed() * PAUSE_FACTOR;
        Ok(false)
    }
}
