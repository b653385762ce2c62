//! The worker's end: confine the process, and then serve a library, become a command, or run a build.

mod buffers;
mod build;
mod classic;
mod command;
mod complaints;
mod instance;
mod library;
mod link;
mod own_files;
mod session;
mod stopwatch;

use std::io;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

pub(crate) use build::{BUILD_LOG, BUILD_OUTPUT};
pub(crate) use library::Library;
use link::Link;
pub(super) use session::MAX_BATCH_NS;
pub(super) use stopwatch::{LONG_CALL_NS, MOST_MESSAGES_UNREAD};

use super::messages::{Failure, Hello, LibrarySetup, Loaded, Refusal, WorkerProgram, WorkerSetup};
use crate::agents::request::Call;
use crate::agents::wire::{self, Outbox};
use crate::config::{ClockKind, Isolation};
use crate::os::crash_report::{self, CrashMessages};
use crate::os::process::{self, ProcessId};
use crate::os::{Sandbox, system, worker_process};

/// A confined player may have this many descriptors. That bounds what its pipes hold, which no memory limit covers.
const MAX_OPEN_FILES: u64 = 256;

/// A strategy of a library in this process, after its `open`.
pub(crate) trait OpenStrategy {
    /// Makes one call for the game in `slot`, and returns its result. `moves` has room for the longest turn.
    fn call(&mut self, slot: usize, call: Call, moves: &mut [u32]) -> i32;
}

/// The moves that a call has written, given its result. There are none if it claims more than there was room for.
#[inline]
pub(in crate::agents) fn written<'a>(call: Call, result: i32, moves: &'a [u32]) -> &'a [u32] {
    match call {
        Call::Play { .. } => moves.get(..result as usize).unwrap_or_default(),
        _ => &[],
    }
}

/// The whole life of a worker process.
pub(super) fn serve(parent: ProcessId) -> io::Result<()> {
    process::end_with(parent)?;
    worker_process::leave_interrupts_to_host();
    // The pipes stay open until the exit, since the host kills a worker that closes them, and a plugin may have exit
    // handlers to run.
    let mut link = ManuallyDrop::new(Link::open()?);
    if !link.receive()? {
        return Ok(());
    }
    let setup: WorkerSetup = wire::json(link.inbox.payload())?;
    link.inbox.advance();
    match &setup.program {
        WorkerProgram::Command(command) => command::start(&mut link, &setup, command),
        WorkerProgram::Build(steps) => build::run(&mut link, &setup, steps),
        WorkerProgram::Library(library) => serve_library(&mut link, &setup, library),
    }
}

fn installed(setup: &WorkerSetup) -> Vec<PathBuf> {
    setup.installed.iter().map(PathBuf::from).collect()
}

fn serve_library(link: &mut Link, setup: &WorkerSetup, library: &LibrarySetup) -> io::Result<()> {
    let data = setup.data.map(worker_process::map_snapshot).transpose()?;
    // The user's shell may have left a descriptor open on the boards file.
    system().close_all_but(&link.descriptors_with(setup.code))?;
    let frame = |failure: Failure| io::Result::Ok(Outbox::json(&failure)?.seal(wire::FAILURE).to_vec());
    crash_report::install(CrashMessages {
        descriptor: link.reply_descriptor(),
        out_of_memory: frame(Failure::OutOfMemory)?,
        stack_overflow: frame(Failure::StackOverflow)?,
    });
    worker_process::limit_resources()?;
    let mut gaps = Vec::from_iter(worker_process::limit_allocation(setup.memory_bytes));
    if setup.isolation == Isolation::Sandbox {
        worker_process::limit_open_files(MAX_OPEN_FILES)?;
    }
    if setup.attributes_output && library.is_free_pascal {
        // Free Pascal holds back 256 bytes of output, unless it writes to a terminal.
        system().make_output_claim_terminal();
    }
    let dependencies = &installed(setup);
    if setup.isolation == Isolation::Sandbox {
        gaps.extend(system().confine(Sandbox::Library { dependencies, may_set_timers: library.may_set_timers }));
    }
    link.send_json(&Hello { pid: std::process::id(), gaps })?;

    // From here on, the plugin's code may have run.
    let loaded = match &setup.library_path {
        Some(path) => Library::load(path.as_ref(), library.binds_itself),
        None => Library::built_in(),
    };
    let Some(strategy) = &setup.strategy else {
        let listed: Loaded = loaded.map(|library| library.strategies());
        return link.send_json(&listed);
    };
    let buffers = loaded.as_ref().ok().filter(|_| setup.attributes_output).map(Library::buffers);
    let clock = if setup.has_coarse_cpu_clock { ClockKind::Wall } else { strategy.clock.kind };
    let refused = |cause| Refusal { cause, fails_unconfined_too: false };
    match loaded.and_then(|library| library.open(strategy, data.as_deref()).map_err(refused)) {
        Ok(mut opened) => session::run(link, strategy, &mut *opened, buffers.as_ref(), clock),
        Err(refusal) => link.send_json(&Loaded::Err(refusal)),
    }
}
