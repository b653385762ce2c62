//! What worked with a release works with every later one. See fixtures/release-1/README.md.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, project, rust_library};

const GAMES: [&str; 2] = ["dots", "battleship"];

fn pinned(file: &str) -> PathBuf {
    project().join("tests/fixtures/release-1").join(file)
}

fn with_pinned_plugins() -> Arena {
    let arena = Arena::new();
    arena.plugin_as("release-1/tables.c", &[], "libtables.so").copy(rust_library("release_1_sdk"), "libsdk.so");
    arena.copy(pinned("tables.c"), "tables.c");
    arena
}

/// JSON may gain keys, and a figure may change in its last digits.
#[track_caller]
pub fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                assert_keeps(
                    now.get(key).unwrap_or_else(|| panic!("{place}.{key} is gone")),
                    then,
                    &format!("{place}.{key}"),
                );
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then, place));
        }
        _ if then.is_f64() && now.as_f64().zip(then.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * b.abs()) => {
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn a_stored_results_file_opens_whole_and_unchanged() {
    for game in GAMES {
        let arena = Arena::new();
        let read = |ending| fs::read_to_string(pinned(&format!("{game}.{ending}"))).unwrap();
        let stored = arena.copy(pinned(&format!("{game}.db")), "old.db").stored("old.db");
        let games = read("jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
        let mut report: Value = serde_json::from_str(&read("json")).unwrap();
        // Correction: release 1 left the clock's error, a tenth of the two players' mean penalty, out of `lead_error`.
        let rows = report["standings"].as_array_mut().unwrap();
        let penalty = |row: &Value| row["penalty"].as_f64().unwrap() / row["games"].as_f64().unwrap();
        for place in 1..rows.len() {
            if let Some(error) = rows[place - 1]["lead_error"].as_f64() {
                let clock_error = 0.1 * penalty(&rows[place - 1]).midpoint(penalty(&rows[place]));
                rows[place - 1]["lead_error"] = (error + clock_error).into();
            }
        }
        assert_keeps(&stored.report, &report, game);
        assert_keeps(&stored.games.into(), &games, game);
        assert!(fs::read(arena.path("old.db")).unwrap() == fs::read(pinned(&format!("{game}.db"))).unwrap());
    }
}

#[test]
fn old_plugins_and_configs_play_the_games_that_they_played_then() {
    for game in GAMES {
        let arena = with_pinned_plugins();
        let then = arena.copy(pinned(&format!("{game}.db")), "old.db").stored("old.db");
        assert_eq!(arena.run(&fs::read_to_string(pinned(&format!("{game}.toml"))).unwrap(), &[]).play(), then.play());
    }
}

#[test]
fn an_old_program_runs_a_tournament_through_the_library() {
    let arena = with_pinned_plugins();
    let mut embedder = Command::new(Path::new(RINGSIDE).with_file_name("examples/embedder"));
    embedder.args(["old.toml", "new.db"]).current_dir(arena.copy(pinned("battleship.toml"), "old.toml").path(""));
    assert_eq!(
        Said::from(embedder.output().unwrap()).success().stdout,
        "seeker 12 0 false true\npinned 0 2 true false\n"
    );
}

#[test]
fn a_file_in_a_newer_format_is_refused_with_the_cure() {
    let arena = Arena::new();
    let file = arena.copy(pinned("dots.db"), "future.db").path("future.db");
    rusqlite::Connection::open(file).unwrap().pragma_update(None, "user_version", 1000).unwrap();
    for command in ["report", "games", "resume"] {
        assert_mentions(&arena.ringside(&[command, "future.db"]).refusal(), &["future.db", "format 1000", "upgrade"]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_called_damaged() {
    let arena = Arena::new();
    let bytes = fs::read(pinned("dots.db")).unwrap();
    assert_mentions(
        &arena.write("half.db", &bytes[..bytes.len() / 2]).ringside(&["report", "half.db"]).refusal(),
        &["damaged"],
    );
    assert_mentions(&arena.write("empty.db", "").ringside(&["report", "empty.db"]).refusal(), &["not a results file"]);
}

#[test]
fn a_file_whose_games_come_out_of_order_is_called_damaged() {
    let arena = Arena::new();
    let file = arena.copy(pinned("battleship.db"), "odd.db").path("odd.db");
    // With keys that are too high, the index gives the same games again however far a reader has come.
    let damage = "DROP INDEX faults;
        CREATE INDEX faults ON games (id + 1000) WHERE fault IS NOT NULL; PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = replace(sql, ' + 1000', '') WHERE name = 'faults'";
    rusqlite::Connection::open(file).unwrap().execute_batch(damage).unwrap();
    assert_mentions(&arena.ringside(&["games", "odd.db", "--faults"]).refusal(), &["damaged", "out of order"]);
}
