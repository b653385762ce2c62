//! Starting a worker's process, as far as its plugin is loaded.

use std::io;
use std::time::Instant;

use super::Process;
use crate::agents::death::{Accident, AgentError, Death};
use crate::agents::strategy::{StrategyInfo, StrategySetup};
use crate::agents::wire::{self, Inbox, Outbox};
use crate::agents::worker::host::options::WorkerOptions;
use crate::agents::worker::host::output::Output;
use crate::agents::worker::host::plugin::Plugin;
use crate::agents::worker::host::watchdog::Watchdog;
use crate::agents::worker::host::{roles, threads};
use crate::agents::worker::messages::{Hello, LibrarySetup, Loaded, WorkerProgram, WorkerSetup};
use crate::config::Isolation;
use crate::error::Error;
use crate::games::FaultKind;
use crate::input::Snapshot;
use crate::os::files::Inheritable;
use crate::os::process::ProcessId;
use crate::os::{CancelToken, Monitor, ProcessMonitor, pipes};

const MAX_JSON_WORDS: usize = 1 << 20;

/// What a worker is started with.
#[derive(Clone, Copy)]
pub(in crate::agents) struct Launch<'a> {
    pub plugin: &'a Plugin,
    pub options: &'a WorkerOptions,
    pub data: Option<&'a Snapshot>,
    pub strategy: Option<&'a StrategySetup>,
    pub cancel: &'a CancelToken,
}

impl Plugin {
    /// Has a worker load the plugin and list its strategies.
    pub fn strategies(&self, options: &WorkerOptions) -> Result<Vec<StrategyInfo>, AgentError> {
        let (_, mut strategies) = Process::load(Launch {
            plugin: self,
            options,
            data: None,
            strategy: None,
            cancel: &CancelToken::default(),
        })?;
        for entry in strategies.iter_mut().filter(|strategy| strategy.classic) {
            entry.name = self.short_name();
        }
        Ok(strategies)
    }
}

impl Process {
    /// Starts a worker and has it load the plugin: to open a strategy if one is given, and otherwise to list them all.
    /// A worker that an accident ends meanwhile is started again, a few times.
    pub fn load(launch: Launch) -> Result<(Self, Vec<StrategyInfo>), AgentError> {
        let mut accidents = 0;
        loop {
            match Self::load_once(launch) {
                Err(AgentError::Died(death)) if death.accident.is_some_and(|it| accidents < it.retries()) => {
                    accidents += 1;
                }
                loaded => return loaded,
            }
        }
    }

    fn load_once(launch: Launch) -> Result<(Self, Vec<StrategyInfo>), AgentError> {
        let Launch { plugin, options, .. } = launch;
        options.check_size(plugin.static_bytes())?;
        let (mut process, hello) = Self::start(launch)?;
        if let Some(player) = ProcessId::new(hello.pid) {
            process.monitor = ProcessMonitor::new(player);
        }
        let is_confined = options.isolation == Isolation::Sandbox && hello.missing_protections.is_empty();
        process.cannot_kill_itself = is_confined && !plugin.may_set_timers();
        process.missing_protections = hello.missing_protections;
        let loaded: Loaded = process.ask_json(None)?;
        process.check_footprint()?;
        match loaded {
            Ok(strategies) => Ok((process, strategies)),
            Err(cause) => Err(process.kill(Death::new(FaultKind::Error, cause))),
        }
    }

    /// Starts a worker as far as its first message. No plugin has run by then, so none is to blame for a failure.
    fn start(launch: Launch) -> Result<(Self, Hello), AgentError> {
        let failed = |cause: String| AgentError::Host(Error::Failed(format!("cannot start a worker: {cause}")));
        threads::await_room(launch.cancel)?;
        let (mut process, mut setup) = Self::spawn(launch).map_err(|error| {
            let death = Death::new(FaultKind::Error, format!("the system refused a new process: {error}"));
            match error.kind() {
                io::ErrorKind::WouldBlock => AgentError::Died(Death { accident: Some(Accident::NoThreads), ..death }),
                _ => failed(error.to_string()),
            }
        })?;
        match process.ask_json(Some(&mut setup)) {
            Ok(hello) => Ok((process, hello)),
            Err(AgentError::Died(death)) if death.accident.is_none() => Err(failed(death.detail())),
            Err(error) => Err(error),
        }
    }

    /// Returns the process, and the first message to send it.
    fn spawn(launch: Launch) -> io::Result<(Self, Outbox)> {
        let Launch { plugin, options, data, strategy, cancel } = launch;
        let library = plugin.snapshot.as_ref().map(Snapshot::inheritable).transpose()?;
        let data = data.map(Snapshot::inheritable).transpose()?;
        let program = match plugin.command() {
            Some(command) => WorkerProgram::Command(command.clone()),
            None => WorkerProgram::Library(LibrarySetup {
                snapshot: library.as_ref().map(Inheritable::descriptor),
                binds_itself: plugin.can_bind_itself(),
                may_set_timers: plugin.may_set_timers(),
                dependencies: plugin.dependencies.iter().map(Into::into).collect(),
            }),
        };
        let advice_if_blocked = match program {
            WorkerProgram::Command(_) => "; a command must flush standard output after each answer",
            WorkerProgram::Library(_) => "",
        };
        let setup = Outbox::json(&WorkerSetup {
            isolation: options.isolation,
            memory_bytes: options.memory_bytes(),
            program,
            data: data.as_ref().map(Inheritable::descriptor),
            strategy: strategy.cloned(),
        })?;
        let mut child = roles::command(plugin, options.isolation)?.spawn()?;
        let requests = child.stdin.take().expect("a worker's input is piped");
        let replies = child.stdout.take().expect("a worker's output is piped");
        let output = child.stderr.take().expect("a worker's errors are piped");
        pipes::set_nonblocking(&requests)?;
        pipes::set_nonblocking(&replies)?;
        pipes::set_nonblocking(&output)?;
        let process = Self {
            monitor: ProcessMonitor::new(ProcessId::of(&child)),
            child,
            plugin_name: plugin.short_name(),
            options: options.clone(),
            output: Output::new(output, options.echo_as.clone()),
            missing_protections: Vec::new(),
            advice_if_blocked,
            cannot_kill_itself: false,
            asked_ns: 0,
            cancel: cancel.clone(),
            requests: Some(requests),
            replies,
            inbox: Inbox::default(),
            serial: 0,
            footprint_checked: Instant::now(),
        };
        Ok((process, setup))
    }

    fn ask_json<T: serde::de::DeserializeOwned>(&mut self, request: Option<&mut Outbox>) -> Result<T, AgentError> {
        self.wait(request.map_or(&[], |outbox| outbox.seal(0)), Watchdog::for_loading(), 0, MAX_JSON_WORDS)?;
        self.read_reply(wire::json)
    }
}
