//! What `new` and `init` write works as it stands, by the commands that they print.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions};

const PLAIN: &[&[&str]] = &[&["--game", "dots"], &["--game", "battleship"]];
const WITH_CLASSIC: &[&[&str]] = &[PLAIN[0], PLAIN[1], &["--classic"]];

/// Makes a project in the folder `Ann's bot`, and runs the first command that `new` prints.
fn new_project(language: &str, kind: &[&str]) -> Arena {
    let arena = Arena::new();
    arena.write("Cargo.toml", "[workspace]\n");
    let said = arena.ringside(&[&["new", "Ann's bot", "--lang", language], kind].concat()).success();
    let commands: Vec<_> = said.stdout.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    assert_eq!(commands[1..], ["ringside run tournament.toml"]);
    let first = commands[0].replace("ringside check", "ringside check --seconds 1");
    let path = format!("{}:{}", Path::new(RINGSIDE).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let built = Command::new("sh")
        .args(["-c", &first])
        .current_dir(arena.path(""))
        .env("PATH", path)
        .env("XDG_CACHE_HOME", arena.path(".cache"))
        // Optimising the SDK would take longer than all the rest.
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
        .output();
    let built = Said::from(built.unwrap()).success();
    assert!(!built.stderr.contains("warning:"), "{}", built.stderr);
    arena
}

fn hides_legally(language: &str) {
    let arena = new_project(language, &["--game", "battleship-hider"]);
    let config = fs::read_to_string(arena.path("Ann's bot/tournament.toml")).unwrap();
    arena.write("Ann's bot/short.toml", config.replace("boards = 500", "boards = 20"));
    arena.ringside(&["run", "Ann's bot/short.toml", "--seed", "1", "--out", "first.db"]).success();
    let run = arena.stored("first.db");
    let boards = run.games.iter().filter(|game| game["hider"] == "ann_s_bot").map(|game| game["board"].to_string());
    assert_eq!(boards.unique().count(), 20);
}

fn builds_and_beats_random(language: &str, kinds: &[&[&str]]) {
    hides_legally(language);
    for kind in kinds {
        let arena = new_project(language, kind);
        let config = fs::read_to_string(arena.path("Ann's bot/tournament.toml")).unwrap();
        let short = config.replace("rounds = 20", "rounds = 3").replace("boards = 500", "boards = 40");
        arena.write("Ann's bot/short.toml", short.replace("per_ms = 1", "per_ms = 0"));
        arena.ringside(&["run", "Ann's bot/short.toml", "--seed", "1", "--out", "first.db"]).success();
        let run = arena.stored("first.db");
        assert_eq!(run.faults("ann_s_bot"), [], "{kind:?}");
        assert_eq!(run.report["prizes"]["newcomer"], "ann_s_bot");
        let rank = |player| run.standing(player)["rank"].as_u64().unwrap();
        assert!(rank("ann_s_bot") < rank("random"), "{kind:?}: {:?}", run.ranking());

        // The folder is handed in as it stands, with all that its build and its run have left in it.
        fs::create_dir(arena.path("handins"))
            .and_then(|()| fs::rename(arena.path("Ann's bot"), arena.path("handins/ann")))
            .unwrap();
        let rules = short
            .split("[[player]]")
            .next()
            .unwrap()
            .replace("per_ms = 1", "per_ms = 0")
            .replace("# submissions", "submissions");
        let contest = arena.run(&format!("{rules}[[player]]\nname = 'random'"), &["--seed", "1"]);
        assert_eq!((contest.ranking(), contest.faults("ann")), (vec!["ann", "random"], vec![]));
        assert_eq!(contest.report["players"][1]["isolation"], "sandbox");
    }
}

#[test]
fn the_rust_templates_play_even_inside_another_workspace() {
    builds_and_beats_random("rust", PLAIN);
}

#[test]
fn the_c_templates_play() {
    builds_and_beats_random("c", WITH_CLASSIC);
}

#[test]
#[ignore = "needs a C++ compiler; run scripts/install-cxx"]
fn the_cxx_templates_play() {
    builds_and_beats_random("c++", WITH_CLASSIC);
}

#[test]
#[ignore = "needs Free Pascal; run scripts/install-pascal"]
fn the_pascal_templates_play_in_the_sandbox() {
    builds_and_beats_random("pascal", WITH_CLASSIC);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn the_python_templates_play() {
    builds_and_beats_random("python", PLAIN);
}

#[test]
#[ignore = "needs Java; run scripts/install-java"]
fn the_java_templates_play() {
    builds_and_beats_random("java", PLAIN);
}

#[test]
#[ignore = "needs Node.js; run scripts/install-node"]
fn the_javascript_templates_play() {
    builds_and_beats_random("javascript", PLAIN);
}

#[test]
fn a_new_strategy_never_takes_an_opponents_name() {
    assert_mentions(&Arena::new().ringside(&["new", "greedy", "--lang", "c"]).success().stdout, &["\"my_greedy\""]);
}

#[test]
fn a_refused_new_or_init_writes_nothing() {
    let arena = Arena::new();
    arena.write("mine/tournament.toml", "precious");
    assert_mentions(&arena.ringside(&["new", "mine", "--lang", "c"]).refusal(), &["tournament.toml", "exists"]);
    assert_mentions(&arena.ringside(&["init", "mine/tournament.toml"]).refusal(), &["exists"]);
    assert_mentions(&arena.ringside(&["new", "mine", "--lang", "rust", "--classic"]).refusal(), &["c, c++ or pascal"]);
    assert_eq!(fs::read_dir(arena.path("mine")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(arena.path("mine/tournament.toml")).unwrap(), "precious");
}

#[test]
fn a_game_named_in_place_of_a_path_does_not_pass_for_the_choice_of_game() {
    let arena = Arena::new();
    assert_mentions(&arena.ringside(&["init", "Battleship"]).refusal(), &["ringside init --game battleship"]);
    assert!(!arena.path("Battleship").exists());
    assert_mentions(&arena.ringside(&["new", "battleship", "--lang", "c"]).success().stdout, &["The Dots strategy"]);
}

#[test]
fn each_starter_config_loads() {
    for game in ["dots", "battleship"] {
        let arena = Arena::new();
        arena.ringside(&["init", "--game", game]).success();
        let said = arena.ringside(&["run", "tournament.toml", "--dry-run", "--format", "json"]).success();
        assert_eq!(said.json()["game"], game);
    }
}

#[test]
fn completions_and_the_man_page_know_the_flags_of_subcommands() {
    let arena = Arena::new();
    assert_mentions(&arena.ringside(&["completions", "bash"]).success().stdout, &["--classic", "--count", "pascal"]);
    assert_mentions(&arena.ringside(&["man"]).success().stdout, &[".TH", "RINGSIDE BOARDS GENERATE", r"\-\-classic"]);
}
