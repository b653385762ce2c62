//! Why a player cannot join.

use crate::agents::{Death, Plugin, WorkerOptions};
use crate::config::{Isolation, Located, MAX_PLAYERS, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::words::{bounded, thousands};

/// Why there is no roster. It becomes an [`Error`], unless the caller wants the reason apart from the player.
pub(crate) enum RosterError {
    /// A player that the config lists does not load or open, or does not fit the tournament.
    CannotPlay {
        who: Located<String>,
        reason: String,
    },
    Other(Error),
}

impl RosterError {
    pub(super) fn cannot_play(player: &PlayerConfig, reason: &str) -> Self {
        let who = match &player.program.value {
            Program::File(path) | Program::Source(path) => path.display().to_string(),
            Program::Command(command) => format!("`{command}`"),
            Program::BuiltIn | Program::Named(_) => format!("{:?}", player.name()),
        };
        Self::CannotPlay { who: Located::new(who, &player.program.place), reason: reason.into() }
    }

    /// What is wrong with the input, for a caller that has named the player already. Any other error stays one.
    pub fn into_reason(self) -> Result<String> {
        match self {
            Self::CannotPlay { reason, .. } => Ok(bounded(&reason)),
            Self::Other(Error::Input(text)) => Ok(text),
            Self::Other(error) => Err(error),
        }
    }
}

impl From<Error> for RosterError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<RosterError> for Error {
    fn from(error: RosterError) -> Self {
        match error {
            RosterError::CannotPlay { who, reason } => who.error(format_args!("{} cannot play: {reason}", who.value)),
            RosterError::Other(error) => error,
        }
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
        is_sandboxed && !death.fails_unconfined_too && matches!(death.kind, FaultKind::Crash | FaultKind::Error);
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
    let most = thousands(MAX_PLAYERS as u64);
    Error::at(place, format_args!("a tournament is limited to {most} players; split it into heats"))
}
