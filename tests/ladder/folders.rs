//! Entries that are dropped into a watched folder, and the games that they are given.

use std::fs::{self, File};
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use super::server::{Server, games, standing};
use super::{config, games_of, hunter_source, library, snapshot};
use crate::arena::{Arena, assert_mentions, list, number, project};

#[test]
fn a_ladder_at_rest_has_the_games_and_figures_of_a_plain_run() {
    let arena = Arena::new();
    let config = config(&arena, "dots", "dots.sizes = [3, 5]\nschedule.rounds = 12", &["chains"]);
    let server = Server::start(&arena, &config, &[]);
    assert_eq!(server.settled(&["chains"])["games"], 0);
    let mut players = vec!["chains"];
    for name in ["ada", "bo", "cy"] {
        arena.write(&format!("handins/{name}.so"), library("graded.c", &[]));
        players.push(name);
        server.settled(&players);
    }

    let stored = snapshot(&arena, "now.db");
    assert_eq!(stored.play(), arena.run(&config, &[]).play());
    let live = server.get("/api/standings").json();
    assert_eq!((&live["complete"], &live["comparisons"]), (&true.into(), &stored.report["comparisons"]));
    for key in ["rank", "points", "points_error", "rating", "lead"] {
        players.iter().for_each(|name| assert_eq!(standing(&live, name).unwrap()[key], stored.standing(name)[key]));
    }
}

#[test]
fn a_player_is_disqualified_at_the_same_game_as_in_a_plain_run() {
    let arena = Arena::new();
    let settings = "dots.sizes = [4]\nschedule.rounds = 30\nlimits.max_faults = 12";
    let late = "[[player]]\nname = 'stops'\nplugin = 'libstops.so'\n[[player]]\nname = 'random'";
    let config = config(arena.plugin_as("entry.c", &["-DSTOPS"], "libstops.so"), "dots", settings, &["chains"]) + late;
    let server = Server::start(&arena, &config, &[]);
    assert_eq!(standing(&server.settled(&["chains", "stops", "random"]), "stops").unwrap()["disqualified"], true);
    let stored = snapshot(&arena, "now.db");
    let plain = arena.run(&config, &[]);
    assert_eq!((stored.games.len(), stored.ranking()), (plain.games.len(), plain.ranking()));
    assert_eq!((stored.faults("stops").len(), &stored.report["complete"]), (13, &true.into()));
}

#[test]
fn a_changed_entry_plays_again_and_nobody_else_does() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 40", &["density"]);
    arena.write("handins/ada/strategy.c", hunter_source(&[]));
    let server = Server::start(&arena, &config, &[]);
    server.settled(&["density", "ada"]);
    let before = snapshot(&arena, "before.db");

    arena.write("handins/ada/strategy.c", hunter_source(&["FIRST 50"]));
    server.wait_for_log("ada, version 2, has passed");
    server.rest();
    let after = snapshot(&arena, "after.db");
    assert_eq!(games_of(&before, "density"), games_of(&after, "density"));
    assert!(after.seats("ada").iter().all(|(game, _)| game["moves"][0] == 50));
    server.wait_for("/api/history?player=ada", |history| list(&history["ranks"]).last().unwrap()["version"] == 2);

    arena.write("handins/ada/strategy.c", "int broken(");
    server.wait_for_log("ada, version 3, is rejected");
    server.rest();
    assert_eq!(games_of(&after, "ada"), games_of(&snapshot(&arena, "broken.db"), "ada"));
    let listed = arena.ringside(&["ladder", "list", "state"]).success().stdout;
    assert_eq!(listed, "ada: version 2 plays; version 3 is rejected\n");
    let report =
        server.wait_for("/api/standings", |report| standing(report, "ada").unwrap()["adjusted_error"].is_number());
    assert_eq!(standing(&report, "ada").unwrap()["adjusted_error"], after.standing("ada")["adjusted_error"]);
}

#[test]
fn a_file_that_is_still_being_written_is_left_until_it_is_whole() {
    let arena = Arena::new();
    let server = Server::start(&arena, &config(&arena, "battleship", "battleship.boards = 10", &[]), &[]);
    let source = hunter_source(&[]);
    let binary = library("climber.c", &[]);
    let mut held_open = File::create(arena.path("handins/ada.c")).unwrap();
    held_open.write_all(&source.as_bytes()[..500]).unwrap();
    arena.write("handins/bo.so", &binary[..binary.len() / 2]).write("handins/cy.c", "");
    arena.write("handins/dee.c.part", &source[..500]);
    sleep(Duration::from_secs(2));
    assert_eq!(server.log(), "");

    held_open.write_all(&source.as_bytes()[500..]).unwrap();
    drop(held_open);
    arena.write("handins/bo.so", &binary).write("handins/cy.c", &source).write("handins/dee.c.part", &source);
    fs::rename(arena.path("handins/dee.c.part"), arena.path("handins/dee.c")).unwrap();
    server.settled(&["ada", "bo", "cy", "dee"]);
    assert!(!server.log().contains("version 2") && !server.log().contains("rejected"), "{}", server.log());
}

#[test]
fn what_cannot_be_an_entry_is_rejected_by_name_and_the_rest_play() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 10", &["random"]);
    arena.write("handins/notes.txt", "hello").write("handins/random.so", library("climber.c", &[]));
    arena.write("handins/crash.so", library("climber.c", &["-DCRASH_ONE_IN=1"]));
    arena.copy(project().join("plugins/examples/c/battleship-hider/strategy.c"), "handins/hider.c");
    std::os::unix::fs::symlink(arena.path("served.toml"), arena.path("handins/link.c")).unwrap();
    let server = Server::start(&arena, &config, &[]);
    server.wait_for("/api/standings", |report| list(&report["rejected"]).len() == 5);
    assert_mentions(&server.log(), &["a ladder ranks only hunters"]);
    assert_mentions(&server.log(), &["no kind of file", "lists a player named", "it is a link", "forfeited (crash)"]);
    assert_eq!(games(&server.settled(&["random"]), "random"), 10);
}

#[test]
fn a_slow_entrant_holds_up_no_newcomer() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 1000", &[]);
    arena.write("handins/slow.so", library("climber.c", &["-DSLEEP_MS=100"]));
    let server = Server::start(&arena, &config, &["--jobs", "1"]);
    server.wait_for("/api/standings", |report| games(report, "slow") > 0);
    arena.write("handins/quick.so", library("climber.c", &[]));
    let report = server.wait_for("/api/standings", |report| games(report, "quick") == 1000);
    assert!(games(&report, "slow") < 500);
    assert_eq!(report["caveats"][0]["players"], serde_json::json!(["slow"]));
}

#[test]
fn a_newcomer_whose_first_games_drag_on_holds_up_no_later_one() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 8\nclock.limit_ms = 5000", &[]);
    arena.write("handins/slow.so", library("climber.c", &["-DSLEEP_MS=3000"]));
    let server = Server::start(&arena, &config, &["--jobs", "1"]);
    server.wait_for("/api/status", |status| status["playing"].is_object());
    arena.write("handins/quick.so", library("climber.c", &[]));
    let report = server.wait_for("/api/standings", |report| games(report, "quick") == 8);
    assert!(games(&report, "slow") < 8);
}

#[test]
fn a_slow_opponent_keeps_nobody_from_a_rank_or_from_its_other_games() {
    let arena = Arena::new();
    let settings = "dots.sizes = [4]\nschedule.rounds = 200";
    let sleeper = "[[player]]\nname = 'slow'\nplugin = 'libgraded.so'\nparams.sleep_ms = 2000";
    let config = config(arena.plugin("graded"), "dots", settings, &["chains"]) + sleeper;
    let server = Server::start(&arena, &config, &["--jobs", "1"]);
    server.wait_for("/api/status", |status| status["playing"].is_object());
    arena.copy(arena.path("libgraded.so"), "handins/quick.so");
    let report = server.wait_for("/api/standings", |report| games(report, "quick") >= 400);
    assert!(games(&report, "slow") < 30);
}

#[test]
fn a_version_that_drags_out_its_check_is_rejected_and_one_that_is_removed_is_let_go() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 8\nclock.limit_ms = 1000", &[]);
    for name in ["ada", "bo"] {
        arena.write(&format!("handins/{name}.so"), library("climber.c", &["-DSLEEP_MS_A_SHOT=500"]));
    }
    let server = Server::start(&arena, &config, &[]);
    server.wait_for("/api/status", |status| status["queue"][1]["phase"] == "checking");
    arena.ringside(&["ladder", "remove", "state", "bo"]).success();
    server.wait_for_log("ada, version 1, is rejected: it did not finish 1 practice game");
    assert_eq!(server.log().matches("bo, version 1").count(), 1, "{}", server.log());
}

#[test]
fn each_opponent_counts_equally_while_pairings_are_uneven() {
    let arena = Arena::new();
    let settings = "dots.sizes = [4]\nschedule.rounds = 300\nclock.penalty_percent_per_ms = 0";
    let sleeper = "[[player]]\nname = 'slow'\nplugin = 'libgraded.so'\nparams = { sleep_ms = 200, blunders = 1 }";
    let config = config(arena.plugin("graded"), "dots", settings, &["chains", "greedy"]) + sleeper;
    let server = Server::start(&arena, &config, &[]);
    let live = server.wait_for("/api/standings", |report| games(report, "chains") > 600 && games(report, "slow") > 0);
    drop(server);

    let pair =
        |other| list(&live["comparisons"]).iter().find(|pair| pair["a"] == "chains" && pair["b"] == other).unwrap();
    assert!(number(&pair("slow")["samples"]) < 100.0);
    // A game on 4 dots has 9 squares, so a player's points follow from the difference.
    let points_against = |other| (9.0 + number(&pair(other)["difference"])) / 2.0;
    let expected = f64::midpoint(points_against("greedy"), points_against("slow"));
    assert!((number(&standing(&live, "chains").unwrap()["points_per_game"]) - expected).abs() < 1e-9);
}

#[test]
fn building_a_handed_in_folder_makes_no_new_version() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 10", &[]);
    arena.write("handins/ada/strategy.c", hunter_source(&[]));
    let server = Server::start(&arena, &config, &[]);
    server.settled(&["ada"]);
    arena.write("handins/ada/libada.so", library("climber.c", &[]));
    // Entries are taken in the order in which they changed, so the later one shows that the folder has been looked at.
    arena.write("handins/bo.so", library("climber.c", &[]));
    server.settled(&["ada", "bo"]);
    assert!(!server.log().contains("version 2"), "{}", server.log());
}
