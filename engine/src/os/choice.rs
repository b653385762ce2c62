//! Which back end is in use, and whether the user lets strangers' code run on one that has no sandbox.

use std::env;
use std::fmt::Display;
use std::process::Command;
use std::sync::LazyLock;

use super::System;
use super::portable::Portable;
use crate::error::{Error, Result};

/// This variable names a back end.
const BACK_END: &str = "RINGSIDE_SYSTEM";
/// With this variable set to 1, entries may run without a sandbox.
const TRUST_ENTRIES: &str = "RINGSIDE_TRUST_ENTRIES";

/// The back ends of this build. The first is the default.
const SYSTEMS: &[&dyn System] = &[
    #[cfg(target_os = "linux")]
    &super::linux::Linux,
    &Portable,
];

/// The back end in use.
#[inline]
pub(crate) fn system() -> &'static dyn System {
    static CHOSEN: LazyLock<&dyn System> = LazyLock::new(|| chosen().unwrap_or(SYSTEMS[0]));
    *CHOSEN
}

/// The back end that the user has asked for, or the default.
pub(crate) fn chosen() -> Result<&'static dyn System> {
    let Some(name) = env::var_os(BACK_END).filter(|name| !name.is_empty()) else { return Ok(SYSTEMS[0]) };
    SYSTEMS.iter().copied().find(|system| name.eq_ignore_ascii_case(system.name())).ok_or_else(|| {
        let names: Vec<_> = SYSTEMS.iter().map(|system| system.name()).collect();
        Error::at(BACK_END, format_args!("there is no back end {name:?}; unset it, or choose {}", names.join(" or ")))
    })
}

/// Has a worker use this process's back end, even if its environment has been cleared.
pub(crate) fn pass_on(worker: &mut Command) {
    worker.envs(env::var_os(BACK_END).map(|name| (BACK_END, name)));
}

/// Fails if entrants' code may not be run here. `refused` names what would run it, and `place` is where that stands.
pub(crate) fn check_entries_may_run(place: impl Display, refused: &str) -> Result<()> {
    if system().has_sandbox() || env::var_os(TRUST_ENTRIES).is_some_and(|value| value == "1") {
        return Ok(());
    }
    let cause = format!("the {} back end has no sandbox, and an entry could do all that you can", system().name());
    let cure = format!("use Linux's own back end, or set {TRUST_ENTRIES}=1 if you trust every entry");
    Err(Error::at(place, format_args!("{refused} is refused, since {cause}; {cure}")))
}
