//! Caveats about who the players are, and how they played.

use std::path::Path;

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::Summary;
use crate::config::Isolation;
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::{Header, Notice, NoticeKind};
use crate::words::{counted, time};

pub(super) fn unconfined(header: &Header, _: &Summary) -> Vec<Caveat> {
    let players: Vec<_> = header.players().filter(|&id| header.isolation(id) == Isolation::Process).collect();
    if players.is_empty() {
        return Vec::new();
    }
    let text = format!(
        "{} ran unconfined, and so could read the seed, the deals and the other players' files.",
        names(header, &players)
    );
    vec![Caveat { kind: CaveatKind::Unconfined, players, text }]
}

/// Each player whose limit or penalty is not the tournament's.
pub(super) fn at_odds(header: &Header, _: &Summary) -> Vec<Caveat> {
    let usual = header.config.clock;
    let caveat = |id| {
        let own = header.clock(id);
        let limit = (own.limit != usual.limit)
            .then(|| format!("a limit of {} a game in place of {}", time(own.limit), time(usual.limit)));
        let rate = own.penalty_percent_per_ms;
        let usual_rate = usual.penalty_percent_per_ms;
        let penalty = (rate != usual_rate).then(|| format!("a penalty of {rate}% per ms in place of {usual_rate}%"));
        let terms = limit.into_iter().chain(penalty).join(", and ");
        let text = format!("{} played at odds, with {terms}.", header.name(id));
        (own != usual).then(|| Caveat { kind: CaveatKind::Odds, players: vec![id], text })
    };
    header.players().filter_map(caveat).collect()
}

/// What the referee found out about each player.
pub(super) fn notices(header: &Header, _: &Summary) -> Vec<Caveat> {
    let caveat = |notice: &Notice| {
        let kind = match notice.kind {
            NoticeKind::UnreportedTime => CaveatKind::UnreportedTime,
            NoticeKind::UsesThreads => CaveatKind::UsesThreads,
            NoticeKind::FailedWithSeveralGames => CaveatKind::FailedWithSeveralGames,
            NoticeKind::Leaks => CaveatKind::Leaks,
            NoticeKind::Disturbed => CaveatKind::Disturbed,
        };
        Caveat { kind, players: vec![notice.player], text: format!("{} {}.", header.name(notice.player), notice.text) }
    };
    header.manifest.notices.iter().map(caveat).collect()
}

/// One caveat covers all the pairings that repeat their games, and its text names the worst of them.
pub(super) fn repeated_games(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let repetitions = &summary.repetitions;
    let Some(worst) = repetitions.iter().max_by_key(|repetition| repetition.samples / repetition.distinct) else {
        return Vec::new();
    };
    let kind = header.config.game.kind;
    let sample = match kind {
        GameKind::Duel => "round",
        GameKind::Solo => "game",
    };
    let group = match kind {
        GameKind::Duel => "pairing",
        GameKind::Solo => "player",
    };
    let deals = match kind {
        GameKind::Duel => "openings",
        GameKind::Solo => "boards",
    };
    let others = match repetitions.len() as u64 - 1 {
        0 => String::new(),
        count => format!(" The same holds for {}.", counted(count, &format!("other {group}"))),
    };
    let text = format!(
        "Warning: the same games repeat. The {} of {} hold only {}.{others} A repeat tells nothing new, \
         so the errors may be too narrow; use more varied {deals}.",
        counted(worst.samples, sample),
        names(header, header.plan.players(worst.pairing)),
        counted(worst.distinct, &format!("distinct {sample}")),
    );
    let players = repetitions.iter().flat_map(|repetition| header.plan.players(repetition.pairing));
    vec![Caveat { kind: CaveatKind::RepeatedGames, players: players.copied().unique().collect(), text }]
}

/// Each group of players that have the same code, data, strategy, params and clock.
pub(super) fn same_player(header: &Header, _: &Summary) -> Vec<Caveat> {
    let by_code = header.players().into_group_map_by(|id| &header.manifest.builds[id.index()].plugin.sha256);
    let mut groups = Vec::new();
    // A ladder's public report has no hashes.
    for (_, same_code) in by_code.into_iter().filter(|(hash, _)| !hash.is_empty()) {
        // A classic entry's strategy is named after its file, so a copy under another name only seems to differ.
        let are_classic = same_code.iter().all(|&id| is_named_after_file(header, id));
        let identity = |id: &PlayerId| {
            let player = &header.config.players[id.index()];
            let data = header.manifest.builds[id.index()].data.as_ref().map(|data| &data.sha256);
            let strategy = player.strategy.as_ref().filter(|_| !are_classic).map(|strategy| &strategy.value);
            let params = player.params.iter().map(|param| (&param.value.0, param.value.1.to_bits()));
            let clock = header.clock(*id);
            let odds = (clock.limit, clock.penalty_percent_per_ms.to_bits());
            (header.unsealed_command(*id), odds, data, strategy, params.sorted().collect::<Vec<_>>())
        };
        groups.extend(same_code.into_iter().into_group_map_by(identity).into_values());
    }
    let caveat = |players: Vec<PlayerId>| {
        let text = format!("{} are the same player: they have the same bytes and params.", names(header, &players));
        Caveat { kind: CaveatKind::SamePlayer, players, text }
    };
    groups.into_iter().filter(|players| players.len() > 1).sorted().map(caveat).collect()
}

fn is_named_after_file(header: &Header, id: PlayerId) -> bool {
    let Some(strategy) = &header.config.players[id.index()].strategy else { return false };
    let file = Path::new(&header.manifest.builds[id.index()].plugin.file);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem == strategy.value || stem.strip_prefix("lib") == Some(&strategy.value)
}
