//! The report as JSON. Keys may be added, and never removed.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::summary::Tally;
use super::{Standing, Summary};
use crate::plan::PlayerId;
use crate::results::Header;

pub(super) fn write(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let Header { config, manifest, .. } = header;
    let [overall, newcomer] = summary.prizes(header);
    let standings = summary.standings.iter().zip(1..).map(|(row, rank)| standing(header, row, rank));
    let report = json!({
        "name": config.name,
        "game": config.game.name,
        "seed": config.seed.map(|seed| seed.0),
        "complete": summary.is_complete(),
        "games": summary.games,
        "planned_games": summary.planned,
        "shard": manifest.shard,
        "standings": standings.collect::<Value>(),
        "prizes": { "overall": overall, "newcomer": newcomer },
        "rejected": manifest.rejected,
        "players": header.players().map(|id| player(header, id)).collect::<Value>(),
        "input": manifest.deals,
        "engine": manifest.engine,
        "started": manifest.started,
        "processors": manifest.processors,
        "missing_protections": manifest.missing_protections,
    });
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

fn standing(header: &Header, row: &Standing, rank: u32) -> Value {
    let mut value = with_tally(json!({ "rank": rank, "player": row.name }), header, &row.total);
    let sizes = header.config.rules.sizes().iter().zip(&row.by_size);
    value["faults"] = row.faults.into();
    value["disqualified"] = row.disqualified.into();
    value["sizes"] =
        sizes.map(|(size, tally)| with_tally(json!({ "rows": size.rows, "cols": size.cols }), header, tally)).collect();
    value
}

fn with_tally(mut value: Value, header: &Header, tally: &Tally) -> Value {
    value["games"] = tally.games.into();
    value["points"] = tally.points.into();
    value["points_per_game"] = tally.points_per_game().into();
    value["base"] = tally.base.into();
    value["penalty"] = tally.penalty().into();
    value["time_ns"] = u64::try_from(tally.time.as_nanos()).unwrap_or(u64::MAX).into();
    value[header.config.game.score] = tally.score.into();
    if header.config.game.seats > 1 {
        (value["wins"], value["draws"], value["losses"]) = (tally.wins.into(), tally.draws.into(), tally.losses.into());
    }
    value
}

fn player(header: &Header, id: PlayerId) -> Value {
    let (player, build) = (&header.config.players[id.index()], &header.manifest.builds[id.index()]);
    json!({
        "name": player.name(),
        "plugin": build.plugin,
        "strategy": player.strategy.as_ref().map(|strategy| &strategy.value),
        "params": player.params.iter().map(|param| param.value.clone()).collect::<Value>(),
        "data": build.data,
        "isolation": player.isolation.unwrap_or(header.config.limits.isolation),
        "load_ns": build.load_ns,
    })
}
