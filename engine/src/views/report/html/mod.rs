//! The report as one web page: figures as JSON, and the script in `script/` that draws them.
//!
//! `script/data.d.ts` declares the JSON.

mod allowance;
mod document;
mod faults;
mod field;
mod figures;
mod heat;
mod replays;
mod setup;
#[cfg(test)]
mod tests;

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use self::allowance::{Allowance, clipped, embedded};
use self::faults::Faults;
use self::field::Field;
use self::replays::Replays;
use crate::analysis::Summary;
use crate::error::Result;
use crate::results::Results;
use crate::words::counted;

/// For all the JSON. Every part but the replays has a limit of its own, and together those come to about half of this.
const DATA_BYTES: usize = 4_800_000;

const TITLE_LETTERS: usize = 200;

#[derive(Serialize)]
struct Data {
    #[serde(flatten)]
    figures: Value,
    #[serde(flatten)]
    replays: Replays,
}

pub(super) fn write(results: &Results, summary: &Summary, out: &mut dyn Write) -> Result<()> {
    let (header, config) = (&results.header, &results.header.config);
    let (field, title) = (Field::new(header, summary), clipped(&config.name, TITLE_LETTERS));
    let faults = Faults::read(results, &field)?;
    let figures = json!({
        "name": title,
        "game": { "title": config.game.title, "seats": config.game.kind.seats(), "score": config.game.score },
        "games": summary.games,
        "planned": summary.planned,
        "shard": header.manifest.shard.map(|shard| shard.to_string()),
        "clock": { "kind": config.clock.kind.name(), "penalty": config.clock.penalty_percent_per_ms },
        "players": figures::players(&field, &faults),
        "prizes": summary.prizes(header).map(|winner| field.rows().iter().position(|row| Some(row.player()) == winner)),
        "notices": figures::notices(&field),
        "sizes": figures::sizes(header),
        "bySize": figures::by_size(&field),
        "crossed": field.crossed().len(),
        "meetings": figures::meetings(&field),
        "spreads": figures::spreads(&field),
        "heat": heat::maps(results, &field)?,
        "faults": faults.reasons(),
        "rejected": faults::rejected(header),
        "setup": setup::of(&field),
    });
    let room = Allowance::new(DATA_BYTES.saturating_sub(embedded(&figures).len()));
    let replays = replays::select(results, &field, &faults, room)?;
    Ok(document::write(config.game, &title, &gist(&field), &embedded(&Data { figures, replays }), out)?)
}

/// The result in a sentence or two, for a link's preview and for a browser without scripts.
fn gist(field: &Field) -> String {
    let Field { header, summary, .. } = field;
    let (players, games) = (counted(field.rows().len() as u64, "player"), counted(summary.games, "game"));
    let verb = if summary.is_complete() { "wins" } else { "leads" };
    let leader = summary.prizes(header)[0].map(|name| format!(" {} {verb}.", field::short_name(name)));
    format!("{}: {players}, {games}.{}", header.config.game.title, leader.unwrap_or_default())
}
