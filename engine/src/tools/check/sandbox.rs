//! Checks whether a strategy can play in the sandbox.

use itertools::Itertools;

use super::reruns::Baseline;
use super::trial::TrialGames;
use super::{Grade, Verdict};
use crate::config::Isolation;
use crate::error::Result;
use crate::games::FaultKind;
use crate::os::Gap;
use crate::setup::roster::{Options, Roster};
use crate::tools::rerun::Order;
use crate::words::counted;

/// The verdict on a strategy whose trials were played in the sandbox.
pub(super) fn of_confined(all: &[TrialGames]) -> Verdict {
    let mut faults = all.iter().filter_map(TrialGames::fault);
    if faults.any(|(_, fault)| matches!(fault.kind, FaultKind::Crash | FaultKind::Error)) {
        return Grade::Skip
            .because("if it uses files or processes, that may be why it fails; --isolation process tells");
    }
    let games = counted(all.iter().map(TrialGames::count).sum(), "game");
    // A manifest stores each gap as its text.
    let stored_gaps = &all[0].header.manifest.missing_protections;
    match missing_parts(|gap| stored_gaps.contains(&gap.to_string())) {
        None => Grade::Pass.because(format!("it played {games} with no outside files, processes or network")),
        Some(missing) => Grade::Warn.because(format!("it played {games}, but this system lacks {missing}")),
    }
}

/// Reruns in the sandbox a strategy that has played unconfined. Its moves are compared only if it `repeats` them.
pub(super) fn of_unconfined(baseline: &Baseline, repeats: bool) -> Result<Verdict> {
    let mut config = baseline.played.header.config.clone();
    config.isolate(Some(Isolation::Sandbox));
    // A command has only its own files in the sandbox, so the player is loaded afresh.
    let roster = match Roster::resolve_with(&config, &[], Options::default()) {
        Ok(roster) => roster,
        Err(error) => return Ok(fails_when_confined(&format!("it cannot play: {}", error.into_reason()?))),
    };
    let player = &roster.members[0].player;
    let gaps = player.test_start().map(|started| started.gaps).unwrap_or_default();
    let confined = baseline.rerun(player, Order::Forward)?;
    if let Some(failure) = &confined.failure {
        return Ok(fails_when_confined(&failure.to_string()));
    }
    if repeats && let Some(difference) = baseline.difference(&confined) {
        return Ok(fails_when_confined(&difference));
    }
    Ok(match missing_parts(|gap| gaps.contains(gap)) {
        None => Grade::Pass.because("it also plays in the sandbox, and has no need of isolation = \"process\""),
        Some(missing) => Grade::Warn.because(format!("it also plays when confined, but this system lacks {missing}")),
    })
}

fn fails_when_confined(problem: &str) -> Verdict {
    Grade::Warn
        .because(format!("it needs isolation = \"process\", which organisers may refuse. In the sandbox, {problem}"))
}

/// The parts of the sandbox that are missing, in words, if any are.
fn missing_parts(is_missing: impl Fn(&Gap) -> bool) -> Option<String> {
    let missing = Gap::IN_SANDBOX.into_iter().filter(is_missing).join("; and ");
    (!missing.is_empty()).then_some(missing)
}
