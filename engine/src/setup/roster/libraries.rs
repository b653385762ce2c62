//! Reads each library of a tournament and asks it for its strategies, once however many players use it.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::refusals::explain_death;
use crate::agents::{AgentError, Plugin, StrategyInfo, WorkerOptions};
use crate::config::{Config, Isolation, Program};
use crate::error::Result;
use crate::os::parallel;
use crate::setup::code;

/// A library that is known to load, with the strategies that it lists.
pub(super) struct LoadedLibrary {
    pub plugin: Arc<Plugin>,
    pub strategies: Vec<StrategyInfo>,
}

impl LoadedLibrary {
    /// Reads a library and asks it for its strategies in a worker. The inner error is why the library does not load.
    pub fn load(config: &Config, program: &Program, worker_options: &WorkerOptions) -> Result<Result<Self, String>> {
        let plugin = match code::plugin(config, program, worker_options.isolation)? {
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
            Err(AgentError::Died(death)) => Ok(Err(explain_death(death, program, &plugin, worker_options))),
            Err(AgentError::Host(error)) => Err(error),
        }
    }
}

/// What came of loading each library. The isolation is part of the key, since a library may load only unconfined.
pub(super) struct LibraryCache(HashMap<(Program, Isolation), Result<LoadedLibrary, String>>);

impl LibraryCache {
    pub fn load(config: &Config, wanted: impl Iterator<Item = (Program, WorkerOptions)>, jobs: usize) -> Result<Self> {
        let keyed = wanted.map(|(program, worker_options)| ((program, worker_options.isolation), worker_options));
        let distinct: Vec<_> = keyed.unique_by(|(key, _)| key.clone()).collect();
        let loaded = parallel::map(&distinct, jobs, |((program, _), worker_options)| {
            LoadedLibrary::load(config, program, worker_options)
        });
        let mut libraries = HashMap::new();
        for ((key, _), library) in distinct.into_iter().zip(loaded) {
            libraries.insert(key, library?);
        }
        Ok(Self(libraries))
    }

    /// Returns a library or why it does not load. It must be one of those that were given to `load`.
    pub fn get(&self, program: &Program, isolation: Isolation) -> Result<&LoadedLibrary, &str> {
        self.0[&(program.clone(), isolation)].as_ref().map_err(String::as_str)
    }
}
