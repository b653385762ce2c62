//! `ringside profile`, with the real `perf`.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::arena::{Arena, Said, assert_mentions, project};

/// An arena's path is not ASCII, so the copy of the library goes to the `temporary` folder.
#[track_caller]
fn profile(arena: &Arena, temporary: &TempDir, arguments: &[&str]) -> Said {
    let mut command = arena.command(&["profile"]);
    Said::from(command.args(arguments).env("TMPDIR", temporary.path()).output().unwrap()).success()
}

/// The share, in percent, on the line that names a function.
#[track_caller]
fn share(listing: &str, function: &str) -> f64 {
    let line = listing.lines().find(|line| line.contains(function)).unwrap_or_else(|| panic!("{listing}"));
    line.split('%').next().unwrap().trim().parse().unwrap()
}

#[test]
#[ignore = "needs perf; run scripts/install-perf"]
fn a_profile_has_the_authors_symbols_in_their_true_shares_even_after_a_rebuild() {
    let arena = Arena::new();
    let temporary = TempDir::new().unwrap();
    let source = fs::read_to_string(project().join("tests/fixtures/chatty.c")).unwrap();
    arena.plugin_as("chatty.c", &["-DBUSY"], "libbusy.so").write("busy.c", format!("#define BUSY\n{source}"));
    for player in ["libbusy.so", "busy.c"] {
        let folder = format!("profile of {player}");
        let listing = profile(&arena, &temporary, &[player, "--seconds=1", "--out", &folder]).stdout;
        // The fixture works three times as long in the first.
        let ratio = share(&listing, "think_hard (libbusy.so)") / share(&listing, "think_a_little (libbusy.so)");
        assert!((2.0..4.5).contains(&ratio), "{listing}");

        arena.write(player, "rebuilt");
        let mut perf = Command::new("perf");
        perf.args(["report", "--stdio", "-i"]).arg(arena.path(&folder).join("perf.data"));
        assert!(share(&Said::from(perf.output().unwrap()).success().stdout, "think_hard") > 40.0);
        assert_mentions(&arena.ringside(&["profile", "density", "--out", &folder]).refusal(), &["another --out"]);
        assert!(arena.path(&folder).join("perf.data").exists());
    }
}

#[test]
#[ignore = "needs perf; run scripts/install-perf"]
fn the_opponent_is_not_in_the_profile() {
    let arena = Arena::new();
    let arguments = ["libwalker.so,kb=4096", "--against", "champion", "--sizes=4", "--seconds=0.5"];
    let listing = profile(arena.plugin("walker"), &TempDir::new().unwrap(), &arguments).stdout;
    assert!(share(&listing, "play (libwalker.so)") > 20.0 && !listing.contains("champion"), "{listing}");
}

#[test]
#[ignore = "needs perf; run scripts/install-perf"]
fn a_crash_and_a_failure_of_perf_are_explained() {
    let arena = Arena::new();
    let crashed = profile(arena.plugin("chatty"), &TempDir::new().unwrap(), &["libchatty.so,fatal_turn=9"]);
    assert_mentions(&crashed.stderr, &["SIGABRT", "the profile ends there"]);
    let refused = arena.ringside(&["profile", "density", "--out", "none", "--", "--no-such-option"]);
    assert_mentions(&refused.stderr, &["`perf record` has failed", "no-such-option"]);
    assert_eq!((refused.status, arena.path("none").exists()), (Some(1), false));
}

#[test]
fn without_perf_the_error_says_how_to_get_it() {
    let arena = Arena::new();
    let said = Said::from(arena.command(&["profile", "density"]).env("PATH", arena.path("")).output().unwrap());
    assert_mentions(&said.stderr, &["apt install linux-perf"]);
    assert_eq!((said.status, arena.path("results").exists()), (Some(1), false));
}
