//! The hiders' standings, the hunters against them, their maps and their faults.

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped_lines};
use super::faults::DETAIL_LETTERS;
use super::figures::estimate;
use super::ranking::{Ranking, short_name};
use crate::analysis::{HiderStanding, Standing};
use crate::views::report::hiders::{explanation, fault_count};

/// The most hiders that have a column in the table against the hunters, and a map.
const MOST_SHOWN: usize = 24;
const ROWS_BYTES: usize = 250_000;
const FAULTS_BYTES: usize = 100_000;

/// The page's `Hiders`, or null if no hiders place the boards.
pub(super) fn of(ranking: &Ranking) -> Value {
    let hiders = &ranking.summary.hiders;
    if hiders.is_empty() {
        return Value::Null;
    }
    let shown: Vec<_> = hiders.iter().take_while(|row| row.shots_per_game().is_some()).take(MOST_SHOWN).collect();
    let shots_of = |hunter: &Standing| {
        shown.iter().map(|row| estimate(row.hunters[hunter.id.index()].estimate())).collect::<Value>()
    };
    let against = ranking.in_crosstable().iter().map(shots_of);
    let map = |row: &&HiderStanding| json!({ "games": row.boards - row.faults, "cells": row.ship_cells });
    let faults: Vec<_> = hiders.iter().filter_map(first_fault).collect();
    json!({
        "explanation": explanation(ranking.header),
        "rows": ByteBudget::new(ROWS_BYTES).excerpt(hiders.iter().enumerate().map(row)),
        "against": against.collect::<Value>(),
        "maps": shown.iter().map(map).collect::<Value>(),
        "faultCount": hiders.iter().map(|row| row.faults).sum::<u64>(),
        "faults": ByteBudget::new(FAULTS_BYTES).excerpt(faults.into_iter()),
    })
}

fn row((index, row): (usize, &HiderStanding)) -> Value {
    json!({
        "name": short_name(&row.name),
        "rank": row.rank_label(index as u32 + 1),
        "shots": estimate(row.shots_per_game()),
        "close": row.is_too_close(),
        "boards": row.boards,
        "time": row.time_per_board().map(|time| time.as_nanos() as u64),
        "faults": row.faults,
    })
}

fn first_fault(row: &HiderStanding) -> Option<Value> {
    let hiding = row.first_fault.as_ref()?;
    let fault = hiding.fault.as_ref()?;
    Some(json!({
        "summary": clipped_lines(&fault_count(row), DETAIL_LETTERS),
        "kind": fault.kind.name(),
        "board": hiding.spec.id.0,
        "detail": clipped_lines(&fault.detail, DETAIL_LETTERS),
    }))
}
