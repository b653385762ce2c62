//! Holds a worker's own figures against the kernel's, since its plugin can overwrite them.
//!
//! The kernel's figure also covers reading requests and writing replies, which players do not pay for. So each message
//! has an allowance, and whatever neither that nor the worker's claim explains is charged. A worker that keeps
//! having unexplained time loses the allowance for as long as that goes on.

use std::sync::LazyLock;

use super::worker::host::Claim;
use crate::os::clocks;

/// Unused allowance is kept up to here, to absorb an interrupt or a page fault outside the calls.
const MAX_CREDIT_NS: u64 = 100_000;
/// A message costs some eight, and five times as many when other processes have emptied the caches.
const SYSTEM_CALLS_PER_MESSAGE: u64 = 50;
const ALLOWANCE_PER_WORD_NS: u64 = 8;
/// A busy machine can stall an honest worker for milliseconds, but seldom. So one message adds at most this much to the
/// suspicion, each takes a little off, and it takes many close together to reach distrust.
const MAX_EVIDENCE_NS: u64 = 250_000;
/// A slight excess is charged, but is no evidence: a slow machine can cause one in every message.
const SLIGHT_NS: u64 = 20_000;
const FORGIVEN_PER_MESSAGE_NS: u64 = 500;
const DISTRUST_FROM_NS: u64 = 10 * MAX_EVIDENCE_NS;
/// Less than this from other threads is within the error of reading two clocks.
const THREADS_SHOW_NS: u64 = 20_000;

#[derive(Debug, Default)]
pub(super) struct TimeAudit {
    /// What one system call costs here, which is the unit of the allowance.
    system_call_ns: u64,
    credit_ns: u64,
    threads: bool,
    /// The most that the worker has reported of its other threads.
    other_threads_ns: u64,
    observed_ns: u64,
    unexplained_ns: u64,
    suspicion_ns: u64,
}

impl TimeAudit {
    pub fn for_this_machine() -> Self {
        static SYSTEM_CALL_NS: LazyLock<u64> = LazyLock::new(|| {
            let gap = |_| {
                let before = clocks::thread_cpu_ns();
                clocks::thread_cpu_ns() - before
            };
            (0..20).map(gap).min().unwrap_or(0)
        });
        Self::new(*SYSTEM_CALL_NS)
    }

    fn new(system_call_ns: u64) -> Self {
        Self { system_call_ns: system_call_ns.max(800), credit_ns: MAX_CREDIT_NS, ..Self::default() }
    }

    pub fn uses_threads(&self) -> bool {
        self.threads
    }

    pub fn is_distrusted(&self) -> bool {
        self.suspicion_ns >= DISTRUST_FROM_NS
    }

    /// What to charge beyond the calls' own figures, given the CPU time of all threads since the last message.
    pub fn settle_cpu(&mut self, claim: &Claim, words: usize, cpu_ns: u64) -> u64 {
        self.threads |= claim.other_threads_ns > THREADS_SHOW_NS;
        let total = if self.threads { claim.other_threads_ns.min(self.observed_ns + cpu_ns) } else { 0 };
        let new = total.saturating_sub(self.other_threads_ns);
        self.other_threads_ns += new;
        // The host often sees a running thread's time one message before the worker can report it. That time has been
        // charged already, and is now explained.
        let charged_early = new.min(self.unexplained_ns);
        self.unexplained_ns -= charged_early;
        self.suspicion_ns = self.suspicion_ns.saturating_sub(charged_early.min(MAX_EVIDENCE_NS));
        let owed = new - charged_early;
        owed + self.audit(claim, words, claim.calls_ns + owed, cpu_ns)
    }

    /// The same under the wall clock, given how long the worker surely took, and how much of that it was on a core.
    pub fn settle_wall(&mut self, claim: &Claim, words: usize, busy_ns: u64, cpu_ns: u64) -> u64 {
        self.threads |= claim.other_threads_ns > THREADS_SHOW_NS;
        self.audit(claim, words, claim.calls_ns, if self.threads { busy_ns } else { busy_ns.max(cpu_ns) })
    }

    fn audit(&mut self, claim: &Claim, words: usize, claimed_ns: u64, observed_ns: u64) -> u64 {
        let allowance = self.system_call_ns * (SYSTEM_CALLS_PER_MESSAGE + 2 * claim.long_calls)
            + ALLOWANCE_PER_WORD_NS * words as u64;
        let explained = claimed_ns + allowance + self.credit_ns;
        self.credit_ns = explained.saturating_sub(observed_ns).min(MAX_CREDIT_NS);
        let unexplained = observed_ns.saturating_sub(explained);

        self.observed_ns += observed_ns;
        self.unexplained_ns += unexplained;
        let suspicion = self.suspicion_ns + unexplained.saturating_sub(SLIGHT_NS).min(MAX_EVIDENCE_NS);
        self.suspicion_ns =
            suspicion.saturating_sub(FORGIVEN_PER_MESSAGE_NS).min(DISTRUST_FROM_NS + 2 * MAX_EVIDENCE_NS);
        if self.is_distrusted() { observed_ns.saturating_sub(claimed_ns) } else { unexplained }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: u64 = 1_000_000;
    /// What a message really costs a worker.
    const OVERHEAD: u64 = 9_000;

    fn claim(calls_ns: u64, other_threads_ns: u64) -> Claim {
        Claim { calls_ns, other_threads_ns, ..Claim::default() }
    }

    #[test]
    fn an_honest_worker_pays_nothing_for_its_messages() {
        let mut audit = TimeAudit::new(1000);
        assert!((0..1000).all(|_| audit.settle_cpu(&claim(500, 0), 10, 500 + OVERHEAD) == 0));
    }

    #[test]
    fn hidden_time_is_charged_at_once_and_soon_in_full() {
        let mut audit = TimeAudit::new(1000);
        let extras: Vec<_> = (0..12).map(|_| audit.settle_cpu(&claim(0, 0), 10, MS + OVERHEAD)).collect();
        assert!(extras[..10].iter().all(|&extra| extra > MS * 85 / 100), "{extras:?}");
        assert_eq!(extras[10..], [MS + OVERHEAD; 2]);
        assert!(audit.is_distrusted());
    }

    #[test]
    fn allowance_cannot_be_saved_up() {
        let mut audit = TimeAudit::new(1000);
        (0..10_000).for_each(|_| _ = audit.settle_cpu(&claim(0, 0), 10, OVERHEAD));
        assert!(audit.settle_cpu(&claim(0, 0), 10, 5 * MS) > 5 * MS - 2 * MAX_CREDIT_NS);
    }

    #[test]
    fn rare_spikes_do_not_cost_a_worker_its_trust() {
        let mut audit = TimeAudit::new(1000);
        for message in 0..100_000 {
            audit.settle_cpu(&claim(500, 0), 10, if message % 2000 == 0 { 2 * MS } else { OVERHEAD });
        }
        assert!(!audit.is_distrusted());
    }

    #[test]
    fn a_few_long_stalls_at_the_start_do_not_cost_a_worker_its_trust() {
        let mut audit = TimeAudit::new(1000);
        (0..5).for_each(|_| _ = audit.settle_cpu(&claim(500, 0), 10, 30 * MS));
        assert_eq!(audit.settle_cpu(&claim(500, 0), 10, OVERHEAD), 0);
    }

    #[test]
    fn messages_that_are_always_a_little_dear_do_not_cost_a_worker_its_trust() {
        let mut audit = TimeAudit::new(1000);
        (0..100_000).for_each(|_| _ = audit.settle_cpu(&claim(500, 0), 10, 65_000));
        assert!(!audit.is_distrusted());
    }

    #[test]
    fn trust_comes_back_once_the_figures_agree_again() {
        let mut audit = TimeAudit::new(1000);
        (0..500).for_each(|_| _ = audit.settle_cpu(&claim(0, 0), 10, MS));
        let paying = (0..5000).filter(|_| audit.settle_cpu(&claim(0, 0), 10, OVERHEAD) > 0).count();
        assert_eq!(paying, 1000);
    }

    #[test]
    fn other_threads_are_charged_once_whoever_sees_them_first() {
        let mut audit = TimeAudit::new(1000);
        let first = audit.settle_cpu(&claim(0, 2 * MS), 10, 2 * MS + OVERHEAD);
        let early = audit.settle_cpu(&claim(0, 2 * MS), 10, 4 * MS + OVERHEAD);
        let late = audit.settle_cpu(&claim(0, 6 * MS), 10, OVERHEAD);
        assert_eq!(first, 2 * MS);
        assert!((4 * MS - 2 * MAX_CREDIT_NS..=4 * MS).contains(&(early + late)), "{early} and {late}");
        assert!(audit.uses_threads());
    }

    #[test]
    fn a_thread_that_the_host_always_sees_first_costs_no_trust() {
        let mut audit = TimeAudit::new(1000);
        for game in 0..100 {
            let early = audit.settle_cpu(&claim(0, game * 2 * MS), 10, 2 * MS + OVERHEAD);
            let late = audit.settle_cpu(&claim(0, (game + 1) * 2 * MS), 10, OVERHEAD);
            assert_eq!(early + late, 2 * MS);
        }
        assert!(!audit.is_distrusted());
    }

    #[test]
    fn the_wall_clock_charges_hidden_waiting_but_not_other_threads() {
        let mut audit = TimeAudit::new(1000);
        assert_eq!(audit.settle_wall(&claim(MS, 8 * MS), 10, 0, 9 * MS), 0);
        assert!(audit.settle_wall(&claim(0, 8 * MS), 10, 5 * MS, 0) > 4 * MS);
    }
}
