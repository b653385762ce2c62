//! The audit on made-up clocks.

use super::*;

const MS: u64 = 1_000_000;
/// What a message really costs a worker, and what it is allowed.
const OVERHEAD: u64 = 9_000;
const ALLOWANCE: u64 = 50_000;

/// A worker with one core to itself, so that both clocks keep step.
struct Simulation {
    audit: TimeAudit,
    now_ns: u64,
    /// How far its own readings lag behind.
    lag_ns: u64,
    other_threads_ns: u64,
}

impl Simulation {
    fn new(kind: ClockKind, accounts: &TimeAccounts) -> Self {
        let audit = TimeAudit { system_call_ns: 1000, ..TimeAudit::new(accounts.clone(), kind, 0) };
        Self { audit, now_ns: 0, lag_ns: 0, other_threads_ns: 0 }
    }

    fn cpu() -> Self {
        Self::new(ClockKind::Cpu, &TimeAccounts::default())
    }

    /// The extra charge for a message that reports nothing of the time that it takes.
    fn message(&mut self, unreported_ns: u64) -> u64 {
        let span = self.now_ns..=self.now_ns + OVERHEAD + unreported_ns;
        self.now_ns = *span.end();
        let reading = self.now_ns - self.lag_ns;
        let claim = Claim {
            wall_ns: reading,
            process_cpu_ns: Some(reading),
            other_threads_ns: self.other_threads_ns,
            ..Claim::default()
        };
        let exchange = Exchange { claim, words: 0, cpu_ns: Some(span.clone()), wall_ns: span, was_suspended: false };
        self.audit.extra_charge(&exchange, OVERHEAD + unreported_ns)
    }

    /// The same for a quick turn, after which neither end reads the CPU clock.
    fn unread_message(&mut self, unreported_ns: u64) -> u64 {
        let wall_ns = self.now_ns..=self.now_ns + OVERHEAD;
        self.now_ns += OVERHEAD + unreported_ns;
        let exchange = Exchange { claim: Claim::default(), words: 0, cpu_ns: None, wall_ns, was_suspended: false };
        self.audit.extra_charge(&exchange, OVERHEAD)
    }

    /// The same, when the worker's clocks stand still meanwhile.
    fn message_with_frozen_clocks(&mut self, hidden_ns: u64) -> u64 {
        self.lag_ns += OVERHEAD + hidden_ns;
        self.message(hidden_ns)
    }
}

#[test]
fn pauses_of_any_length_cost_nothing_even_at_the_start() {
    for kind in [ClockKind::Cpu, ClockKind::Wall] {
        let mut worker = Simulation::new(kind, &TimeAccounts::default());
        assert!((0..PAUSES).all(|_| worker.message(5000 * MS) == 0));
        assert!((0..1000).all(|_| worker.message(0) == 0));
        assert!(!worker.audit.has_found_unreported_time);
    }
}

#[test]
fn a_machine_that_stalls_for_three_quarters_of_the_time_costs_an_honest_worker_nothing() {
    let mut worker = Simulation::cpu();
    // Stalls come in bursts of 50, and together take three times as long as the messages.
    let stall = |message: u64| if message % 10_000 >= 9950 { 600 * OVERHEAD } else { 0 };
    assert!((0..1_000_000).all(|message| worker.message(stall(message)) == 0));
}

#[test]
fn frozen_clocks_gain_nothing_from_the_first_message_that_shows_them() {
    let mut worker = Simulation::cpu();
    let charged: u64 = (0..100).map(|_| worker.message_with_frozen_clocks(2 * MS)).sum();
    assert_eq!(charged, 100 * (2 * MS + OVERHEAD));
    assert!(worker.audit.has_found_unreported_time);
}

#[test]
fn with_true_readings_a_plugin_hides_only_its_allowance_once_that_recurs() {
    for (hidden_ns, one_in) in [(100_000, 1), (MS, 1), (50 * MS, 100), (1000 * MS, 1000)] {
        let mut worker = Simulation::cpu();
        let hidden = |message: u64| if message % one_in == one_in - 1 { hidden_ns } else { 0 };
        let charged: u64 = (0..20_000).map(|message| worker.message(hidden(message))).sum();
        let gain = (0..20_000).map(hidden).sum::<u64>() - charged;
        assert_eq!(gain, 20_000 * (ALLOWANCE - OVERHEAD) + FIRST_CREDIT_NS, "{hidden_ns} ns in one of {one_in}");
    }
}

#[test]
fn time_that_is_hidden_behind_quick_turns_is_charged_at_the_next_reading() {
    for (hidden_ns, gain) in [(0, 0), (MS, 3200 * (ALLOWANCE - OVERHEAD) + FIRST_CREDIT_NS)] {
        let mut worker = Simulation::cpu();
        let charge =
            |message| if message % 32 == 31 { worker.message(hidden_ns) } else { worker.unread_message(hidden_ns) };
        assert_eq!(3200 * hidden_ns - (0..3200).map(charge).sum::<u64>(), gain);
    }
}

#[test]
fn a_new_worker_brings_no_new_credit() {
    let accounts = TimeAccounts::default();
    let charges: Vec<_> = (0..10).map(|_| Simulation::new(ClockKind::Cpu, &accounts).message(100 * MS)).collect();
    assert_eq!(charges.iter().position(|&charge| charge > 0), Some(PAUSES));
}

#[test]
fn other_threads_are_charged_by_the_cpu_clock_alone_and_are_not_taken_for_hidden_time() {
    for (kind, charge) in [(ClockKind::Cpu, MS), (ClockKind::Wall, 0)] {
        let mut worker = Simulation::new(kind, &TimeAccounts::default());
        for _ in 0..1000 {
            worker.other_threads_ns += MS;
            assert_eq!(worker.message(MS), charge);
        }
        assert!(worker.audit.uses_threads() && !worker.audit.has_found_unreported_time);
    }
}
