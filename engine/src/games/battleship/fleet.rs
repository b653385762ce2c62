//! The sea, fleet and `reveal` rule that a config asks for.

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Reveal, Rules};

use crate::error::Result;
use crate::games::Size;
use crate::input::{ConfigTable, Value};

pub(super) fn read(table: &ConfigTable) -> Result<Rules> {
    let contest = Rules::contest();
    let size = table.read("size", |value| Size::read(value, Rules::MIN_SIDE..=Rules::MAX_SIDE, "cells"))?;
    let (rows, cols) = size.unwrap_or((contest.rows(), contest.cols()));
    let diagonal = table.read("diagonal", Value::boolean)?.unwrap_or(contest.diagonal());
    let default = || contest.ships().map(|ship| (contest.letter(ship), contest.length(ship))).collect();
    let fleet: Vec<_> = table.read("ships", read_ships)?.unwrap_or_else(default);

    let key_at_fault = if table.get("ships").is_some() { "ships" } else { "size" };
    let does_not_fit = |cause: String| {
        table.error(key_at_fault, format_args!("{cause}; raise `size`, or give `ships` fewer or shorter ships"))
    };
    let cells: usize = fleet.iter().map(|&(_, length)| length).sum();
    let rules = Rules::new(rows, cols, diagonal, &fleet).ok_or_else(|| {
        let (letter, length) = fleet.iter().copied().max_by_key(|&(_, length)| length).unwrap_or_default();
        does_not_fit(format!("ship {letter} has {length} cells, and does not fit in a {rows}x{cols} sea"))
    })?;
    if cells > rules.cell_count() {
        return Err(does_not_fit(format!(
            "the ships cover {cells} cells, and a {rows}x{cols} sea has {}",
            rules.cell_count()
        )));
    }
    let reveal = table.read("reveal", |value| value.word(&Reveal::ALL.map(|reveal| (reveal.name(), reveal))))?;
    Ok(rules.with_reveal(reveal.unwrap_or_default()))
}

fn read_ships(ships: &Value) -> Result<Vec<(char, usize)>> {
    let mut fleet: Vec<(char, usize)> = Vec::new();
    for ship in ships.table()?.values() {
        // Boards files are read in any letter case, so `s` and `S` are one ship.
        let letter = ship.key.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_uppercase());
        let Some(letter) = letter else {
            return Err(ship.error(format_args!("a ship is named by one letter from A to Z, not by {:?}", ship.key)));
        };
        if fleet.iter().any(|&(other, _)| other == letter) {
            return Err(ship.error(format_args!("two ships have the letter {letter}; give each its own")));
        }
        let wrong =
            |_| ship.expected(format_args!("a ship's length, from 2 to the limit of {} cells", Rules::MAX_SIDE));
        fleet.push((letter, ship.integer(2..=Rules::MAX_SIDE as u64).map_err(wrong)? as usize));
    }
    if !(1..=MAX_SHIPS).contains(&fleet.len()) {
        let count = fleet.len();
        return Err(ships.error(format_args!("`ships` has {count} ships; give it from 1 to the limit of {MAX_SHIPS}")));
    }
    Ok(fleet)
}
