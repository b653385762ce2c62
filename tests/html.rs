//! `report --format html`: what the page embeds.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::arena::{Arena, Run, list};
use crate::vices::hunters;

const MARKUP: &str = r#"</script><img src=x onerror="alert(1)"><!--{{script}}&amp;"#;

pub struct Page {
    text: String,
    pub data: Value,
}

impl Page {
    pub fn of(arena: &Arena, run: &Run) -> Self {
        Self::with(arena, run, &[])
    }

    fn with(arena: &Arena, run: &Run, flags: &[&str]) -> Self {
        let text = arena.ringside(&[&["report", &run.file, "--format", "html"], flags].concat()).success().stdout;
        let json = text.split_once(r#"id="report">"#).unwrap().1.split_once("</script>").unwrap().0;
        Self { data: serde_json::from_str(json).unwrap(), text }
    }

    fn ids(&self) -> BTreeSet<u64> {
        list(&self.data["replays"]).iter().map(id).collect()
    }
}

fn id(game: &Value) -> u64 {
    game["id"].as_u64().unwrap()
}

pub fn dots(settings: &str) -> String {
    format!("game = 'dots'\nseed = 3\n{settings}\n[[player]]\nname = 'greedy'\n[[player]]\nname = 'random'\n")
}

/// Adds a player whose name and tournament's name are markup.
pub fn with_markup(config: &str) -> String {
    format!("name = '{MARKUP}'\n{config}[[player]]\nname = '{MARKUP}'\nstrategy = 'random'\n")
}

#[test]
fn a_small_run_is_embedded_whole() {
    let arena = Arena::new();
    let run = arena.run(&dots("dots.sizes = [3, '2x4']\nschedule.rounds = 30"), &[]);
    let page = Page::of(&arena, &run);
    let moves: Vec<_> = list(&page.data["replays"]).iter().map(|game| &game["described"]["moves"]).collect();
    assert_eq!(moves, run.games.iter().map(|game| &game["moves"]).collect::<Vec<_>>());
    assert_eq!((moves.len(), &page.data["selection"]["whole"]), (120, &json!(true)));
}

#[test]
fn names_add_no_markup_to_the_page() {
    let arena = Arena::new();
    let config = dots("schedule.rounds = 1");
    let [plain, hostile] = [&config, &with_markup(&config)].map(|config| Page::of(&arena, &arena.run(config, &[])));
    assert_eq!(hostile.text.matches('<').count(), plain.text.matches('<').count());
    assert!(!hostile.text.contains(r#"onerror=""#));
    assert_eq!(hostile.data["name"], MARKUP);
}

#[test]
fn a_run_too_large_to_embed_keeps_each_players_worst_best_and_forfeited_games_with_a_rivals() {
    let arena = Arena::new();
    let settings = "battleship = { boards = 1000, size = 26, max_shots = 700 }\nlimits.max_faults = 'never'";
    let run = arena.plugin("unruly").run(&hunters(settings, &["none", "fail"], ", one_in = 100"), &[]);
    let page = Page::of(&arena, &run);
    let ids = page.ids();
    assert_eq!((&page.data["selection"]["whole"], &page.data["selection"]["cut"]), (&json!(false), &json!(false)));
    assert!(page.text.len() < 5_000_000);
    let mut wanted = vec![run.faults("fail")[0].0];
    for player in ["none", "fail"] {
        let games = run.seats(player);
        let shots = |(_, seat): &&(&Value, &Value)| seat["shots"].as_u64();
        wanted.extend([games.iter().min_by_key(shots).unwrap().0, games.iter().rev().max_by_key(shots).unwrap().0]);
    }
    for game in wanted {
        let on_its_board = run.games.iter().filter(|other| other["round"] == game["round"]);
        assert_eq!(on_its_board.filter(|other| ids.contains(&id(other))).count(), 2, "game {}", game["id"]);
    }
}

#[test]
fn heat_maps_count_each_board_once_and_each_hunters_first_tenth_of_the_sea() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 40", &["none"], "") + "[[player]]\nname = 'density'\n";
    let run = arena.plugin("unruly").run(&config, &[]);
    let heat = &Page::of(&arena, &run).data["heat"];
    let boards: Vec<_> = run.seats("none").iter().map(|(game, _)| game["board"].as_str().unwrap().as_bytes()).collect();
    let ships: Vec<_> = (0..100).map(|cell| boards.iter().filter(|board| board[cell] != b'.').count()).collect();
    assert_eq!(heat["deal"], json!({ "games": 40, "cells": ships }));
    // It shoots in reading order, and so ranks second.
    let first_row: Vec<_> = (0..100).map(|cell| if cell < 10 { 40 } else { 0 }).collect();
    assert_eq!(heat["players"][1], json!({ "games": 40, "cells": first_row }));
}

#[test]
fn the_distribution_of_shots_has_every_game_but_the_forfeits() {
    let arena = Arena::new();
    let settings = "battleship = { boards = 60, max_shots = 100 }\nlimits.max_faults = 'never'";
    let run = arena.plugin("unruly").run(&hunters(settings, &["off-board"], ", one_in = 5"), &[]);
    let played = |shots| {
        run.seats("off-board").iter().filter(|(_, seat)| seat["fault"].is_null() && seat["shots"] == shots).count()
    };
    let bars: Vec<_> = (0..=100).map(|shots| (shots, played(shots))).filter(|&(_, games)| games > 0).collect();
    assert!(!run.faults("off-board").is_empty() && played(100) > 0);
    assert_eq!(Page::of(&arena, &run).data["spreads"][0]["bars"], json!(bars));
}

#[test]
fn a_page_has_the_blunders_that_analyse_finds_and_so_has_an_entrants() {
    let arena = Arena::new();
    let run = arena.run(&dots("dots.sizes = [4]\nschedule.rounds = 2"), &[]);
    let analysed = arena.ringside(&["analyse", &run.file, "1", "--format", "json"]).json();
    let blunders = list(&analysed["moves"]).iter().filter(|one| one["loss"] != 0);
    let expected: Vec<_> = blunders.map(|one| json!([one["number"], one["best"]])).collect();
    let review = |flags: &[&str]| Page::with(&arena, &run, flags).data["replays"][1]["review"].clone();
    for flags in [&[][..], &["--player", "random"]] {
        let marked: Vec<_> =
            list(&review(flags)["blunders"]).iter().map(|one| json!([one["frame"], one["best"]])).collect();
        assert!(marked == expected && !marked.is_empty(), "{marked:?}");
    }
    assert!(review(&["--analyse", "0"]).is_null());
}
