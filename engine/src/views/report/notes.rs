//! What the report for people says in words.

use super::blocks::Block;
use crate::analysis::sequential::Verdict;
use crate::analysis::{Repetition, Standing, Summary};
use crate::config::Metric;
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::Header;
use crate::words::{counted, thousands};

pub(super) fn title(header: &Header, summary: &Summary) -> String {
    let config = &header.config;
    let games = counted(summary.games, "game");
    let seed = config.seed.map_or(0, |seed| seed.0);
    format!("{}: {}, {games}, seed {seed}", config.name, config.game.title)
}

pub(super) fn preamble(header: &Header, summary: &Summary) -> Block {
    let mut sentences = Vec::new();
    if !summary.is_complete() {
        let shard = header.manifest.shard;
        let cure = shard.map_or("`ringside resume` plays the rest".into(), |shard| format!("this is shard {shard}"));
        sentences.push(format!("Incomplete: the tournament has {}; {cure}.", counted(summary.planned, "game")));
    }
    let rate = header.config.clock.penalty_percent_per_ms;
    let clock = header.config.clock.kind.name();
    sentences.push(format!("Points are base plus {rate}% for each ms of {clock} time; lower is better."));
    sentences.extend(summary.played_penalty.map(rescored));
    sentences.push("Figures are per game, and errors are at 95%.".into());
    Block::Sentences(sentences)
}

/// The caveat for games that are scored under another penalty than they were `played` under.
pub(crate) fn rescored(played: f64) -> String {
    format!("The games were played at {played}% per ms, and the players did not adapt to this other rate.")
}

/// Each run of neighbours whose gaps are within their errors.
pub(super) fn ties(summary: &Summary) -> Block {
    let is_close = |row: &Standing, _next: &Standing| row.lead.is_some_and(|lead| !lead.is_clear());
    let sentence = |run: &[Standing]| match run {
        [one, other] => Some(format!("{} and {} cannot be told apart.", one.name, other.name)),
        [first, .., last] => {
            Some(format!("From {} down to {}, each cannot be told apart from the next.", first.name, last.name))
        }
        _ => None,
    };
    Block::Sentences(summary.standings.chunk_by(is_close).filter_map(sentence).collect())
}

pub(super) fn sprt(header: &Header, summary: &Summary) -> Block {
    let sentences = summary.sprt.iter().flat_map(|state| {
        let settings = &state.settings;
        let [lower, upper] = state.bounds();
        let a = header.name(PlayerId(0));
        let b = header.name(PlayerId(1));
        let unit = if settings.metric == Metric::Elo { "Elo" } else { "points a game" };
        let nearer = |name, accepted, other| {
            format!("{name} is accepted. The lead of {a} over {b} is more likely {accepted} {unit} than {other}.")
        };
        let verdict = match state.verdict {
            Some(Verdict::H1) => nearer("h1", settings.h1, settings.h0),
            Some(Verdict::H0) => nearer("h0", settings.h0, settings.h1),
            None => {
                format!("no verdict on whether the lead of {a} over {b} is {} or {} {unit}.", settings.h0, settings.h1)
            }
        };
        let llr = state.llr();
        let games = counted(state.games, "game");
        let ratio =
            format!("Its log-likelihood ratio is {llr:.2} after {games}; the bounds are {lower:.2} and {upper:.2}.");
        [format!("Sequential test: {verdict}"), ratio]
    });
    Block::Sentences(sentences.collect())
}

pub(super) fn prizes(header: &Header, summary: &Summary) -> Block {
    Block::Sentences(match summary.prizes(header) {
        [Some(overall), newcomer] => {
            vec![format!("Overall prize: {overall}"), format!("Newcomer's prize: {}", newcomer.unwrap_or("none"))]
        }
        [None, _] => Vec::new(),
    })
}

pub(super) fn faults_and_warnings(header: &Header, summary: &Summary) -> Vec<Block> {
    let mut blocks = Vec::from_iter(repetitions(header, &summary.repetitions).map(|note| Block::Sentences(vec![note])));
    for row in &summary.standings {
        if let Some(game) = &row.first_fault
            && let Some(fault) = &game.fault
        {
            let verdict = if row.disqualified { "is disqualified after" } else { "has" };
            let faults = counted(row.faults, "fault");
            let kind = fault.kind.name();
            let id = game.spec.id.0;
            let sentence = format!("{} {verdict} {faults}. The first ({kind}) was in game {id},", row.name);
            blocks.push(Block::Quoting(sentence, fault.detail.clone()));
        }
    }
    let manifest = &header.manifest;
    let rejections = manifest.rejected.iter();
    blocks
        .extend(rejections.map(|entry| Block::Quoting(format!("{} was rejected:", entry.file), entry.reason.clone())));
    let lack = |missing| Block::Sentences(vec![format!("The sandbox was incomplete: the kernel lacked {missing}.")]);
    blocks.extend(manifest.missing_protections.iter().map(lack));
    blocks.extend(manifest.processors_warning().map(|warning| Block::Sentences(vec![format!("Warning: {warning}.")])));
    blocks
}

/// The warning for pairings that repeat their games, which names the worst of them.
pub(super) fn repetitions(header: &Header, repetitions: &[Repetition]) -> Option<String> {
    let worst = repetitions.iter().max_by_key(|repetition| repetition.samples / repetition.distinct)?;
    let names: Vec<_> = header.plan.players(worst.pairing).iter().map(|&id| header.name(id)).collect();
    let (sample, group, deals) = match header.config.game.kind {
        GameKind::Duel => ("round", "pairing", "openings"),
        GameKind::Solo => ("game", "player", "boards"),
    };
    let others = match repetitions.len() as u64 - 1 {
        0 => String::new(),
        count => format!(" The same holds for {}.", counted(count, &format!("other {group}"))),
    };
    Some(format!(
        "Warning: the same games repeat. The {} of {} hold only {} that differ.{others} A repeat tells nothing new, \
         so the errors may be too narrow; use more varied {deals}.",
        counted(worst.samples, sample),
        names.join(" and "),
        thousands(worst.distinct),
    ))
}
