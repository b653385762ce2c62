//! The report as one web page: figures as JSON, and the script in `script/` that draws them.
//!
//! `script/data.d.ts` declares the JSON.

mod budget;
mod comparisons;
mod document;
mod faults;
pub(super) mod feedback;
mod figures;
mod heat;
mod hiders;
pub(super) mod live;
mod notes;
mod output;
mod ranking;
mod replays;
mod review;
mod setup;
mod sizes;
mod stages;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use self::budget::{ByteBudget, clipped, embedded};
use self::document::PageKind;
use self::faults::Faults;
use self::ranking::Ranking;
use self::replays::Replays;
pub(super) use self::review::PageJudge;
pub(crate) use self::review::TIME_TO_ANALYSE;
use crate::analysis::Summary;
use crate::error::Result;
use crate::results::Results;
use crate::words::counted;

/// The limit on all the JSON. Every part but the replays has a limit of its own, and those add up to about
/// three quarters of this.
const DATA_BYTES: usize = 4_800_000;
/// One huge game should not shut out the rest, but once this many have not fitted, the page is full.
const MOST_LEFT_OUT: usize = 32;

const TITLE_LETTERS: usize = 200;

#[derive(Serialize)]
struct Data {
    #[serde(flatten)]
    figures: Value,
    #[serde(flatten)]
    replays: Replays,
}

pub(super) fn write(results: &Results, summary: &Summary, analysis: Duration, out: &mut dyn Write) -> Result<()> {
    let config = &results.header.config;
    let ranking = Ranking::new(&results.header, summary);
    let faults = Faults::read(results, &ranking)?;
    let mut figures = figures(&ranking, &faults);
    figures["heat"] = heat::maps(results, &ranking)?;
    figures["setup"] = setup::of(results, &ranking);
    let room = ByteBudget::new(DATA_BYTES.saturating_sub(embedded(&figures).len()));
    let replays = replays::select(results, &ranking, &faults, PageJudge::new(&*config.rules, analysis), room)?;
    let data = embedded(&Data { figures, replays });
    Ok(document::write(PageKind::Report, config.game, &title(&ranking), &description(&ranking), &data, out)?)
}

/// The part of the JSON that a ladder's public page has too. It is made without reading any game.
fn figures(ranking: &Ranking, faults: &Faults) -> Value {
    let Ranking { header, summary, .. } = ranking;
    let config = &header.config;
    json!({
        "name": title(ranking),
        "game": review::game_facts(config.game),
        "games": summary.games,
        "penalises": header.has_time_penalty(),
        "players": figures::players(ranking, faults),
        "notes": notes::of(ranking),
        "even": summary.is_even,
        "anchor": summary.anchor.map(|id| ranking.place(id)),
        "stages": stages::of(ranking),
        "sizes": sizes::all(ranking),
        "bySize": sizes::by_player(ranking),
        "inCrosstable": ranking.in_crosstable().len(),
        "comparisons": comparisons::of(ranking),
        "spreads": figures::spreads(ranking),
        "hiders": hiders::of(ranking),
        "metrics": output::metrics(ranking),
        "faults": faults.reasons(),
        "rejected": faults::rejected(header),
    })
}

fn title(ranking: &Ranking) -> String {
    clipped(&ranking.header.config.name, TITLE_LETTERS)
}

/// The result in a sentence or two, for a link's preview and for a browser without scripts.
fn description(ranking: &Ranking) -> String {
    let Ranking { header, summary, .. } = ranking;
    let players = counted(ranking.rows().len() as u64, "player");
    let games = counted(summary.games, "game");
    let verb = if summary.is_final() { "wins" } else { "leads" };
    let leader = summary.prizes.overall.winner().map(|id| format!(" {} {verb}.", ranking::short_name(header.name(id))));
    format!("{}: {players}, {games}.{}", header.config.game.title, leader.unwrap_or_default())
}
