//! Plays a tournament's games on several cores.
//!
//! Lanes get games from the dispatcher and leave finished ones there. The calling thread records them.

use std::thread;

use super::context::RunContext;
use super::dispatcher::Dispatcher;
use super::idle_sides::IdleLimits;
use super::lane::Lane;
use super::memory_pool::MemoryPool;
use super::observer::Observer;
use super::queue::Queue;
use super::recorder::Recorder;
use crate::agents::DESCRIPTORS_PER_WORKER;
use crate::analysis::sequential::StopRule;
use crate::error::{Error, Result};
use crate::os::{CancelToken, Core, Os, System, process};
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
    let players = context.players.len();
    let seats = context.header.config.game.kind.seats();
    let (lanes, workers_per_lane) = fit_to_open_files(jobs, seats);
    let memory = memory_pool(context.header.config.limits.memory_mb);
    let idle_limits = IdleLimits {
        agents: workers_per_lane - seats,
        bytes: memory.limit_bytes,
        // Most of the threads must stay free for the agents in play.
        threads: Os::threads_left().map_or(u64::MAX, |left| left / 4 / lanes as u64),
    };
    let mut recorder = Recorder::new(stop_rule);
    loop {
        recorder.catch_up(results)?;
        let queue = Queue::new(results, players <= workers_per_lane)?;
        let lanes = lanes.min(recorder.games_left() as usize);
        let dispatcher = Dispatcher::new(queue, players, observer.featured_game(), cancel);
        thread::scope(|scope| {
            let dispatcher = &dispatcher;
            for (number, core) in cores_for(lanes).into_iter().enumerate() {
                let running = dispatcher.add_lane();
                let lane = Lane { number, context, dispatcher, memory: &memory };
                let play_lane = move || {
                    let _running = running;
                    core.into_iter().for_each(Os::keep_to);
                    dispatcher.supervise(|| lane.run(idle_limits));
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, play_lane) {
                    dispatcher.halt(Error::Failed(format!("cannot start a thread: {error}; lower --jobs")));
                }
            }
            dispatcher.supervise(|| recorder.record(dispatcher, results, observer));
        });
        dispatcher.into_outcome()?;
        // A late fault can undo a disqualification that rested on games against its culprit, and so reopen games.
        let is_cut = results.cutoffs.earliest().0 < context.header.plan.games();
        if !is_cut || results.settle_cutoffs()? {
            return results.commit();
        }
    }
}

/// The pool leaves a tenth of the free memory to the engine itself and to the kernel.
fn memory_pool(memory_mb: u64) -> MemoryPool {
    MemoryPool::new(Os::memory_left().map_or(u64::MAX, |left| left - left / 10), memory_mb << 20)
}

/// A lane and its workers take turns, and handing over on one core is far cheaper than waking another. With cores to
/// spare the scheduler chooses, since other programs may be using any of them.
fn cores_for(lanes: usize) -> Vec<Option<Core>> {
    let cores = Os::cores();
    if cores.len() == lanes { cores.into_iter().map(Some).collect() } else { vec![None; lanes] }
}

/// How many lanes to run, and how many workers each may keep.
fn fit_to_open_files(jobs: usize, seats: usize) -> (usize, usize) {
    // A lane has a few more open while it starts a worker.
    let workers = (process::open_files_allowed().saturating_sub(32) / DESCRIPTORS_PER_WORKER) as usize;
    let lanes = jobs.min(workers / (seats + 2)).max(1);
    (lanes, (workers / lanes).saturating_sub(2).clamp(seats, MAX_WORKERS_PER_LANE))
}
