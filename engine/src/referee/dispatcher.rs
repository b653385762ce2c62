//! All that the lanes and the recorder share: games to hand out, and finished games to store.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{iter, thread};

use super::featured::FeaturedGame;
use super::queue::Queue;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::plan::{GameId, GameSpec, PlayerId};
use crate::results::{Notice, Record};

/// Past this many bytes of finished games the recorder is woken, and at four times as many the lanes wait for it.
const BACKLOG_BYTES: usize = 1 << 19;

pub(super) struct Dispatcher {
    state: Mutex<State>,
    changed: Condvar,
    /// For each player, whether it is held to one game at a time.
    holds: Vec<Arc<AtomicBool>>,
    pub featured: Option<Arc<FeaturedGame>>,
    /// Stops the lanes. It is cancelled by the run's own token, and by [`Dispatcher::halt`].
    pub cancel: CancelToken,
}

struct State {
    queue: Queue,
    backlog: Backlog,
    backlog_bytes: usize,
    lanes: usize,
    /// Why the run must end early.
    halted: Option<Error>,
}

/// What the lanes have left for the recorder.
#[derive(Default)]
pub(crate) struct Backlog {
    pub games: Vec<Record>,
    pub notices: Vec<Notice>,
    /// For how long a lane was taken up by a pairing, whether or not that was charged to a player.
    pub lane_times: Vec<(usize, Duration)>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.games.is_empty() && self.notices.is_empty() && self.lane_times.is_empty()
    }

    pub fn append(&mut self, later: Self) {
        self.games.extend(later.games);
        self.notices.extend(later.notices);
        self.lane_times.extend(later.lane_times);
    }
}

/// Counts a lane as running until it is dropped, which happens even if the lane's thread never starts.
pub(super) struct RunningLane<'a>(&'a Dispatcher);

impl Drop for RunningLane<'_> {
    fn drop(&mut self) {
        self.0.lock().lanes -= 1;
        self.0.changed.notify_all();
    }
}

/// Halts the run if its thread panics, since the other threads would wait for that one for ever.
struct HaltOnPanic<'a>(&'a Dispatcher);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.halt(Error::Failed("a thread has panicked".into()));
        }
    }
}

impl Dispatcher {
    pub fn new(queue: Queue, players: usize, featured: Option<Arc<FeaturedGame>>, cancel: &CancelToken) -> Self {
        let backlog = Backlog::default();
        let state = State { queue, backlog, backlog_bytes: 0, lanes: 0, halted: None };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            holds: iter::repeat_with(Arc::default).take(players).collect(),
            featured,
            cancel: cancel.child(),
        }
    }

    pub fn add_lane(&self) -> RunningLane<'_> {
        self.lock().lanes += 1;
        RunningLane(self)
    }

    /// Does one thread's part of the run, and halts the run if that fails or panics.
    pub fn supervise(&self, work: impl FnOnce() -> Result<()>) {
        let _guard = HaltOnPanic(self);
        if let Err(error) = work() {
            self.halt(error);
        }
    }

    pub fn next_pairing(&self) -> Option<usize> {
        self.lock().queue.peek().map(|spec| spec.pairing)
    }

    /// Takes in `finished`, and hands out up to `wanted` games of the pairing.
    pub fn exchange(&self, finished: &mut Vec<Record>, pairing: usize, wanted: usize, games: &mut Vec<GameSpec>) {
        let mut state = self.lock();
        let faults = finished.iter().filter_map(Record::forfeit);
        let Queue { cutoffs, plan, .. } = &mut state.queue;
        cutoffs.add_faults(plan, faults);
        state.backlog_bytes += finished.iter().map(Record::byte_count).sum::<usize>();
        state.backlog.games.append(finished);
        if state.backlog_bytes > BACKLOG_BYTES {
            self.changed.notify_all();
            let is_full = |state: &mut State| state.backlog_bytes > 4 * BACKLOG_BYTES && state.halted.is_none();
            state = self.changed.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner);
        }
        games.extend(iter::from_fn(|| state.queue.pop(pairing)).take(wanted));
    }

    pub fn is_void(&self, spec: &GameSpec) -> bool {
        let queue = &self.lock().queue;
        queue.cutoffs.is_void(&queue.plan, spec)
    }

    pub fn stop_at(&self, stop: GameId) {
        let Queue { cutoffs, plan, .. } = &mut self.lock().queue;
        cutoffs.stop_at(plan, stop);
    }

    /// The flag that holds a player to one game at a time.
    pub fn hold_of(&self, player: PlayerId) -> Arc<AtomicBool> {
        self.holds[player.index()].clone()
    }

    pub fn add_notice(&self, notice: Notice) {
        self.lock().backlog.notices.push(notice);
    }

    pub fn add_lane_time(&self, pairing: usize, time: Duration) {
        self.lock().backlog.lane_times.push((pairing, time));
    }

    /// Hands out no more games. Those in progress are played to their end.
    pub fn clear_queue(&self) {
        self.lock().queue.clear();
    }

    /// Waits for a large backlog, or for `timeout`, and takes it. The flag is false once the last lane has ended.
    pub fn collect(&self, timeout: Duration) -> (Backlog, bool) {
        let is_quiet = |state: &mut State| state.lanes > 0 && state.backlog_bytes <= BACKLOG_BYTES;
        let (mut state, _) =
            self.changed.wait_timeout_while(self.lock(), timeout, is_quiet).unwrap_or_else(PoisonError::into_inner);
        state.backlog_bytes = 0;
        self.changed.notify_all();
        (std::mem::take(&mut state.backlog), state.lanes > 0)
    }

    /// Ends the run early. Only the first error is kept, since the later ones follow from it.
    pub fn halt(&self, error: Error) {
        self.lock().halted.get_or_insert(error);
        self.cancel.cancel();
        self.changed.notify_all();
    }

    pub fn into_outcome(self) -> Result<()> {
        self.lock().halted.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
