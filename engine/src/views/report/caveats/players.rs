//! Caveats about who the players are, and how they played.

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::Summary;
use crate::games::GameKind;
use crate::results::Header;
use crate::words::{counted, thousands};

/// One caveat covers all the pairings that repeat their games, and its text names the worst of them.
pub(super) fn repeated_games(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let repetitions = &summary.repetitions;
    let Some(worst) = repetitions.iter().max_by_key(|repetition| repetition.samples / repetition.distinct) else {
        return Vec::new();
    };
    let (sample, group, deals) = match header.config.game.kind {
        GameKind::Duel => ("round", "pairing", "openings"),
        GameKind::Solo => ("game", "player", "boards"),
    };
    let others = match repetitions.len() as u64 - 1 {
        0 => String::new(),
        count => format!(" The same holds for {}.", counted(count, &format!("other {group}"))),
    };
    let text = format!(
        "Warning: the same games repeat. The {} of {} hold only {} that differ.{others} A repeat tells nothing new, \
         so the errors may be too narrow; use more varied {deals}.",
        counted(worst.samples, sample),
        names(header, header.plan.players(worst.pairing)),
        thousands(worst.distinct),
    );
    let players = repetitions.iter().flat_map(|repetition| header.plan.players(repetition.pairing));
    vec![Caveat { kind: CaveatKind::RepeatedGames, players: players.copied().unique().collect(), text }]
}
