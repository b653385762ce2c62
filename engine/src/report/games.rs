//! Stored games as lines of JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::error::Result;
use crate::results::{Record, Results};

pub(crate) fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    for record in results.games() {
        serde_json::to_writer(&mut *out, &game(results, &record?)?).map_err(io::Error::from)?;
        writeln!(out)?;
    }
    Ok(())
}

fn game(results: &Results, record: &Record) -> Result<Value> {
    let (header, fixture) = (&results.header, &record.fixture);
    let (deal, moves) = results.unpack(record)?;
    let mut game = json!({ "id": fixture.id.0, "game": header.config.game.name, "round": fixture.round });
    for (key, value) in header.config.rules.describe(fixture.size, &deal, &moves) {
        game[key] = value;
    }
    let seats = header.plan.seating(fixture).map(|(seat, player)| {
        let fault = record.fault_of(seat);
        json!({
            "player": header.name(player),
            header.config.game.score: record.scores[seat.index()],
            "time_ns": record.times[seat.index()].as_nanos() as u64,
            "points": record.points(header, seat),
            "fault": fault.map(|fault| json!({ "kind": fault.kind, "turn": fault.turn, "detail": fault.detail, "moves": fault.moves })),
        })
    });
    game["seats"] = seats.collect();
    Ok(game)
}
