//! What a shot tells under each `reveal`, and who may play under it.

use std::fs;

use itertools::Itertools;
use serde_json::Value;

use crate::arena::{Arena, Run, assert_mentions, list, project, rust_library};
use crate::formats::assert_has;
use crate::promises::assert_keeps;

const MODERN: &str = "plugin = 'libtold.so', strategy = 'modern'";
const OLD: &str = "plugin = 'libtold.so', strategy = 'old'";
const SEA_FLAGS: [&str; 4] = ["--size", "2x3", "--ships", "A=2,B=3"];

/// An arena with the fixture, and a file of one board. Ship A sinks at cell 2, and B at cell 5.
fn arena() -> Arena {
    let arena = Arena::new();
    arena.plugin("told").write("board.txt", ".AABBB\n");
    arena
}

/// A config for that board, whose players are each the inside of an inline table.
fn config(reveal: &str, players: &[&str]) -> String {
    let players = players.iter().map(|player| format!("{{ {player} }}")).join(", ");
    let sea = format!("boards = 'board.txt', size = '2x3', ships = {{ A = 2, B = 3 }}, reveal = '{reveal}'");
    format!("game = 'battleship'\nseed = 1\nplayer = [{players}]\nbattleship = {{ {sea} }}\n")
}

/// What follows a word in each line that the players printed.
fn printed<'a>(run: &'a Run, word: &str) -> Vec<&'a str> {
    run.stderr.lines().filter_map(|line| Some(line.split_once(&format!("] {word} "))?.1)).collect()
}

/// A command that prints each request, and declares `any_reveal` if its argument says so.
fn talker(arena: &Arena, declaration: &str) -> String {
    let script = "while read -r line; do echo \"heard $line\" >&2; echo \"$line\" >> heard.txt; case $line in\n\
        hello*) printf '%s\\n' 'strategy battleship talker' $1 ok ;;\n\
        begin*) cell=0; echo ok ;; play*) echo $cell; cell=$((cell + 1)) ;; *) echo ok ;; esac; done";
    arena.write("talker.sh", script);
    format!("command = ['sh', 'talker.sh', '{declaration}']")
}

#[test]
fn each_rule_tells_just_what_it_should() {
    const SUNK: u32 = 0x100;
    const AGAIN: u32 = 0x200;
    let arena = arena();
    for (reveal, number, answers) in [
        ("ship", 0, [0, AGAIN, 1, 1 | AGAIN, 1 | SUNK, 1 | AGAIN, 2, 2 | AGAIN, 2, 2 | AGAIN, 2 | SUNK]),
        ("sunk", 1, [0, AGAIN, 255, 255 | AGAIN, 1 | SUNK, 255 | AGAIN, 255, 255 | AGAIN, 255, 255 | AGAIN, 2 | SUNK]),
        ("hit", 2, [0, AGAIN, 255, 255 | AGAIN, 255, 255 | AGAIN, 255, 255 | AGAIN, 255, 255 | AGAIN, 255]),
    ] {
        let run = arena.run(&config(reveal, &[MODERN]), &["--show-output"]);
        let words = answers.iter().zip(0..).map(|(answer, shot)| (answer << 16 | (shot / 2)).to_string());
        assert_eq!(printed(&run, "news"), words.collect_vec(), "{reveal}");
        assert_eq!(printed(&run, "rules"), [format!("56 {number}")]);
        assert_mentions(&arena.ringside(&["debug", &run.file, "0"]).success().stdout, &["No move differs in 11 turns"]);
    }
}

#[test]
fn a_hunter_without_the_flag_gets_rules_of_the_size_that_it_was_built_for() {
    let arena = arena();
    let run = arena.run(&config("ship", &[OLD, &talker(&arena, "")]), &["--show-output"]);
    assert_eq!(printed(&run, "rules"), ["56 0"]);
    arena.plugin_as("told.c", &["-DTABLE_SIZE=offsetof(RingsideStrategy, reserved)"], "libtold.so");
    assert_eq!(printed(&arena.run(&config("ship", &[OLD]), &["--show-output"]), "rules"), ["52 0"]);
    let begin = printed(&run, "heard").into_iter().find(|line| line.starts_with("begin")).unwrap();
    assert!(begin.ends_with(" rows=2 cols=3 diagonal=1 lengths=2,3 letters=AB"), "{begin}");
}

#[test]
fn a_hunter_without_the_flag_is_refused_before_any_game() {
    let arena = arena();
    arena.copy(rust_library("release_1_sdk"), "libsdk.so");
    for reveal in ["sunk", "hit"] {
        let rule = format!("reveal = \"{reveal}\"");
        assert_mentions(&arena.refuse(config(reveal, &[MODERN, OLD])), &["\"old\"", &rule, "RINGSIDE_ANY_REVEAL"]);
        assert_mentions(&arena.refuse(config(reveal, &["plugin = 'libsdk.so'"])), &["\"seeker\"", &rule]);
        assert_mentions(&arena.refuse(config(reveal, &[&talker(&arena, "")])), &["\"talker\"", &rule, "`any_reveal`"]);
    }
    assert!(fs::read_to_string(arena.path("heard.txt")).unwrap().lines().all(|line| line == "hello protocol=1"));
}

#[test]
fn a_command_that_declares_any_reveal_is_told_the_rule() {
    let arena = arena();
    let run = arena.run(&config("hit", &[&talker(&arena, "any_reveal")]), &["--show-output"]);
    assert_mentions(&printed(&run, "heard").join("\n"), &["letters=AB reveal=hit\n", "play news=16711682 "]);
}

#[test]
fn an_entry_without_the_flag_is_rejected_by_name_and_the_run_goes_on() {
    let arena = arena();
    arena.plugin_as("told.c", &[], "handins/libann.so").plugin_as("release-1/tables.c", &[], "handins/libbob.so");
    let run = arena.run(&format!("submissions = ['handins']\n{}", config("sunk", &[])), &[]);
    assert_eq!(run.ranking(), ["ann:modern"]);
    for (row, (player, strategy)) in list(&run.report["rejected"]).iter().zip_eq([("ann", "old"), ("bob", "pinned")]) {
        assert_eq!(row["player"], player);
        assert_mentions(row["reason"].as_str().unwrap(), &[strategy, "reveal = \"sunk\""]);
    }
}

#[test]
fn commands_take_the_rule_as_a_flag_and_a_wrong_one_gets_the_choices() {
    let arena = arena();
    let hunt = |hunter, rule| {
        arena.ringside(&[&["hunt", "board.txt", "--hunter", hunter, "--reveal", rule][..], &SEA_FLAGS].concat())
    };
    assert_mentions(&hunt("libtold.so:modern", "Sunk").success().stdout, &["= 11"]);
    assert_mentions(&hunt("libtold.so:old", "sunk").refusal(), &["reveal = \"sunk\""]);
    assert_mentions(&hunt("libtold.so:modern", "all").refusal(), &["ship, sunk, hit"]);
    let compare = ["compare", "libtold.so:modern", "libtold.so:old", "--reveal", "hit"];
    assert_mentions(&arena.ringside(&compare).refusal(), &["\"old\"", "reveal = \"hit\""]);
    assert_mentions(&arena.refuse(config("sank", &[MODERN])), &["line 4", "`reveal`", "\"sunk\""]);
}

#[test]
fn debug_gives_no_unnamed_hit_to_a_replacement_without_the_flag() {
    let arena = arena();
    let run = arena.run(&config("sunk", &[MODERN]), &[]);
    let said = arena.ringside(&["debug", &run.file, "0", "--plugin", "libtold.so:old"]);
    assert_mentions(&said.refusal(), &["\"old\"", "reveal = \"sunk\""]);
}

#[test]
fn check_tries_each_rule_that_a_hunter_claims() {
    let arena = arena();
    arena.plugin_as("told.c", &["-DCRASH"], "libfrail.so").write("sunk.toml", config("sunk", &[OLD]));
    let check = |arguments: &[&str]| {
        let said = arena.command(&[&["check"], arguments].concat()).env("TMPDIR", arena.path("")).output().unwrap();
        (said.status.code().unwrap(), String::from_utf8(said.stdout).unwrap())
    };
    for (arguments, status, parts) in [
        (&["libtold.so:modern", "--only", "hit"][..], 0, &["ok    hit"][..]),
        (&["libtold.so:old", "--only", "sunk"], 0, &["skip  sunk", "RINGSIDE_ANY_REVEAL"]),
        (&["libfrail.so", "--only", "small"], 0, &["ok    small"]),
        (&["libfrail.so", "--only", "sunk"], 1, &["FAIL  sunk", "SIGABRT"]),
        (&["libfrail.so", "--only", "small", "--reveal", "hit"], 1, &["FAIL  small", "--reveal hit --only small"]),
        (&["sunk.toml"], 1, &["FAIL  load", "reveal = \"sunk\""]),
    ] {
        let (code, text) = check(arguments);
        assert_eq!(code, status, "{text}");
        assert_mentions(&text, parts);
    }
    let listed = arena.ringside(&["list", "libtold.so"]).success().stdout;
    assert_mentions(&listed, &["  modern\n  old\n      It plays only with reveal = \"ship\""]);
}

#[test]
fn games_of_different_rules_are_neither_reused_nor_merged() {
    let arena = arena();
    let drawn = |reveal| config(reveal, &[MODERN]).replace("'board.txt'", "4");
    let first = arena.run(&drawn("sunk"), &["--shard", "1/2"]);
    assert_mentions(&arena.run(&drawn("sunk"), &["--reuse", &first.file]).stderr, &["Reusing 2 games"]);
    for other in ["ship", "hit"] {
        let second = arena.run(&drawn(other), &["--shard", "2/2"]);
        let merged = arena.ringside(&["merge", &first.file, &second.file, "--out", "all.db"]);
        assert_mentions(&merged.refusal(), &["reveal = \"sunk\""]);
        let reused = arena.ringside(&["run", "test.toml", "--reuse", &first.file]);
        assert_mentions(&reused.stderr, &["it has other rules"]);
    }
}

#[test]
fn a_replay_shows_what_the_hunter_was_told() {
    let arena = arena();
    for (reveal, parts) in [
        ("ship", ["[A][A]\n", "[B][B][B]", "and sank B"]),
        ("sunk", ["(A)[A]\n", "(B)(B)[B]", "[A] told: sunk"]),
        ("hit", ["(A)(A)\n", "(B)(B)(B)", "and sank B, but was told only of a hit"]),
    ] {
        let run = arena.run(&config(reveal, &[MODERN]), &[]);
        assert_mentions(&arena.ringside(&["replay", &run.file, "0"]).success().stdout, &parts);
    }
}

#[test]
fn analysis_blames_no_hunter_for_what_it_was_not_told() {
    let arena = arena();
    arena.write("board.txt", "AA.BBB\n");
    // The hits in cells 0 and 1 could be the long ship's, unless the hunter is told that they sank the short one.
    let blunder_in_cell_2 = |reveal| {
        let run = arena.run(&config(reveal, &[MODERN]), &[]);
        let review = arena.ringside(&["analyse", &run.file, "0", "--format", "json"]).success().json();
        list(&review["moves"]).iter().find(|shot| shot["cell"] == 2).unwrap()["blunder"] == "impossible"
    };
    assert_eq!(["ship", "sunk", "hit"].map(blunder_in_cell_2), [true, true, false]);
}

#[test]
fn a_stored_file_keeps_its_rule_and_its_adjusted_figures() {
    let pinned = |file| fs::read(project().join("tests/fixtures/release-2/results").join(file)).unwrap();
    let arena = Arena::new();
    let stored = arena.write("old.db", pinned("hit.db")).stored("old.db");
    let then: Value = serde_json::from_slice(&pinned("hit.json")).unwrap();
    assert_has(&stored.games.into(), &then["games"]);
    assert_keeps(&stored.report, &then["report"], "hit");
    let text = arena.ringside(&["report", "old.db"]).success().stdout.split_whitespace().join(" ");
    assert_mentions(&text, &["Hunters are told only of hits and misses"]);
}
