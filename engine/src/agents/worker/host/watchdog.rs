//! Decides when a silent worker has had all the time that it may.

use std::time::Duration;

use crate::agents::worker::child::MAX_BATCH_NS;
use crate::config::{Clock, ClockKind};
use crate::os::Activity;
use crate::words::time;

/// Under the CPU clock a call may stay blocked for the game's limit and this much more.
const BLOCKED_GRACE: Duration = Duration::from_secs(2);
/// The kernel's figure includes passing the message. A call that is only just late is caught when it returns.
const CPU_GRACE: Duration = Duration::from_millis(10);
/// The host's wait includes queueing for a core before and after the call.
const WALL_GRACE: Duration = Duration::from_millis(500);
const OBSERVE_EVERY: Duration = Duration::from_millis(50);

/// What the host sees of a silent worker at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Observation {
    /// The time since the last observation, or zero if the host was stopped meanwhile.
    pub passed: Duration,
    /// The CPU time since the last reply.
    pub cpu: Duration,
    pub activity: Activity,
}

/// A wait that has gone on too long.
#[derive(Debug, PartialEq)]
pub(super) struct Overdue {
    pub cause: String,
    pub charged: Duration,
}

/// What a worker is being waited for.
#[derive(Clone, Copy, Debug)]
enum Task {
    Loading,
    Building,
    Calls(Clock),
}

#[derive(Debug)]
pub(super) struct Watchdog {
    task: Task,
    allowed: Duration,
    waited: Duration,
    blocked: Duration,
}

impl Watchdog {
    pub fn for_loading(allowed: Duration) -> Self {
        Self { task: Task::Loading, allowed, waited: Duration::ZERO, blocked: Duration::ZERO }
    }

    pub fn for_building(allowed: Duration) -> Self {
        Self { task: Task::Building, ..Self::for_loading(allowed) }
    }

    /// `allowed` is the time for any one of the `calls`.
    pub fn for_calls(clock: Clock, allowed: Duration, calls: usize) -> Self {
        let earlier_calls = Duration::from_nanos(if calls > 1 { MAX_BATCH_NS } else { 0 });
        Self { task: Task::Calls(clock), ..Self::for_loading(allowed + earlier_calls) }
    }

    /// How long to wait before the next observation.
    pub fn interval(&self) -> Duration {
        OBSERVE_EVERY.min(self.allowed + CPU_GRACE)
    }

    pub fn check(&mut self, observation: Observation) -> Result<(), Overdue> {
        // An observation that comes late, because the whole machine was frozen, vouches only for its usual span.
        let passed = observation.passed.min(4 * OBSERVE_EVERY);
        self.waited += passed;
        // Blocked spans add up, so that waking now and then does not put the verdict off for ever. The host continues
        // a stopped worker at each observation, so only one that keeps stopping itself adds up much.
        if observation.activity != Activity::Runnable {
            self.blocked += passed;
        }
        let overdue = |cause, charged| Err(Overdue { cause, charged });
        let late = |clock: Clock| format!("it was still thinking past the limit of {} (`limit_ms`)", time(clock.limit));
        let clock = match self.task {
            Task::Loading if observation.cpu + self.blocked > self.allowed => {
                let cause =
                    format!("loading and `open` took more than the limit of {} (`open_ms`)", time(self.allowed));
                return overdue(cause, Duration::ZERO);
            }
            Task::Building if self.waited > self.allowed => {
                let cause = format!("its build took more than the limit of {} (`build_ms`)", time(self.allowed));
                return overdue(cause, Duration::ZERO);
            }
            Task::Loading | Task::Building => return Ok(()),
            Task::Calls(clock) => clock,
        };
        match clock.kind {
            ClockKind::Wall if self.waited > self.allowed + WALL_GRACE => overdue(late(clock), self.waited),
            ClockKind::Cpu if observation.cpu > self.allowed + CPU_GRACE => overdue(late(clock), observation.cpu),
            ClockKind::Cpu if self.blocked <= clock.limit + BLOCKED_GRACE => Ok(()),
            ClockKind::Cpu if observation.activity == Activity::Unknown => {
                let cause = format!(
                    "it was still thinking, or blocked, long past the limit of {} (`limit_ms`)",
                    time(clock.limit)
                );
                overdue(cause, self.allowed)
            }
            ClockKind::Cpu => overdue(
                format!("it stayed blocked for {} without answering", time(clock.limit + BLOCKED_GRACE)),
                observation.cpu,
            ),
            ClockKind::Wall => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_millis(400);

    fn watchdog(kind: ClockKind) -> Watchdog {
        Watchdog::for_calls(Clock { kind, penalty_percent_per_ms: 1.0, limit: LIMIT }, LIMIT, 1)
    }

    /// The milliseconds until the verdict on a worker that gets this share of a core, or `None` within an hour.
    fn verdict_ms(mut watchdog: Watchdog, share: f64, activity: impl Fn(u32) -> Activity) -> Option<u32> {
        let observation =
            |n| Observation { passed: OBSERVE_EVERY, cpu: (OBSERVE_EVERY * n).mul_f64(share), activity: activity(n) };
        (1..72_000).find(|&n| watchdog.check(observation(n)).is_err()).map(|n| n * 50)
    }

    #[test]
    fn a_spinning_worker_is_stopped_at_its_cpu_limit_however_busy_the_machine() {
        assert_eq!(verdict_ms(watchdog(ClockKind::Cpu), 1.0, |_| Activity::Runnable), Some(450));
        assert_eq!(verdict_ms(watchdog(ClockKind::Cpu), 0.125, |_| Activity::Runnable), Some(3300));
    }

    #[test]
    fn waiting_for_a_core_never_forfeits() {
        assert_eq!(verdict_ms(watchdog(ClockKind::Cpu), 0.0, |_| Activity::Runnable), None);
        assert_eq!(verdict_ms(Watchdog::for_loading(Duration::from_secs(10)), 0.0, |_| Activity::Runnable), None);
    }

    #[test]
    fn a_blocked_worker_gets_the_limit_and_two_seconds_even_if_it_stirs() {
        assert_eq!(verdict_ms(watchdog(ClockKind::Cpu), 0.0, |_| Activity::Blocked), Some(2450));
        let stirring = |n| if n % 2 == 0 { Activity::Blocked } else { Activity::Runnable };
        assert_eq!(verdict_ms(watchdog(ClockKind::Cpu), 0.0, stirring), Some(4900));
    }

    #[test]
    fn an_hour_frozen_is_not_held_against_a_worker() {
        let frozen =
            Observation { passed: Duration::from_secs(3600), cpu: Duration::ZERO, activity: Activity::Stopped };
        assert_eq!(watchdog(ClockKind::Cpu).check(frozen), Ok(()));
        assert_eq!(watchdog(ClockKind::Wall).check(frozen), Ok(()));
    }

    #[test]
    fn the_wall_clock_counts_sleep_and_so_does_loading() {
        assert_eq!(verdict_ms(watchdog(ClockKind::Wall), 0.0, |_| Activity::Blocked), Some(950));
        assert_eq!(
            verdict_ms(Watchdog::for_loading(Duration::from_secs(10)), 0.0, |_| Activity::Blocked),
            Some(10_050)
        );
    }
}
