//! `debug`: a stored game fed to a plugin in the engine's own process.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, list, project};
use crate::checking::flaw;
use crate::commands::TALKER;

/// An arena whose run0.db has three games of the flawed hunter.
fn arena_with_flawed_run(name: &str, player: &str, settings: &str) -> Arena {
    let arena = Arena::new();
    arena.plugin_as("flawed.c", &["-g"], "libflawed.so").write("weights", "abc");
    let player = format!("[[player]]\nname = 'mine'\nplugin = 'libflawed.so'\nparams.flaw = {}\n{player}", flaw(name));
    arena.run(&format!("game = 'battleship'\nseed = 3\n[battleship]\nboards = 3\n{settings}\n{player}"), &[]);
    arena
}

/// Finds the line of the fixture that has this comment, and returns it as `flawed.c:N`.
fn source_line(comment: &str) -> String {
    let source = std::fs::read_to_string(project().join("tests/fixtures/flawed.c")).unwrap();
    format!("flawed.c:{}", 1 + source.lines().position(|line| line.contains(comment)).unwrap())
}

#[test]
fn both_seats_of_every_dots_game_are_played_again_move_for_move() {
    let arena = Arena::new();
    // The entry aborts unless it is told of every line, the last turn's included.
    arena.plugin_as("entry.c", &["-DSEES_EVERY_LINE"], "libentry.so");
    let players = "[[player]]\nname = 'chains'\n[[player]]\nplugin = 'libentry.so'";
    let run = arena.run(&format!("game = 'dots'\ndots.sizes = [2, 6]\nschedule.rounds = 2\n{players}"), &[]);
    for game in &run.games {
        for seat in list(&game["seats"]) {
            let said = arena.ringside(&[
                "debug",
                &run.file,
                &game["id"].to_string(),
                "--player",
                seat["player"].as_str().unwrap(),
            ]);
            assert_mentions(&said.success().stdout, &["No move differs"]);
        }
    }
    assert_mentions(&arena.ringside(&["debug", &run.file, "0"]).refusal(), &["--player \"chains\" or \"entry\""]);
    assert_mentions(&arena.ringside(&["debug", &run.file, "8", "--player", "entry"]).refusal(), &["no game 8"]);
    assert_mentions(
        &arena.ringside(&["debug", &run.file, "0", "--player", "chain"]).refusal(),
        &["did you mean \"chains\"?"],
    );
}

#[test]
fn another_build_is_reported_at_its_first_different_move() {
    let arena = arena_with_flawed_run("none", "", "");
    let first = arena.stored("run0.db").games[1]["moves"][0].as_u64().unwrap();
    arena.plugin_as("flawed.c", &["-DFIRST_SHOT=1"], "libnext.so");
    let said = arena.ringside(&["debug", "run0.db", "1", "--player", "mine", "--plugin", "libnext.so"]);
    let expected = format!("game 1, in its turn 1: it plays {}, and the stored game has {first}\n", (first + 1) % 100);
    assert_eq!((said.status, said.stdout), (Some(1), expected));
}

#[test]
fn a_mended_build_gets_past_the_turn_that_was_forfeited() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DSTOPS"], "libentry.so");
    let players = "[[player]]\nname = 'random'\n[[player]]\nplugin = 'libentry.so'";
    let run = arena.run(&format!("game = 'dots'\nseed = 1\ndots.sizes = [6]\nschedule.rounds = 1\n{players}"), &[]);
    let (game, fault) = run.faults("entry")[0];
    let debug = || arena.ringside(&["debug", &run.file, &game["id"].to_string()]);
    let turn = format!("in its turn {}:", fault["turn"]);
    assert_eq!(debug().status, Some(1));
    assert_mentions(&debug().stdout, &[&turn, "must draw again"]);

    arena.plugin("entry");
    let mended = debug().success();
    assert_mentions(&mended.stdout, &[&turn, "which is legal"]);
    assert_mentions(&mended.stderr, &["has been rebuilt"]);
}

#[test]
fn the_player_gets_its_params_and_data() {
    let arena = arena_with_flawed_run("needs-data", "data = 'weights'", "");
    let shots = &arena.stored("run0.db").games[2]["seats"][0]["shots"];
    assert_mentions(&arena.ringside(&["debug", "run0.db", "2"]).success().stdout, &[&format!("in {shots} turns")]);
    std::fs::remove_file(arena.path("libflawed.so")).unwrap();
    assert_mentions(&arena.ringside(&["debug", "run0.db", "2"]).refusal(), &["no such file", "--plugin"]);
}

#[test]
#[ignore = "needs gdb; run scripts/install-debuggers"]
fn gdb_stops_on_the_authors_line() {
    let arena = arena_with_flawed_run("fixed-grid", "", "size = 21");
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-ex", "run", "--args", RINGSIDE, "debug", "run0.db", "0"]);
    let said = Said::from(gdb.current_dir(arena.path("")).output().unwrap());
    assert_mentions(&said.stdout, &["SIGSEGV", &source_line("the line that crashes")]);
}

#[test]
#[ignore = "needs AddressSanitizer; run scripts/install-debuggers"]
fn a_sanitizer_build_names_the_authors_line_and_blames_nothing_on_the_engine() {
    let sanitized = |flaw| {
        let arena = arena_with_flawed_run(flaw, "", "");
        arena.plugin_as("flawed.c", &["-g", "-fsanitize=address"], "libasan-build.so");
        let refusal = arena.ringside(&["list", "libasan-build.so"]).refusal();
        assert_mentions(&refusal, &["sanitizer", "debug --plugin"]);
        arena.ringside(&["debug", "run0.db", "0", "--plugin", "libasan-build.so"])
    };
    assert_mentions(&sanitized("overrun").stderr, &["heap-buffer-overflow", &source_line("the line that overruns")]);
    assert_eq!(sanitized("none").success().stderr, "");
}

#[test]
fn another_script_may_stand_in_although_its_strategy_has_another_name() {
    let arena = Arena::new();
    arena.write("talker.sh", TALKER);
    arena.run("game = 'battleship'\nbattleship.boards = 1\nplayer = [{ command = ['sh', 'talker.sh'] }]", &[]);
    let script = arena.write("second.sh", TALKER.replace("battleship talker", "battleship second")).path("second.sh");
    std::fs::set_permissions(script, Permissions::from_mode(0o755)).unwrap();
    let said = arena.ringside(&["debug", "run0.db", "0", "--plugin", "./second.sh"]).success();
    assert_mentions(&said.stdout, &["No move differs"]);
}

#[test]
fn a_failure_among_stored_games_quotes_nothing_that_an_earlier_game_printed() {
    let arena = Arena::new();
    let code = r#"echo "note $((games += 1))" >&2; [ $games = 1 ] || exit"#;
    let player = format!("player = [{{ command = ['sh', 'talker.sh', 'begin', '{code}'] }}]");
    arena.write("talker.sh", TALKER);
    arena.run(&format!("game = 'battleship'\nbattleship.boards = 2\n{player}"), &["--jobs", "1"]);
    let said = arena.ringside(&["debug", "run0.db", "1", "--earlier", "forward"]);
    assert!(said.stdout.ends_with("its last output was:\nnote 2\n"), "{said:?}");
}

#[test]
fn a_move_is_reached_by_the_stored_game_or_else_as_an_opening() {
    let arena = Arena::new();
    // Two chains of five are left. Seat 0 opens one, and `greedy` takes its fourth square at move 5.
    arena.write("o.txt", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14");
    let players = "player = [{ name = 'chains' }, { name = 'greedy' }]";
    let run = arena.run(&format!("game = 'dots'\ndots = {{ sizes = ['3x6'], openings = 'o.txt' }}\n{players}"), &[]);
    let stored = &run.games[0]["moves"][19];
    let at_move = |flags: &[&str]| arena.ringside(&[&["debug", &run.file, "0", "--move", "5"], flags].concat());
    let same = at_move(&[]).success().stdout;
    assert_mentions(
        &same,
        &["No move differs before move 5", &format!("it plays {stored}, "), "as in the stored game"],
    );
    let best = arena.ringside(&["solve", &run.file, "0", "--move", "5", "--format", "json"]).json()["best"][0].clone();
    let declines = format!("At move 5 it plays {best}, and the stored game has {stored}.");
    assert_mentions(&at_move(&["--plugin", "champion,thrift=3"]).success().stdout, &[&declines]);
    assert_mentions(&at_move(&["--player", "chains"]).success().stdout, &["was not this player's", &declines]);
    assert_mentions(&at_move(&["--plugin", "random"]).success().stdout, &["It differs in its turn 1", "At move 5"]);
    assert_mentions(&at_move(&["--plugin", "champion,thrif=3"]).refusal(), &["did you mean \"thrift\"?"]);
}

#[test]
fn another_strategy_gets_neither_the_stored_params_nor_the_stored_data() {
    let arena = arena_with_flawed_run("none", "data = 'weights'", "");
    let said = arena.ringside(&["debug", "run0.db", "0", "--move", "3", "--plugin", "champion"]);
    assert_mentions(&said.success().stdout, &["At move 3 it plays"]);
}

#[test]
fn a_hunter_that_differs_earlier_is_told_of_the_stored_shots_up_to_the_move() {
    let arena = Arena::new();
    let run = arena.run("game = 'battleship'\nseed = 1\nbattleship.boards = 1\nplayer = [{ name = 'random' }]", &[]);
    let shots = list(&run.games[0]["moves"]);
    let last = shots.len().to_string();
    let said = arena.ringside(&["debug", &run.file, "0", "--move", &last, "--plugin", "density"]).success().stdout;
    // By the last shot only one cell of the last ship is left, and the stored shots show which.
    assert_mentions(&said, &["is told of the stored moves", &format!("it plays {}, as in", shots[shots.len() - 1])]);
}
