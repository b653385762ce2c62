//! A report claims no more than its games show.

use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, list};

/// A seeded config of built-in players. `NAME:STRATEGY` enters a strategy under another name.
fn config(game: &str, settings: &str, players: &[&str]) -> String {
    let player = |player: &&str| {
        let (name, strategy) = player.split_once(':').unwrap_or((player, player));
        format!("[[player]]\nname = '{name}'\nstrategy = '{strategy}'\n")
    };
    format!("game = '{game}'\nseed = 1\n{settings}\n{}", players.iter().map(player).collect::<String>())
}

/// The report in a format, on one line.
fn report(arena: &Arena, run: &Run, format: &str) -> String {
    let text = arena.ringside(&["report", &run.file, "--format", format]).success().stdout;
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The players of each caveat of a kind.
fn caveats(run: &Run, kind: &str) -> Value {
    let of_kind = list(&run.report["caveats"]).iter().filter(|caveat| caveat["kind"] == kind);
    of_kind.map(|caveat| caveat["players"].clone()).collect()
}

/// Every format must have a caveat of this kind, with these words.
#[track_caller]
fn assert_every_format_says(arena: &Arena, run: &Run, kind: &str, words: &str) {
    for format in ["text", "markdown", "json", "html"] {
        assert!(report(arena, run, format).contains(words), "{format} lacks {words:?}: {}", run.report["caveats"]);
    }
    assert_mentions(&report(arena, run, "csv"), &[kind]);
}

#[test]
fn every_format_says_that_a_shard_is_unfinished() {
    let arena = Arena::new();
    let run = arena.run(&config("battleship", "battleship.boards = 10", &["random"]), &["--shard", "1/2"]);
    assert_eq!(caveats(&run, "unfinished"), json!([[]]));
    assert_every_format_says(&arena, &run, "unfinished", "it has 5 of 10 games");
}
