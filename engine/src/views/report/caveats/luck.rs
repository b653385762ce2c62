//! Caveats about hunters whose luck cannot be taken off.

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::luck::Obstacle;
use crate::analysis::{Standing, Summary};
use crate::plan::PlayerId;
use crate::results::Header;

pub(super) fn too_lucky(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat = |row: &Standing| {
        let text = too_lucky_text(header, row.id, row.too_lucky?);
        Some(Caveat { kind: CaveatKind::TooLucky, players: vec![row.id], text })
    };
    summary.standings.iter().filter_map(caveat).collect()
}

/// The warning about a player whose hits chance would match at most once in `odds` runs.
pub(crate) fn too_lucky_text(header: &Header, player: PlayerId, odds: f64) -> String {
    let name = header.name(player);
    let runs = rounded_down(odds);
    if header.manifest.deals.is_some() {
        format!(
            "{name} hits more often than uniform boards allow: on those, chance would do it less than once in {runs} \
             runs. It either knows the boards or has learned their source's habits, unless those happen to suit it."
        )
    } else {
        format!(
            "Warning: {name} is too lucky. It hits more often than its knowledge allows, and chance would do that less \
             than once in {runs} runs. It must know something of the boards, so it has no adjusted points."
        )
    }
}

pub(super) fn not_adjusted(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let has_forfeited = |row: &&Standing| matches!(row.obstacle, Some(Obstacle::Forfeit(_))) && !row.disqualified;
    let players: Vec<_> = summary.standings.iter().filter(has_forfeited).map(|row| row.id).collect();
    if players.is_empty() {
        return Vec::new();
    }
    let text =
        format!("There are no adjusted points for {}, since no luck explains a forfeit.", names(header, &players));
    vec![Caveat { kind: CaveatKind::NotAdjusted, players, text }]
}

/// The power of ten below a number of a million or more.
fn rounded_down(odds: f64) -> String {
    match odds.log10() as u32 {
        ..9 => "a million".into(),
        9..12 => "a billion".into(),
        power => format!("10^{power}"),
    }
}
