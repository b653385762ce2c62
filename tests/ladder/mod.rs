//! `ringside serve`, through real HTTP.

mod entrants;
mod folders;
mod lasting;
mod organiser;
pub mod server;
mod web;

use std::fs;

use crate::arena::{Arena, Run, compiled};

const SEED: u64 = 7_654_321_987_654_321;

/// A config that watches the folder `handins`. The settings are dotted keys.
fn config(arena: &Arena, game: &str, settings: &str, listed: &[&str]) -> String {
    fs::create_dir_all(arena.path("handins")).unwrap();
    let players: String = listed.iter().map(|name| format!("[[player]]\nname = '{name}'\n")).collect();
    format!("game = '{game}'\nseed = {SEED}\nsubmissions = ['handins']\n{settings}\n{players}")
}

fn library(source: &str, flags: &[&str]) -> Vec<u8> {
    fs::read(compiled(source, &[&["-shared", "-fPIC"], flags].concat())).unwrap()
}

/// The source of a hunter, with these settings of fixtures/climber.c.
fn hunter_source(settings: &[&str]) -> String {
    let defined: String = settings.iter().map(|setting| format!("#define {setting}\n")).collect();
    defined + include_str!("../fixtures/climber.c")
}

fn snapshot(arena: &Arena, file: &str) -> Run {
    arena.ringside(&["ladder", "snapshot", "state", "--out", file]).success();
    arena.stored(file)
}

/// Each game of a player, with its time, which no second playing would repeat.
fn games_of(run: &Run, player: &str) -> Vec<String> {
    run.seats(player)
        .iter()
        .map(|(game, seat)| format!("{} {} {}", game["round"], game["moves"], seat["time_ns"]))
        .collect()
}
