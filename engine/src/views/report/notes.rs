//! What the report for people says in words.

use super::blocks::Block;
use super::luck::{basis_note, unseen_forfeits_note};
use crate::analysis::sequential::SprtVerdict;
use crate::analysis::{Prize, Summary};
use crate::config::Metric;

use crate::plan::PlayerId;
use crate::results::Header;
use crate::words::counted;

pub(super) fn title(header: &Header, summary: &Summary) -> String {
    let config = &header.config;
    let games = counted(summary.games, "game");
    let seed = config.seed.map_or(0, |seed| seed.0);
    format!("{}: {}, {games}, seed {seed}", config.name, config.game.title)
}

pub(super) fn preamble(header: &Header) -> Block {
    let rate = header.config.clock.penalty_percent_per_ms;
    let clock = header.config.clock.kind.name();
    Block::Sentences(vec![
        format!("Points are base plus {rate}% for each ms of {clock} time; lower is better."),
        "Figures are per game, and errors are at 95%.".into(),
    ])
}

/// The caveat for games that are scored under another penalty than they were `played` under.
pub(crate) fn rescored(played: f64) -> String {
    format!("The games were played at {played}% per ms, and the players did not adapt to this other rate.")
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
            Some(SprtVerdict::H1) => nearer("h1", settings.h1, settings.h0),
            Some(SprtVerdict::H0) => nearer("h0", settings.h0, settings.h1),
            None => {
                format!("no verdict on whether the lead of {a} over {b} is {} or {} {unit}.", settings.h0, settings.h1)
            }
        };
        let llr = state.llr();
        let games = counted(state.games, "game");
        let ratio =
            format!("Its log-likelihood ratio is {llr:.2} after {games}; the bounds are {lower:.2} and {upper:.2}.");
        let basis = basis_note(header, "It", state.basis());
        let unseen = unseen_forfeits_note(header, state.basis(), state.games / 2);
        [format!("Sequential test: {verdict}"), ratio].into_iter().chain(basis).chain(unseen)
    });
    Block::Sentences(sentences.collect())
}

pub(super) fn prizes(header: &Header, summary: &Summary) -> Block {
    let prizes = &summary.prizes;
    if matches!(prizes.overall, Prize::NoContender) {
        return Block::Sentences(Vec::new());
    }
    let titles = if summary.is_complete() {
        ["Overall prize", "Newcomer's prize"]
    } else {
        ["Leader so far", "Leading newcomer"]
    };
    let sentence =
        |(title, prize): (&str, &Prize)| format!("{title}: {}", prize.winner().map_or("none", |id| header.name(id)));
    Block::Sentences(titles.into_iter().zip([&prizes.overall, &prizes.newcomer]).map(sentence).collect())
}

pub(super) fn faults_and_rejections(header: &Header, summary: &Summary) -> Vec<Block> {
    let mut blocks = Vec::new();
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
    let rejections = header.manifest.rejected.iter();
    blocks
        .extend(rejections.map(|entry| Block::Quoting(format!("{} was rejected:", entry.file), entry.reason.clone())));

    blocks
}
