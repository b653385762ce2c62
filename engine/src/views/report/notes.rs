//! What the report for people says in words.

use itertools::Itertools;

use super::awards::{self, Award};
use super::blocks::Block;
use super::luck::{basis_note, unseen_forfeits_note};
use super::stages;
use crate::analysis::sequential::SprtVerdict;
use crate::analysis::{Standing, Summary};
use crate::config::SprtMetric;
use crate::games::Seat;
use crate::plan::PlayerId;
use crate::results::Header;
use crate::words::{counted, thousands};

pub(super) fn title(header: &Header, summary: &Summary) -> String {
    let config = &header.config;
    let games = counted(summary.games, "game");
    let seed = config.seed.map_or(0, |seed| seed.0);
    format!("{}: {}, {games}, seed {seed}", config.name, config.game.title)
}

/// How games are scored.
pub(super) fn preamble(header: &Header) -> Block {
    let config = &header.config;
    let rate = config.clock.penalty_percent_per_ms;
    let clock = config.clock.kind.name();
    let time = if rate > 0.0 {
        format!("Each ms of {clock} time adds {rate}% to this base.")
    } else if config.schedule.format.has_stages() {
        "Thinking time costs nothing.".into()
    } else {
        "Thinking time only breaks ties.".into()
    };
    let mut sentences = vec![
        format!("A point is {}, and a forfeit costs {}.", config.game.point, forfeit_cost(header)),
        format!("{time} Fewer points are better."),
        "Figures are per game, and errors are at 95%.".into(),
    ];
    sentences.extend(config.rules.reveal_sentence());
    // A run with stages names its seeding where it explains them.
    sentences.extend(stages::format_sentence(header).filter(|_| header.plan.stage_rules().is_none()));
    Block::Sentences(sentences)
}

fn forfeit_cost(header: &Header) -> String {
    let rules = &header.config.rules;
    let cost = |size| u64::from(rules.base(rules.forfeit(size, Seat(0)), Seat(0)));
    let (least, most) = (0..rules.sizes().len()).map(cost).minmax().into_option().unwrap_or_default();
    if least == most { thousands(most) } else { format!("{} to {}, by size", thousands(least), thousands(most)) }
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
        let unit = if settings.metric == SprtMetric::Elo { "Elo" } else { "points a game" };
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
    let sentences = |award: Award| {
        let winner = award.winner.map_or("none", |id| header.name(id));
        [format!("{}: {winner}", award.title)].into_iter().chain(award.remark)
    };
    Block::Sentences(awards::of(header, summary).into_iter().flat_map(sentences).collect())
}

/// How many faults a player has, and whether they have put it out.
pub(super) fn fault_count(row: &Standing) -> String {
    let faults = counted(row.faults, "fault");
    if row.disqualified {
        format!("{} is disqualified after {faults}.", row.name)
    } else {
        format!("{} has {faults}.", row.name)
    }
}

pub(super) fn faults_and_rejections(header: &Header, summary: &Summary) -> Vec<Block> {
    let mut blocks = Vec::new();
    for row in &summary.standings {
        if let Some(game) = &row.first_fault
            && let Some(fault) = &game.fault
        {
            let kind = fault.kind.name();
            let id = game.spec.id.0;
            let sentence = format!("{} The first ({kind}) was in game {id},", fault_count(row));
            blocks.push(Block::Quoting(sentence, fault.detail.clone()));
        }
    }
    for entry in &header.manifest.rejected {
        blocks.push(Block::Quoting(format!("{} was rejected:", entry.file), entry.reason.clone()));
    }
    blocks
}

/// What becomes of the games of a player that is disqualified.
pub(super) fn disqualified(header: &Header) -> &'static str {
    match header.plan.stage_rules() {
        Some(_) => "Its matches stand, but its games count in nobody's points per game.",
        None => "Its games count for nobody.",
    }
}
