//! What a run says before its first game.

use std::path::Path;
use std::time::Duration;

use super::console;
use crate::results::{Header, Results};
use crate::views::report;
use crate::words::{bounded, counted, printable, time};

/// A quicker load is little more than the start of a worker, and is not worth a mention.
const SLOW_LOAD: Duration = Duration::from_millis(250);

/// What is about to be played, and which file each player comes from.
pub(super) fn lines(results: &Results) -> Vec<String> {
    let Header { config, manifest, .. } = &results.header;
    let sizes: Vec<_> = config.rules.sizes().iter().map(|size| size.label()).collect();
    let mut players = counted(config.players.len() as u64, "player");
    if let Some(hiders) = &config.hiders {
        players += &format!(", {}", counted(hiders.len() as u64, "hider"));
    }
    let games = counted(results.planned(), "game");
    let mut lines = vec![format!("{}: {} on {}; {players}, {games}", config.name, config.game.title, sizes.join(", "))];
    lines.extend(report::stages::format_sentence(&results.header));
    let hiders = config.hiders.iter().flatten().map(|hider| format!("hider {}", hider.name()));
    let names = config.players.iter().map(|player| player.name().to_owned()).chain(hiders);
    for (name, build) in names.zip(manifest.all_builds()) {
        let load_time = Duration::from_nanos(build.load_ns);
        let loading = if load_time < SLOW_LOAD { String::new() } else { format!(", loaded in {}", time(load_time)) };
        lines.push(format!("{name}: {}{loading}", build.plugin.file));
    }
    lines.extend(manifest.shuffle_note());
    for entry in &manifest.rejected {
        let mut reason = entry.reason.lines();
        lines.push(format!("rejected {}: {}", entry.file, reason.next().unwrap_or_default()));
        lines.extend(reason.map(|line| format!("    {line}")));
    }
    lines.iter().map(|line| printable(&bounded(line)).into_owned()).collect()
}

/// Prints those [`lines`], and where the games will be stored.
pub(super) fn say(results: &Results, path: &Path) {
    console::say(format_args!("{}\nresults: {}", lines(results).join("\n"), path.display()));
}
