//! What makes a player of one run the same as a player of another.

use std::time::Duration;

use crate::config::{CommandLine, Isolation};
use crate::plan::PlayerId;
use crate::results::Header;

/// What bears on a player's games, which its name and the place of its plugin do not. The libraries that it loads are
/// compared separately, since an old run may not have recorded them.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    /// An unconfined command's folder is compared too, since it holds files that no hash covers.
    command: Option<&'a CommandLine>,
    plugin: &'a str,
    data: Option<&'a str>,
    strategy: Option<&'a str>,
    params: Vec<(&'a str, u64)>,
    isolation: Isolation,
    /// A player is told its limit and its penalty.
    clock: (Duration, u64),
}

impl<'a> Identity<'a> {
    /// Whether a change of its code would show, which it would not for a command that names no file.
    pub fn is_hashed(&self) -> bool {
        self.command.is_none_or(CommandLine::names_its_code)
    }

    pub fn of(header: &'a Header, id: PlayerId) -> Self {
        let player = &header.config.players[id.index()];
        let build = &header.manifest.builds[id.index()];
        let clock = header.clock(id);
        Self {
            command: header.unsealed_command(id),
            plugin: &build.plugin.sha256,
            data: build.data.as_ref().map(|data| data.sha256.as_str()),
            strategy: player.strategy.as_ref().map(|strategy| strategy.value.as_str()),
            params: player.params.iter().map(|param| (param.value.0.as_str(), param.value.1.to_bits())).collect(),
            isolation: header.isolation(id),
            clock: (clock.limit, clock.penalty_percent_per_ms.to_bits()),
        }
    }
}
