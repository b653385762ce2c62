//! The report, which is brief on a terminal.

use std::process::Command;

use super::pty::Pty;
use crate::arena::{Arena, assert_mentions};
use crate::vices::hunters;

const DOTS: &str = "game = 'dots'\ndots.sizes = [3, 4]\nschedule.rounds = 4\n\
    player = [{ name = 'random' }, { name = 'chains', recent_winner = true }]";
const OTHER_TABLES: [&str; 5] = ["Pairs", "Results by", "Crosstable", "Points by size", "Slowest games"];

fn on_terminal(command: Command) -> String {
    let mut pty = Pty::start(command, 100, 200);
    assert_eq!(pty.ends(), Some(0), "{}", pty.screen().contents());
    pty.screen().contents()
}

/// Runs the last line of a brief report, as its reader would.
fn follow_hint(arena: &Arena, brief: &str) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-c", brief.trim_end().lines().last().unwrap()]).current_dir(arena.path(""));
    on_terminal(shell)
}

#[test]
fn a_terminal_gets_the_standings_the_prizes_and_a_command_that_prints_the_rest() {
    let arena = Arena::new();
    let brief = on_terminal(arena.write("dots.toml", DOTS).command(&["run", "dots.toml", "--out=-ann's.db"]));
    assert_mentions(&brief, &["1  chains", "Overall prize: chains", "Newcomer's prize: random"]);
    assert!(!OTHER_TABLES.iter().any(|caption| brief.contains(caption)), "{brief}");

    let piped = arena.ringside(&["report", "./-ann's.db"]).success().stdout;
    assert_mentions(&piped, &OTHER_TABLES);
    assert_eq!(follow_hint(&arena, &brief).trim_end(), piped.trim_end());
}

#[test]
fn the_command_for_the_rest_keeps_the_flags_that_change_the_figures() {
    let arena = Arena::new();
    let file = arena.run(DOTS, &[]).file;
    let arguments = ["report", &file, "--penalty", "900", "--anchor", "random"];
    let whole = follow_hint(&arena, &on_terminal(arena.command(&arguments)));
    assert_eq!(whole.trim_end(), arena.ringside(&arguments).success().stdout.trim_end());
}

#[test]
fn nothing_is_left_out_if_no_command_could_be_copied() {
    let arena = Arena::new();
    let shown = on_terminal(arena.write("dots.toml", DOTS).command(&["run", "dots.toml", "--out", "a\tb.db"]));
    assert_mentions(&shown, &OTHER_TABLES);
}

#[test]
fn a_brief_report_has_the_faults_and_no_figure_that_says_nothing() {
    let arena = Arena::new();
    let run = arena.plugin("unruly").run(&hunters("[battleship]\nboards = 20", &["off-board", "none"], ""), &[]);
    let brief = on_terminal(arena.command(&["report", &run.file]));
    assert_mentions(&brief, &["off-board is disqualified", "Overall prize: none"]);
    assert!(!["Base", "Penalty", "Newcomer"].iter().any(|noise| brief.contains(noise)), "{brief}");
}
