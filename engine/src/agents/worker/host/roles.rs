//! The hidden subcommands by which the engine's own executable becomes a worker or a keeper.

use std::io;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::agents::worker::child;
use crate::os::keeper::{self, KeeperDuties};
use crate::os::process::{ProcessId, own_command};
use crate::os::{choice, system};

const WORKER: &str = "worker";
const KEEPER: &str = "keeper";
/// This variable holds a keeper's duties, as JSON.
const DUTIES: &str = "RINGSIDE_KEEPER_DUTIES";

/// Whether starting this executable again would give a worker, and not another run of the whole program.
static CAN_SERVE: AtomicBool = AtomicBool::new(false);

/// Call this first in `main`, in any program that loads or runs a [`Tournament`](crate::Tournament).
///
/// Ringside starts its workers by running the current executable again. In such a process this function does the
/// worker's job and exits. In any other it returns at once.
pub fn serve_if_worker() {
    CAN_SERVE.store(true, Relaxed);
    let arguments: Vec<_> = std::env::args_os().collect();
    let [program, role, parent] = &arguments[..] else { return };
    let Some(parent) = parent.to_str().and_then(|number| ProcessId::new(number.parse().ok()?)) else { return };
    let served = match role.to_str().filter(|_| program == "ringside") {
        Some(WORKER) => {
            system().name_process(c"ringside-worker");
            child::serve(parent)
        }
        Some(KEEPER) => {
            system().name_process(c"ringside-keeper");
            keep_worker(parent)
        }
        _ => return,
    };
    if let Err(error) = &served {
        eprintln!("the worker failed: {error}");
    }
    std::process::exit(served.is_err().into())
}

fn keep_worker(host: ProcessId) -> io::Result<()> {
    let duties = serde_json::from_str(&std::env::var(DUTIES).unwrap_or_default())?;
    let mut worker = own_command(WORKER)?;
    worker.env_remove(DUTIES);
    keeper::run(host, worker, &duties).map(drop)
}

/// The command that starts a worker, under a keeper if there are duties for one. Each standard stream is a pipe.
pub(super) fn command(is_sandboxed: bool, keeper: Option<&KeeperDuties>) -> io::Result<Command> {
    if !CAN_SERVE.load(Relaxed) {
        return Err(io::Error::other("call ringside::serve_if_worker() at the start of main"));
    }
    let mut command = own_command(if keeper.is_some() { KEEPER } else { WORKER })?;
    if is_sandboxed {
        command.env_clear().current_dir("/");
        choice::pass_on(&mut command);
    }
    if let Some(duties) = keeper {
        command.env(DUTIES, serde_json::to_string(duties)?);
    }
    // A backtrace would push a panic's message out of the lines that are kept.
    command.env_remove("RUST_BACKTRACE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}
