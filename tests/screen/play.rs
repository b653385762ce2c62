//! `ringside play`, against the entry that draws the first free line, right before down, from each dot in turn.

use std::os::unix::fs::PermissionsExt;

use super::pty::{DOWN, Pty, RIGHT};
use crate::arena::{Arena, assert_mentions};
use crate::commands::DOTS_TALKER;

fn against_entry(arena: &Arena, build: &[&str], flags: &[&str]) -> Pty {
    arena.plugin_as("entry.c", build, "libentry.so");
    Pty::start(arena.command(&[&["play", "./libentry.so"], flags].concat()), 24, 80)
}

#[test]
fn a_game_is_played_with_keys_and_undo_takes_back_the_opponents_answer_too() {
    let arena = Arena::new();
    let mut pty = against_entry(&arena, &[], &["--size", "2"]);
    pty.shows(&["Your turn"]).press(" ").shows(&["entry drew line 2", "Your turn"]);
    pty.press(" ").shows(&["drawn already"]);
    pty.press(DOWN).press(RIGHT).press(" ").shows(&["entry drew line 1", "Won by entry, 1 to 0"]);
    // The entry aborts if it is told of a line twice, so it must have begun again.
    pty.press("u").shows(&["entry drew line 2", "Your turn"]);
    pty.press(DOWN).press(" ").shows(&["entry drew line 3", "Won by entry, 1 to 0"]);
    pty.press("n").shows(&["game 2", "A ━━ entry", "entry drew line 0", "Your turn"]);
    assert_eq!(pty.press("q").ends(), Some(0));
}

#[test]
fn clicks_draw_lines_and_a_person_may_double_deal() {
    let arena = Arena::new();
    let mut pty = against_entry(&arena, &[], &["--size", "3", "--second"]);
    pty.shows(&["entry drew line 0", "Your turn"]);
    // At this size, dots are 8 columns and 4 rows apart, and the cursor starts on line 0.
    let (top, left) = pty.find('◆');
    pty.click(top + 4, left + 4).shows(&["entry drew line 6", "Your turn"]);
    pty.click(top + 4, left + 12).shows(&["entry drew line 1,", "Your turn"]);
    // The top two squares are now an open chain. Taking the first does not take the second.
    pty.click(top + 2, left + 8).shows(&["you 1 square", "draw again"]);
    pty.press("u").shows(&["you 0 squares", "Your turn"]);
    pty.click(top + 2, left + 16).shows(&["entry 2 squares", "you 0 squares", "entry drew line 9"]);
    assert_eq!(pty.press("\x03").ends(), Some(130));
}

#[test]
fn an_opponents_fault_is_shown_and_play_can_go_on() {
    let arena = Arena::new();
    let mut pty = against_entry(&arena, &["-DLEAPS"], &["--size", "3"]);
    pty.shows(&["Your turn"]).press(" ").shows(&["Forfeit by entry (illegal)", "you 4 squares"]);
    pty.press("u").shows(&["Your turn", "you 0 squares"]);
    assert_eq!(pty.press("q").ends(), Some(0));
}

#[test]
fn play_refuses_a_pipe_and_an_unknown_opponent() {
    let arena = Arena::new();
    assert_mentions(&arena.ringside(&["play", "greedy"]).refusal(), &["needs a terminal"]);
    assert_mentions(&arena.ringside(&["play", "gredy"]).refusal(), &["did you mean \"greedy\""]);
}

#[test]
fn an_opponents_fault_quotes_nothing_that_an_earlier_game_printed() {
    let arena = Arena::new();
    let code = r#"echo "note $((games += 1))" >&2; [ $games = 1 ] || exit"#;
    arena.write("dots.sh", DOTS_TALKER).write("rival.sh", format!("#!/bin/sh\nexec sh dots.sh begin '{code}'"));
    std::fs::set_permissions(arena.path("rival.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut pty = Pty::start(arena.command(&["play", "./rival.sh", "--size", "2", "--second"]), 30, 80);
    pty.shows(&["drew line 0", "Your turn"]).press("n").shows(&["game 2"]).press(" ").shows(&["Forfeit", "note 2"]);
    assert!(!pty.screen().contents().contains("note 1"), "{}", pty.screen().contents());
}

#[test]
fn a_game_starts_from_a_position_and_so_does_the_next() {
    let arena = Arena::new();
    arena.write("ending.txt", "+-+-+\n|x|\n+-+-+");
    let mut pty = Pty::start(arena.command(&["play", "greedy", "--from", "ending.txt", "--second"]), 24, 80);
    pty.shows(&["Dots 2x3", "Won by greedy, 1 to 0"]).press("n").shows(&["game 2", "Your turn"]);
    pty.press(DOWN).press(RIGHT).press(RIGHT).press(" ").shows(&["Won by you, 1 to 0"]);
    assert_eq!(pty.press("q").ends(), Some(0));
}
