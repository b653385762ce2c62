//! Turns the stored games into the page and the standings, so that a reader costs only the sending.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Job;
use super::http::PublishedBody;
use super::shared::Shared;
use crate::analysis::Summary;
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::ladder::{Field, LadderGames, LadderStore, PastRank, Series, VersionId};
use crate::views::report::live::LiveReport;

/// Unless there is news, this job waits so many times as long as it last took, and at least the shortest pause.
const PAUSE_FACTOR: u32 = 15;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// A publication that is due waits at most this long for a newcomer's first games.
const LONGEST_DELAY: Duration = Duration::from_secs(5);
/// Ranks are stored as soon as a new field has them, when all its games are played, and between those this often.
const STORE_RANKS_EVERY: Duration = Duration::from_secs(300);

#[derive(Default)]
pub(super) struct Publication {
    /// When it was made, in nanoseconds. It tells a page whether it has the latest.
    pub stamp: String,
    pub revision: u64,
    /// It includes the games of at least so many commits.
    pub commits: u64,
    pub games: u64,
    pub planned: u64,
    pub standings: PublishedBody,
    pub page: PublishedBody,
    pub page_data: PublishedBody,
    pub of_entrants: HashMap<String, Value>,
    pub disqualified: HashSet<VersionId>,
}

pub(super) struct Publisher {
    store: LadderStore,
    /// The database's count of writes at the last publication.
    published_writes: Option<i64>,
    next_time: Instant,
    due_since: Option<Instant>,
    /// When ranks were last stored, and for which revision of the field.
    ranks_stored: Option<(Instant, u64)>,
}

impl Job for Publisher {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let started = Instant::now();
        let has_news = shared.has_news.swap(false, Relaxed);
        let writes = self.store.write_count()?;
        if !has_news {
            if self.published_writes == Some(writes) || started < self.next_time {
                return Ok(false);
            }
            // A publication that was under way when a newcomer's first games ended would hold up its rank.
            let due_since = *self.due_since.get_or_insert(started);
            if due_since.elapsed() < LONGEST_DELAY && self.is_newcomer_near(shared)? {
                return Ok(false);
            }
        }
        self.due_since = None;
        self.published_writes = None;
        self.publish(shared)?;
        self.published_writes = Some(writes);
        self.next_time = Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * PAUSE_FACTOR);
        Ok(false)
    }
}

impl Publisher {
    pub fn new(store: LadderStore) -> Self {
        Self { store, published_writes: None, next_time: Instant::now(), due_since: None, ranks_stored: None }
    }

    /// Whether a version is queued, has just joined, or is playing its first games.
    fn is_newcomer_near(&self, shared: &Shared) -> Result<bool> {
        let is_playing = shared.activity.lock().portion.as_ref().is_some_and(|portion| portion.is_for_newcomers);
        let published_revision = shared.publication.lock().revision;
        Ok(is_playing || self.store.revision()? != published_revision || !self.store.queued()?.is_empty())
    }

    pub fn publish(&mut self, shared: &Shared) -> Result<()> {
        let commits = shared.commits.load(Relaxed);
        let field = self.store.field()?;
        let ranked = self.store.results(&field, Series::Ranked, &shared.stop)?;
        let mut summary = Summary::without_luck(&ranked)?;
        let review = shared.review.lock().clone();
        if let Some(earlier) = &review.summary {
            let id_in_review = |id: PlayerId| {
                let index = review.players.binary_search(&field.members[id.index()].key).ok()?;
                Some(PlayerId(index as u16))
            };
            summary.copy_luck(earlier, id_in_review);
        }
        // The standings are published even if the disk is too full for the ranks.
        let ranks_stored = self.store_ranks(&field, &summary);
        let disqualified = note_disqualified(shared, &field, &summary);
        let Summary { games, planned, .. } = summary;
        let practice = self.store.results(&field, Series::Practice, &shared.stop)?;
        let ladder_games = LadderGames { field: &field, ranked: &ranked, practice: &practice };
        let report = LiveReport::new(&ladder_games, summary, &review.games)?;
        *shared.publication.lock() = Arc::new(Publication {
            stamp: jiff::Timestamp::now().as_nanosecond().to_string(),
            revision: field.revision,
            commits,
            games,
            planned,
            standings: PublishedBody::new(report.standings),
            page: PublishedBody::new(report.page),
            page_data: PublishedBody::new(report.page_data.into_bytes()),
            of_entrants: report.of_entrants,
            disqualified,
        });
        ranks_stored
    }

    fn store_ranks(&mut self, field: &Field, summary: &Summary) -> Result<()> {
        let is_new_field = self.ranks_stored.is_none_or(|(_, revision)| revision != field.revision);
        let has_all_ranks = summary.standings.iter().all(|row| row.total.games > 0 || row.disqualified);
        let is_due = self.ranks_stored.is_some_and(|(time, _)| time.elapsed() >= STORE_RANKS_EVERY);
        let is_newly_ranked = is_new_field && has_all_ranks;
        let is_worth_storing = summary.is_complete() || is_due || is_newly_ranked;
        if !is_worth_storing {
            return Ok(());
        }
        let time = jiff::Timestamp::now().as_second();
        let ranks = summary.standings.iter().zip(1..).filter_map(|(row, rank)| {
            let version = field.members[row.id.index()].version.as_ref().map(|version| version.number);
            Some((row.player(), PastRank { time, version, rank, points: row.points_per_game()? }))
        });
        self.store.add_ranks(&ranks.collect::<Vec<_>>())?;
        self.ranks_stored = Some((Instant::now(), field.revision));
        Ok(())
    }
}

/// The versions that are disqualified. The organiser is told of those that were not at the last publication.
fn note_disqualified(shared: &Shared, field: &Field, summary: &Summary) -> HashSet<VersionId> {
    let known = shared.publication.lock().disqualified.clone();
    let mut disqualified = HashSet::new();
    let rows = summary.standings.iter().filter(|row| row.disqualified);
    for version in rows.filter_map(|row| field.members[row.id.index()].version.as_ref()) {
        if disqualified.insert(version.id) && !known.contains(&version.id) {
            shared.log(format!("{}, is disqualified for its faults", version.label()));
        }
    }
    disqualified
}
