//! Stores finished games, and reads them back in id order for the stop rule.

use std::time::{Duration, Instant};

use super::dispatcher::Dispatcher;
use super::observer::{Observer, Progress};
use crate::analysis::sequential::StopRule;
use crate::error::Result;
use crate::plan::GameId;
use crate::results::{Notice, NoticeKind, Results};

pub(super) const COLLECT_EVERY: Duration = Duration::from_millis(40);
/// This is about the most play that a kill can lose.
pub(crate) const COMMIT_EVERY: Duration = Duration::from_millis(500);

pub(super) struct Recorder<'a> {
    /// `None` once it has stopped the run.
    stop_rule: Option<&'a mut dyn StopRule>,
    /// The first game that the rule has not seen.
    unread: GameId,
    progress: Progress,
}

impl<'a> Recorder<'a> {
    pub fn new(stop_rule: Option<&'a mut dyn StopRule>) -> Self {
        Self { stop_rule, unread: GameId(0), progress: Progress { done: 0, total: 0 } }
    }

    /// Counts the games that are stored already.
    pub fn catch_up(&mut self, results: &mut Results) -> Result<()> {
        self.consult_rule(results)?;
        self.progress = Progress { done: results.count()?, total: results.planned() };
        Ok(())
    }

    pub fn games_left(&self) -> u64 {
        self.progress.total.saturating_sub(self.progress.done)
    }

    /// Stores what the lanes finish, until the last has ended.
    pub fn record(
        &mut self,
        dispatcher: &Dispatcher,
        results: &mut Results,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let mut committed = Instant::now();
        loop {
            let (mut backlog, is_running) = dispatcher.collect(COLLECT_EVERY);
            store_notices(backlog.notices, results, observer)?;
            if !backlog.games.is_empty() {
                backlog.games.sort_unstable_by_key(|record| record.spec.id);
                results.add(&backlog.games)?;
                let stop = self.consult_rule(results)?;
                if let Some(stop) = stop {
                    dispatcher.stop_at(stop);
                }
                if stop.is_some() || backlog.games.iter().any(|record| record.fault.is_some()) {
                    self.progress.total = results.planned();
                }
                self.progress.done = (self.progress.done + backlog.games.len() as u64).min(self.progress.total);
            }
            if !is_running || committed.elapsed() >= COMMIT_EVERY {
                results.commit()?;
                committed = Instant::now();
            }
            observer.played(&backlog.games, self.progress);
            if !is_running {
                return Ok(());
            }
        }
    }

    /// Shows the rule each whole sample up to the first missing game, and returns where it stops the run, if it does.
    fn consult_rule(&mut self, results: &mut Results) -> Result<Option<GameId>> {
        let Some(rule) = &mut self.stop_rule else { return Ok(None) };
        let mut sample = Vec::new();
        let mut stops = false;
        for record in results.games_from(self.unread) {
            let record = record?;
            if record.spec.id.0 != self.unread.0 + sample.len() as u64 {
                break;
            }
            sample.push(record);
            if sample.len() as u64 == results.header.plan.sample_games() {
                self.unread.0 += sample.len() as u64;
                stops = rule.stops_after(&results.header, &sample);
                sample.clear();
                if stops {
                    break;
                }
            }
        }
        // After a disqualification no sample is ever whole again, so the other player need not play on alone.
        let plan = &results.header.plan;
        let missing = GameId(self.unread.0 + sample.len() as u64);
        stops |= missing.0 < plan.games() && results.cutoffs.is_void(plan, &plan.spec(missing));
        if stops {
            self.stop_rule = None;
            results.stop_at(missing)?;
        }
        Ok(stops.then_some(missing))
    }
}

/// Keeps the notices that are new with the results, and warns of those that somebody should act on.
fn store_notices(notices: Vec<Notice>, results: &mut Results, observer: &mut dyn Observer) -> Result<()> {
    let known = results.header.manifest.notices.len();
    for notice in notices {
        let warning = format!("{:?} {}", results.header.name(notice.player), notice.text);
        let is_warning = notice.kind != NoticeKind::UsesThreads;
        if results.header.manifest.add_notice(notice) && is_warning {
            observer.warn(&warning);
        }
    }
    if results.header.manifest.notices.len() > known { results.save_manifest() } else { Ok(()) }
}
