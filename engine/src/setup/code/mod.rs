//! Makes a plugin of whatever a player is given as: a library, a command, or source that may need a build.

mod cache;
mod compiler;
pub(crate) mod embedded;
mod installation;
mod java;
mod kit;
mod layout;
mod own_files;
mod recipe;
mod sealed_command;
mod sources;

pub(crate) use layout::{is_made_by_tools, why_unplayable};
pub(crate) use own_files::default_files;
use sealed_command::SealedCommand;
use sources::Sources;
pub(crate) use sources::read_files;

use crate::agents::Plugin;
use crate::config::{Config, Isolation, Program};
use crate::error::Result;
use crate::input::{Fingerprint, Snapshot};

/// Reads a program, and builds it if need be. The inner error is why it cannot play, which is its author's to mend.
pub(crate) fn plugin(config: &Config, program: &Program, isolation: Isolation) -> Result<Result<Plugin, String>> {
    Ok(match program {
        Program::File(path) if matches!(path.try_exists(), Ok(false)) => {
            Err("there is no such file; build it first, or check the path".into())
        }
        Program::File(path) => Plugin::read(path),
        Program::Command(command) if isolation == Isolation::Process => Plugin::of_command(command),
        Program::Command(command) => SealedCommand::read(config, command).and_then(SealedCommand::into_plugin),
        Program::Source(path) => match Sources::read(config, path) {
            Ok(sources) => recipe::make(sources, config.limits.build)?,
            Err(reason) => Err(reason),
        },
        Program::BuiltIn | Program::Named(_) => Ok(Plugin::built_in()),
    })
}

/// The hash that the program's plugin would have now, which takes no build and no worker.
pub(crate) fn fingerprint(config: &Config, program: &Program, isolation: Isolation) -> Option<Fingerprint> {
    match program {
        Program::File(path) => Some(Snapshot::take(path).ok()?.fingerprint),
        Program::Source(path) => Some(Sources::read(config, path).ok()?.origin().fingerprint),
        _ => plugin(config, program, isolation).ok()?.ok()?.fingerprint().ok(),
    }
}
