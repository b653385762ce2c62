//! All that the lanes and the scribe share.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Spotlight;
use super::queue::Queue;
use crate::error::{Error, Result};
use crate::os::linux::signals;
use crate::plan::{GameId, GameSpec, PlayerId};
use crate::results::Record;

/// Past this many bytes of finished games the scribe is woken, and at four times as many the lanes wait for it.
const TRAY_BYTES: usize = 1 << 19;

pub(super) struct Desk {
    state: Mutex<State>,
    changed: Condvar,
    /// For each player, whether it is held to one game at a time.
    narrowed: Vec<AtomicBool>,
    pub spotlight: Option<Arc<Spotlight>>,
}

struct State {
    queue: Queue,
    tray: Tray,
    tray_bytes: usize,
    warned: HashSet<String>,
    lanes: usize,
    /// Why the run must end early.
    halted: Option<Error>,
}

/// What the lanes have left for the scribe.
#[derive(Default)]
pub(super) struct Tray {
    pub games: Vec<Record>,
    pub warnings: Vec<String>,
}

/// A lane's presence, which ends even if its thread never starts or panics.
pub(super) struct Shift<'a>(&'a Desk);

impl Shift<'_> {
    pub fn work(self, lane: impl FnOnce(&Desk) -> Result<()>) {
        if let Err(error) = lane(self.0) {
            self.0.halt(error);
        }
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.lock().lanes -= 1;
        self.0.changed.notify_all();
    }
}

impl Desk {
    pub fn new(queue: Queue, players: usize, spotlight: Option<Arc<Spotlight>>) -> Self {
        let state =
            State { queue, tray: Tray::default(), tray_bytes: 0, warned: HashSet::new(), lanes: 0, halted: None };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            narrowed: (0..players).map(|_| false.into()).collect(),
            spotlight,
        }
    }

    pub fn shift(&self) -> Shift<'_> {
        self.lock().lanes += 1;
        Shift(self)
    }

    pub fn next_pairing(&self) -> Option<usize> {
        self.lock().queue.peek().map(|spec| spec.pairing)
    }

    /// Takes in `finished`, and hands out up to `wanted` games of the pairing. Fails once the run must end.
    pub fn trade(
        &self,
        finished: &mut Vec<Record>,
        pairing: usize,
        wanted: usize,
        games: &mut Vec<GameSpec>,
    ) -> Result<()> {
        let mut state = self.lock();
        let faults = finished.iter().filter_map(|record| Some((record.spec.id, record.fault.as_ref()?.seat)));
        let Queue { cutoffs, plan, .. } = &mut state.queue;
        cutoffs.add_faults(plan, faults);
        state.tray_bytes += finished.iter().map(Record::byte_count).sum::<usize>();
        state.tray.games.append(finished);
        if state.tray_bytes > TRAY_BYTES {
            self.changed.notify_all();
            let is_full = |state: &mut State| state.tray_bytes > 4 * TRAY_BYTES && state.halted.is_none();
            state = self.changed.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner);
        }
        // If the run was halted, the first error is the one that is kept.
        if state.halted.is_some() || signals::interrupted() {
            return Err(Error::Interrupted);
        }
        games.extend(std::iter::from_fn(|| state.queue.pop(pairing)).take(wanted));
        Ok(())
    }

    pub fn is_void(&self, spec: &GameSpec) -> bool {
        let queue = &self.lock().queue;
        queue.cutoffs.is_void(&queue.plan, spec)
    }

    pub fn stop_at(&self, stop: GameId) {
        let Queue { cutoffs, plan, .. } = &mut self.lock().queue;
        cutoffs.stop_at(plan, stop);
    }

    pub fn is_narrowed(&self, player: PlayerId) -> bool {
        self.narrowed[player.index()].load(Relaxed)
    }

    pub fn narrow(&self, player: PlayerId) {
        self.narrowed[player.index()].store(true, Relaxed);
    }

    /// Passes a warning on, once.
    pub fn warn(&self, warning: String) {
        let mut state = self.lock();
        if state.warned.insert(warning.clone()) {
            state.tray.warnings.push(warning);
        }
    }

    /// Waits a while, and empties the tray. The flag is false once the last lane has left.
    pub fn collect(&self, patience: Duration) -> (Tray, bool) {
        let is_quiet = |state: &mut State| state.lanes > 0 && state.tray_bytes <= TRAY_BYTES;
        let (mut state, _) =
            self.changed.wait_timeout_while(self.lock(), patience, is_quiet).unwrap_or_else(PoisonError::into_inner);
        state.tray_bytes = 0;
        self.changed.notify_all();
        (std::mem::take(&mut state.tray), state.lanes > 0)
    }

    pub fn halt(&self, error: Error) {
        self.lock().halted.get_or_insert(error);
        self.changed.notify_all();
    }

    pub fn into_outcome(self) -> Result<()> {
        self.lock().halted.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
