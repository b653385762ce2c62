//! What a roster's organiser is warned of.

use itertools::Itertools;

use super::Member;
use crate::config::{Config, Isolation, PlayerConfig};
use crate::os::worker_process;
use crate::words::{quoted_list, shortened};

/// A warning quotes at most this many characters of a player's name.
const LONGEST_QUOTED_NAME: usize = 100;

/// Names the commands that run unconfined although the user's settings ask for the sandbox, if there are any.
pub(super) fn unconfined_warning<'a>(config: &Config, members: impl Iterator<Item = &'a Member>) -> Option<String> {
    let is_unconfined_unasked = |player: &&PlayerConfig| {
        let asked_for = player.isolation.unwrap_or(config.limits.isolation);
        asked_for == Isolation::Sandbox && config.isolation_of(player) == Isolation::Process
    };
    let players = members.map(|member| &member.config);
    let names: Vec<_> = players.filter(is_unconfined_unasked).map(PlayerConfig::name).unique().collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "a command is confined only if it says so, so {} can read any file that you can, the boards too; give it \
         isolation = \"sandbox\" (--isolation sandbox), or \"process\" to accept that",
        quoted_list(&names, "and")
    ))
}

pub(super) fn small_stack_warning(limit_bytes: u64) -> String {
    let full_kb = worker_process::STACK_BYTES >> 10;
    format!(
        "this shell's hard limit leaves players {} kB of stack, and not the usual {full_kb} kB, so one may crash only \
         here; use a shell in which `ulimit -Hs` is at least {full_kb}",
        limit_bytes >> 10
    )
}

pub(super) fn uncharged_children_warning(name: &str) -> String {
    format!(
        "{:?} has started other processes, whose time is not charged; end a wrapper script with `exec`, or set \
         kind = \"wall\" under [clock]",
        shortened(name, LONGEST_QUOTED_NAME)
    )
}
