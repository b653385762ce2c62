//! Plays the field's games, a portion at a time, and rests when none is left.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::portion::Portion;
use super::shared::{PortionProgress, Shared};
use super::{Job, loading};
use crate::agents::{Agent, AgentError, AgentFactory, LoadedPlayer};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::os::CancelToken;
use crate::referee::{self, Backlog, COMMIT_EVERY, RunContext};
use crate::results::ladder::{Field, LadderGames, LadderStore, Series};
use crate::results::{Header, Results};

pub(super) struct Playing {
    store: LadderStore,
    /// The revision of the field at the last step.
    revision: Option<u64>,
}

/// Stands in the place of a player that is suspended, and so has no game in any portion.
struct Suspended;

impl AgentFactory for Suspended {
    fn start(&self, _: &CancelToken) -> Result<Box<dyn Agent + '_>, AgentError> {
        Err(Error::Failed("a suspended player was given a game".into()).into())
    }

    fn interleaves(&self) -> bool {
        false
    }
}

fn factory_of(player: &Option<LoadedPlayer>) -> &dyn AgentFactory {
    match player {
        Some(player) => player,
        None => &Suspended,
    }
}

impl Job for Playing {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let revision = self.store.revision()?;
        if shared.activity.lock().finished_revision == Some(revision) {
            return Ok(false);
        }
        let field = self.store.field()?;
        let players = loading::players_of(shared, &field)?;
        let ranked = self.store.results(&field, Series::Ranked, &shared.stop)?;
        let practice = self.store.results(&field, Series::Practice, &shared.stop)?;
        let has_changed = self.revision != Some(field.revision);
        self.revision = Some(field.revision);
        let games = LadderGames { field: &field, ranked: &ranked, practice: &practice };
        let Some(portion) = Portion::next(&games, |player| players[player.index()].is_some()) else {
            shared.activity.lock().finished_revision = Some(field.revision);
            shared.has_news.store(true, Relaxed);
            return Ok(false);
        };
        let is_for_newcomers = portion.is_for_newcomers;
        // A changed field is published at once, unless a newcomer is about to get its first rank.
        if has_changed && !is_for_newcomers {
            shared.has_news.store(true, Relaxed);
        }
        let results = if portion.series == Series::Ranked { &ranked } else { &practice };
        let played = self.play(shared, &field, results, players, portion);
        if is_for_newcomers {
            shared.has_news.store(true, Relaxed);
        }
        shared.activity.lock().portion = None;
        match played {
            Ok(()) | Err(Error::Interrupted) => Ok(true),
            Err(error) => Err(error),
        }
    }
}

impl Playing {
    pub fn new(store: LadderStore) -> Self {
        Self { store, revision: None }
    }

    /// Plays a portion to its end, or until its time is up or the field changes.
    fn play(
        &self,
        shared: &Shared,
        field: &Field,
        results: &Results,
        mut players: Vec<Option<LoadedPlayer>>,
        portion: Portion,
    ) -> Result<()> {
        let header = &results.header;
        for (player, member) in players.iter_mut().zip(&field.members) {
            let Some(LoadedPlayer { options, .. }) = player else { continue };
            options.keeps_output = header.manifest.keeps_output && member.version.is_some();
            options.echo_as = shared.options.machine.show_output.then(|| member.config.name().into());
        }
        let context = RunContext {
            header,
            seed: header.config.seed.unwrap_or(Seed(0)),
            dealer: shared.dealer(portion.series),
            players: players.iter().map(factory_of).collect(),
        };
        let names = |pairing| header.plan.players(pairing).iter().map(|&id| header.name(id).to_owned()).collect();
        let mut progress = PortionProgress {
            practice: portion.series == Series::Practice,
            is_for_newcomers: portion.is_for_newcomers,
            players: portion.stripes.first().map(|stripe| names(stripe.pairing)).unwrap_or_default(),
            done: 0,
            total: portion.games(),
        };

        let end = Instant::now() + portion.time_allowed();
        let cancel = shared.stop.child();
        let mut finished = Backlog::default();
        let mut committed = Instant::now();
        let jobs = shared.options.machine.jobs;
        shared.activity.lock().portion = Some(progress.clone());
        let played = referee::play_stripes(&context, &results.cutoffs, portion.stripes, jobs, &cancel, |new| {
            if let Some(game) = new.games.last() {
                progress.done += new.games.len() as u64;
                progress.players = names(game.spec.pairing);
                shared.activity.lock().portion = Some(progress.clone());
            }
            finished.append(new);
            if committed.elapsed() >= COMMIT_EVERY {
                self.store_games(shared, field, portion.series, header, &mut finished)?;
                committed = Instant::now();
            }
            let is_time_up = Instant::now() >= end;
            // Games in progress are dropped for a newcomer's. Those of other newcomers first have their time, or a
            // stream of arrivals would leave all of them unranked.
            let may_be_dropped = is_time_up || !portion.is_for_newcomers;
            if may_be_dropped && self.store.revision()? != field.revision {
                cancel.cancel();
            }
            // Players that are slow to start must still get a game.
            Ok(if is_time_up && progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        self.store_games(shared, field, portion.series, header, &mut finished).and(played)
    }

    /// Empties `finished` into the database.
    fn store_games(
        &self,
        shared: &Shared,
        field: &Field,
        series: Series,
        header: &Header,
        finished: &mut Backlog,
    ) -> Result<()> {
        let finished = std::mem::take(finished);
        if !finished.is_empty() {
            let Backlog { games, notices, lane_times } = &finished;
            self.store.add_games(field, series, &header.plan, games, notices, lane_times)?;
            shared.commits.fetch_add(1, Relaxed);
        }
        Ok(())
    }
}
