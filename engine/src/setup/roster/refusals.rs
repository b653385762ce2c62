//! Why a player cannot join, in words.

use crate::agents::{Death, Plugin, WorkerOptions};
use crate::config::{Isolation, MAX_PLAYERS, PlayerConfig, Program};
use crate::error::Error;
use crate::games::FaultKind;
use crate::words::thousands;

pub(super) fn cannot_play(player: &PlayerConfig, reason: &str) -> String {
    match &player.program.value {
        Program::File(path) | Program::Source(path) => format!("{} cannot play: {reason}", path.display()),
        Program::Command(command) => format!("`{command}` cannot play: {reason}"),
        _ => format!("{:?} cannot play: {reason}", player.name()),
    }
}

/// Why a plugin did not load or open, with the cure if the sandbox may be the cause, and any warnings of its build.
pub(super) fn explain_death(
    mut death: Death,
    program: &Program,
    plugin: &Plugin,
    worker_options: &WorkerOptions,
) -> String {
    let is_sandboxed = worker_options.isolation == Isolation::Sandbox;
    let may_be_sandbox =
        is_sandboxed && !death.is_not_sandbox && matches!(death.kind, FaultKind::Crash | FaultKind::Error);
    death.cause += match program {
        Program::File(_) if may_be_sandbox => {
            r#" (if it needs files, processes or libraries of its own, and you trust it, set isolation = "process")"#
        }
        Program::Command(_) if may_be_sandbox => {
            " (in the sandbox it starts no process, and has only the files that it names and its `files`)"
        }
        _ => "",
    };
    match plugin.build_log.as_deref() {
        None | Some("") => death.detail(),
        Some(log) => format!("{}\nits compiler printed:\n{log}", death.detail()),
    }
}

pub(super) fn too_many_players(place: &str) -> Error {
    Error::at(
        place,
        format_args!("a tournament is limited to {} players; split it into heats", thousands(MAX_PLAYERS as u64)),
    )
}
