//! Has a confined worker run compilers.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::options::WorkerOptions;
use super::plugin::Plugin;
use super::process::{Launch, Process};
use super::watchdog::Watchdog;
use crate::agents::death::{AgentError, Death};
use crate::agents::worker::messages::{Built, WorkerProgram};
use crate::config::Isolation;
use crate::games::FaultKind;
use crate::input::FileSet;
use crate::os::CancelToken;

/// Each compiler may take this much, whatever the players' limit is.
const MEMORY_MB: u64 = 2048;
/// This leaves room for the largest set of files, in Base64.
const MAX_REPLY_WORDS: usize = 40 << 20;

/// Runs each step among the sources, and returns what the steps have put in [`BUILD_OUTPUT`].
///
/// [`BUILD_OUTPUT`]: crate::agents::worker::BUILD_OUTPUT
pub(crate) fn build(
    sources: &FileSet,
    steps: Vec<Vec<String>>,
    installation: Vec<PathBuf>,
    limit: Duration,
) -> Result<FileSet, AgentError> {
    let failed = |cause| AgentError::Died(Death::new(FaultKind::Error, cause));
    let compiler = PathBuf::from(steps.iter().flatten().next().map_or("", String::as_str));
    let plugin = Plugin::sealed(WorkerProgram::Build(steps), &compiler, sources, installation).map_err(failed)?;
    let options = WorkerOptions {
        isolation: Isolation::Sandbox,
        memory_mb: MEMORY_MB,
        ready_within: limit,
        echo_as: None,
        keeps_output: false,
    };
    let launch =
        Launch { plugin: &plugin, options: &options, data: None, strategy: None, cancel: &CancelToken::default() };
    let built: Built =
        Process::launch(launch, |mut process| process.read_json(Watchdog::for_building(limit), MAX_REPLY_WORDS))?;
    let zip = BASE64_STANDARD.decode(built.map_err(failed)?).map_err(|error| failed(error.to_string()))?;
    FileSet::from_zip(Cursor::new(zip), |_| true).map_err(failed)
}
