//! Starting a worker's process, as far as its first message.

use std::io;
use std::time::{Duration, Instant};

use super::Process;
use crate::agents::death::{Accident, AgentError, Death};
use crate::agents::strategy::StrategySetup;
use crate::agents::wire::{self, Inbox, Outbox};
use crate::agents::worker::host::options::WorkerOptions;
use crate::agents::worker::host::output::Output;
use crate::agents::worker::host::plugin::Plugin;
use crate::agents::worker::host::scratch::Scratch;
use crate::agents::worker::host::watchdog::Watchdog;
use crate::agents::worker::host::{roles, threads};
use crate::agents::worker::messages::{Hello, WorkerFolder, WorkerProgram, WorkerSetup};
use crate::config::Isolation;
use crate::error::Error;
use crate::games::FaultKind;
use crate::input::{PassedSnapshot, Snapshot};
use crate::os::files;
use crate::os::keeper::KeeperDuties;
use crate::os::process::{self, ProcessId};
use crate::os::{CancelToken, CpuClocks, Footprint, Gap, pipes, system};

/// The engine's own share of starting a worker does not count against a player's `open_ms`.
const STARTING_LIMIT: Duration = Duration::from_secs(60);
const MAX_HELLO_WORDS: usize = 1024;

/// What a worker is started with.
#[derive(Clone, Copy)]
pub(in crate::agents) struct Launch<'a> {
    pub plugin: &'a Plugin,
    pub options: &'a WorkerOptions,
    pub data: Option<&'a Snapshot>,
    pub strategy: Option<&'a StrategySetup>,
    pub cancel: &'a CancelToken,
}

impl Process {
    /// Starts a worker, and lets `load` get it ready. One that an accident ends meanwhile is started again, a few times.
    pub fn launch<T>(launch: Launch, load: impl Fn(Self) -> Result<T, AgentError>) -> Result<T, AgentError> {
        launch.options.check_size(launch.plugin.static_bytes())?;
        let mut accidents = 0;
        loop {
            match Self::start(launch).and_then(&load) {
                Err(AgentError::Died(Death { accident: Some(accident), .. })) if accidents < accident.retries() => {
                    accidents += 1;
                }
                loaded => return loaded,
            }
        }
    }

    /// Starts a worker and waits for its first message. No plugin has run by then, so none is to blame for a failure.
    fn start(launch: Launch) -> Result<Self, AgentError> {
        let failed = |cause: String| AgentError::Host(Error::Failed(format!("cannot start a worker: {cause}")));
        threads::await_room(launch.cancel)?;
        let (mut process, mut setup) = Self::spawn(launch).map_err(|error| {
            let death = Death::new(FaultKind::Error, format!("the system refused a new process: {error}"));
            match error.kind() {
                io::ErrorKind::WouldBlock => AgentError::Died(Death { accident: Some(Accident::NoThreads), ..death }),
                _ => failed(error.to_string()),
            }
        })?;
        let asked = process.ask(&mut setup, Watchdog::for_loading(STARTING_LIMIT), MAX_HELLO_WORDS);
        let hello: Hello = match asked.and_then(|()| process.read_reply(wire::json)) {
            Err(AgentError::Died(death)) if death.accident.is_none() => return Err(failed(death.detail())),
            hello => hello?,
        };
        if let Some(player) = ProcessId::new(hello.pid) {
            process.player_id = player;
            process.monitor = system().monitor(player);
        }
        let is_confined = launch.options.isolation == Isolation::Sandbox
            && !hello.gaps.iter().any(|gap| Gap::IN_SANDBOX.contains(gap));
        process.cannot_kill_itself = is_confined && !launch.plugin.may_set_timers();
        process.gaps = hello.gaps;
        Ok(process)
    }

    /// Returns the process, and the first message to send it.
    fn spawn(launch: Launch) -> io::Result<(Self, Outbox)> {
        let Launch { plugin, options, data, strategy, cancel } = launch;
        let is_sandboxed = options.isolation == Isolation::Sandbox;
        let is_library = matches!(plugin.program, WorkerProgram::Library(_));
        let code = plugin.snapshot.as_ref().map(Snapshot::pass_on).transpose()?;
        let data = data.map(Snapshot::pass_on).transpose()?;
        let library = code.as_ref().filter(|_| is_library);
        let commands_data = data.as_ref().filter(|_| !is_library);
        let has_own_files = code.is_some() && !is_library;
        let needs_copy = library.or(commands_data).is_some_and(PassedSnapshot::needs_copy);
        let temporary = (has_own_files || needs_copy).then(make_folder).transpose()?;
        let folder = temporary.as_ref().map(|temporary| WorkerFolder(temporary.path().into()));
        let copy_as = |name| folder.as_ref().map(|folder| folder.root().join(name));
        let library_path = library.map(|library| library.path(None, copy_as("library"))).transpose()?;
        let setup = Outbox::json(&WorkerSetup {
            isolation: options.isolation,
            memory_bytes: options.memory_bytes(),
            program: plugin.program.clone(),
            code: code.as_ref().map(PassedSnapshot::descriptor),
            library_path: library_path.map(Into::into),
            data: data.as_ref().map(PassedSnapshot::descriptor),
            folder: folder.clone(),
            installed: plugin.installed().into_iter().map(Into::into).collect(),
            strategy: strategy.cloned(),
            attributes_output: options.attributes_output(),
            has_coarse_cpu_clock: system().cpu_clocks() == CpuClocks::Coarse,
        })?;
        let duties = KeeperDuties {
            folder: folder.as_ref().map(|folder| folder.root().into()),
            resident_bytes: plugin.is_command().then(|| options.memory_bytes()),
        };
        // A library in the sandbox can start no process, so it leaves nothing for a keeper to end.
        let is_confined_library = is_sandboxed && is_library && system().has_sandbox();
        let has_keeper = !is_confined_library;
        let mut command = roles::command(is_sandboxed, has_keeper.then_some(&duties))?;
        command.envs(plugin.stack_setting(options.isolation));
        command.envs(plugin.search_path(options.isolation));
        let mut child = process::spawn(&mut command)?;

        let requests = child.stdin.take().expect("a worker's input is piped");
        let replies = child.stdout.take().expect("a worker's output is piped");
        let output = child.stderr.take().expect("a worker's errors are piped");
        pipes::set_nonblocking(&requests)?;
        pipes::set_nonblocking(&replies)?;
        pipes::set_nonblocking(&output)?;
        // An unconfined command may be a wrapper that closes its descriptors, so it is sent to its keeper's.
        let data_holder = (!is_sandboxed).then(|| ProcessId::of(&child));
        let data_path = commands_data.map(|data| data.path(data_holder, copy_as("data")));
        let own_folder = folder.as_ref().filter(|_| has_own_files).map(|folder| format!("{}/", folder.own().display()));
        let mut process = Self {
            player_id: ProcessId::of(&child),
            monitor: system().monitor(ProcessId::of(&child)),
            child,
            has_keeper,
            plugin_name: plugin.short_name(),
            options: options.clone(),
            output: Output::new(output, options, own_folder),
            gaps: Vec::new(),
            data_path: None,
            is_command: plugin.is_command(),
            scratch: folder.filter(|_| is_sandboxed && has_own_files).map(|folder| scratch(&folder, plugin)),
            _folder: temporary,
            cannot_kill_itself: false,
            is_paused: false,
            exit: None,
            asked_ns: 0,
            observed: Instant::now(),
            cpu_ns: 0,
            cancel: cancel.clone(),
            requests: Some(requests),
            replies,
            inbox: Inbox::default(),
            serial: 0,
            footprint_checked: Instant::now(),
            most_file_bytes: 0,
            footprint_at_start: Footprint::default(),
        };
        // On an error the process is dropped, which ends it.
        process.data_path = data_path.transpose()?;
        Ok((process, setup))
    }
}

fn make_folder() -> io::Result<tempfile::TempDir> {
    files::private_folder()
        .map_err(|error| io::Error::other(format!("{error}; set TMPDIR to a folder that you may write")))
}

/// Where a confined worker may write, and how much.
fn scratch(folder: &WorkerFolder, plugin: &Plugin) -> Scratch {
    if plugin.is_command() {
        Scratch::new(folder.scratch(), WorkerFolder::COMMAND_SCRATCH_BYTES)
    } else {
        Scratch::new(folder.root().into(), WorkerFolder::BUILD_BYTES)
    }
}
