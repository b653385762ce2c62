//! Results files of each format, whole, damaged and taken away.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use itertools::Itertools;
use rusqlite::Connection;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::arena::{Arena, Run, Said, assert_mentions, list, project};
use crate::vices::{hunters, vice};

const CONFIG: &str = "game = 'battleship'\nseed = 3\nbattleship.boards = 30
    player = [{ name = 'density' }, { name = 'random' }]";

pub fn alter(arena: &Arena, file: &str, statements: &str) {
    Connection::open(arena.path(file)).unwrap().execute_batch(statements).unwrap();
}

fn format_of(arena: &Arena, file: &str) -> i32 {
    Connection::open(arena.path(file)).unwrap().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// Makes a file into the one that the first release would have written. That release's own files are among the
/// fixtures, but their plugins are not, so they cannot be played on.
pub fn rewrite_in_format_1(arena: &Arena, file: &str) {
    let statements = "
        ALTER TABLE games RENAME TO new_games; DROP TABLE run; DROP TABLE game_lists;
        CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE games (id INTEGER PRIMARY KEY, seats BLOB NOT NULL, fault TEXT, play BLOB NOT NULL);
        CREATE INDEX faults ON games (id) WHERE fault IS NOT NULL;
        INSERT INTO games SELECT id, seats, fault, play FROM new_games;
        INSERT INTO run SELECT 'config', value FROM run_copy WHERE id = 0;
        INSERT INTO run SELECT 'manifest', json_set(value, '$.builds', json((
            SELECT json_group_array(json(json_remove(build.value, '$.libraries')))
            FROM json_each(run_copy.value, '$.builds') AS build
        ))) FROM run_copy WHERE id = 1;
        DROP TABLE new_games; DROP TABLE run_copy; PRAGMA user_version = 1";
    alter(arena, file, statements);
}

#[test]
fn a_stored_file_of_format_2_opens_whole_and_unchanged() {
    let pinned = |file| fs::read(project().join("tests/fixtures/release-2/results").join(file)).unwrap();
    let arena = Arena::new();
    let stored = arena.write("old.db", pinned("dots.db")).stored("old.db");
    let then = String::from_utf8(pinned("dots.jsonl")).unwrap();
    assert_eq!((stored.games.len(), then.lines().count(), &stored.report["complete"]), (9, 9, &true.into()));
    for (now, then) in stored.games.iter().zip(then.lines()) {
        assert_has(now, &then.parse().unwrap());
    }
    assert_eq!(stored.standing("stopper")["disqualified"], true);
    arena.ringside(&["resume", "old.db"]).success();
    assert!(fs::read(arena.path("old.db")).unwrap() == pinned("dots.db"));
}

/// Later releases may add keys.
#[track_caller]
pub fn assert_has(now: &Value, then: &Value) {
    match then {
        Value::Object(then) => then.iter().for_each(|(key, then)| assert_has(&now[key], then)),
        Value::Array(then) => list(now).iter().zip_eq(then).for_each(|(now, then)| assert_has(now, then)),
        _ => assert_eq!(now, then),
    }
}

/// A run that has lost games 7, 20, 21 and 22.
fn damaged_run(arena: &Arena) -> Run {
    let run = arena.run(CONFIG, &[]);
    alter(
        arena,
        &run.file,
        "UPDATE games SET seats = x'0101' WHERE id = 7; DELETE FROM games WHERE id IN (20, 21, 22)",
    );
    run
}

#[test]
fn a_damaged_file_gives_its_sound_games_names_the_rest_and_fails() {
    let arena = Arena::new();
    let mut run = damaged_run(&arena);
    let games = arena.ringside(&["games", &run.file]);
    let report = arena.ringside(&["report", &run.file, "--format", "json"]);
    for said in [&games, &report] {
        assert_eq!(said.status, Some(2));
        assert_mentions(&said.stderr, &["damaged", "4 games (7, 20-22)", "ringside merge run0.db --out repaired.db"]);
    }
    run.games.retain(|game| ![7, 20, 21, 22].map(Into::into).contains(&game["id"]));
    let printed: Vec<Value> = games.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(printed, run.games);
    assert_eq!((&report.json()["games"], &report.json()["complete"]), (&56.into(), &false.into()));
    assert_eq!(report.json()["caveats"][0]["kind"], "damaged");
    let text = arena.ringside(&["report", &run.file]).stdout;
    assert!(text.contains("(7, 20-22)") && !text.contains("ringside resume"), "{text}");
    arena.ringside(&["replay", &run.file, "6", "--end"]).success();
    assert_mentions(&arena.ringside(&["replay", &run.file, "7"]).refusal(), &["damaged", "game 7"]);
}

#[test]
fn a_damaged_file_is_not_written_to_but_merge_and_resume_make_a_whole_one() {
    let arena = Arena::new();
    let run = damaged_run(&arena);
    let bytes = fs::read(arena.path(&run.file)).unwrap();
    assert_mentions(&arena.ringside(&["resume", &run.file]).refusal(), &["(7, 20-22)", "ringside merge"]);
    assert!(fs::read(arena.path(&run.file)).unwrap() == bytes);
    let merged = arena.ringside(&["merge", &run.file, "--out", "repaired.db"]).success();
    assert_mentions(&merged.stderr, &["(7, 20-22)", "ringside resume repaired.db"]);
    arena.ringside(&["resume", "repaired.db"]).success();
    assert_eq!(arena.stored("repaired.db").play(), run.play());
}

#[test]
fn reuse_takes_only_the_sound_games_of_a_damaged_file() {
    let arena = Arena::new();
    let old = damaged_run(&arena);
    let new = arena.run(CONFIG, &["--reuse", &old.file]);
    assert_mentions(&new.stderr, &["Reusing 56 games", "(7, 20-22)"]);
    assert_eq!(new.play(), old.play());
}

#[test]
fn a_disqualification_comes_back_when_its_lost_fault_is_played_again() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 9\nlimits.max_faults = 2", &["none", "off-board"], "");
    let run = arena.plugin("unruly").run(&config, &[]);
    alter(&arena, &run.file, "UPDATE games SET fault = NULL WHERE id = 3");
    arena.ringside(&["merge", &run.file, "--out", "repaired.db"]).success();
    arena.ringside(&["resume", "repaired.db"]).success();
    let repaired = arena.stored("repaired.db");
    assert_eq!((repaired.play(), &repaired.standing("off-board")["disqualified"]), (run.play(), &true.into()));
}

#[test]
fn a_file_of_format_1_is_resumed_in_format_1() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 9\nlimits.max_faults = 2", &["none", "off-board"], "");
    let run = arena.plugin("unruly").run(&config, &[]);
    rewrite_in_format_1(&arena, &run.file);
    alter(&arena, &run.file, "DELETE FROM games WHERE id >= 3");
    arena.ringside(&["resume", &run.file]).success();
    assert_eq!((arena.stored(&run.file).play(), format_of(&arena, &run.file)), (run.play(), 1));
}

#[test]
fn shards_of_both_formats_merge_into_format_2() {
    let arena = Arena::new();
    let old = arena.run(CONFIG, &["--shard", "1/2"]).file;
    let new = arena.run(CONFIG, &["--shard", "2/2"]).file;
    rewrite_in_format_1(&arena, &old);
    let whole = arena.run(CONFIG, &[]).play();
    for (first, second, out) in [(&old, &new, "one.db"), (&new, &old, "two.db")] {
        assert_eq!(arena.ringside(&["merge", first, second, "--out", out]).success().stderr, "");
        assert_eq!((&arena.stored(out).play(), format_of(&arena, out)), (&whole, 2));
    }
}

#[test]
fn a_file_of_format_1_is_reused() {
    let arena = Arena::new();
    let old = arena.run(CONFIG, &[]);
    rewrite_in_format_1(&arena, &old.file);
    assert_eq!(arena.run(CONFIG, &["--reuse", &old.file]).games, old.games);
}

#[test]
fn merge_makes_format_2_of_the_first_releases_files_and_changes_no_figure() {
    for game in ["dots", "battleship"] {
        let arena = Arena::new();
        arena.copy(project().join(format!("tests/fixtures/release-1/{game}.db")), "old.db");
        arena.ringside(&["merge", "old.db", "--out", "new.db"]).success();
        let old = arena.stored("old.db");
        let new = arena.stored("new.db");
        assert_eq!((new.games, new.report, format_of(&arena, "new.db")), (old.games, old.report, 2));
    }
}

/// Starts a slow run into spring.db, and interferes with it once the file is there.
fn run_despite(arena: &Arena, interfere: impl FnOnce(Pid)) -> Said {
    arena.plugin("unruly").write("slow.toml", hunters("battleship.boards = 40", &["sleep"], ", ms = 50"));
    play_despite(arena, &["run", "slow.toml"], interfere)
}

/// Starts a command that plays slowly into spring.db, and interferes with it once the file has a game.
fn play_despite(arena: &Arena, arguments: &[&str], interfere: impl FnOnce(Pid)) -> Said {
    let mut command = arena.command(&[arguments, &["--out", "spring.db", "--jobs", "1"]].concat());
    let mut host = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(host.stderr.take().unwrap()).lines().map(Result::unwrap);
    // A command says nothing until it has made its file.
    assert!(stderr.next().is_some());
    while arena.ringside(&["games", "spring.db"]).stdout.is_empty() {
        assert!(host.try_wait().unwrap().is_none());
    }
    interfere(Pid::from_child(&host));
    let stderr = stderr.collect::<Vec<_>>().join("\n");
    Said { stderr, ..host.wait_with_output().unwrap().into() }
}

#[test]
fn a_run_whose_file_is_deleted_says_so_and_ends_with_every_game() {
    let arena = Arena::new();
    let said = run_despite(&arena, |_| fs::remove_file(arena.path("spring.db")).unwrap()).success();
    assert_mentions(&said.stderr, &["spring.db was deleted", "written again"]);
    assert_eq!(arena.stored("spring.db").games.len(), 40);
}

#[test]
fn a_comparison_whose_file_is_deleted_says_so_too() {
    let arena = Arena::new();
    let sleeper = format!("./libunruly.so,vice={},ms=50", vice("sleep"));
    let compare = ["compare", &sleeper, &sleeper, "--game", "battleship", "--games", "60"];
    let said = play_despite(arena.plugin("unruly"), &compare, |_| fs::remove_file(arena.path("spring.db")).unwrap());
    assert_mentions(&said.success().stderr, &["spring.db was deleted", "written again"]);
    assert_eq!(arena.stored("spring.db").games.len(), 60);
}

#[test]
fn an_interrupted_run_whose_file_was_replaced_names_the_file_to_resume() {
    let arena = Arena::new();
    let said = run_despite(&arena, |host| {
        fs::rename(arena.write("other", "precious").path("other"), arena.path("spring.db")).unwrap();
        kill_process(host, Signal::INT).unwrap();
    });
    assert_mentions(&said.stderr, &["now in spring-rescued.db", "ringside resume spring-rescued.db"]);
    assert_eq!(fs::read(arena.path("spring.db")).unwrap(), b"precious");
    assert_eq!(arena.stored("spring-rescued.db").games[0]["id"], 0);
}

#[test]
fn a_run_whose_file_is_overwritten_does_not_claim_that_its_games_are_stored() {
    let arena = Arena::new();
    let said = run_despite(&arena, |_| _ = arena.write("spring.db", ""));
    assert_eq!(said.status, Some(1));
    assert_mentions(&said.stderr, &["its games are lost", "start the run again"]);
    assert!(!said.stderr.contains("are stored"), "{}", said.stderr);
}
