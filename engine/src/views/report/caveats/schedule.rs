//! Caveats about who faced whom, and in what order.

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::{Cause, OrderedFate, Prize, Summary};
use crate::config::ScheduleFormat;
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::Header;
use crate::words::counted;

pub(super) fn uneven(header: &Header, summary: &Summary) -> Vec<Caveat> {
    if summary.is_even {
        return Vec::new();
    }
    let challengers = match &header.config.schedule.format {
        ScheduleFormat::Gauntlet(_) if !summary.is_complete() => Vec::new(),
        ScheduleFormat::Gauntlet(None) => vec![PlayerId(0)],
        ScheduleFormat::Gauntlet(Some(names)) => names.value.iter().flat_map(|name| header.find_player(name)).collect(),
        _ => Vec::new(),
    };
    let caveat = match header.config.game.kind {
        GameKind::Solo => Caveat::of_run(
            CaveatKind::DifferentBoards,
            "The players have played different boards, so points per game do not compare them. Each pair is compared \
             on the boards that both have played.",
        ),
        GameKind::Duel if !summary.stages.is_empty() => Caveat::of_run(
            CaveatKind::DifferentOpponents,
            "The players met different opponents, or some more often than others, so points per game do not compare \
             them. The ranks go by matches.",
        ),
        GameKind::Duel if challengers.len() > 1 => Caveat::of_run(
            CaveatKind::DifferentOpponents,
            format!(
                "In this gauntlet, points per game compare the challengers ({}) with each other, and their opponents \
                 with each other, but do not compare a challenger with an opponent. For that, go by the results head \
                 to head.",
                names(header, &challengers)
            ),
        ),
        GameKind::Duel if challengers.len() == 1 => Caveat::of_run(
            CaveatKind::DifferentOpponents,
            format!(
                "In this gauntlet, points per game compare the opponents of {0} with each other, but do not compare \
                 them with {0}. For that, go by the results head to head.",
                header.name(challengers[0])
            ),
        ),
        GameKind::Duel => Caveat::of_run(
            CaveatKind::DifferentOpponents,
            "The players met different opponents, or some more often than others, so points per game do not compare \
             them. Go by the results head to head.",
        ),
    };
    vec![caveat]
}

pub(super) fn unconnected(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let groups = &summary.prizes.unconnected;
    let Some((first, others)) = groups.split_first() else { return Vec::new() };
    let text = format!(
        "No chain of games connects {} with {}, so there is no prize among them.",
        names(header, first),
        names(header, &others.concat()),
    );
    vec![Caveat { kind: CaveatKind::Unconnected, players: groups.concat(), text }]
}

pub(super) fn withheld_prizes(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let prizes = &summary.prizes;
    // An unfinished run has no prize to withhold.
    if !summary.is_complete() {
        return Vec::new();
    }
    let caveat = |prize: &Prize| {
        let Prize::Withheld { first, rivals } = prize else { return None };
        // Rivals in another group have the caveat about unconnected players.
        let group = prizes.unconnected.iter().find(|group| group.contains(first));
        if group.is_some_and(|group| rivals.iter().any(|rival| !group.contains(rival))) {
            return None;
        }
        let text = format!(
            "{} takes no prize. It has fewer points per game than {}, but no result head to head or against the same \
             opponents puts it ahead, nor any chain of such results.",
            header.name(*first),
            names(header, rivals),
        );
        Some(Caveat { kind: CaveatKind::PrizeWithheld, players: [&[*first], &rivals[..]].concat(), text })
    };
    let caveats = [&prizes.overall, &prizes.newcomer].into_iter().filter_map(caveat);
    caveats.unique_by(|caveat| caveat.players[0]).collect()
}

pub(super) fn ordered_fates(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat = |fate: &OrderedFate| {
        let name = header.name(fate.player);
        let opponents = names(header, &fate.opponents);
        let are = if fate.opponents.len() == 1 { "is" } else { "are" };
        let (kind, reason) = match fate.cause {
            Cause::CountedFaults(faults) => (
                CaveatKind::DisqualifiedByOrder,
                format!(
                    "It is out only because of {} against {opponents}, who {are} disqualified too. In another order \
                     those games would not have been played, and it might have stayed in.",
                    counted(faults, "fault")
                ),
            ),
            Cause::SparedGames(games) => (
                CaveatKind::SparedByOrder,
                format!(
                    "It was spared {} against {opponents}, who {are} disqualified. At its rate of faults, those \
                     games might have disqualified it too.",
                    counted(games, "game")
                ),
            ),
        };
        let text = format!("The fate of {name} hung on the order of the players in the config. {reason}");
        Caveat { kind, players: vec![fate.player], text }
    };
    summary.ordered_fates.iter().map(caveat).sorted_by_key(|caveat| caveat.kind).collect()
}
