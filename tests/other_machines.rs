//! The organiser's shell, C library and kernel settings change no game.

use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Run, Said, assert_mentions, compiled, project};

/// A config of one board for these players, each the inside of a TOML table.
fn one_board(players: &[&str]) -> String {
    let tables: Vec<_> = players.iter().map(|player| format!("{{ {player} }}")).collect();
    format!("game = 'battleship'\nbattleship.boards = 1\nplayer = [{}]", tables.join(", "))
}

fn native(strategy: &str) -> String {
    format!("plugin = 'libnative.so', strategy = '{strategy}'")
}

/// Runs the binary in a shell that has first run `ulimit` with these arguments.
fn under_ulimit(arena: &Arena, limit: &str, arguments: &[&str]) -> Said {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit {limit} && exec "$@""#), "sh", RINGSIDE]).args(arguments);
    Said::from(shell.current_dir(arena.path("")).output().unwrap()).success()
}

fn run_under_ulimit(arena: &Arena, limit: &str, players: &[&str]) -> Run {
    let file = format!("{limit}.db").replace(['-', ' '], "");
    arena.plugin("native").write("test.toml", one_board(players));
    let stderr = under_ulimit(arena, limit, &["run", "test.toml", "--out", &file]).stderr;
    Run { stderr, ..arena.stored(&file) }
}

#[test]
fn every_thread_of_a_library_or_a_command_has_8_mb_of_stack_under_any_soft_limit() {
    let arena = Arena::new();
    let talker = project().join("tests/fixtures/talker.sh");
    let command = format!("command = [{:?}, 'sh', {talker:?}]", compiled("native.c", &["-DPROGRAM"]));
    for limit in ["-Ss 1024", "-Ss 1048576", "-Ss unlimited"] {
        let run = run_under_ulimit(&arena, limit, &[&native("deep-thread"), &native("deep-main"), &command]);
        for player in ["deep-thread", "deep-main", "talker"] {
            assert_eq!(run.faults(player), [], "{player} under ulimit {limit}");
        }
        under_ulimit(&arena, limit, &["debug", &run.file, "0"]);
    }
}

#[test]
fn a_hard_limit_on_the_stack_is_raised_or_else_warned_of() {
    let run = run_under_ulimit(&Arena::new(), "-s 2048", &[&native("deep-thread"), &native("deep-main")]);
    assert_eq!(run.faults("deep-thread"), []);
    if Command::new("sh").args(["-c", "ulimit -s 2048 && ulimit -s 8192"]).output().unwrap().status.success() {
        assert_eq!(run.faults("deep-main"), []);
    } else {
        assert_mentions(&run.stderr, &["2048 kB of stack", "`ulimit -Hs`"]);
    }
}

#[test]
fn a_worker_has_the_one_core_limit_that_also_stops_a_piped_dump() {
    let run = run_under_ulimit(&Arena::new(), "-Sc 0", &[&native("core-limit")]);
    assert_mentions(&run.faults("core-limit")[0].1.to_string(), &["core limit 1, at most 1"]);
}

#[test]
fn a_sandboxed_library_can_print_from_a_timer_and_run_an_event_loop_on_a_few_descriptors() {
    let arena = Arena::new();
    let strategies = ["timer", "poller", "few-pipes"];
    let players = strategies.map(native);
    let run = arena.plugin("native").run(&one_board(&players.each_ref().map(String::as_str)), &["--show-output"]);
    for player in strategies {
        assert_eq!(run.faults(player), []);
    }
    assert_mentions(&run.stderr, &["tick 1"]);
}

#[test]
fn only_a_library_that_asks_for_an_executable_stack_is_started_with_one() {
    for (flag, tunables) in [("-Wl,-z,execstack", "glibc.rtld.execstack=2"), ("-Wl,-z,noexecstack", "none")] {
        let arena = Arena::new();
        arena.plugin_as("native.c", &[flag], "libnative.so");
        let run = arena.run(&one_board(&[&native("tunables")]), &["--show-output"]);
        let debugged = arena.ringside(&["debug", &run.file, "0"]).success();
        for output in [run.stderr, debugged.stdout] {
            assert_mentions(&output, &[&format!("tunables: {tunables}.")]);
        }
    }
}
