//! Plays a plan's games against workers, on several cores. It knows no particular game.
//!
//! Each job is a *lane*: a thread with its own workers, which plays one pairing at a time at a [`table`]. Lanes get
//! games from the [`desk`] and leave finished ones there. The calling thread is the [`scribe`], who stores them.

mod desk;
mod exhibition;
mod game;
mod pace;
mod queue;
mod scribe;
mod side;
mod spotlight;
mod table;

use std::sync::Arc;
use std::thread;

use desk::Desk;
pub(crate) use exhibition::{Account, Exhibition, PERSON};
use queue::Queue;
use scribe::Scribe;
use side::Bench;
pub(crate) use spotlight::Spotlight;

use crate::agents::worker::host::{DESCRIPTORS_PER_WORKER, LoadedPlayer};
use crate::analysis::sequential::StopRule;
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::games::chance::Seed;
use crate::os::linux::cores::Core;
use crate::os::linux::{signals, startup};
use crate::results::{Header, Record, Results};

/// The most workers that a lane keeps alive: enough for a round robin's hosts and their guest.
const MAX_WORKERS_PER_LANE: usize = 14;

/// What it takes to play any game of a tournament.
pub(crate) struct RunContext<'a> {
    pub header: &'a Header,
    pub seed: Seed,
    pub dealer: &'a dyn Dealer,
    /// One for each player.
    pub players: &'a [LoadedPlayer],
}

/// Hears of a run as it goes, on the thread that started it.
pub(crate) trait Observer {
    /// Called several times a second, with the games stored since the last call, which may be none.
    fn played(&mut self, _games: &[Record], _progress: Progress) {}

    fn warn(&mut self, _warning: &str) {}

    /// Where the tables are to publish a game in progress.
    fn spotlight(&self) -> Option<Arc<Spotlight>> {
        None
    }
}

impl Observer for () {}

/// Counted in games. The total falls when a player is disqualified.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Plays every game that `results` lacks. However it ends, the games that were finished are stored.
pub(crate) fn play(
    context: &RunContext,
    results: &mut Results,
    jobs: usize,
    stop_rule: Option<&mut dyn StopRule>,
    observer: &mut dyn Observer,
) -> Result<()> {
    let _deferral = signals::Deferral::new();
    let (lanes, workers_per_lane) = fit_to_open_files(jobs, context.header.config.game.kind.seats());
    let mut scribe = Scribe::new(stop_rule);
    loop {
        scribe.catch_up(results)?;
        let queue = Queue::new(results, context.players.len() <= workers_per_lane)?;
        let lanes = lanes.min(scribe.games_left() as usize);
        let desk = Desk::new(queue, context.players.len(), observer.spotlight());
        thread::scope(|scope| {
            for core in cores_for(lanes) {
                let shift = desk.shift();
                let lane = move || shift.work(|desk| run_lane(context, desk, core, workers_per_lane));
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, lane) {
                    desk.halt(Error::Failed(format!("cannot start a thread: {error}; lower --jobs")));
                }
            }
            if let Err(error) = scribe.record(&desk, results, observer) {
                desk.halt(error);
            }
        });
        desk.into_outcome()?;
        // A late fault can undo a disqualification that rested on games against its culprit, and so reopen games.
        let is_cut = results.cutoffs.earliest().0 < context.header.plan.games();
        if !is_cut || results.settle_cutoffs()? {
            return results.commit();
        }
    }
}

fn run_lane(context: &RunContext, desk: &Desk, core: Option<Core>, workers: usize) -> Result<()> {
    if let Some(core) = core {
        core.occupy();
    }
    let mut bench = Bench::new(workers);
    while let Some(pairing) = desk.next_pairing() {
        let mut sides = bench.take(context.header.plan.players(pairing));
        table::Table::new(context, desk, pairing, &mut sides).play()?;
        bench.put_back(sides);
    }
    Ok(())
}

/// A lane and its workers take turns, and handing over on one core is far cheaper than waking another. With cores to
/// spare the scheduler chooses, since other programs may be using any of them.
fn cores_for(lanes: usize) -> Vec<Option<Core>> {
    let cores = Core::all();
    if cores.len() == lanes { cores.into_iter().map(Some).collect() } else { vec![None; lanes] }
}

/// How many lanes to run, and how many workers each may keep.
fn fit_to_open_files(jobs: usize, seats: usize) -> (usize, usize) {
    // A lane has a few more open while it starts a worker.
    let workers = (startup::open_files_allowed().saturating_sub(32) / DESCRIPTORS_PER_WORKER) as usize;
    let lanes = jobs.min(workers / (seats + 2)).max(1);
    (lanes, (workers / lanes).saturating_sub(2).clamp(seats, MAX_WORKERS_PER_LANE))
}
