//! Plays the field's games, a portion at a time, and rests when none is left.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use itertools::Itertools;

use super::portion::Portion;
use super::shared::{PortionProgress, Shared};
use super::{Job, admission, loading};
use crate::agents::LoadedPlayer;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::os::parallel;
use crate::referee::{self, Backlog, COMMIT_EVERY, RunContext};
use crate::results::Results;
use crate::results::ladder::{Field, FieldMember, Findings, LadderStore, Series};

pub(super) struct Playing {
    store: LadderStore,
    /// The revision of the field at the last step.
    revision: Option<u64>,
}

impl Job for Playing {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let revision = self.store.revision()?;
        if shared.activity.lock().finished_revision == Some(revision) {
            return Ok(false);
        }
        let field = self.store.field()?;
        let Some(players) = self.players_of(shared, &field)? else { return Ok(true) };
        let ranked = self.store.results(&field, Series::Ranked, &shared.stop)?;
        let practice = self.store.results(&field, Series::Practice, &shared.stop)?;
        let has_changed = self.revision.replace(field.revision) != Some(field.revision);
        let (series, results, portion) = match (Portion::next(&ranked), Portion::rest(&practice)) {
            (Some(portion), _) if portion.is_for_newcomers => (Series::Ranked, &ranked, portion),
            (_, Some(portion)) => (Series::Practice, &practice, portion),
            (Some(portion), None) => (Series::Ranked, &ranked, portion),
            (None, None) => {
                shared.activity.lock().finished_revision = Some(field.revision);
                shared.has_news.store(true, Relaxed);
                return Ok(false);
            }
        };
        let is_for_newcomers = portion.is_for_newcomers;
        shared.has_news.fetch_or(has_changed && !is_for_newcomers, Relaxed);
        let played = self.play(shared, &field, series, results, &players, portion);
        shared.activity.lock().portion = None;
        shared.has_news.fetch_or(is_for_newcomers, Relaxed);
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

    /// Each member of the field, loaded. If one no longer loads, its version is rejected, and this gives `None`.
    fn players_of(&self, shared: &Shared, field: &Field) -> Result<Option<Vec<LoadedPlayer>>> {
        let keys: HashSet<_> = field.members.iter().map(|member| member.key).collect();
        // A later key is that of a player that has been accepted since the field was read.
        let newest = field.members.last().map(|member| member.key);
        shared.players.lock().retain(|key, _| keys.contains(key) || Some(*key) > newest);

        let is_missing = |member: &&FieldMember| !shared.players.lock().contains_key(&member.key);
        let missing: Vec<_> = field.members.iter().filter(is_missing).collect();
        let versions: Vec<_> =
            missing.iter().flat_map(|member| &member.version).unique_by(|version| version.id).collect();
        let machine = shared.options.machine;
        let all_loaded = parallel::map(&versions, machine.jobs, |version| {
            shared.stop.check()?;
            loading::load(&shared.config, version, machine)
        });
        shared.stop.check()?;
        for (version, loaded) in versions.into_iter().zip(all_loaded) {
            let loaded = loaded?;
            for member in
                missing.iter().filter(|member| member.version.as_ref().is_some_and(|own| own.id == version.id))
            {
                let strategy = loading::strategy_of(&member.config);
                let found = loaded.iter().flatten().find(|loaded| loading::strategy_of(&loaded.config) == strategy);
                let Some(found) = found else {
                    let reason = loaded.err().unwrap_or_else(|| format!("its strategy {strategy:?} does not open"));
                    let mut findings = Findings::of_failure(format!("after a restart of the ladder, {reason}"));
                    admission::redact(&mut findings, &field.header(Series::Practice)?, version);
                    self.store.reject(version, &findings)?;
                    shared.log(format!("{}, no longer loads, and is rejected: {reason}", version.label()));
                    break;
                };
                shared.players.lock().insert(member.key, found.player.clone());
            }
        }
        let players = shared.players.lock();
        Ok(field.members.iter().map(|member| players.get(&member.key).cloned()).collect())
    }

    /// Plays a portion to its end, or until its time is up or the field changes.
    fn play(
        &self,
        shared: &Shared,
        field: &Field,
        series: Series,
        results: &Results,
        players: &[LoadedPlayer],
        portion: Portion,
    ) -> Result<()> {
        let header = &results.header;
        let mut players = players.to_vec();
        for (player, member) in players.iter_mut().zip(&field.members) {
            player.options.keeps_output = header.manifest.keeps_output && member.version.is_some();
            player.options.echo_as = shared.options.machine.show_output.then(|| member.config.name().into());
        }
        let context = RunContext {
            header,
            seed: header.config.seed.unwrap_or(Seed(0)),
            dealer: shared.dealer(series),
            players: players.iter().map(|player| player as _).collect(),
        };
        let names = |pairing| header.plan.players(pairing).iter().map(|&id| header.name(id).to_owned()).collect();
        let mut progress = PortionProgress {
            practice: series == Series::Practice,
            players: portion.stripes.first().map(|stripe| names(stripe.pairing)).unwrap_or_default(),
            done: 0,
            total: portion.games(),
        };
        let store = |finished: &mut Backlog| {
            let finished = std::mem::take(finished);
            if !finished.is_empty() {
                let Backlog { games, notices, lane_times } = &finished;
                self.store.add_games(field, series, &header.plan, games, notices, lane_times)?;
                shared.commits.fetch_add(1, Relaxed);
            }
            Ok(())
        };

        let end = Instant::now() + portion.time_allowed();
        let cancel = shared.stop.child();
        let mut finished = Backlog::default();
        let mut committed = Instant::now();
        let jobs = shared.options.machine.jobs;
        let played = referee::play_stripes(&context, &results.cutoffs, portion.stripes, jobs, &cancel, |new| {
            progress.done += new.games.len() as u64;
            new.games.last().iter().for_each(|game| progress.players = names(game.spec.pairing));
            shared.activity.lock().portion = Some(progress.clone());
            finished.append(new);
            if committed.elapsed() >= COMMIT_EVERY {
                store(&mut finished)?;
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
        store(&mut finished).and(played)
    }
}
