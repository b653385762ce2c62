//! A ladder loses and doubles nothing, however it is stopped.

use std::fs;
use std::io::Write;

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};

use super::server::{Server, bearer, games, invite};
use super::{config, games_of, hunter_source, library, snapshot};
use crate::arena::{Arena, assert_mentions, list, project};
use crate::interruptions::{descendants, wait_until};

/// Kills the server, and waits until nothing that it started is left.
fn kill(server: Server) {
    let started = descendants(server.process.id());
    drop(server);
    let is_gone =
        |pid: &u32| fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "));
    wait_until("the workers have ended", || started.iter().all(is_gone));
}

#[test]
fn a_kill_during_a_build_or_an_upload_keeps_just_what_was_acknowledged() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 10", &[]);
    let server = Server::start(&arena, &config, &[]);
    let [ada, bo] = ["ada", "bo"].map(|name| invite(&arena, name));
    let slow_to_build = hunter_source(&[]) + "__asm__(\".rept 3000\\n.rept 1000\\n.set n, 1\\n.endr\\n.endr\");\n";
    server.upload(&ada, "bot.c", slow_to_build).json();
    let mut cut = server.begin("POST /api/submit?file=bot.c", &[bearer(&bo), "Content-Length: 1000".into()]);
    cut.write_all(b"int half").unwrap();
    server.wait_for("/api/status", |status| status["queue"][0]["phase"] == "building");
    kill(server);
    assert_mentions(&arena.ringside(&["ladder", "final", "state", "--out", "final.db"]).refusal(), &["ada", "queued"]);

    let server = Server::start(&arena, &config, &[]);
    assert_eq!(games(&server.settled(&["ada"]), "ada"), 10);
    let versions = |token| list(&server.get_as(token, "/api/me").json()["versions"]).len();
    assert_eq!((versions(&ada), versions(&bo)), (1, 0));
}

#[test]
fn kills_during_games_end_in_the_games_of_an_unbroken_run() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 150", &["random"]);
    arena.write("handins/ada.so", library("climber.c", &["-DSLEEP_MS=20"]));
    let mut kept = Vec::new();
    for attempt in 0..2 {
        let server = Server::start(&arena, &config, &["--jobs", "1"]);
        server.wait_for("/api/standings", |report| games(report, "ada") > kept.len() as u64);
        kill(server);
        let stored = games_of(&snapshot(&arena, &format!("{attempt}.db")), "ada");
        assert!(stored.starts_with(&kept));
        kept = stored;
    }
    let mut server = Server::start(&arena, &config, &[]);
    server.settled(&["random", "ada"]);
    let whole = snapshot(&arena, "whole.db");
    assert!(games_of(&whole, "ada").starts_with(&kept));
    assert_eq!(whole.play(), arena.run(&config, &["--jobs", "8"]).play());
    assert_eq!(arena.ringside(&["ladder", "list", "state"]).stdout, "ada: version 1 plays\n");

    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_full_disk_refuses_uploads_and_delays_games_until_there_is_room() {
    let arena = Arena::new();
    let config = config(&arena, "battleship", "battleship.boards = 100", &[]);
    arena.write("handins/ada.so", library("climber.c", &["-DSLEEP_MS=20"]));
    let server = Server::start(&arena, &config, &["--jobs", "1"]);
    let bo = invite(&arena, "bo");
    let limit_files_to = |current| {
        prlimit(Some(Pid::from_child(&server.process)), Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    };
    server.wait_for("/api/status", |status| status["playing"].is_object());
    limit_files_to(Some(50_000));
    server.wait_for("/api/status", |status| status["state"] == "delayed");
    let hunter = library("climber.c", &[]);
    assert_eq!((server.upload(&bo, "bot.so", &hunter).status, server.get("/").status), (503, 200));
    assert_mentions(&server.log(), &["make room"]);

    limit_files_to(None);
    assert_eq!(server.upload(&bo, "bot.so", &hunter).json()["version"], 1);
    let report = server.settled(&["ada", "bo"]);
    assert_eq!((games(&report, "ada"), games(&report, "bo")), (100, 100));
}

#[test]
fn submissions_leave_no_descriptor_thread_or_process_behind() {
    let arena = Arena::new();
    let server = Server::start(&arena, &config(&arena, "battleship", "battleship.boards = 8", &[]), &[]);
    let ada = invite(&arena, "ada");
    let count = |folder| fs::read_dir(format!("/proc/{}/{folder}", server.process.id())).unwrap().count();
    let after = |versions: std::ops::Range<u8>| {
        versions.for_each(|last| {
            _ = server.upload(&ada, "bot.so", [library("climber.c", &[]), vec![last]].concat()).json()
        });
        server.rest();
        (count("fd"), count("task"), descendants(server.process.id()).len())
    };
    let early = after(0..3);
    let late = after(3..33);
    // A job that is at work has a few of each.
    assert!(late.0 < early.0 + 10 && late.1 < early.1 + 5 && late.2 == 0, "{early:?}, then {late:?}");
}

#[test]
fn a_state_folder_of_the_first_format_opens_whole() {
    let arena = Arena::new();
    arena.copy_folder(project().join("tests/fixtures/release-2/ladder"), "");
    let text = |file| fs::read_to_string(arena.path(file)).unwrap();
    assert_eq!(arena.ringside(&["ladder", "list", "state"]).success().stdout, text("entrants.txt"));
    let stored = snapshot(&arena, "then.db");
    assert_eq!(stored.play().join("\n"), text("games.txt").trim_end());

    let server = Server::start(&arena, &text("ladder.toml"), &[]);
    server.settled(&["ada", "bo"]);
    assert_eq!(games_of(&snapshot(&arena, "now.db"), "ada"), games_of(&stored, "ada"));
    assert_eq!(list(&server.get_as(text("token.txt").trim(), "/api/me").json()["versions"]).len(), 3);
    assert_eq!(server.get("/api/history?player=ada").json()["ranks"][0]["version"], 1);
}
