//! A command that is running: greeted, opened, and then asked for its calls.

mod batch;
mod protocol;

use std::time::Duration;

use protocol::{Declarations, Declared, Response, Version};

use super::process::{Launch, Process};
use super::watchdog::Watchdog;
use crate::agents::death::{AgentError, Death};
use crate::agents::reply::{Answer, Reply};
use crate::agents::request::Request;
use crate::agents::strategy::{StrategyInfo, StrategySetup};
use crate::config::ClockKind;
use crate::games::FaultKind;
use crate::os::process::Exit;
use crate::os::{CpuClocks, clocks, signals, system};

/// A command is weighed after using this much CPU time, in which it can fill only some megabytes.
const WEIGH_EVERY_NS: u64 = 4_000_000;

/// What a message is charged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    /// The kernel's figure for the program's CPU time.
    Kernel,
    /// The time that the host has waited.
    Wait,
    /// What the program says that its calls took, if that is no more than the wait.
    Claim,
}

pub(in crate::agents) struct RunningCommand<'a> {
    pub process: Process,
    setup: &'a StrategySetup,
    version: Version,
    /// What its CPU clock read when it was last weighed.
    weighed_at_ns: u64,
    /// This is a field only to save allocating it for each message.
    request_line: String,
}

impl<'a> RunningCommand<'a> {
    /// Starts the program just to ask for its strategies.
    pub fn list(launch: Launch) -> Result<Vec<StrategyInfo>, AgentError> {
        Process::launch(launch, |mut process| {
            let mut watchdog = Watchdog::for_loading(launch.options.ready_within);
            Ok(greet(&mut process, &mut watchdog)?.strategies)
        })
    }

    /// Starts the program, and waits until its strategy is open.
    pub fn start(launch: Launch, setup: &'a StrategySetup) -> Result<Self, AgentError> {
        Process::launch(launch, |mut process| {
            let mut watchdog = Watchdog::for_loading(launch.options.ready_within);
            let declarations = greet(&mut process, &mut watchdog)?;
            open(&mut process, &declarations, setup, &mut watchdog)?;
            process.monitor.await_leaving_core();
            process.mark_ready()?;
            let weighed_at_ns = process.cpu_ns;
            Ok(Self { process, setup, version: declarations.version, weighed_at_ns, request_line: String::new() })
        })
    }

    /// Fills `reply` with the program's answers. Their charges add up to what the whole message took.
    pub fn exchange(&mut self, request: &Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        let Some((_, first)) = request.calls().next() else { return Ok(()) };
        self.request_line.clear();
        match self.version {
            Version::OneCall => self.request_line += &protocol::request(first, self.setup),
            Version::Batches => batch::write_request(request, self.setup, &mut self.request_line),
        }
        self.request_line.push('\n');
        let mut watchdog = Watchdog::for_calls(self.setup.clock, allowed, request.count);
        self.process.output.begin_call(request.label);
        self.process.resume();

        let resumptions = signals::resumptions();
        let sent_ns = clocks::wall_ns();
        let line = self.process.ask_line(&self.request_line, protocol::name(first), &mut watchdog)?;
        let waited_ns = clocks::wall_ns() - sent_ns;
        let timing = self.timing(resumptions != signals::resumptions());
        // A program that times its calls has just read its CPU clock, which brings the host's view of it up to date.
        if timing == Timing::Kernel && self.version == Version::OneCall {
            self.process.monitor.await_leaving_core();
        }
        let cpu_ns = self.process.read_cpu_clock();

        self.read_answers(&line, request, reply).map_err(|death| self.process.kill(death))?;
        let charge_ns = match timing {
            Timing::Kernel => cpu_ns.end() - cpu_ns.start(),
            Timing::Wait => waited_ns,
            Timing::Claim => {
                let claimed_ns = reply.answers().map(|answer| answer.charged_ns).fold(0, u64::saturating_add);
                claimed_ns.min(waited_ns)
            }
        };
        reply.fit_charges_to(charge_ns);
        if cpu_ns.end() - self.weighed_at_ns >= WEIGH_EVERY_NS {
            self.weighed_at_ns = *cpu_ns.end();
            self.process.check_footprint()?;
        }
        reply.printed = self.process.output.end_call();
        Ok(())
    }

    pub fn has_exited_cleanly(&self) -> bool {
        self.process.exit == Some(Exit::SUCCESS)
    }

    fn timing(&self, was_suspended: bool) -> Timing {
        // A wait that a stop has stretched says nothing of the player, so then even the wall clock charges CPU time.
        match (self.setup.clock.kind, system().cpu_clocks()) {
            _ if was_suspended => Timing::Kernel,
            (ClockKind::Cpu, CpuClocks::Exact) => Timing::Kernel,
            (ClockKind::Cpu, CpuClocks::OwnOnly) if self.version == Version::Batches => Timing::Claim,
            _ => Timing::Wait,
        }
    }

    fn read_answers(&mut self, line: &str, request: &Request, reply: &mut Reply) -> Result<(), Death> {
        let mut calls = request.calls().map(|(_, call)| call);
        let mut push = |charged_ns, response| match response {
            Response::Done(moves) => {
                let fitting = if moves.len() <= self.setup.longest_turn() { &moves[..] } else { &[] };
                reply.push(Answer { result: moves.len() as i32, charged_ns, moves: fitting });
            }
            Response::Error(text) => {
                self.process.output.drain();
                self.process.output.add(&text);
                reply.push(Answer { charged_ns, ..Answer::ERROR });
            }
        };
        match self.version {
            Version::OneCall => {
                if let Some(call) = calls.next() {
                    push(0, protocol::answer(call, line)?);
                }
                Ok(())
            }
            Version::Batches => batch::read_answers(line, calls, push),
        }
    }
}

/// Asks which strategies the program has.
fn greet(process: &mut Process, watchdog: &mut Watchdog) -> Result<Declarations, AgentError> {
    let mut declarations = Declarations::default();
    let mut line = process.ask_line(protocol::HELLO, "hello", watchdog)?;
    loop {
        match declarations.take(&line).map_err(|death| process.kill(death))? {
            Declared::All => return Ok(declarations),
            Declared::More => {}
            // A kit starts with a line end, in case something has printed half a line.
            Declared::Nothing if line.trim().is_empty() => {}
            Declared::Nothing => process.output.add(&line),
        }
        line = process.next_line("hello", watchdog)?;
    }
}

fn open(
    process: &mut Process,
    declarations: &Declarations,
    setup: &StrategySetup,
    watchdog: &mut Watchdog,
) -> Result<(), AgentError> {
    let refusal = |cause: String| Death::new(FaultKind::Error, cause);
    let Some(info) = declarations.strategies.get(setup.strategy) else {
        return Err(process.kill(refusal("it no longer lists this strategy".into())));
    };
    let request = protocol::open(declarations.version, info, setup, process.data_path.as_deref());
    match protocol::acknowledgement("open", &process.ask_line(&request, "open", watchdog)?) {
        Ok(Response::Done(_)) => Ok(()),
        Ok(Response::Error(text)) => Err(process.kill(refusal(format!("it answered `open` with an error: {text}")))),
        Err(death) => Err(process.kill(death)),
    }
}
