//! The answer of `debug`, which holds a rerun against the stored games.

use std::io::Write;

use crate::error::{Error, Result};
use crate::results::Header;
use crate::tools::rerun::{Rerun, Script, turn_text};
use crate::words::{counted, printable};

/// Prints what happened. It fails if a move differs from the stored one, or if the plugin has a fault.
pub(crate) fn write(header: &Header, scripts: &[Script], rerun: &Rerun, out: &mut dyn Write) -> Result<()> {
    let mut lines = Vec::new();
    let mut mended = None;
    for game in &rerun.games {
        let script = &scripts[game.script];
        let answers = &game.turns;
        let Some(last) = answers.last() else { continue };
        let played = format!("game {}, in its turn {}: it plays {}", script.spec.id.0, answers.len(), turn_text(last));
        match (&script.turns[answers.len() - 1].moves, script.foul(&*header.config.rules, answers)) {
            (Some(stored), foul) if stored != last => {
                lines.push(format!("{played}, and the stored game has {}", turn_text(stored)));
                lines.extend(foul.map(|foul| format!("That is {}: {}", foul.kind.name(), foul.detail)));
            }
            (_, Some(foul)) => lines.push(format!("{played}, and forfeits ({}): {}", foul.kind.name(), foul.detail)),
            (None, None) => mended = Some(format!("{played}, which is legal; the stored game was forfeited here")),
            (Some(_), None) => {}
        }
        if !lines.is_empty() {
            break;
        }
    }
    if let Some(failure) = &rerun.failure {
        lines.extend(failure.to_string().lines().map(String::from));
    }
    let failed = !lines.is_empty();
    if !failed {
        let turns = counted(rerun.turns() - u64::from(mended.is_some()), "turn");
        lines.push(format!("No move differs in {turns} of {}.", counted(scripts.len() as u64, "game")));
        lines.extend(mended);
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    if failed { Err(Error::Failed("the plugin did not play the stored game through".into())) } else { Ok(()) }
}
