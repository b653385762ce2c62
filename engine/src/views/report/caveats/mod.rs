//! The one list of caveats that every format of a report shows.
//!
//! To add a caveat, add a [`CaveatKind`], write a function that finds it, and list that function in [`SOURCES`].

mod caveat;
mod collusion;
mod gaps;
mod hiders;
mod luck;
mod players;
mod run;
mod schedule;
mod stages;

use itertools::Itertools;

use self::caveat::names;
pub(super) use self::caveat::{Caveat, CaveatKind};
pub(crate) use self::luck::too_lucky_text;
use crate::analysis::Summary;
use crate::results::Header;
use crate::words::counted;

type Source = fn(&Header, &Summary) -> Vec<Caveat>;

/// Reports show the caveats in this order.
const SOURCES: &[Source] = &[
    run::damaged,
    run::unfinished,
    luck::too_lucky,
    collusion::own_boards,
    collusion::wasted_shots,
    schedule::uneven,
    schedule::unconnected,
    schedule::withheld_prizes,
    schedule::ordered_fates,
    stages::prize_by_tie_break,
    stages::prize_without_play,
    stages::close_matches,
    run::anchor_unrated,
    players::at_odds,
    run::rescored,
    run::different_processors,
    run::missing_protections,
    players::unconfined,
    players::notices,
    players::repeated_games,
    players::same_player,
    luck::not_adjusted,
    gaps::too_close,
    gaps::lead_by_penalty,
    gaps::ranked_by_time,
    gaps::test_within_clock_error,
    hiders::at_odds,
    hiders::unconfined,
    hiders::notices,
    hiders::repeated_boards,
    hiders::too_close,
];

/// A report for people spells out this many caveats of one kind.
const MOST_OF_A_KIND: usize = 5;

/// Every caveat, with those of one kind side by side.
pub(super) fn of(header: &Header, summary: &Summary) -> Vec<Caveat> {
    SOURCES.iter().flat_map(|source| source(header, summary)).collect()
}

/// The first few caveats of each kind, and one that stands for the rest, so that a large field's report stays short.
pub(super) fn abridged(header: &Header, caveats: &[Caveat]) -> Vec<Caveat> {
    let mut shown = Vec::new();
    for of_kind in caveats.chunk_by(|one, next| one.kind == next.kind) {
        if of_kind.len() <= MOST_OF_A_KIND + 1 {
            shown.extend_from_slice(of_kind);
            continue;
        }
        let (first, rest) = of_kind.split_at(MOST_OF_A_KIND);
        let players: Vec<_> = rest.iter().flat_map(|caveat| &caveat.players).copied().unique().collect();
        let about = if players.is_empty() { "the run".into() } else { names(header, &players) };
        let count = counted(rest.len() as u64, "more note");
        let text = format!("The JSON report has {count} like the last, about {about}.");
        shown.extend_from_slice(first);
        shown.push(Caveat { kind: rest[0].kind, players, text });
    }
    shown
}
