//! Holds a worker's figures against the kernel's, since its plugin shares its process and can falsify them.
//!
//! Two things can show that time was hidden, and a pause of the machine can imitate neither.
//!
//! - The worker's clock readings must lie between the host's own readings of the same clocks, before and after the
//!   message. A pause moves both alike. A message that fails this is charged the kernel's whole figure.
//! - The time that the worker spent outside its calls must stay within an allowance for passing messages, on average
//!   over the whole run and without its few worst messages. See [`Account`].
//!
//! Nothing here changes how games are played: it only adds to charges.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::worker::host::{Claim, Exchange};
use crate::config::ClockKind;
use crate::os::clocks;

/// Passing a message costs about as much as 8 system calls, and several times that when the caches have been emptied.
const SYSTEM_CALLS_PER_MESSAGE: u64 = 50;
const ALLOWANCE_PER_WORD_NS: u64 = 8;
/// The kernel does not count waking an idle core as queueing, so the wall clock allows this much more for a message.
pub(super) const WAKING_NS: u64 = 1_000_000;
/// A player starts with this credit, since its first messages run cold.
const FIRST_CREDIT_NS: u64 = 20_000_000;
/// So many messages of a run may take any time at all, since the machine may have been paused in them.
const PAUSES: usize = 8;
/// Two cores may read one clock this differently.
const CLOCK_SKEW_NS: u64 = 1_000_000;
/// Less than this from other threads is within the error of reading two clocks.
const LEAST_THREAD_NS: u64 = 20_000;

/// A player's accounts for a whole run. All of its workers share them, so a new worker brings no new credit.
#[derive(Clone, Default)]
pub(crate) struct TimeAccounts(Arc<Mutex<Accounts>>);

#[derive(Default)]
struct Accounts {
    cpu: Account,
    /// Only the wall clock charges for waiting.
    waiting: Account,
}

/// The time that messages have taken outside their calls, against what they were allowed.
struct Account {
    credit_ns: u64,
    /// The largest excesses so far, which are taken for pauses. `None` once the rest have used up the credit too.
    pauses_ns: Option<[u64; PAUSES]>,
}

impl Default for Account {
    fn default() -> Self {
        Self { credit_ns: FIRST_CREDIT_NS, pauses_ns: Some([0; PAUSES]) }
    }
}

impl Account {
    /// Enters one message, and returns what must be charged.
    fn enter(&mut self, unreported_ns: u64, allowance_ns: u64) -> u64 {
        let Some(mut excess_ns) = unreported_ns.checked_sub(allowance_ns) else {
            self.credit_ns += allowance_ns - unreported_ns;
            return 0;
        };
        let least_pause = self.pauses_ns.iter_mut().flatten().min();
        if let Some(least_pause) = least_pause.filter(|least| **least < excess_ns) {
            std::mem::swap(least_pause, &mut excess_ns);
        }
        if excess_ns <= self.credit_ns {
            self.credit_ns -= excess_ns;
            return 0;
        }
        // The excess recurs, so the earlier excesses were not pauses either.
        let set_aside_ns: u64 = self.pauses_ns.take().into_iter().flatten().sum();
        set_aside_ns + excess_ns - std::mem::take(&mut self.credit_ns)
    }
}

/// The audit of one worker.
pub(super) struct TimeAudit {
    accounts: TimeAccounts,
    kind: ClockKind,
    /// What one system call costs here, which is the unit of the allowance.
    system_call_ns: u64,
    /// The reading of the worker's CPU clock up to which it has been audited.
    audited_ns: u64,
    /// The most that the worker has reported of its other threads.
    other_threads_ns: u64,
    /// What the calls claimed, and what was allowed, in the quick messages since that reading.
    deferred_calls_ns: u64,
    deferred_allowance_ns: u64,
    pub has_found_unreported_time: bool,
}

impl TimeAudit {
    /// `cpu_ns` is the kernel's figure for the worker once it has loaded.
    pub fn new(accounts: TimeAccounts, kind: ClockKind, cpu_ns: u64) -> Self {
        static SYSTEM_CALL_NS: LazyLock<u64> = LazyLock::new(|| {
            let gap = |_| {
                let before = clocks::thread_cpu_ns();
                clocks::thread_cpu_ns() - before
            };
            (0..20).map(gap).min().unwrap_or(0).max(800)
        });
        Self {
            accounts,
            kind,
            system_call_ns: *SYSTEM_CALL_NS,
            audited_ns: cpu_ns,
            other_threads_ns: 0,
            deferred_calls_ns: 0,
            deferred_allowance_ns: 0,
            has_found_unreported_time: false,
        }
    }

    pub fn uses_threads(&self) -> bool {
        self.other_threads_ns > 0
    }

    /// What to charge for a message beyond its calls' own figures. `waiting_ns` is how much of the host's wait the
    /// worker surely spent on the message, and counts only under the wall clock.
    pub fn extra_charge(&mut self, exchange: &Exchange, waiting_ns: u64) -> u64 {
        let Exchange { claim, cpu_ns, wall_ns, .. } = exchange;
        self.deferred_calls_ns += claim.calls_ns;
        self.deferred_allowance_ns += self.allowance(exchange);
        let Some(cpu_ns) = cpu_ns else { return 0 };
        let calls_ns = std::mem::take(&mut self.deferred_calls_ns);
        let allowance_ns = std::mem::take(&mut self.deferred_allowance_ns);
        let is_credible =
            is_within(claim.wall_ns, wall_ns) && claim.process_cpu_ns.is_none_or(|reading| is_within(reading, cpu_ns));
        // The worker's reading is from the same moment as its other figures, and the host's may be later.
        let reading_ns = claim.process_cpu_ns.filter(|_| is_credible).unwrap_or(*cpu_ns.end());
        let used_ns = reading_ns.saturating_sub(self.audited_ns);
        self.audited_ns += used_ns;
        let threads_ns = self.new_thread_time(claim, *cpu_ns.end());

        let is_wall = self.kind == ClockKind::Wall;
        // Under the wall clock, threads may use more CPU time than passes.
        let audited_ns = if is_wall && self.uses_threads() { 0 } else { used_ns };
        let unreported_cpu_ns = audited_ns.saturating_sub(calls_ns + threads_ns);
        let unreported_wait_ns = if is_wall { waiting_ns.saturating_sub(claim.calls_ns) } else { 0 };
        let hidden_ns = if is_credible {
            let mut accounts = self.accounts.0.lock().unwrap_or_else(PoisonError::into_inner);
            let hidden_wait_ns = accounts.waiting.enter(unreported_wait_ns, allowance_ns + WAKING_NS);
            accounts.cpu.enter(unreported_cpu_ns, allowance_ns).max(hidden_wait_ns)
        } else {
            unreported_cpu_ns.max(unreported_wait_ns)
        };
        self.has_found_unreported_time |= hidden_ns > 0;
        hidden_ns + if is_wall { 0 } else { threads_ns }
    }

    /// What to charge for a message's other threads, where the worker has to be taken at its word.
    pub fn unaudited_charge(&mut self, claim: &Claim) -> u64 {
        // Even a false figure must leave room for the sums that it goes into.
        let threads_ns = self.new_thread_time(claim, u64::MAX >> 8);
        if self.kind == ClockKind::Wall { 0 } else { threads_ns }
    }

    /// What other threads have used since the last message. They cannot have used more than `most_ns` in all.
    fn new_thread_time(&mut self, claim: &Claim, most_ns: u64) -> u64 {
        let total_ns = if claim.other_threads_ns > LEAST_THREAD_NS { claim.other_threads_ns.min(most_ns) } else { 0 };
        let new_ns = total_ns.saturating_sub(self.other_threads_ns);
        self.other_threads_ns += new_ns;
        new_ns
    }

    fn allowance(&self, exchange: &Exchange) -> u64 {
        let system_calls = SYSTEM_CALLS_PER_MESSAGE + 2 * exchange.claim.long_calls;
        self.system_call_ns * system_calls + ALLOWANCE_PER_WORD_NS * exchange.words as u64
    }
}

/// Whether a worker's reading of a clock lies between the host's.
fn is_within(reading: u64, span: &RangeInclusive<u64>) -> bool {
    (span.start().saturating_sub(CLOCK_SKEW_NS)..=span.end() + CLOCK_SKEW_NS).contains(&reading)
}

#[cfg(test)]
mod tests;
