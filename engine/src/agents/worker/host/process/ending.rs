//! The end of a worker's process, whether it dies, is killed or is no longer needed.

use std::time::{Duration, Instant};

use super::{Awaited, Process};
use crate::agents::death::{Accident, AgentError, Death};
use crate::agents::wire::Inbox;
use crate::agents::worker::host::{cause_of_death, threads};
use crate::games::FaultKind;
use crate::os::keeper;
use crate::os::process::Exit;

/// How long `close` may take.
const CLOSING_LIMIT: Duration = Duration::from_millis(200);
/// A worker whose pipe has closed is given this long to finish exiting.
const EXITING_LIMIT: Duration = Duration::from_secs(5);

impl Process {
    /// Whether other processes may have left the worker without threads since it was last asked for anything.
    pub fn may_lack_threads(&self) -> bool {
        threads::have_run_out_since(self.asked_ns)
    }

    /// Finds out how a worker whose pipe has closed has died. It must not be killed first, as that would look the same
    /// as a kill from outside.
    pub(super) fn await_exit(&mut self, awaited: Awaited) -> Death {
        let started = Instant::now();
        while let Ok(None) = self.child.try_wait() {
            let has_given_up = started.elapsed() > EXITING_LIMIT || self.cancel.is_cancelled();
            let cause = match awaited {
                Awaited::Frame { .. } if has_given_up => "it closed its pipe to the host".into(),
                Awaited::Line { asked } if has_given_up || self.waits_for_input() => {
                    format!("it closed its standard output before it answered `{asked}`")
                }
                _ => {
                    // It may be blocked on its full output pipe.
                    self.output.drain();
                    std::thread::sleep(Duration::from_micros(200));
                    continue;
                }
            };
            return Death::new(FaultKind::Crash, cause);
        }
        let exit = self.end();
        self.exit = Some(exit);
        let output = self.output.of_request();
        let death = match awaited {
            Awaited::Frame { .. } => cause_of_death::of_exit(exit, &output),
            Awaited::Line { asked } => cause_of_death::of_command_exit(exit, asked, &output, self.options.memory_mb),
        };
        if exit == Exit::KILLED && self.cannot_kill_itself {
            Death { accident: Some(Accident::Killed), ..death }
        } else {
            death
        }
    }

    /// Ends a worker that has failed, and notes if a lack of threads may be the cause.
    pub fn kill(&mut self, mut death: Death) -> AgentError {
        if death.accident.is_none() && self.may_lack_threads() {
            // A worker that has taken the threads itself gets no excuse.
            match threads::check(self.monitor.footprint().unwrap_or_default().threads, &self.plugin_name) {
                Ok(()) => death.accident = Some(Accident::NoThreads),
                Err(too_many) => death = too_many,
            }
        }
        self.end_with(death)
    }

    /// Ends the worker, and adds its last output to the death. After a cancellation, no death counts against it.
    pub(super) fn end_with(&mut self, death: Death) -> AgentError {
        self.end();
        let printed = self.output.end_call();
        match self.cancel.check() {
            Ok(()) => AgentError::Died(Death { output: self.output.last_lines(), printed, ..death }),
            Err(interrupted) => interrupted.into(),
        }
    }

    /// Kills and reaps the process. One that is already exiting keeps the status that it chose.
    pub(super) fn end(&mut self) -> Exit {
        if let Ok(None) = self.child.try_wait() {
            if self.has_keeper {
                keeper::stop(&self.child);
            } else {
                let _ = self.child.kill();
            }
        }
        self.child.wait().map_or(Exit::KILLED, Exit::from)
    }
}

impl Drop for Process {
    /// Hangs up, and gives the plugin a moment to `close`.
    fn drop(&mut self) {
        self.requests = None;
        self.monitor.set_stopped(false);
        let deadline = Instant::now() + CLOSING_LIMIT;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.inbox = Inbox::default();
            if !self.transfer(&mut &[][..], left) {
                break;
            }
        }
        self.end();
    }
}
