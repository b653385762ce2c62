//! What the second release added works with every later one. See fixtures/release-2/README.md.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::arena::{Arena, Said, assert_mentions, project};
use crate::promises::assert_keeps;

const CONFIGS: [&str; 4] = ["gauntlet", "final", "hiders", "sprt"];

fn pinned(file: &str) -> PathBuf {
    project().join("tests/fixtures/release-2").join(file)
}

fn text(file: &str) -> String {
    fs::read_to_string(pinned(file)).unwrap()
}

#[test]
fn a_stored_results_file_opens_whole_and_unchanged() {
    let arena = Arena::new();
    arena.copy_folder(pinned("configs"), "");
    for name in CONFIGS {
        let file = format!("{name}.db");
        let stored = arena.stored(&file);
        let games: Value = text(&format!("configs/{name}.jsonl")).lines().flat_map(str::parse::<Value>).collect();
        assert_keeps(&stored.report, &text(&format!("configs/{name}.json")).parse().unwrap(), name);
        assert_keeps(&stored.games.into(), &games, name);
        assert!(fs::read(arena.path(&file)).unwrap() == fs::read(pinned("configs").join(file)).unwrap());
    }
}

#[test]
fn a_stored_results_file_keeps_what_the_compiler_said() {
    let arena = Arena::new();
    arena.copy(pinned("configs/gauntlet.db"), "old.db");
    let feedback = |entrant| arena.ringside(&["report", "old.db", "--player", entrant]).success().stdout;
    assert_mentions(&feedback("ann"), &["This is stored for the feedback."]);
    assert_mentions(&feedback("bob"), &["This entry is rejected."]);
}

#[test]
fn old_configs_play_the_games_that_they_played_then() {
    let arena = Arena::new();
    arena.copy_folder(pinned("configs"), "").copy(pinned("../release-1/tables.c"), "handins/ann/tables.c");
    arena.plugin_as("release-1/tables.c", &[], "libtables.so");
    let header = pinned("kits/c");
    arena.plugin_as("release-2/strategies/c/strategy.c", &["-iquote", header.to_str().unwrap()], "libpinned.so");
    for name in CONFIGS {
        let now = arena.run(&text(&format!("configs/{name}.toml")), &[]);
        assert_eq!(now.play(), arena.stored(&format!("{name}.db")).play(), "{name}");
    }
}

/// Has the submission `mine` play each game, as it did when its language's strategy was pinned.
fn assert_plays_as_then(arena: &Arena, language: &str, games: &[&str]) {
    arena.copy(pinned("strategies/boards.txt"), "boards.txt").plugin_as("release-1/tables.c", &[], "libtables.so");
    for game in games {
        let now = arena.run(&text(&format!("strategies/{game}.toml")), &[]);
        assert_eq!(now.play().join("\n"), text(&format!("games/{language}-{game}.txt")).trim_end(), "{game}");
    }
}

/// A submission that has no copy of its kit is given today's.
fn plays_with_either_kit(language: &str, games: &[&str]) {
    let arena = Arena::new();
    for folder in ["strategies", "kits"] {
        assert_plays_as_then(arena.copy_folder(pinned(folder).join(language), "mine"), language, games);
    }
}

#[test]
fn an_old_c_strategy_plays_with_its_own_header_and_with_todays() {
    plays_with_either_kit("c", &["battleship"]);
}

/// Builds the pinned Rust strategy against an SDK. The engine would optimise both, which takes far longer.
fn build_in_rust(arena: &Arena, sdk: &Path) {
    let rustc = |flags: &str, source: PathBuf| {
        let mut compiler = Command::new("rustc");
        compiler.args(["--edition=2024", "--cap-lints=allow"]).args(flags.split(' ')).arg(source);
        Said::from(compiler.current_dir(arena.path("")).output().unwrap()).success();
    };
    rustc("--crate-type=rlib --crate-name=ringside_sdk", sdk.join("src/lib.rs"));
    let flags = "--crate-type=cdylib --extern=ringside_sdk=libringside_sdk.rlib --out-dir=mine";
    rustc(flags, pinned("strategies/rust/src/lib.rs"));
}

#[test]
fn an_old_rust_strategy_plays_with_its_own_sdk_and_with_todays() {
    for sdk in [pinned("kits/rust/ringside-sdk"), project().join("plugins/sdk")] {
        let arena = Arena::new();
        build_in_rust(&arena, &sdk);
        assert_plays_as_then(&arena, "rust", &["battleship"]);
    }
}

#[test]
#[ignore = "needs Free Pascal; run scripts/install-pascal"]
fn an_old_pascal_strategy_plays_with_its_own_unit_and_with_todays() {
    plays_with_either_kit("pascal", &["battleship"]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn an_old_python_strategy_plays_with_its_own_kit_and_with_todays() {
    plays_with_either_kit("python", &["battleship", "dots"]);
}

#[test]
#[ignore = "needs Node.js; run scripts/install-node"]
fn an_old_javascript_strategy_plays_with_its_own_kit_and_with_todays() {
    plays_with_either_kit("javascript", &["battleship", "dots"]);
}

#[test]
#[ignore = "needs Java; run scripts/install-java"]
fn an_old_java_strategy_plays_with_its_own_kit_and_with_todays() {
    plays_with_either_kit("java", &["battleship", "dots"]);
}
