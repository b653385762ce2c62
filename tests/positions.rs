//! `solve`, `analyse` and `suite`, and games that start from any position.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, list, number};

/// On 3×6 dots every line across is drawn, which leaves two chains of five: lines 15 to 20, and 21 to 26.
const TWO_CHAINS: &str = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14";

fn json_of(arena: &Arena, arguments: &[&str]) -> Value {
    arena.ringside(&[arguments, &["--format", "json"]].concat()).json()
}

fn dots(arena: &Arena, settings: &str, players: [&str; 2]) -> Run {
    let [one, other] = players;
    arena.run(
        &format!("game = 'dots'\nseed = 2\n{settings}\nplayer = [{{ name = '{one}' }}, {{ name = '{other}' }}]"),
        &[],
    )
}

#[test]
fn a_position_has_its_value_in_every_line_and_on_the_board() {
    let arena = Arena::new();
    // Three squares of the first chain are taken. Declining the last two wins the second chain, 5 to 2.
    let lines = format!("{TWO_CHAINS} 15 16 17 18");
    let said = json_of(&arena, &["solve", "--size", "3x6", "--lines", &lines]);
    assert_eq!((&said["exact"], &said["value"], &said["best"]), (&json!(true), &json!(3), &json!([20])));
    let values = list(&said["lines"]).iter().map(|line| (number(&line["line"]), number(&line["value"]))).collect_vec();
    assert_eq!(values[..3], [(19.0, -3.0), (20.0, 3.0), (21.0, -7.0)]);
    let text = arena.ringside(&["solve", "--size", "3x6", "--lines", &lines]).success().stdout;
    assert_mentions(&text, &["The value is +3", "mover takes 5", "Best: line 20, (0,5)-(1,5)", "│  x  │    -3   [+3]"]);
}

#[test]
fn a_file_gives_the_same_answer_however_it_is_saved() {
    let arena = Arena::new();
    let drawing = "# An ending\n+--+--+--+\n|A |\n+--+--+--+\n\n+  +  +  +\n";
    let utf16: Vec<u8> = format!("\u{feff}{drawing}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let save = "3,2\r\n(0,2)-(1,2)\r\n(1,2)-(2,2)\r\n(2,2)-(3,2)\r\n(0,1)-(1,1)\r\n(1,1)-(2,1)\r\n(2,1)-(3,1)\r\n\r\n\
                (0,1)-(0,2)\r\n(1,1)-(1,2)\r\n";
    arena.write("plain.txt", drawing).write("wide.txt", utf16).write("old.DBL", save);
    arena.write("pasted.txt", format!("```text\r\n{}```\r\n", drawing.replace(' ', "\u{a0}").replace('\n', "\r\n")));
    arena.write("list.csv", "\u{feff}# Size: 3X4,,\n0,1,2\n,,\n3,4,5\n9,10,\n");
    let expected = json_of(&arena, &["solve", "--size", "3x4", "--lines", "0 1 2 3 4 5 9 10"]);
    for file in ["plain.txt", "wide.txt", "pasted.txt", "old.DBL", "list.csv"] {
        assert_eq!(json_of(&arena, &["solve", file])["lines"], expected["lines"], "{file}");
    }
    arena.write("bent.txt", "+--+\n |\n+  +");
    assert_mentions(&arena.ringside(&["solve", "bent.txt"]).refusal(), &["bent.txt, line 2", "not below a dot"]);
    assert_mentions(&arena.ringside(&["solve", "plain.txt", "--size", "5"]).refusal(), &["3x4 dots, not 5x5"]);
}

#[test]
fn a_position_out_of_reach_has_no_value() {
    let arena = Arena::new();
    for (size, advice) in [("5", "raise --seconds"), ("7", "No time would be enough")] {
        let arguments = ["solve", "--size", size, "--lines", "", "--seconds", "0.05"];
        let said = json_of(&arena, &arguments);
        assert_eq!((&said["exact"], &said["value"], &said["best"]), (&json!(false), &Value::Null, &json!([])));
        assert_mentions(&arena.ringside(&arguments).success().stdout, &["Not solved", advice]);
    }
}

#[test]
fn what_both_seats_throw_away_makes_up_the_gap_between_the_value_and_the_result() {
    let arena = Arena::new();
    let run = dots(&arena, "dots = { sizes = [4], opening_lines = 0 }\nschedule.rounds = 3", ["random", "greedy"]);
    for game in &run.games {
        let id = game["id"].to_string();
        let said = json_of(&arena, &["analyse", &run.file, &id, "--seconds", "600"]);
        let moves = list(&said["moves"]);
        let lost =
            |seat: u8| moves.iter().filter(|one| one["seat"] == seat).map(|one| number(&one["loss"])).sum::<f64>();
        let lead = number(&game["seats"][0]["squares"]) - number(&game["seats"][1]["squares"]);
        // The first player loses an empty board of 3×3 squares by 3.
        assert_eq!(lead, -3.0 - lost(0) + lost(1), "game {id}");
        for one in moves {
            assert_eq!(one["line"], game["moves"][number(&one["move"]) as usize]);
            assert_eq!(list(&one["best"]).contains(&one["line"]), one["loss"] == 0, "{one}");
        }
        let worst = moves.iter().max_by_key(|one| one["loss"].as_u64()).unwrap();
        let solved = json_of(&arena, &["solve", &run.file, &id, "--move", &worst["number"].to_string()]);
        assert_eq!((&solved["best"], &solved["played"]), (&worst["best"], &worst["line"]));
    }
}

#[test]
fn moves_out_of_reach_have_no_loss_and_the_last_ones_always_do() {
    let arena = Arena::new();
    let run = dots(&arena, "dots.sizes = [8]\nschedule.rounds = 1", ["greedy", "chains"]);
    let said = json_of(&arena, &["analyse", &run.file, "0", "--seconds", "0"]);
    let is_judged = list(&said["moves"]).iter().map(|one| !one["loss"].is_null()).collect_vec();
    assert!(is_judged.is_sorted() && !is_judged[0] && is_judged[is_judged.len() - 20]);
    assert_eq!((&said["moves"][0]["move"], &said["moves"][0]["number"]), (&json!(4), &json!(1)));
}

#[test]
fn more_time_is_not_advised_for_positions_that_are_too_large() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DLEAPS"], "libentry.so");
    let run =
        arena.run("game = 'dots'\ndots.sizes = [20]\nplayer = [{ name = 'greedy' }, { plugin = 'libentry.so' }]", &[]);
    assert_mentions(&arena.ringside(&["analyse", &run.file, "0"]).success().stdout, &["too large for the solver"]);
}

#[test]
fn a_player_that_never_declines_is_told_so_fails_its_own_suite_and_a_better_one_passes_it() {
    let arena = Arena::new();
    arena.write("o.txt", TWO_CHAINS);
    let run = dots(&arena, "dots = { sizes = ['3x6'], openings = 'o.txt' }\nschedule.rounds = 4", ["greedy", "chains"]);
    let analyse = ["analyse", &run.file, "--player", "greedy", "--suite", "s.txt"];
    // It is given a chain in every other game, and then takes 5 squares where it could have 8.
    let text = arena.ringside(&analyse).success().stdout;
    assert_mentions(&text, &["in 8 games", "1.50 squares a game: 100% in failing to double-deal"]);
    assert_mentions(&arena.ringside(&analyse).refusal(), &["s.txt", "exists already"]);
    let failed = arena.ringside(&["suite", "s.txt", "--player", "greedy", "--format", "json"]);
    let said: Value = serde_json::from_str(&failed.stdout).unwrap();
    assert_eq!((failed.status, &said["passed"]), (Some(1), &json!(0)));
    assert_eq!(json_of(&arena, &["suite", "s.txt", "--player", "chains"])["passed"], said["positions"]);
}

#[test]
fn a_fault_fails_only_its_own_position() {
    let arena = Arena::new();
    // The entry draws the first free line. On a board of 3 dots it follows a capture with line 0.
    arena.plugin_as("entry.c", &["-DREDRAWS=3"], "libentry.so");
    arena.write("s.txt", "# size 2\n| 0\n# size 3\n0 1 2 6 | 7\n# size 4\n1 | 0\n1 | 2 3\n");
    let said = arena.ringside(&["suite", "s.txt", "--player", "./libentry.so", "--jobs", "1"]);
    assert_eq!(said.status, Some(1));
    let expected = ["passes 2 of 4", "Row 4: it forfeits (illegal)", "Row 7: it plays 0, and best is 2 or 3"];
    assert_mentions(&said.stdout, &expected);
    arena.write("bad.txt", "0 | 1\n\n0 1 | 1\n");
    let refusal = arena.ringside(&["suite", "bad.txt", "--player", "greedy", "--size", "3"]).refusal();
    assert_mentions(&refusal, &["bad.txt, line 3", "not a free line"]);
}

#[test]
fn a_player_that_hangs_is_started_again_for_each_position() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DHANGS"], "libentry.so").write("s.txt", "| 0\n1 | 0");
    let said =
        arena.ringside(&["suite", "s.txt", "--size", "3", "--player", "./libentry.so", "-j1", "--limit-ms", "20"]);
    assert_mentions(&said.stdout, &["Row 1: it forfeits (timeout)", "Row 2: it forfeits (timeout)"]);
}

#[test]
fn the_bundled_suite_grades_the_bundled_players() {
    let arena = Arena::new();
    let passes = |player| {
        let said = arena.ringside(&["suite", "--player", player, "--format", "json"]);
        let said: Value = serde_json::from_str(&said.stdout).unwrap();
        list(&said["groups"]).iter().map(|group| number(&group["passed"])).collect_vec()
    };
    let [random, greedy, champion] = ["random", "greedy", "champion"].map(passes);
    assert!(
        random[0] < greedy[0] && greedy[2] == 5.0 && champion[..3] == [10.0; 3],
        "{random:?} {greedy:?} {champion:?}"
    );
}

#[test]
fn squares_that_an_opening_completes_are_nobodys() {
    let arena = Arena::new();
    arena.write("o.txt", format!("{TWO_CHAINS} 15 16 17 18"));
    let run = dots(&arena, "dots = { sizes = ['3x6'], openings = 'o.txt' }\nschedule.rounds = 1", ["chains", "greedy"]);
    let squares = |game: &Value| list(&game["seats"]).iter().map(|seat| number(&seat["squares"])).collect_vec();
    assert_eq!(run.games.iter().map(squares).collect_vec(), [[5.0, 2.0], [2.0, 5.0]]);
    let frame = arena.ringside(&["replay", &run.file, "1", "--move", "1", "--analyse", "9"]).success().stdout;
    assert_mentions(&frame, &["│ x │ x │ x │ A ┃   *", "Blunder. It threw away 3 squares in failing to double-deal"]);
}

#[test]
fn a_hunter_that_shoots_in_reading_order_is_told_of_its_wasted_shots_and_density_has_none() {
    let arena = Arena::new();
    let config = crate::vices::hunters("battleship.boards = 20", &["none"], "") + "[[player]]\nname = 'density'\n";
    let run = arena.plugin("unruly").run(&config, &[]);
    let impossible = |player| {
        let said = json_of(&arena, &["analyse", &run.file, "--player", player]);
        assert_eq!(said["judged"], said["moves"]);
        number(&list(&said["kinds"]).iter().find(|kind| kind["blunder"] == "impossible").unwrap()["count"])
    };
    assert!(impossible("none") > 100.0 && impossible("density") < 10.0);
    for (game, _) in run.seats("none") {
        let said = json_of(&arena, &["analyse", &run.file, &game["id"].to_string()]);
        let board = game["board"].as_str().unwrap().as_bytes();
        for shot in list(&said["moves"]) {
            let is_water = |cell: &Value| board[number(cell) as usize] == b'.';
            assert!(shot["blunder"] != "impossible" || is_water(&shot["cell"]), "{shot}");
            assert!(shot["value"] != 1 || !list(&shot["best"]).iter().any(is_water), "{shot}");
        }
    }
    let refusal = arena.ringside(&["analyse", &run.file, "--player", "none", "--suite", "s.txt"]).refusal();
    assert_mentions(&refusal, &["Dots positions"]);
}

#[test]
fn a_wrong_way_to_name_a_position_is_refused_with_its_cure() {
    let arena = Arena::new();
    let run = dots(&arena, "dots.sizes = [3]\nschedule.rounds = 1", ["greedy", "chains"]);
    let wrong: [(&[&str], &str); 8] = [
        (&[], "name a position"),
        (&["--lines", "1"], "give the board's size"),
        (&["--size", "2", "--lines", "0 1 2 3"], "nothing is left to play"),
        (&["--size", "2", "--lines", "4"], "0 to 3"),
        (&[&run.file], "give a game's id and --move N"),
        (&[&run.file, "0", "--move", "0"], "moves are 1 to 8"),
        (&[&run.file, "0", "--move", "9"], "moves are 1 to 8"),
        (&[&run.file, "2", "--move", "1"], "games are 0 to 1"),
    ];
    for (arguments, cure) in wrong {
        assert_mentions(&arena.ringside(&[&["solve"], arguments].concat()).refusal(), &[cure]);
    }
}
