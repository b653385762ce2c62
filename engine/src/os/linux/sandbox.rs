//! Confines this process for good: Landlock says which files it may read, and seccomp which calls it may make.

use std::ffi::OsString;
use std::path::Path;

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus};

use super::filter;

/// What the dynamic loader reads.
const SYSTEM_LIBRARIES: &[&str] =
    &["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache"];

/// Confines the process, which must have one thread, and names each protection that the kernel lacks.
pub(super) fn confine(also_readable: &[OsString], may_set_timers: bool) -> Vec<String> {
    let mut missing = Vec::new();
    if !matches!(restrict_files(also_readable), Ok(RulesetStatus::FullyEnforced)) {
        missing.push("Landlock, so a plugin can read any file that you can".into());
    }
    if filter::install(may_set_timers).is_err() {
        missing.push("seccomp, so a plugin can start processes and use the network".into());
    }
    missing
}

/// Whether a sandboxed plugin could read this file.
pub(super) fn exposes(path: &Path) -> bool {
    let mut folders = SYSTEM_LIBRARIES.iter().filter_map(|folder| Path::new(folder).canonicalize().ok());
    path.canonicalize().is_ok_and(|path| folders.any(|folder| path.starts_with(folder)))
}

/// The first Landlock ABI is enough, because the filter refuses the calls that later ones cover. Any Landlock domain
/// also keeps its process out of other processes' memory and descriptors. The plugin itself is in a memory file, which
/// Landlock does not govern.
fn restrict_files(also_readable: &[OsString]) -> Result<RulesetStatus, RulesetError> {
    let readable = SYSTEM_LIBRARIES.iter().map(Path::new).chain(also_readable.iter().map(Path::new));
    let rules = landlock::path_beneath_rules(readable, AccessFs::ReadFile);
    Ok(Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V1))?
        .create()?
        .add_rules(rules)?
        .restrict_self()?
        .ruleset)
}
