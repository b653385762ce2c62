//! Uploads, and who may see what.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use super::server::{Server, bearer, games, invite, standing};
use super::{SEED, config, hunter_source, library, snapshot};
use crate::arena::{Arena, assert_mentions, list};

const PUBLIC: [&str; 5] = ["/", "/api/standings", "/api/page", "/api/status", "/api/history?player=ada"];

fn all_that_is_public(server: &Server) -> String {
    PUBLIC.map(|target| server.get(target).text()).concat()
}

/// Enters a hunter that crashes in about one game of so many, and returns its version. If its check meets such a game,
/// the next version has other such games.
fn upload_rare_crasher(server: &Server, token: &str, one_in: u32) -> Value {
    let upload = |one_in| {
        let answer = server.upload(token, "bot.c", hunter_source(&[&format!("CRASH_ONE_IN {one_in}")])).json();
        server.rest();
        answer["version"].clone()
    };
    (one_in..).map(upload).find(|version| server.log().contains(&format!("version {version}, has passed"))).unwrap()
}

#[test]
fn an_entrant_sees_its_own_log_check_and_output_and_nobody_else_does() {
    let arena = Arena::new();
    let server = Server::start(&arena, &config(&arena, "battleship", "battleship.boards = 20", &["random"]), &[]);
    let [ada, bo] = ["ada", "bo"].map(|name| invite(&arena, name));
    let source = hunter_source(&[]) + "#warning private-warning\n";
    let reply = server.upload(&ada, "My%20Bot.C", &source);
    assert_eq!((reply.status, reply.json()), (202, json!({ "entrant": "ada", "version": 1, "new": true })));
    assert_eq!(server.upload(&ada, "again.c", &source).json()["new"], false);
    server.upload(&ada, "bot.c", "private_mistake;;(");
    server.upload(&ada, "bot.c", hunter_source(&["CRASH_ONE_IN 1"]));
    server.wait_for_log("version 3, is rejected");
    assert_eq!(games(&server.settled(&["random", "ada"]), "ada"), 20);
    server.wait_for("/api/status", |_| !list(&server.get_as(&ada, "/api/me").json()["practice"]).is_empty());

    let own = server.get_as(&ada, "/api/me").json();
    let states: Vec<_> = list(&own["versions"]).iter().map(|version| &version["state"]).collect();
    assert_eq!(states, ["rejected", "rejected", "playing"]);
    let private = ["private-warning", "private_mistake", "SIGABRT", "whisper", "My Bot"];
    assert_mentions(&own.to_string(), &private);
    assert!(!own.to_string().contains("ringside tést"), "{own}");
    let others = all_that_is_public(&server) + &server.get_as(&bo, "/api/me").text();
    private.iter().for_each(|word| assert!(!others.contains(word), "{word}"));
    assert_eq!(server.get_as(&ada, "/api/file?version=1").text(), source);
    assert_eq!(server.get_as(&bo, "/api/file?version=1").status, 404);
}

#[test]
fn nothing_public_and_nothing_of_an_entrants_shows_a_deal_that_counts() {
    let arena = Arena::new();
    arena.ringside(&["boards", "generate", "--count", "3000", "--out", "secret-boards.txt"]).success();
    let settings = "battleship.boards = 'secret-boards.txt'\nlimits.max_faults = 'never'";
    let server = Server::start(&arena, &config(&arena, "battleship", settings, &["random"]), &[]);
    let ada = invite(&arena, "ada");
    // It has printed its seed when it crashes.
    upload_rare_crasher(&server, &ada, 400);
    let report = server.settled(&["random", "ada"]);
    let stored = snapshot(&arena, "now.db");
    let own = server.get_as(&ada, "/api/me").json();
    assert_eq!(
        (&own["faults"][0]["kind"], &own["faults"][0]["count"]),
        (&json!("crash"), &stored.standing("ada")["faults"])
    );
    let shown = all_that_is_public(&server) + &own.to_string();

    let printed = stored.faults("ada")[0].1["detail"].as_str().unwrap().rsplit(' ').next().unwrap().trim();
    let hash = stored.report["input"]["sha256"].as_str().unwrap();
    for secret in [&SEED.to_string(), printed, hash, "secret-boards", "ringside tést"] {
        assert!(secret.len() > 9 && !shown.contains(secret), "{secret}");
    }
    let page = server.get("/api/page").json();
    let counting: HashSet<_> = stored.games.iter().map(|game| game["board"].as_str()).collect();
    assert_eq!((list(&page["replays"]).len(), &page["heat"]), (16, &Value::Null));
    assert!(list(&page["replays"]).iter().all(|game| !counting.contains(&game["described"]["board"].as_str())));
    let row = standing(&report, "ada").unwrap();
    assert_eq!((&row["worst"], &row["histogram"], &row["median"]), (&json!([]), &json!({}), &Value::Null));
    assert!(list(&page["spreads"]).iter().all(Value::is_null));
}

#[test]
fn a_disqualified_version_is_called_so_wherever_its_state_is_told() {
    let arena = Arena::new();
    let server = Server::start(&arena, &config(&arena, "battleship", "battleship.boards = 5000", &[]), &[]);
    let ada = invite(&arena, "ada");
    let version = upload_rare_crasher(&server, &ada, 100);
    server.wait_for_log(&format!("ada, version {version}, is disqualified"));
    server.rest();
    assert_eq!(server.get_as(&ada, "/api/me").json()["versions"][0]["state"], "disqualified");
    assert_mentions(&arena.ringside(&["ladder", "list", "state"]).stdout, &["is disqualified"]);
}

#[test]
fn the_openings_of_replays_are_not_those_that_count() {
    let arena = Arena::new();
    let config = config(&arena, "dots", "dots.sizes = [8]\nschedule.rounds = 5", &["greedy", "random"]);
    let server = Server::start(&arena, &config, &[]);
    server.settled(&["greedy", "random"]);
    let opening = |game: &Value| list(&game["moves"])[..4].to_vec();
    let counting: Vec<_> = snapshot(&arena, "now.db").games.iter().map(opening).collect();
    let page = server.wait_for("/api/page", |page| list(&page["replays"]).len() == 2);
    assert!(list(&page["replays"]).iter().all(|game| !counting.contains(&opening(&game["described"]))));
}

#[test]
fn a_token_is_stored_hashed_and_works_until_it_is_revoked() {
    let arena = Arena::new();
    let server = Server::start(&arena, &config(&arena, "battleship", "battleship.boards = 10", &["random"]), &[]);
    let hunter = library("climber.c", &[]);
    let token = invite(&arena, "ada");
    for file in ["state/ladder.db", "state/ladder.db-wal"] {
        assert!(!String::from_utf8_lossy(&fs::read(arena.path(file)).unwrap()).contains(&token));
    }
    assert_mentions(
        &arena.ringside(&["invite", "state", "ada"]).refusal(),
        &["has a token", "ladder revoke state ada"],
    );
    assert_mentions(&arena.ringside(&["invite", "state", "random"]).refusal(), &["lists a player"]);
    for headers in [vec![], vec![bearer("")], vec![bearer(&token[1..])], vec![format!("Authorization: Basic {token}")]]
    {
        assert_eq!(server.ask("POST /api/submit?file=bot.so", &headers, &hunter).status, 401);
        assert_eq!(server.ask("GET /api/me", &headers, b"").status, 401);
    }
    server.upload(&token, "bot.so", &hunter).json();
    server.settled(&["random", "ada"]);

    arena.ringside(&["ladder", "revoke", "state", "ada"]).success();
    assert_eq!(server.upload(&token, "bot.so", &hunter).status, 401);
    let second = invite(&arena, "ada");
    assert_eq!(server.get_as(&second, "/api/me").json()["versions"][0]["state"], "playing");
    assert_mentions(&arena.ringside(&["ladder", "remove", "state", "adda"]).refusal(), &["did you mean \"ada\""]);
    arena.ringside(&["ladder", "remove", "state", "ada"]).success();
    server.settled(&["random"]);
    assert_eq!(server.get_as(&second, "/api/me").status, 401);
}

#[test]
fn an_upload_is_sandboxed_whatever_the_config_says_and_no_name_becomes_a_path_or_markup() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 10\nlimits.isolation = 'process'", &[]);
    let server = Server::start(&arena, &config, &[]);
    let name = "../</script><b>'x";
    server.upload(&invite(&arena, name), "..%2F..%2Fescaped.so", library("climber.c", &[])).json();
    assert_eq!(server.settled(&[name])["players"][0]["isolation"], "sandbox");
    assert!(!server.get("/").text().contains("<b>'x"));
    let files =
        walkdir::WalkDir::new(arena.path("")).into_iter().map(|file| file.unwrap().path().display().to_string());
    assert_eq!(files.filter(|path| path.contains("escaped") || path.contains("script")).count(), 0);
}
