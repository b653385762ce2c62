//! `--watch`.

use std::process::Command;

use super::pty::Pty;
use crate::arena::{Arena, RINGSIDE, assert_mentions, list, number};
use crate::stages;
use crate::vices::hunters;

const DOTS: &str = "game = 'dots'\nseed = 3\n[dots]\nsizes = [3]\n[schedule]\nrounds = 40\n\
    [[player]]\nname = 'random'\n[[player]]\nname = 'greedy'";

fn watch(arena: &Arena, config: &str, flags: &[&str]) -> Pty {
    let arguments = [&["run", "watched.toml", "--watch", "--out", "watched.db"], flags].concat();
    Pty::start(arena.write("watched.toml", config).command(&arguments), 24, 100)
}

#[test]
fn watching_changes_no_move_and_its_standings_are_the_reports() {
    let arena = Arena::new();
    let mut pty = watch(&arena, DOTS, &["--stay"]);
    pty.shows(&["80 of 80 games, finished", "A ━━", "B ══", "squares", "drew line"]);
    let watched = arena.stored("watched.db");
    for row in list(&watched.report["standings"]) {
        let name = row["player"].as_str().unwrap();
        let points = number(&row["points_per_game"]);
        pty.shows(&[&format!("{} {name} {points:.3} 80", row["rank"])]);
    }
    assert_eq!(pty.press("q").ends(), Some(0));
    assert_eq!(watched.play(), arena.run(DOTS, &[]).play());
}

#[test]
fn a_slow_game_is_shown_before_it_ends_and_ctrl_c_leaves_a_run_to_resume() {
    let arena = Arena::new();
    let config = hunters("[battleship]\nboards = 1\n[clock]\nlimit_ms = 600000", &["block"], "");
    let mut pty = watch(arena.plugin("unruly"), &config, &[]);
    pty.shows(&["0 of 1 game", "live, move 2", "2 shots", "block shot cell 1, (0,1)"]);
    assert_eq!(pty.press("\x03").ends(), Some(130));
    pty.shows(&["ringside resume watched.db"]);
}

#[test]
fn while_hiders_place_the_screen_counts_each_ones_boards() {
    let arena = Arena::new();
    let config = "game = 'battleship'\nbattleship.boards = 3\nclock.limit_ms = 600000\nplayer = [{ name = 'random' }]\n\
        hider = [{ name = 'rim' }, { name = 'stuck', plugin = 'libboth_roles.so', params.vice = 3 }]";
    let mut pty = watch(arena.plugin("both_roles"), config, &["--jobs", "2"]);
    pty.shows(&["3 of 6 boards", "hiders are placing", "rim 3", "stuck 0"]);
    assert_eq!(pty.press("\x03").ends(), Some(130));
}

#[test]
fn a_disqualified_player_goes_last_in_the_live_standings() {
    let arena = Arena::new();
    let config = hunters("[battleship]\nboards = 20", &["off-board", "none"], "");
    watch(arena.plugin("unruly"), &config, &["--stay"]).shows(&["finished", "1 none", "DQ off-board - 0"]);
}

#[test]
fn closing_the_screen_lets_the_run_finish() {
    let arena = Arena::new();
    let mut pty = watch(arena.plugin("unruly"), &hunters("[battleship]\nboards = 1", &["sleep"], ", ms = 1500"), &[]);
    assert_eq!(pty.shows(&["stop watching"]).press("q").ends(), Some(0));
    assert_eq!(arena.stored("watched.db").report["complete"], true);
}

#[test]
fn redirected_output_gets_only_the_report() {
    let arena = Arena::new();
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$0" run dots.toml --watch --stay --format json >report.json"#, RINGSIDE]);
    shell.current_dir(arena.write("dots.toml", DOTS).path(""));
    assert_eq!(Pty::start(shell, 24, 60).shows(&["finished", "Player"]).press("q").ends(), Some(0));
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(arena.path("report.json")).unwrap()).unwrap();
    assert_eq!(report["games"], 80);
}

#[test]
fn with_no_terminal_the_run_warns_and_goes_on() {
    let run = Arena::new().run(DOTS, &["--watch", "--stay"]);
    assert_mentions(&run.stderr, &["--watch needs a terminal"]);
    assert_eq!(run.games.len(), 80);
}

#[test]
fn a_knockout_shows_its_bracket_and_a_swiss_its_match_points_and_a_key_changes_over() {
    for format in ["knockout", "swiss"] {
        let arena = Arena::new();
        let config = stages::config(&format!("format = '{format}'\nrounds = 9"), &stages::field(4));
        let mut pty = watch(arena.plugin("graded"), &config, &["--stay"]);
        pty.shows(&["finished"]);
        let report = arena.stored("watched.db").report;
        let stages = list(&report["stages"]);
        let last_match = &stages[stages.len() - 1]["matches"][0];
        let result = format!("{} beat", last_match["winner"].as_str().unwrap());
        let leader = format!("1 {}", report["standings"][0]["player"].as_str().unwrap());
        if format == "knockout" {
            pty.shows(&["stage 2 of 2", "┌─", &result]).press("m").shows(&["Lost in", &leader]);
        } else {
            let leader = format!("{leader} {:.1}", number(&report["standings"][0]["match_points"]));
            pty.shows(&["stage 4 of 4", &leader]).press("m").shows(&["Stage 4", &result]);
        }
    }
}
