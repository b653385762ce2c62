//! Starting a ladder, and ending it with a final.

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
    assert_mentions(&said.stderr, &["the latest version of ada was rejected"]);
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
    assert!(!arena.path("unmade").exists());
    assert_mentions(&arena.ringside(&["invite", "handins", "ada"]).refusal(), &["no ladder"]);

    let server = Server::start(&arena, &drawn("battleship.boards = 25", &["density", "random"]), &[]);
    assert_eq!(games(&server.settled(&["random", "density"]), "random"), 25);
    assert!(games_of(&snapshot(&arena, "after.db"), "random").starts_with(&before));
}
