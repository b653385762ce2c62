//! Starting a ladder, and ending it with a final.

use std::fs;

use super::server::{Server, games, invite};
use super::{SEED, config, games_of, library, snapshot};
use crate::arena::{Arena, assert_mentions};

#[test]
fn all_versions_can_stay_in_the_field_and_a_final_has_the_latest_on_a_fresh_seed() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 10", &["random"]);
    let server = Server::start(&arena, &config, &["--all-versions"]);
    let ada = invite(&arena, "ada");
    for flags in [&[][..], &["-DFIRST=50"], &["-DCRASH_ONE_IN=1"]] {
        server.upload(&ada, "bot.so", library("climber.c", flags)).json();
    }
    server.upload(&invite(&arena, "bo"), "bot.so", "no library").json();
    assert_eq!(games(&server.settled(&["random", "ada@1", "ada@2"]), "ada@1"), 10);

    let said = arena.ringside(&["ladder", "final", "state", "--out", "final.db"]).success();
    assert_mentions(&said.stderr, &["the latest version of ada was rejected, and version 2 is taken"]);
    let last = arena.stored("final.db");
    assert!(last.ranking().len() == 2 && last.seats("ada").iter().all(|(game, _)| game["moves"][0] == 50));
    assert!(last.report["seed"] != SEED && last.games[0]["board"] != snapshot(&arena, "now.db").games[0]["board"]);
    assert_eq!((&last.report["complete"], &last.report["rejected"][0]["player"]), (&true.into(), &"bo".into()));
    for command in ["final", "snapshot"] {
        assert_mentions(&arena.ringside(&["ladder", command, "state", "--out", "final.db"]).refusal(), &["exists"]);
    }

    arena.write("longer.toml", config.replace("= 10", "= 30"));
    let said = arena.ringside(&["ladder", "final", "state", "--config=longer.toml", "-o", "long.db", "--format=json"]);
    assert!(said.json()["seed"] != SEED && said.json()["games"] == 60);
}

#[test]
fn a_version_that_fails_for_the_machines_sake_loses_nothing_and_stops_no_final() {
    let arena = Arena::new();
    let config = |boards: u32| {
        let settings = format!("battleship.boards = {boards}\nenter = ['trusted']\nlimits.isolation = 'process'");
        config(&arena, "battleship", &settings, &["random"])
    };
    let obstacle = arena.path("obstacle");
    let hunter = library("climber.c", &[&format!("-DNEEDS_NO=\"{}\"", obstacle.display())]);
    arena.write("trusted/ada.so", &hunter);
    Server::start(&arena, &config(10), &[]).settled(&["random", "ada"]);

    fs::write(&obstacle, "").unwrap();
    arena.write("trusted/bo.so", &hunter);
    let server = Server::start(&arena, &config(20), &[]);
    server.wait_for_log("bo, version 1, is rejected");
    let report = server.settled(&["random", "ada"]);
    assert_eq!((games(&report, "random"), games(&report, "ada")), (20, 10));
    assert_eq!(server.get_as(&invite(&arena, "ada"), "/api/me").json()["versions"][0]["state"], "suspended");
    let said = arena.ringside(&["ladder", "final", "state", "--out", "final.db"]).success();
    assert_mentions(&said.stderr, &["ada, version 1, does not play"]);
    assert_eq!(arena.stored("final.db").report["rejected"][0]["player"], "ada");
    drop(server);

    fs::remove_file(obstacle).unwrap();
    assert_mentions(&arena.ringside(&["ladder", "recheck", "state", "ada"]).refusal(), &["no latest version"]);
    arena.ringside(&["ladder", "recheck", "state", "bo"]).success();
    let report = Server::start(&arena, &config(20), &[]).settled(&["random", "ada", "bo"]);
    assert_eq!((games(&report, "ada"), games(&report, "bo")), (20, 20));
}

#[test]
fn a_renamed_folder_makes_no_new_version() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 8", &[]);
    arena.write("handins/ada.so", library("climber.c", &[]));
    Server::start(&arena, &config, &[]).settled(&["ada"]);
    fs::rename(arena.path("handins"), arena.path("entries")).unwrap();
    arena.write("entries/bo.so", library("climber.c", &[]));
    Server::start(&arena, &config.replace("handins", "entries"), &[]).settled(&["ada", "bo"]);
    assert_eq!(arena.ringside(&["ladder", "list", "state"]).stdout, "ada: version 1 plays\nbo: version 1 plays\n");
}

#[test]
fn a_ladder_can_gain_boards_and_players_but_not_change_its_terms() {
    let arena = Arena::new();
    let drawn = |settings, listed| config(&arena, "battleship", settings, listed).replacen("seed =", "# seed =", 1);
    let server = Server::start(&arena, &drawn("battleship.boards = 10", &["random"]), &[]);
    server.settled(&["random"]);
    let refusal = |config: String, state| {
        arena
            .write("other.toml", config)
            .ringside(&["serve", "other.toml", "--state", state, "--listen", "127.0.0.1:0"])
            .refusal()
    };
    assert_mentions(&refusal(drawn("", &[]), "state"), &["another `ringside serve`"]);
    let before = games_of(&snapshot(&arena, "before.db"), "random");
    drop(server);

    for (settings, words) in [
        ("battleship.size = 9", "another [battleship]"),
        ("battleship.max_shots = 99", "another [battleship]"),
        ("clock.limit_ms = 5", "another [clock]"),
        ("seed = 1", "another `seed`"),
        ("clock.kind = 'wall'", "kind = \"cpu\""),
        ("hider = [{ name = 'rim' }]", "remove [[hider]]"),
    ] {
        assert_mentions(&refusal(drawn(settings, &["random"]), "state"), &["other.toml", words]);
    }
    assert_mentions(&refusal(drawn("", &[]), "handins/state"), &["would be an entry"]);
    assert_mentions(&refusal(drawn("", &[]), "."), &["holds other files"]);
    assert_mentions(&refusal(drawn("", &["gredy"]), "unmade"), &["gredy"]);
    let with_scheme = arena.ringside(&["serve", "other.toml", "--state", "state", "--host", "https://a.example"]);
    assert_mentions(&with_scheme.refusal(), &["no scheme"]);
    assert!(!arena.path("unmade").exists());
    assert_mentions(&arena.ringside(&["invite", "handins", "ada"]).refusal(), &["no ladder"]);

    let server = Server::start(&arena, &drawn("battleship.boards = 25", &["density", "random"]), &[]);
    assert_eq!(games(&server.settled(&["random", "density"]), "random"), 25);
    assert!(games_of(&snapshot(&arena, "after.db"), "random").starts_with(&before));
}
