//! Turns the worker into a command's program, which from then on talks to the host by itself.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use super::link::Link;
use super::{MAX_OPEN_FILES, installed, own_files};
use crate::agents::worker::messages::{Hello, NOT_STARTED, WorkerFolder, WorkerSetup};
use crate::config::{CommandLine, Isolation};
use crate::os::{Folders, Sandbox, process, system, worker_process};

/// The heap of Java or Node.js gets this much of the memory limit. The rest is for the runtime's own needs.
const HEAP_PERCENT: u64 = 70;

/// Returns only if the program cannot be started.
pub(super) fn start(link: &mut Link, setup: &WorkerSetup, line: &CommandLine) -> io::Result<()> {
    let folder = setup.folder.as_ref();
    let entered = match setup.code.zip(folder) {
        Some((zip, folder)) => Ok(own_files::enter(zip, folder)?),
        None => env::set_current_dir(&line.folder),
    };
    system().close_all_but(&link.descriptors_with(setup.data))?;
    worker_process::start_own_group()?;
    // Runtimes reserve far more than they use, so a command's limit is on what it holds, and the host weighs that.
    worker_process::limit_resources()?;

    let confined_to = folder.filter(|_| setup.isolation == Isolation::Sandbox);
    let mut command = Command::new(&line.program);
    command.args(&line.arguments).envs(heap_sizes(setup.memory_bytes, confined_to));
    let mut gaps = Vec::new();
    if let Some(folder) = confined_to {
        command.envs(own_files::environment(folder));
        worker_process::limit_files(WorkerFolder::COMMAND_SCRATCH_BYTES, MAX_OPEN_FILES)?;
        let folders = Folders { installed: &installed(setup), own: &folder.own(), scratch: &folder.scratch() };
        gaps = system().confine(Sandbox::Command(folders));
    }
    link.send_json(&Hello { pid: std::process::id(), gaps })?;

    link.give_back()?;
    let cause = match entered {
        Ok(()) => why_not_started(&line.program, &env::current_dir()?, &process::become_program(&mut command)),
        Err(error) => format!("cannot enter its folder {}: {error}; check `folder`", line.folder.display()),
    };
    writeln!(io::stdout(), "{NOT_STARTED}{}", cause.replace('\n', " "))
}

/// Tells Java and Node.js of the memory limit, since they size their heaps by the machine's memory otherwise. The
/// user's own options come later, and so win.
pub(super) fn heap_sizes(memory_bytes: u64, confined_to: Option<&WorkerFolder>) -> [(&'static str, String); 2] {
    let memory_mb = memory_bytes >> 20;
    let mut java = format!("-XX:MaxRAM={memory_mb}m -XX:MaxRAMPercentage={HEAP_PERCENT}");
    if let Some(folder) = confined_to {
        // Java writes to /tmp whatever TMPDIR says.
        java += &format!(" -XX:-UsePerfData \"-Djava.io.tmpdir={}\"", folder.scratch().display());
    }
    let node = format!("--max-old-space-size={}", memory_mb * HEAP_PERCENT / 100);
    let with_users_options = |variable, ours: String| match env::var(variable) {
        Ok(users) => (variable, format!("{ours} {users}")),
        Err(_) => (variable, ours),
    };
    [with_users_options("JAVA_TOOL_OPTIONS", java), with_users_options("NODE_OPTIONS", node)]
}

fn why_not_started(program: &str, folder: &Path, error: &io::Error) -> String {
    let is_path = program.contains('/');
    let exists = folder.join(program).is_file();
    match error.kind() {
        io::ErrorKind::NotFound if is_path && exists => {
            format!("the interpreter that {program} names is missing; check its #! line, which must not end in CR LF")
        }
        io::ErrorKind::NotFound if exists => format!("{program} is not on the PATH; write \"./{program}\""),
        io::ErrorKind::NotFound if program.contains(' ') => {
            format!("there is no program {program:?}; give each word its own quotes, like [\"python3\", \"bot.py\"]")
        }
        io::ErrorKind::NotFound if is_path => format!("there is no {program} in {}; check the path", folder.display()),
        io::ErrorKind::NotFound => format!("there is no program {program} on the PATH; install it, or give its path"),
        io::ErrorKind::PermissionDenied => {
            format!("{program} is not executable; run `chmod +x` on it, or put its interpreter first in `command`")
        }
        _ => format!("cannot start {program}: {error}; if it is a script, put its interpreter first in `command`"),
    }
}
