//! Counting, over all games, the cells that a game marks.

use serde::Serialize;
use serde_json::{Value, json};

use super::budget::ByteBudget;
use super::ranking::Ranking;
use crate::error::Result;
use crate::games::Seat;
use crate::results::Results;

const MOST_MAPS: usize = 200;
const MAP_BYTES: usize = 200_000;

#[derive(Clone, Serialize)]
struct Map {
    games: u64,
    cells: Vec<u64>,
}

impl Map {
    fn add(&mut self, cells: Vec<usize>) {
        self.games += 1;
        for cell in cells {
            if let Some(count) = self.cells.get_mut(cell) {
                *count += 1;
            }
        }
    }
}

/// One map of the deals, and one of the moves of each leading player; or null if the game has no such maps.
pub(super) fn maps(results: &Results, ranking: &Ranking) -> Result<Value> {
    let Some(heat) = ranking.header.config.rules.heat_map() else { return Ok(Value::Null) };
    let (rows, cols) = heat.grid();
    let mut deals = Map { games: 0, cells: vec![0; rows * cols] };
    let mut players = vec![deals.clone(); ranking.leaders(MOST_MAPS).len()];
    let mut last_deal = None;
    for record in results.games() {
        let record = record?;
        let player = ranking.header.plan.player(&record.spec, Seat(0));
        let Some(map) = players.get_mut(ranking.place(player)) else { continue };
        let (deal, moves) = results.unpack(&record)?;
        map.add(heat.played_cells(&moves));
        let dealt = Some((record.spec.round, record.spec.size));
        if dealt != last_deal {
            last_deal = dealt;
            deals.add(heat.dealt_cells(&deal));
        }
    }
    Ok(json!({
        "rows": rows,
        "cols": cols,
        "captions": { "deal": heat.deal_caption(), "play": heat.play_caption() },
        "deal": deals,
        "players": ByteBudget::new(MAP_BYTES).first(players.iter().map(|map| json!(map))),
    }))
}
