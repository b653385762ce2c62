//! The hidden subcommands by which the engine's own executable becomes a worker or a keeper.

use std::io;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::plugin::Plugin;
use crate::agents::worker::child;
use crate::config::Isolation;
use crate::os::process::{ProcessId, own_command};
use crate::os::{Os, System};

const WORKER: &str = "worker";
const KEEPER: &str = "keeper";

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
            Os::name_process(c"ringside-worker");
            child::serve(parent)
        }
        Some(KEEPER) => {
            Os::name_process(c"ringside-keeper");
            Os::run_keeper(parent, own_command(WORKER)).map(drop)
        }
        _ => return,
    };
    if let Err(error) = &served {
        eprintln!("the worker failed: {error}");
    }
    std::process::exit(served.is_err().into())
}

/// The command that starts a worker, with a pipe on each standard stream.
pub(super) fn command(plugin: &Plugin, isolation: Isolation) -> io::Result<Command> {
    if !CAN_SERVE.load(Relaxed) {
        return Err(io::Error::other("call ringside::serve_if_worker() at the start of main"));
    }
    let sandboxed = isolation == Isolation::Sandbox;
    let mut command = own_command(if sandboxed { WORKER } else { KEEPER });
    if sandboxed {
        command.env_clear().current_dir("/");
    }
    // A backtrace would push a panic's message out of the lines that are kept.
    command.env_remove("RUST_BACKTRACE").envs(plugin.search_path(!sandboxed));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}
