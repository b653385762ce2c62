//! Times each call of a batch for the price of one cheap clock reading.
//!
//! Calls are timed back to back on the wall clock. A call that lost its core cannot be short, so only after a long
//! one is the costly CPU clock read, and the time spent off the core taken off that call.
//!
//! Even one reading of the CPU clock for each message would cost a quick player more than its move. So while its
//! messages hold one short turn each, the clock is read only now and then.

use crate::config::ClockKind;
use crate::os::clocks;

/// A call shorter than this cannot have left its core to another task and got it back.
pub(in crate::agents::worker) const LONG_CALL_NS: u64 = 12_000;

/// The CPU clock is read, by the worker and by the host, at least once in so many messages.
pub(in crate::agents::worker) const MOST_MESSAGES_UNREAD: u32 = 32;
/// After a long call, the CPU clock is read for each of so many messages, so that the next long one is timed exactly.
const MESSAGES_READ_AFTER_LONG_CALL: u32 = 64;

/// Readings in nanoseconds.
pub(super) trait Clocks {
    fn wall(&self) -> u64;
    /// The CPU time of the thread that makes the calls.
    fn thread(&self) -> u64;
    /// The CPU time of all threads, living or ended.
    fn process(&self) -> u64;
}

pub(super) struct OwnClocks;

impl Clocks for OwnClocks {
    #[inline]
    fn wall(&self) -> u64 {
        clocks::wall_ns()
    }

    fn thread(&self) -> u64 {
        clocks::thread_cpu_ns()
    }

    fn process(&self) -> u64 {
        clocks::process_cpu_ns()
    }
}

/// What the worker tells the host of its CPU clocks after a batch.
pub(super) struct Readings {
    pub process: u64,
    /// The CPU time of all threads but the one that makes the calls, since loading.
    pub other_threads: u64,
}

pub(super) struct Stopwatch<C> {
    clocks: C,
    kind: ClockKind,
    /// Wall readings: when the batch started, when the CPU clock was last read, and when the last call ended.
    started: u64,
    synced: u64,
    last: u64,
    cpu_when_synced: u64,
    /// What other threads used while loading, which is free.
    other_threads_before: u64,
    /// For how many more messages the CPU clock must be read.
    messages_to_read: u32,
    /// How many messages have passed since it was.
    messages_unread: u32,
}

impl<C: Clocks> Stopwatch<C> {
    pub fn new(clocks: C, kind: ClockKind) -> Self {
        let mut stopwatch = Self {
            clocks,
            kind,
            started: 0,
            synced: 0,
            last: 0,
            cpu_when_synced: 0,
            other_threads_before: 0,
            messages_to_read: MESSAGES_READ_AFTER_LONG_CALL,
            messages_unread: 0,
        };
        // A reading can only fall short, so the greatest is the truest.
        stopwatch.other_threads_before = (0..3).map(|_| stopwatch.readings().other_threads).max().unwrap_or(0);
        stopwatch
    }

    /// Starts a message. `is_one_turn` says whether it holds nothing but one `play`.
    pub fn start(&mut self, is_one_turn: bool) {
        if !is_one_turn || self.messages_unread + 1 == MOST_MESSAGES_UNREAD {
            self.messages_to_read = self.messages_to_read.max(1);
        }
        if self.messages_to_read > 0 {
            self.sync();
        } else {
            // If this call should lose its core, it also pays for passing the messages since the last reading.
            self.synced = self.clocks.wall();
            self.last = self.synced;
        }
        self.started = self.last;
    }

    /// Ends a message, with readings if it is one that needs them.
    pub fn finish(&mut self) -> Option<Readings> {
        if self.messages_to_read == 0 {
            self.messages_unread += 1;
            return None;
        }
        self.messages_unread = 0;
        let readings = self.readings();
        // The time of other threads must go to the game that is open when they use it.
        self.messages_to_read -= u32::from(readings.other_threads == 0);
        Some(readings)
    }

    /// The wall time from the start of the batch to the end of its last call.
    #[inline]
    pub fn elapsed(&self) -> u64 {
        self.last.saturating_sub(self.started)
    }

    /// The wall clock's reading at the end of the last call.
    pub fn wall(&self) -> u64 {
        self.last
    }

    /// The charge for the call that has just returned.
    #[inline]
    pub fn lap(&mut self) -> u64 {
        let began = std::mem::replace(&mut self.last, self.clocks.wall());
        let passed = self.last.saturating_sub(began);
        if passed < LONG_CALL_NS {
            return passed;
        }
        self.messages_to_read = MESSAGES_READ_AFTER_LONG_CALL;
        if self.kind == ClockKind::Wall {
            return passed;
        }
        let short_calls = began.saturating_sub(self.synced);
        let cpu_before = self.cpu_when_synced;
        self.sync();
        self.cpu_when_synced.saturating_sub(cpu_before).saturating_sub(short_calls).min(passed)
    }

    /// Taking these also brings the host's view of this process's clock up to date.
    fn readings(&self) -> Readings {
        // In this order, the other threads of a process that has none read exactly 0.
        let process = self.clocks.process();
        let other_threads = process.saturating_sub(self.clocks.thread()).saturating_sub(self.other_threads_before);
        Readings { process, other_threads }
    }

    /// Reading a CPU clock is where the scheduler likes to step in, so the wall clock is read after it.
    fn sync(&mut self) {
        self.cpu_when_synced = self.clocks.thread();
        self.synced = self.clocks.wall();
        self.last = self.synced;
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[derive(Default)]
    struct Fake {
        worked: Cell<u64>,
        waited: Cell<u64>,
        helpers: Cell<u64>,
        cpu_readings: Cell<u32>,
    }

    impl Clocks for &Fake {
        fn wall(&self) -> u64 {
            self.worked.get() + self.waited.get()
        }

        fn thread(&self) -> u64 {
            self.cpu_readings.update(|readings| readings + 1);
            self.worked.get()
        }

        fn process(&self) -> u64 {
            self.worked.get() + self.helpers.get()
        }
    }

    /// The charges for calls that each work and then wait so many nanoseconds.
    fn charges(fake: &Fake, kind: ClockKind, calls: &[(u64, u64)]) -> Vec<u64> {
        let mut stopwatch = Stopwatch::new(fake, kind);
        fake.waited.set(77_000_000);
        stopwatch.start(false);
        fake.cpu_readings.set(0);
        let charge = |&(work, wait): &(u64, u64)| {
            fake.worked.update(|worked| worked + work);
            fake.waited.update(|waited| waited + wait);
            stopwatch.lap()
        };
        calls.iter().map(charge).collect()
    }

    const PREEMPTED: [(u64, u64); 5] = [(100, 0), (200, 4_000_000), (300, 0), (1_000_000, 8_000_000), (50, 0)];

    #[test]
    fn waiting_is_taken_off_the_call_that_it_hit() {
        assert_eq!(charges(&Fake::default(), ClockKind::Cpu, &PREEMPTED), [100, 200, 300, 1_000_000, 50]);
    }

    #[test]
    fn the_wall_clock_charges_waiting_within_calls_only() {
        assert_eq!(charges(&Fake::default(), ClockKind::Wall, &PREEMPTED), [100, 4_000_200, 300, 9_000_000, 50]);
    }

    #[test]
    fn short_calls_never_read_the_cpu_clock() {
        let fake = Fake::default();
        assert_eq!(charges(&fake, ClockKind::Cpu, &[(900, 0); 1000]), [900; 1000]);
        assert_eq!(fake.cpu_readings.get(), 0);
    }

    /// Which of so many messages of one short turn have readings. Before the message `event`, `happen` is called.
    fn messages_read(count: u32, event: u32, happen: impl Fn(&Fake)) -> Vec<u32> {
        let fake = Fake::default();
        let mut stopwatch = Stopwatch::new(&fake, ClockKind::Cpu);
        let is_read = |&message: &u32| {
            stopwatch.start(true);
            if message == event {
                happen(&fake);
            }
            stopwatch.lap();
            stopwatch.finish().is_some()
        };
        (0..count).filter(is_read).skip(MESSAGES_READ_AFTER_LONG_CALL as usize).collect()
    }

    #[test]
    fn a_quick_players_clock_is_seldom_read_until_it_is_slow_or_has_threads() {
        assert_eq!(messages_read(130, 0, |_| {}), [95, 127]);
        assert_eq!(messages_read(103, 100, |fake| fake.worked.set(LONG_CALL_NS)), [95, 100, 101, 102]);
        assert_eq!(messages_read(2000, 100, |fake| fake.helpers.set(9))[1..], Vec::from_iter(127..2000));
    }

    #[test]
    fn threads_count_from_the_end_of_loading() {
        let fake = Fake::default();
        fake.helpers.set(5_000);
        let stopwatch = Stopwatch::new(&fake, ClockKind::Cpu);
        fake.worked.set(1_000_000);
        fake.helpers.set(7_000);
        assert_eq!(stopwatch.readings().other_threads, 2_000);
    }
}
