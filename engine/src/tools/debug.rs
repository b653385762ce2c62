//! Reruns stored games with the present build of a player, where a debugger or its author can watch it.

use std::path::Path;
use std::sync::Arc;

use super::rerun::{Order, Rerunner};
use crate::agents::worker::Library;
use crate::agents::{InProcessAgent, LoadedPlayer, Plugin};
use crate::config::{Config, Isolation, Located, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::input::{PassedSnapshot, Snapshot};
use crate::os::library::PRELOAD;
use crate::os::process::{self, ProcessId};
use crate::os::{files, worker_process};
use crate::setup::code;
use crate::setup::roster::{self, Options, Roster};

/// The player to debug: a stored one, or another in its place.
pub(crate) struct DebugPlayer {
    /// Its params are only those that were given on the command line.
    player: PlayerConfig,
    /// These apply as far as the strategy still has them.
    stored_params: Vec<Located<(String, f64)>>,
}

impl DebugPlayer {
    /// A `replacement` that names only a file is taken for another build of the same strategy.
    pub fn new(stored: &PlayerConfig, replacement: Option<PlayerConfig>) -> Self {
        let mut player = stored.clone();
        let mut stored_params = std::mem::take(&mut player.params);
        if let Some(PlayerConfig { program, strategy, params, .. }) = replacement {
            let is_same = |named: &Located<String>| {
                player.strategy.as_ref().is_some_and(|own| own.value.eq_ignore_ascii_case(&named.value))
            };
            if !strategy.as_ref().is_none_or(is_same) {
                stored_params.clear();
                player.data = None;
            }
            player = PlayerConfig { program, strategy: strategy.or(player.strategy), params, ..player };
        }
        Self { player, stored_params }
    }
}

pub(crate) enum DebugTarget {
    /// A library is loaded into this process, unconfined.
    Library(Box<DebugPlayer>, Box<Plugin>),
    /// A command runs as a program of its own, confined as it was in the run, and its standard error is passed on.
    Command(Box<LoadedPlayer>),
}

impl DebugTarget {
    /// Finds the player's code. This may start the whole process again, so nothing must have been printed yet.
    pub fn find(config: &Config, mut wanted: DebugPlayer) -> Result<Self> {
        wanted.player = roster::locate(config, &wanted.player)?;
        let program = &wanted.player.program.value;
        let plugin = match program {
            Program::BuiltIn => Plugin::built_in(),
            Program::File(path) => read_library(path)?,
            Program::Source(path) => match code::plugin(config, program, Isolation::Sandbox)? {
                Ok(plugin) if plugin.is_command() => return Self::of_command(config, wanted),
                built => built.map_err(|reason| cannot_play(path, &reason))?,
            },
            Program::Named(_) | Program::Command(_) => return Self::of_command(config, wanted),
        };
        if let Some((variable, value)) = plugin.stack_setting(Isolation::Process) {
            return Err(restart_with(variable, &value));
        }
        Ok(Self::Library(wanted.into(), plugin.into()))
    }

    fn of_command(config: &Config, DebugPlayer { player, stored_params }: DebugPlayer) -> Result<Self> {
        let options = Options { show_output: true, ..Options::default() };
        let resolve =
            |player| Roster::resolve(&Config { players: vec![player], hiders: None, ..config.clone() }, options);
        let mut as_stored = player.clone();
        as_stored.add_params(&stored_params);
        // The strategy may have been renamed since the run, or be another, so it is also tried with less of what is stored.
        let renamed = PlayerConfig { strategy: None, ..as_stored.clone() };
        let other = PlayerConfig { strategy: None, ..player };
        let mut roster = match resolve(as_stored) {
            Ok(roster) => roster,
            Err(first_error) => resolve(renamed).or_else(|_| resolve(other)).map_err(|_| first_error)?,
        };
        Ok(Self::Command(roster.members.swap_remove(0).player.into()))
    }

    pub fn plugin(&self) -> &Plugin {
        match self {
            Self::Library(_, plugin) => plugin,
            Self::Command(player) => &player.plugin,
        }
    }

    /// Opens the strategy, and lends it to `work`, which will feed it games in this order.
    pub fn open<T>(self, config: &Config, order: Order, work: impl FnOnce(Rerunner) -> Result<T>) -> Result<T> {
        match self {
            Self::Library(wanted, plugin) => in_process(config, *wanted, *plugin, work),
            Self::Command(player) if order == Order::Interleaved && !player.interleaves => {
                Err(Error::at("--earlier", "this command has one game open at a time; choose `forward` or `backward`"))
            }
            Self::Command(player) => {
                let worker = Rerunner::in_worker(config, &player)?;
                work(worker.map_err(|failure| Error::Failed(failure.to_string()))?)
            }
        }
    }
}

/// Checks the library's bytes. If it needs a sanitizer's runtime, this process starts again with that loaded first.
fn read_library(path: &Path) -> Result<Plugin> {
    let plugin = Plugin::read(path).map_err(|reason| cannot_play(path, &reason))?;
    let preloaded = std::env::var(PRELOAD).unwrap_or_default();
    let is_preloaded = |runtime: &&str| preloaded.contains(runtime.split(".so").next().unwrap_or(runtime));
    if let Some(runtime) = plugin.sanitizer().filter(|runtime| !is_preloaded(runtime)) {
        return Err(restart_with(PRELOAD, &format!("{runtime} {preloaded}")));
    }
    Ok(plugin)
}

/// Returns only if this process cannot be started again.
fn restart_with(variable: &str, value: &str) -> Error {
    let error = process::restart_with(variable, value);
    Error::Failed(format!("cannot start again with {variable}={value:?}: {error}; set that yourself"))
}

fn cannot_play(path: &Path, reason: &str) -> Error {
    Error::Input(format!("{} cannot play: {reason}\nTo load another build, give --plugin PATH.", path.display()))
}

fn in_process<T>(
    config: &Config,
    DebugPlayer { player, stored_params }: DebugPlayer,
    plugin: Plugin,
    work: impl FnOnce(Rerunner) -> Result<T>,
) -> Result<T> {
    let path = plugin.path().unwrap_or("the built-in strategy".as_ref()).to_owned();
    // A debugger finds the symbols by the name that is loaded, so that must be one which it can open too.
    let built = plugin.snapshot.as_ref().filter(|_| matches!(player.program.value, Program::Source(_)));
    let cannot_copy = |error| Error::unreadable(&path, &error);
    let built = built.map(Snapshot::pass_on).transpose().map_err(cannot_copy)?;
    let needs_copy = built.as_ref().is_some_and(PassedSnapshot::needs_copy);
    let folder = needs_copy.then(files::private_folder).transpose().map_err(cannot_copy)?;
    let copy = folder.as_ref().map(|folder| folder.path().join("library"));
    let file = built.as_ref().map(|built| built.path(Some(ProcessId::own()), copy)).transpose().map_err(cannot_copy)?;
    let file = file.as_deref().or(plugin.path());
    worker_process::size_stacks();
    let library = file.map_or_else(Library::built_in, |file| Library::load(file, plugin.can_bind_itself()));
    let library = library.map_err(|refusal| cannot_play(&path, &refusal.cause))?;
    let aligned = player.data.as_ref().map(|data| read_aligned(&data.value)).transpose()?;
    let data = aligned.as_ref().map(|(words, length)| &bytemuck::cast_slice(words)[..*length]);
    let setup = roster::setup_of_rebuilt(config, player, &stored_params, Arc::new(plugin), library.strategies())?;
    let agent = InProcessAgent::open(library, &setup, data);
    let agent = agent.map_err(|reason| Error::Failed(format!("{}: {reason}", path.display())))?;
    work(Rerunner::new(config, Box::new(agent)))
}

/// Reads a `data` file at the alignment that the ABI promises. Also returns its length in bytes.
fn read_aligned(path: &Path) -> Result<(Vec<u128>, usize)> {
    let snapshot = Snapshot::take(path).map_err(|cause| Error::at(path.display(), cause))?;
    let bytes = snapshot.bytes().map_err(|error| Error::unreadable(path, &error))?;
    Ok((bytemuck::pod_collect_to_vec(&bytes), bytes.len()))
}
