//! Reruns stored games with the present build of a player, where a debugger or its author can watch it.

use std::path::Path;
use std::sync::Arc;

use super::rerun::{self, Order, Rerun, Rerunner, Script};
use crate::agents::worker::Library;
use crate::agents::{InProcessAgent, LoadedPlayer, Plugin};
use crate::config::{Config, Isolation, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::input::Snapshot;
use crate::os::library::PRELOAD;
use crate::os::process::{self, ProcessId};
use crate::os::{Os, System};
use crate::setup::code;
use crate::setup::roster::{self, Options, Roster};

pub(crate) enum DebugTarget {
    /// A library is loaded into this process, unconfined.
    Library(Box<PlayerConfig>, Box<Plugin>),
    /// A command runs as a program of its own, confined as it was in the run, and its standard error is passed on.
    Command(Box<LoadedPlayer>),
}

impl DebugTarget {
    /// Finds the player's code. This may start the whole process again, so nothing must have been printed yet.
    pub fn find(config: &Config, player: PlayerConfig) -> Result<Self> {
        let plugin = match &player.program.value {
            Program::BuiltIn => Plugin::built_in(),
            Program::File(path) => read_library(path)?,
            Program::Source(path) => match code::plugin(config, &player.program.value, Isolation::Sandbox)? {
                Ok(plugin) if plugin.is_command() => return Self::of_command(config, player),
                built => built.map_err(|reason| cannot_play(path, &reason))?,
            },
            Program::Named(_) | Program::Command(_) => return Self::of_command(config, player),
        };
        Ok(Self::Library(player.into(), plugin.into()))
    }

    fn of_command(config: &Config, player: PlayerConfig) -> Result<Self> {
        let options = Options { show_output: true, ..Options::default() };
        let resolve = |player| Roster::resolve(&Config { players: vec![player], ..config.clone() }, options);
        // The strategy may have been renamed since the run, so the program is also tried without its name.
        let renamed = PlayerConfig { strategy: None, ..player.clone() };
        let mut roster = resolve(player).or_else(|error| resolve(renamed).map_err(|_| error))?;
        Ok(Self::Command(roster.members.swap_remove(0).player.into()))
    }

    pub fn plugin(&self) -> &Plugin {
        match self {
            Self::Library(_, plugin) => plugin,
            Self::Command(player) => &player.plugin,
        }
    }

    pub fn rerun(self, config: &Config, scripts: &[Script], order: Order) -> Result<Rerun> {
        match self {
            Self::Library(player, plugin) => in_process(config, *player, *plugin, scripts, order),
            Self::Command(player) if order == Order::Interleaved && !player.interleaves => {
                Err(Error::at("--earlier", "this command has one game open at a time; choose `forward` or `backward`"))
            }
            Self::Command(player) => rerun::in_worker(config, &player, scripts, order, None),
        }
    }
}

/// Checks the library's bytes. If it needs a sanitizer's runtime, this process starts again with that loaded first.
fn read_library(path: &Path) -> Result<Plugin> {
    let plugin = Plugin::read(path).map_err(|reason| cannot_play(path, &reason))?;
    let preloaded = std::env::var(PRELOAD).unwrap_or_default();
    let is_preloaded = |runtime: &&str| preloaded.contains(runtime.split(".so").next().unwrap_or(runtime));
    if let Some(runtime) = plugin.sanitizer().filter(|runtime| !is_preloaded(runtime)) {
        let error = process::restart_with(PRELOAD, &format!("{runtime} {preloaded}"));
        return Err(Error::Failed(format!("cannot start again with {runtime}: {error}; set {PRELOAD} to it yourself")));
    }
    Ok(plugin)
}

fn cannot_play(path: &Path, reason: &str) -> Error {
    Error::Input(format!("{} cannot play: {reason}\nTo load another build, give --plugin PATH.", path.display()))
}

fn in_process(
    config: &Config,
    player: PlayerConfig,
    plugin: Plugin,
    scripts: &[Script],
    order: Order,
) -> Result<Rerun> {
    let path = plugin.path().unwrap_or("the built-in strategy".as_ref()).to_owned();
    // A debugger finds the symbols by the name that is loaded, so that must be one which it can open too.
    let built = plugin.snapshot.as_ref().filter(|_| matches!(player.program.value, Program::Source(_)));
    let built = built.map(Snapshot::inheritable).transpose().map_err(|error| Error::unreadable(&path, &error))?;
    let file = built.as_ref().map(|built| Os::descriptor_path(Some(ProcessId::own()), built.descriptor()));
    let file = file.as_deref().or(plugin.path());
    let library = file.map_or_else(Library::built_in, |file| Library::load(file, plugin.can_bind_itself()));
    let library = library.map_err(|reason| cannot_play(&path, &reason))?;
    let data = player.data.as_ref().map(|data| read_aligned(&data.value)).transpose()?;
    let data = data.as_ref().map(|(words, length)| &bytemuck::cast_slice(words)[..*length]);
    let setup = roster::setup_of_rebuilt(config, player, Arc::new(plugin), library.strategies())?;
    let agent = InProcessAgent::open(library, &setup, data);
    let agent = agent.map_err(|reason| Error::Failed(format!("{}: {reason}", path.display())))?;
    Rerunner::new(config, Box::new(agent)).feed(scripts, order, None)
}

/// Reads a `data` file at the alignment that the ABI promises. Also returns its length in bytes.
fn read_aligned(path: &Path) -> Result<(Vec<u128>, usize)> {
    let snapshot = Snapshot::take(path).map_err(|cause| Error::at(path.display(), cause))?;
    let bytes = snapshot.bytes().map_err(|error| Error::unreadable(path, &error))?;
    Ok((bytemuck::pod_collect_to_vec(&bytes), bytes.len()))
}
