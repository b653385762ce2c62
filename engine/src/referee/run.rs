//! Plays a tournament's games on several cores.
//!
//! Lanes get games from the dispatcher and leave finished ones there. The calling thread records them.

use std::ops::ControlFlow;
use std::thread;

use super::context::RunContext;
use super::dispatcher::{Backlog, Dispatcher};
use super::idle_sides::IdleLimits;
use super::lane::Lane;
use super::memory_pool::MemoryPool;
use super::observer::Observer;
use super::queue::{Queue, Stripe};
use super::recorder::{COLLECT_EVERY, Recorder};
use crate::agents::DESCRIPTORS_PER_WORKER;
use crate::analysis::sequential::StopRule;
use crate::error::{Error, Result};
use crate::os::{CancelToken, Core, process, system};
use crate::plan::Cutoffs;
use crate::results::Results;

/// A lane keeps this many workers alive, which is enough for one group of a round robin and its opponent.
const MAX_WORKERS_PER_LANE: usize = 14;

/// Plays every game that `results` lacks. However it ends, the games that were finished are stored.
pub(crate) fn play(
    context: &RunContext,
    results: &mut Results,
    jobs: usize,
    stop_rule: Option<&mut dyn StopRule>,
    observer: &mut dyn Observer,
    cancel: &CancelToken,
) -> Result<()> {
    let lanes = Lanes::new(context, jobs);
    let mut recorder = Recorder::new(stop_rule);
    loop {
        recorder.catch_up(results)?;
        let queue = Queue::new(results, context.players.len() <= lanes.workers_each)?;
        let dispatcher = Dispatcher::new(queue, context.players.len(), observer.featured_game(), cancel);
        lanes.play(dispatcher, recorder.games_left(), |dispatcher| recorder.record(dispatcher, results, observer))?;
        // A late fault can undo a disqualification that rested on games against its culprit, and so reopen games.
        let is_cut = results.cutoffs.earliest().0 < context.header.plan.games();
        if !is_cut || results.settle_cutoffs()? {
            return results.commit();
        }
    }
}

/// Plays just these stripes, in this order, as far as the cutoffs allow. Several times a second, and however it ends,
/// `store` is given what has been finished since its last call. Once it answers with a break, no more games are started.
pub(crate) fn play_stripes(
    context: &RunContext,
    cutoffs: &Cutoffs,
    stripes: Vec<Stripe>,
    jobs: usize,
    cancel: &CancelToken,
    mut store: impl FnMut(Backlog) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let games = stripes.iter().map(|stripe| stripe.indexes.end - stripe.indexes.start).sum();
    let queue = Queue::of_stripes(&context.header.plan, cutoffs, stripes.into_iter());
    let dispatcher = Dispatcher::new(queue, context.players.len(), None, cancel);
    Lanes::new(context, jobs).play(dispatcher, games, |dispatcher| {
        loop {
            let (backlog, is_running) = dispatcher.collect(COLLECT_EVERY);
            if store(backlog)?.is_break() {
                dispatcher.clear_queue();
            }
            if !is_running {
                return Ok(());
            }
        }
    })
}

/// How a run shares the machine among its lanes.
struct Lanes<'a> {
    context: &'a RunContext<'a>,
    count: usize,
    workers_each: usize,
    memory: MemoryPool,
    idle_limits: IdleLimits,
}

impl<'a> Lanes<'a> {
    fn new(context: &'a RunContext<'a>, jobs: usize) -> Self {
        let seats = context.header.config.game.kind.seats();
        let (count, workers_each) = fit_to_open_files(jobs, seats);
        let memory = memory_pool(context.header.config.limits.memory_mb);
        let idle_limits = IdleLimits {
            agents: workers_each - seats,
            bytes: memory.limit_bytes,
            // Most of the threads must stay free for the agents in play.
            threads: system().threads_left().map_or(u64::MAX, |left| left / 4 / count as u64),
        };
        Self { context, count, workers_each, memory, idle_limits }
    }

    /// Plays the dispatcher's `games`, while this thread runs `record`, which must collect them until the lanes end.
    fn play(&self, dispatcher: Dispatcher, games: u64, record: impl FnOnce(&Dispatcher) -> Result<()>) -> Result<()> {
        let &Self { context, ref memory, idle_limits, .. } = self;
        thread::scope(|scope| {
            let dispatcher = &dispatcher;
            for (number, core) in cores_for(self.count.min(games as usize)).into_iter().enumerate() {
                let running = dispatcher.add_lane();
                let lane = Lane { number, context, dispatcher, memory };
                let play_lane = move || {
                    let _running = running;
                    if let Some(core) = core {
                        system().keep_to(core);
                    }
                    dispatcher.supervise(|| lane.run(idle_limits));
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, play_lane) {
                    dispatcher.halt(Error::Failed(format!("cannot start a thread: {error}; lower --jobs")));
                }
            }
            dispatcher.supervise(|| record(dispatcher));
        });
        dispatcher.into_outcome()
    }
}

/// The pool leaves a tenth of the free memory to the engine itself and to the kernel.
fn memory_pool(memory_mb: u64) -> MemoryPool {
    MemoryPool::new(system().memory_left().map_or(u64::MAX, |left| left - left / 10), memory_mb << 20)
}

/// The core that each lane is kept to, if any.
///
/// A lane and its workers take turns, and handing over on one core is far cheaper than waking another. With cores to
/// spare the scheduler chooses, since other programs may be using any of them. A container's CPU quota leaves cores
/// to spare, and were each container to take the first few, all would crowd onto the same ones.
fn cores_for(lanes: usize) -> Vec<Option<Core>> {
    let cores = system().cores();
    if cores.len() == lanes { cores.into_iter().map(Some).collect() } else { vec![None; lanes] }
}

/// How many lanes to run, and how many workers each may keep.
fn fit_to_open_files(jobs: usize, seats: usize) -> (usize, usize) {
    // A lane has a few more open while it starts a worker.
    let workers = (process::open_files_allowed().saturating_sub(32) / DESCRIPTORS_PER_WORKER) as usize;
    let lanes = jobs.min(workers / (seats + 2)).max(1);
    let workers_each = (workers / lanes).saturating_sub(2).clamp(seats, MAX_WORKERS_PER_LANE);
    (lanes, workers_each)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_keep_to_cores_only_if_there_is_one_for_every_core() {
        let cores = system().cores().len();
        for lanes in [cores.saturating_sub(1), cores, cores + 1] {
            assert_eq!(cores_for(lanes).into_iter().flatten().count(), if lanes == cores { cores } else { 0 });
        }
    }
}
