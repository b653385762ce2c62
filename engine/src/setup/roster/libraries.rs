//! Reads each library of a tournament and asks it for its strategies, once however many players use it.

use std::collections::HashMap;
use std::sync::Arc;

use super::explain_death;
use crate::agents::StrategyInfo;
use crate::agents::{AgentError, Plugin, WorkerOptions};
use crate::config::{Isolation, Program};
use crate::error::Result;
use crate::os::parallel;

/// A library that is known to load, with the strategies that it lists.
pub(crate) struct LoadedLibrary {
    pub plugin: Arc<Plugin>,
    pub strategies: Vec<StrategyInfo>,
}

impl LoadedLibrary {
    /// Reads a library and asks it for its strategies in a worker. The inner error is why the library does not load.
    pub fn load(program: &Program, worker_options: &WorkerOptions) -> Result<Result<Self, String>> {
        let plugin = match program {
            Program::File(path) if matches!(path.try_exists(), Ok(false)) => {
                Err("there is no such file; build it first, or check the path".into())
            }
            Program::File(path) => Plugin::read(path),
            Program::Command(command) => Plugin::of_command(command),
            _ => Ok(Plugin::built_in()),
        };
        let plugin = match plugin {
            Ok(plugin) => Arc::new(plugin),
            Err(reason) => return Ok(Err(reason)),
        };
        if let Some(runtime) = plugin.sanitizer() {
            return Ok(Err(format!(
                "it is built with a sanitizer ({runtime}), which cannot live in a worker; play with a plain build, \
                 and give this one to `ringside debug --plugin`"
            )));
        }
        match plugin.strategies(worker_options) {
            Ok(strategies) => Ok(Ok(Self { plugin, strategies })),
            Err(AgentError::Died(death)) => Ok(Err(explain_death(death, worker_options, &plugin))),
            Err(AgentError::Host(error)) => Err(error),
        }
    }
}

/// What came of loading each library. The isolation is part of the key, since a library may load only unconfined.
pub(super) struct LibraryCache(HashMap<(Program, Isolation), Result<LoadedLibrary, String>>);

impl LibraryCache {
    pub fn load(wanted: impl Iterator<Item = (Program, WorkerOptions)>, jobs: usize) -> Result<Self> {
        let distinct: HashMap<_, _> =
            wanted.map(|(program, worker_options)| ((program, worker_options.isolation), worker_options)).collect();
        let distinct: Vec<_> = distinct.into_iter().collect();
        let loaded = parallel::map(&distinct, jobs, |((program, _), worker_options)| {
            LoadedLibrary::load(program, worker_options)
        });
        distinct.into_iter().zip(loaded).map(|((key, _), loaded)| Ok((key, loaded?))).collect::<Result<_>>().map(Self)
    }

    /// Returns a library or why it does not load. It must be one of those that were given to `load`.
    pub fn get(&self, program: &Program, isolation: Isolation) -> Result<&LoadedLibrary, &str> {
        self.0[&(program.clone(), isolation)].as_ref().map_err(String::as_str)
    }
}
