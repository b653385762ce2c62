//! A bad plugin forfeits the game in which it goes wrong, and harms nothing else.

use serde_json::Value;

use crate::arena::{Arena, Run, assert_mentions, rust_library, warnings};
use crate::vices::{hunters, vice};

const LIMITS: &str = "limits = { memory_mb = 64, max_faults = 'never' }";

fn rounds(games: &[(&Value, &Value)]) -> Vec<u64> {
    games.iter().map(|(game, _)| game["round"].as_u64().unwrap()).collect()
}

/// Holds that `player` forfeits just the boards on which `mark` acted, and returns its first fault.
#[track_caller]
fn first_of_exact_faults<'a>(run: &'a Run, player: &str) -> &'a Value {
    let marked: Vec<_> = run.seats("mark").into_iter().filter(|(game, _)| game["moves"][2] == 99).collect();
    assert!(!marked.is_empty());
    assert_eq!(rounds(&run.faults(player)), rounds(&marked), "{player}");
    assert_eq!(run.seats(player).len(), run.seats("mark").len(), "{player}");
    assert!(run.faults(player).iter().all(|(game, _)| game["seats"][0]["shots"] == 2000));
    run.faults(player)[0].1
}

#[track_caller]
fn assert_fault(fault: &Value, kind: &str, detail: &[&str]) {
    assert_eq!(fault["kind"], kind, "{fault}");
    assert_mentions(fault["detail"].as_str().unwrap(), detail);
}

#[test]
fn each_fault_of_a_c_plugin_forfeits_only_its_own_game_among_many_open() {
    let cases: [(&str, &str, &[&str]); 10] = [
        ("segfault", "crash", &["turn 3", "SIGSEGV", "about to slip"]),
        ("overflow", "crash", &["stack overflow"]),
        ("exit", "crash", &["exited with status 0"]),
        ("garble", "crash", &["garbled"]),
        ("hoard", "memory", &["64 MB"]),
        ("fail", "error", &["returned -5", "out of ideas"]),
        ("off-board", "illegal", &["cell 100 is off the board", "aiming high"]),
        ("two-shots", "illegal", &["2 moves"]),
        ("stuck", "stuck", &["2000 shots"]),
        ("crash-in-end", "crash", &["in `end`", "SIGABRT"]),
    ];
    let vices: Vec<_> = cases.iter().map(|case| case.0).chain(["mark", "chatter"]).collect();
    let run = Arena::new()
        .plugin("unruly")
        .run(&hunters(&format!("battleship.boards = 300\n{LIMITS}"), &vices, ", one_in = 150"), &[]);
    for (player, kind, detail) in cases {
        assert_fault(first_of_exact_faults(&run, player), kind, detail);
    }
    assert_eq!(run.faults("segfault")[0].1["turn"], 3);
    assert_eq!(run.standing("chatter")["faults"], 0);
    assert!(!run.stderr.contains("musing") && warnings(&run.stderr).is_empty(), "{}", run.stderr);
}

#[test]
fn each_fault_of_a_rust_plugin_forfeits_only_its_own_game() {
    let cases: [(&str, &[&str]); 5] = [
        ("crash", &["it panicked", "lost at sea"]),
        ("crash", &["stack overflow"]),
        ("crash", &["exited with status 7"]),
        ("memory", &["64 MB"]),
        ("error", &["in `begin`", "not today"]),
    ];
    let player =
        |n| format!("[[player]]\nname = 'r{n}'\nplugin = 'librust.so'\nparams = {{ vice = {n}, one_in = 30 }}\n");
    let config = hunters(&format!("battleship.boards = 90\n{LIMITS}"), &["mark"], ", one_in = 30");
    let arena = Arena::new();
    arena.plugin("unruly").copy(rust_library("unruly_rust"), "librust.so");
    let run = arena.run(&(config + &(1..=6).map(player).collect::<String>()), &[]);
    for ((kind, detail), n) in cases.into_iter().zip(1..) {
        assert_fault(first_of_exact_faults(&run, &format!("r{n}")), kind, detail);
    }
    assert_eq!(run.standing("r6")["faults"], 0, "threads work in the sandbox");
}

#[test]
fn a_plugin_that_never_answers_times_out_however_it_passes_the_time() {
    let cases = [
        ("spin", "thinking"),
        ("print-for-ever", "another thing"),
        ("block", "blocked"),
        ("doze", "blocked"),
        ("stop-self", "blocked"),
    ];
    let config = hunters("battleship.boards = 1\nclock.limit_ms = 200", &cases.map(|case| case.0), "");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "5"]);
    for (player, detail) in cases {
        assert_fault(run.faults(player)[0].1, "timeout", &["turn 3", detail]);
    }
}

#[test]
fn a_hang_among_many_open_games_forfeits_only_its_own() {
    let config =
        hunters(&format!("battleship.boards = 90\nclock.limit_ms = 100\n{LIMITS}"), &["spin", "mark"], ", one_in = 30");
    assert_eq!(first_of_exact_faults(&Arena::new().plugin("unruly").run(&config, &[]), "spin")["kind"], "timeout");
}

#[test]
fn memory_made_read_only_still_counts() {
    let run = Arena::new()
        .plugin("unruly")
        .run(&hunters(&format!("battleship.boards = 1\n{LIMITS}"), &["hoard-read-only"], ""), &[]);
    assert_fault(run.faults("hoard-read-only")[0].1, "memory", &["64 MB"]);
}

#[test]
fn a_failure_that_the_width_caused_forfeits_nothing() {
    let config = hunters(&format!("battleship.boards = 100\n{LIMITS}"), &["crash-when-wide", "hungry"], "");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "1"]);
    assert_eq!((run.games.len(), run.faults("crash-when-wide").len(), run.faults("hungry").len()), (200, 0, 0));
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    assert_mentions(&run.stderr, &["\"crash-when-wide\" failed with several games open"]);
}

#[test]
fn a_player_is_disqualified_at_the_same_game_for_any_number_of_jobs() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 400\nlimits.max_faults = 3", &["fail", "none"], ", one_in = 20");
    let [one, many] = ["1", "4"].map(|jobs| arena.plugin("unruly").run(&config, &["--jobs", jobs]));
    assert_eq!(one.play(), many.play());
    assert_eq!(one.ranking(), ["none", "fail"]);
    assert_eq!((&one.standing("fail")["disqualified"], &one.standing("fail")["faults"]), (&true.into(), &4.into()));
    assert_eq!(rounds(&one.seats("fail")).last(), rounds(&one.faults("fail")).last());
    assert_eq!((&one.standing("none")["games"], &one.report["complete"]), (&400.into(), &true.into()));
}

#[test]
fn games_against_a_disqualified_player_count_for_nobody() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DLEAPS"], "libleaper.so");
    let run = arena.run(
        "game = 'dots'\nschedule.rounds = 10\nplayer = [{ name = 'random' }, { plugin = 'libleaper.so' }, { name = 'greedy' }]",
        &[],
    );
    assert_eq!(run.ranking(), ["greedy", "random", "leaper"]);
    assert_eq!((run.seats("random").len(), &run.standing("random")["games"]), (60 + 11, &60.into()));
    assert_eq!(run.standing("leaper")["points_per_game"], Value::Null);
    assert_fault(run.faults("leaper")[0].1, "illegal", &["turn 1", "not neighbouring dots"]);
}

#[test]
fn an_illegal_turn_gives_the_opponent_every_square() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DSTOPS"], "libstopper.so");
    let players = "player = [{ plugin = 'libstopper.so' }, { name = 'random' }]";
    let run = arena.run(&format!("game = 'dots'\ndots.sizes = [6]\nschedule.rounds = 5\n{LIMITS}\n{players}"), &[]);
    let (game, fault) = run.faults("stopper")[0];
    assert_fault(fault, "illegal", &["completes a square", "must draw again"]);
    let squares =
        |player| run.seats(player).into_iter().find(|(other, _)| other == &game).unwrap().1["squares"].clone();
    assert_eq!([squares("stopper"), squares("random")], [0, 25]);
    assert_eq!(run.standing("random")["faults"], 0);
}

#[test]
fn a_listed_player_that_cannot_open_stops_the_run_before_any_game() {
    let message = Arena::new().plugin("unruly").refuse(hunters("", &["none", "fail-in-open"], ""));
    assert_mentions(&message, &["line 10", "libunruly.so", "returned -3", "no weights", "isolation = \"process\""]);
}

#[test]
fn a_hang_while_loading_is_cut_off_after_ten_seconds() {
    assert_mentions(
        &Arena::new().plugin("unruly").refuse(hunters("limits.open_ms = 300", &["hang-in-open"], "")),
        &["limit of 300 ms (`open_ms`)"],
    );
}

#[test]
fn what_a_plugin_prints_is_shown_on_request_and_cannot_steer_the_terminal() {
    let arena = Arena::new();
    let run = arena.plugin("unruly").run(&hunters("battleship.boards = 1", &["fail"], ""), &["--show-output"]);
    let text = arena.ringside(&["report", &run.file]).success().stdout;
    assert_mentions(&run.stderr, &[r"[fail, game 0, turn 3] out of ideas\u{1b}[2J"]);
    assert_mentions(&text, &["fail has 1 fault", r"out of ideas\u{1b}[2J"]);
}

#[test]
fn hunt_warns_of_forfeits_and_gives_a_disqualified_hunter_no_total() {
    let arena = Arena::new();
    arena.plugin("unruly");
    let hunt = |count: &str| {
        arena.write("boards.txt", arena.ringside(&["boards", "generate", "--count", count]).stdout);
        arena.ringside(&["hunt", "--hunter", &format!("libunruly.so,vice={}", vice("fail"))])
    };
    let few = hunt("10").success();
    let many = hunt("11");
    assert_eq!(few.stdout, "Total Shots to sink all ships = 20,000\n");
    assert_mentions(&few.stderr, &["warning", "10 boards"]);
    assert_eq!((many.status, many.stdout.as_str()), (Some(1), ""));
    assert_mentions(&many.stderr, &["disqualified"]);
}

#[test]
fn static_data_counts_against_the_memory_limit_before_the_first_game() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DBULKY"], "libentry.so");
    let config = |limit| {
        let players = "player = [{ plugin = 'libentry.so' }, { name = 'random' }]";
        format!("game = 'dots'\nschedule.rounds = 1\nlimits.memory_mb = {limit}\n{players}")
    };
    assert_mentions(&arena.refuse(config(32)), &["libentry.so", "static data", "32 MB", "`memory_mb`"]);
    assert_eq!(arena.run(&config(64), &[]).faults("entry"), []);
}

#[test]
fn an_error_just_after_a_refused_allocation_is_a_memory_fault() {
    let config = hunters("battleship.boards = 1\nlimits.memory_mb = 16", &["hungry"], "");
    let run = Arena::new().plugin("unruly").run(&config, &[]);
    assert_fault(run.faults("hungry")[0].1, "memory", &["in `begin`", "16 MB"]);
}
