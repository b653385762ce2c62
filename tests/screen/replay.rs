//! `ringside replay`.

use std::process::Command;

use rustix::process::Signal;

use super::pty::{END, LEFT, Pty, RIGHT};
use crate::arena::{Arena, RINGSIDE, Run, assert_mentions, list};
use crate::vices::hunters;

/// Plays two copies of an entry that draws the first free line. It tries each dot in reading order, right before down.
fn first_lines(size: u32, flags: &[&str]) -> (Arena, Run) {
    let arena = Arena::new();
    arena.plugin("entry").plugin_as("entry.c", flags, "libother.so");
    let config = format!(
        "game = 'dots'\n[dots]\nsizes = [{size}]\nopening_lines = 0\n[schedule]\nrounds = 1\n\
         [[player]]\nname = 'ann'\nplugin = 'libentry.so'\n[[player]]\nname = \"bo\\u001b[2J\"\nplugin = 'libother.so'"
    );
    let run = arena.run(&config, &[]);
    (arena, run)
}

fn colours(pty: &Pty) -> usize {
    let cells = (0..24).flat_map(|row| (0..80).filter_map(move |col| pty.screen().cell(row, col)));
    cells.filter(|cell| cell.fgcolor() != vt100::Color::Default).count()
}

#[test]
fn plain_frames_show_each_line_and_both_counts_and_tell_the_players_apart() {
    let (arena, run) = first_lines(2, &[]);
    let text = arena.ringside(&["replay", &run.file, "0"]).success().stdout;
    let frames: Vec<_> = text.split("\n\nGame 0").collect();
    assert_eq!(frames.len(), 5);
    assert!(frames[..4].iter().all(|frame| frame.matches("0 squares").count() == 2), "{text}");
    assert_mentions(frames[1], &["0 •━━━•", "ann drew line 0, (0,0)-(0,1)"]);
    assert_mentions(frames[4], &["  0 •━━━•\n    ║ B ┃\n  1 •═══•", "1 square ", r"Won by bo\u{1b}[2J, 1 to 0."]);
    assert!(!text.contains('\x1b'));
}

#[test]
fn the_last_frame_of_either_game_agrees_with_the_stored_score() {
    let arena = Arena::new();
    let players = "[[player]]\nname = 'greedy'\n[[player]]\nname = 'random'";
    let dots = arena.run(&format!("game = 'dots'\n[dots]\nsizes = ['4x7']\n[schedule]\nrounds = 2\n{players}"), &[]);
    for game in &dots.games {
        let text = arena.ringside(&["replay", &dots.file, &game["id"].to_string(), "--end"]).success().stdout;
        let board: String = text.lines().filter(|line| line.contains(['┃', '║', '│'])).collect();
        for (seat, letter) in list(&game["seats"]).iter().zip(['A', 'B']) {
            assert_eq!(seat["squares"], board.matches(letter).count(), "{text}");
        }
    }
    let sea = arena.run("game = 'battleship'\n[battleship]\nboards = 1\n[[player]]\nname = 'hunt-target'", &[]);
    let text = arena.ringside(&["replay", &sea.file, "0", "--end"]).success().stdout;
    assert_mentions(&text, &[&format!("Done in {} shots.", sea.games[0]["seats"][0]["shots"]), "afloat: none"]);
    assert_eq!(text.matches("[B]").count(), 6);
}

#[test]
fn scores_in_the_thousands_line_up_and_stay_clear_of_the_points() {
    let arena = Arena::new();
    let players = "player = [{ name = 'greedy' }, { name = 'random' }]";
    let run = arena.run(&format!("game = 'dots'\nseed = 1\ndots.sizes = [40]\nschedule.rounds = 1\n{players}"), &[]);
    let text = arena.ringside(&["replay", &run.file, "0", "--end"]).success().stdout;
    let rows: Vec<_> = text.lines().filter(|line| line.contains("points after")).collect();
    assert_mentions(rows[0], &["greedy 1,", " squares  "]);
    assert_eq!(rows[0].find(" square"), rows[1].find(" square"), "{rows:#?}");
}

#[test]
fn a_forfeit_shows_the_offending_move_and_the_reason() {
    let (arena, run) = first_lines(3, &["-DSTOPS"]);
    let id = run.faults("bo\x1b[2J")[0].0["id"].to_string();
    let text = arena.ringside(&["replay", &run.file, &id, "--end"]).success().stdout;
    assert_mentions(&text, &["X", "tried to play", "(illegal)", "the player must draw again", "4 squares"]);

    let run = arena.plugin("unruly").run(&hunters("[battleship]\nboards = 1", &["off-board"], ""), &[]);
    let mut pty = Pty::start(arena.command(&["replay", &run.file, "0", "--end"]), 24, 80);
    pty.shows(&["tried to play 100", "Forfeit by off-board (illegal)", "cell 100 is off the board"]);
}

#[test]
fn keys_step_go_back_and_play_on() {
    let (arena, run) = first_lines(3, &[]);
    let mut pty = Pty::start(arena.command(&["replay", &run.file, "0", "--move", "0"]), 24, 80);
    pty.shows(&["move 0 of 12, paused"]).press(RIGHT).press(RIGHT).shows(&["move 2 of 12", "drew line 6"]);
    pty.press(END).shows(&["move 12 of 12", "points after"]).press(LEFT).shows(&["move 11 of 12, paused"]);
    pty.press("g").shows(&["move 0 of 12"]).press("+++ ").shows(&["move 12 of 12"]);
    assert!(colours(&pty) > 0);
    assert_eq!(pty.press("q").ends(), Some(0));
}

#[test]
fn no_color_leaves_no_colour() {
    let (arena, run) = first_lines(3, &[]);
    let mut command = arena.command(&["replay", &run.file, "0", "--end"]);
    command.env("NO_COLOR", "1");
    assert_eq!(colours(Pty::start(command, 24, 80).shows(&["━━━", "═══", "q quit"])), 0);
}

#[test]
fn the_largest_board_follows_the_move_scrolls_and_survives_any_window() {
    let (arena, run) = first_lines(128, &[]);
    let mut pty = Pty::start(arena.command(&["replay", &run.file, "0", "--end"]), 24, 80);
    pty.shows(&["Part of the board", " 127 "]).press(&"w".repeat(40)).shows(&[" 1 ", " 2 ", " 3 "]);
    pty.press("f").shows(&[" 127 "]);
    for (rows, cols) in [(2, 2), (3, 12), (7, 5), (9, 30)] {
        pty.resize(rows, cols).press("zs");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    pty.resize(30, 100).press("g\x0c").shows(&["move 0 of 32,512"]);
    assert_eq!(pty.press("q").ends(), Some(0));
}

#[test]
fn ctrl_c_and_a_signal_restore_the_terminal() {
    let (arena, run) = first_lines(3, &[]);
    let start = || Pty::start(arena.command(&["replay", &run.file, "0"]), 24, 80);
    assert_eq!(start().shows(&["q quit"]).press("\x03").ends(), Some(130));
    assert_eq!(start().shows(&["q quit"]).signal(Signal::TERM).ends(), Some(130));
}

#[test]
fn bytes_that_make_no_key_freeze_nothing() {
    let (arena, run) = first_lines(3, &[]);
    // These are keypad 5, Alt-[, and an é in Latin-1 or the start of a letter in UTF-8.
    for bytes in [&b"\x1b[E"[..], b"\x1b[", b"\xe9"] {
        let mut pty = Pty::start(arena.command(&["replay", &run.file, "0"]), 24, 80);
        pty.shows(&["q quit"]).send(bytes);
        // The program must have read them before the signal comes.
        std::thread::sleep(std::time::Duration::from_millis(150));
        assert_eq!(pty.signal(Signal::TERM).ends(), Some(130));
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_job_is_continued() {
    let (arena, run) = first_lines(3, &[]);
    let mut shell = Command::new("sh");
    shell.args(["-mc", r#""$0" replay "$1" 0 --move 3; echo "in the shell"; read line; fg"#, RINGSIDE]);
    shell.arg(arena.path(&run.file));
    let mut pty = Pty::start(shell, 24, 80);
    pty.shows(&["move 3 of 12"]).press("\x1a").shows(&["in the shell"]).assert_restored();
    assert_eq!(pty.press("\n").shows(&["move 3 of 12"]).press("q").ends(), Some(0));
}

#[test]
fn a_game_or_move_that_does_not_exist_is_refused() {
    let (arena, run) = first_lines(2, &[]);
    assert_mentions(&arena.ringside(&["replay", &run.file, "2"]).refusal(), &[&run.file, "games are 0 to 1"]);
    assert_mentions(&arena.ringside(&["replay", &run.file, "0", "--move", "5"]).refusal(), &["ends after move 4"]);
}

#[test]
fn a_turns_output_stands_under_the_board_and_a_long_one_keeps_its_end() {
    let arena = Arena::new();
    let config =
        "game = 'battleship'\nbattleship.boards = 1\nplayer = [{ plugin = 'libchatty.so', params.flood = 20 }]";
    let run = arena.plugin("chatty").run(config, &["--keep-output"]);
    let cell = format!("cell={}", run.games[0]["moves"][0]);
    let mut pty = Pty::start(arena.command(&["replay", &run.file, "0", "--move", "0"]), 24, 80);
    pty.shows(&[r"chatty, begin: open_games=1 <b>\u{1b}[2J", "q quit"]);
    pty.press(RIGHT).shows(&["chatty, turn 1:", "17 more rows", "line 19 of a flood", &cell, "q quit"]);
    assert_eq!(pty.resize(3, 5).press("q").ends(), Some(0));
}

#[test]
fn keys_leap_to_turns_captures_and_blunders_and_a_blunder_shows_the_better_line() {
    let arena = Arena::new();
    // Two chains of five are left. `greedy` takes all of the first, and so has to open the second.
    arena.write("o.txt", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14");
    let players = "player = [{ name = 'chains' }, { name = 'greedy' }]";
    let run = arena.run(&format!("game = 'dots'\ndots = {{ sizes = ['3x6'], openings = 'o.txt' }}\n{players}"), &[]);
    let mut pty = Pty::start(arena.command(&["replay", &run.file, "0", "--move", "0"]), 24, 80);
    pty.shows(&["The final lead of chains under best play (-6 to 0)", "▁▁▁▁████████", "▲────!───────"]);
    pty.press("b").shows(&["move 5 of 12", "threw away 3 squares in failing to double-deal", "*", "─────▲───────"]);
    pty.press("t").shows(&["move 7 of 12"]).press("c").shows(&["move 8 of 12"]);
    pty.press("C").shows(&["move 2 of 12", "-6"]).press("T").shows(&["move 1 of 12"]);
    assert_eq!(pty.press("q").ends(), Some(0));
}
