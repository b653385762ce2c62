//! What `report` and `games` say of stored games, in each format.

use serde_json::Value;

use crate::arena::{Arena, assert_mentions, list, number};
use crate::vices::hunters;

const HOSTILE: &str = "game = 'dots'\nseed = 1\ndots.sizes = [4]\nschedule.rounds = 10
    player = [{ name = '=1+1', strategy = 'greedy' }, { name = 'a|b, \"é\" <i>', strategy = 'random' }]";

fn text(arena: &Arena, arguments: &[&str]) -> String {
    arena.ringside(arguments).success().stdout
}

fn variance(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}

#[test]
fn errors_count_a_round_once_and_leave_out_the_gap_between_sizes() {
    let config = "game = 'dots'\nseed = 1\ndots.sizes = [3, 6]\nschedule.rounds = 150
        player = [{ name = 'greedy' }, { name = 'random' }, { name = 'twin', strategy = 'random' }]";
    let run = Arena::new().run(config, &[]);
    // Against the twins, which are seeded alike, `greedy` plays each round twice over.
    let mut rounds = [[0.0; 150]; 2];
    for (game, seat) in run.seats("greedy") {
        rounds[usize::from(game["rows"] == 6)][number(&game["round"]) as usize] += number(&seat["points"]) / 4.0;
    }
    let expected = 1.97 * ((variance(&rounds[0]) + variance(&rounds[1])) / 150.0).sqrt() / 2.0;
    let error = number(&run.standing("greedy")["points_error"]);
    assert!((error / expected - 1.0).abs() < 0.01, "{error} is not {expected}");
    assert_eq!(run.report["comparisons"][2]["pentanomial"], serde_json::json!([0, 0, 300, 0, 0]));
    assert_eq!(run.report["repetitions"], serde_json::json!([]));
}

#[test]
fn hunters_are_compared_board_by_board_and_their_worst_boards_are_named() {
    let arena = Arena::new();
    let config = "game = 'battleship'\nseed = 1\nbattleship.boards = 201
        player = [{ name = 'random' }, { name = 'hunt-target' }, { name = 'twin', strategy = 'hunt-target' }]";
    let run = arena.run(config, &[]);
    let shots = |player| run.seats(player).iter().map(|(_, seat)| number(&seat["shots"])).collect::<Vec<_>>();
    let gaps: Vec<_> = shots("random").iter().zip(shots("hunt-target")).map(|(a, b)| a - b).collect();
    let pair = &run.report["comparisons"][0];
    assert!((number(&pair["difference"]) - gaps.iter().sum::<f64>() / 201.0).abs() < 1e-9);
    assert!((number(&pair["difference_error"]) - 1.972 * (variance(&gaps) / 201.0).sqrt()).abs() < 1e-3);

    let row = run.standing("twin");
    let mut sorted = shots("twin");
    assert_eq!(shots("twin")[number(&row["worst"][0]["round"]) as usize], number(&row["percentiles"]["100"]));
    sorted.sort_by(f64::total_cmp);
    assert_eq!([&row["median"], &row["worst"][1]["shots"]].map(number), [sorted[100], sorted[199]]);
    let slowest = run.seats("twin").iter().map(|(_, seat)| number(&seat["time_ns"])).fold(0.0, f64::max);
    assert_eq!(number(&row["slowest"][0]["time_ns"]), slowest);
    let report = text(&arena, &["report", &run.file]);
    assert_eq!(report.matches("cannot be told apart").count(), 1, "{report}");
}

#[test]
fn players_that_only_repeat_their_games_get_a_warning() {
    let arena = Arena::new();
    arena.plugin("entry").write("few.txt", "0\n5\n");
    let config = "game = 'dots'\ndots = { sizes = [4], openings = 'few.txt' }\nschedule.rounds = 20
        player = [{ name = 'a', plugin = './libentry.so' }, { name = 'b', plugin = './libentry.so' }]";
    let run = arena.run(config, &[]);
    assert_eq!(run.report["repetitions"], serde_json::json!([{ "players": ["a", "b"], "samples": 20, "distinct": 2 }]));
    assert_mentions(&text(&arena, &["report", &run.file]), &["the same games repeat"]);
}

#[test]
fn a_large_field_with_long_names_fits_100_columns_and_has_no_infinity() {
    let arena = Arena::new();
    let player = |index: usize| {
        format!("{{ name = '{}{index}', strategy = '{}' }}", "长".repeat(30), ["chains", "random"][index % 2])
    };
    let players = (0..14).map(player).collect::<Vec<_>>().join(", ");
    let config = format!("game = 'dots'\ndots.sizes = [2, 3, 4, 5, '2x9']\nschedule.rounds = 2\nplayer = [{players}]");
    let report = text(&arena, &["report", &arena.run(&config, &[]).file]);
    for line in report.lines() {
        assert!(line.chars().count() + line.matches('长').count() <= 100, "{line}");
        assert!(!line.contains("inf") && !line.contains("NaN"), "{line}");
    }
    assert_mentions(&report, &["Neighbours", "Crosstable of the first 12", "2x9"]);

    let gauntlet = text(&arena, &["report", &arena.run(&format!("schedule.format = 'gauntlet'\n{config}"), &[]).file]);
    assert!(gauntlet.contains("Pairs") && !gauntlet.contains("Crosstable"), "{gauntlet}");
}

#[test]
fn another_penalty_ranks_the_same_games_again_with_a_caveat() {
    let arena = Arena::new();
    let run = arena.run(HOSTILE, &[]);
    let said = arena.ringside(&["report", &run.file, "--penalty", "500", "--format", "json"]).success();
    let points = |(game, seat): &(&Value, &Value)| {
        assert_eq!(game["rows"], 4);
        (9.0 - number(&seat["squares"])) * (1.0 + 5.0 * number(&seat["time_ns"]) / 1e6)
    };
    for row in list(&said.json()["standings"]) {
        let expected: f64 = run.seats(row["player"].as_str().unwrap()).iter().map(points).sum();
        assert!((number(&row["points"]) - expected).abs() < 1e-6);
    }
    assert_mentions(&said.stderr, &["did not adapt"]);
    assert_mentions(&text(&arena, &["report", &run.file, "--penalty", "0"]), &["played at 1% per ms"]);
    assert_mentions(&arena.ringside(&["report", &run.file, "--penalty", "-1"]).refusal(), &["from 0"]);
    assert_eq!(arena.stored(&run.file).report, run.report);
}

#[test]
fn names_stay_text_in_csv_and_markdown() {
    let arena = Arena::new();
    let file = arena.run(HOSTILE, &[]).file;
    for (command, format, column, rows) in
        [("report", "csv", "player", 2), ("report", "pairs-csv", "a", 1), ("games", "csv", "player", 40)]
    {
        let sheet = text(&arena, &[command, &file, "--format", format]);
        assert!(sheet.starts_with('\u{feff}'));
        let mut reader = csv::Reader::from_reader(sheet.as_bytes());
        let column = reader.headers().unwrap().iter().position(|heading| heading == column).unwrap();
        let names: Vec<_> = reader.records().map(|row| row.unwrap()[column].to_owned()).collect();
        assert_eq!((names.len(), names[0].as_str()), (rows, "'=1+1"));
        assert!(names.get(1).is_none_or(|name| name == "a|b, \"é\" <i>"));
    }
    assert_mentions(
        &text(&arena, &["report", &file, "--format", "markdown"]),
        &[r#"| 2 | a\|b, "é" &lt;i&gt; | 20 |"#],
    );
}

#[test]
fn a_name_starts_no_formula_where_semicolons_part_cells_and_no_link_in_markdown() {
    let arena = Arena::new();
    let config = "game = 'battleship'\nbattleship.boards = 1
        player = [{ name = 'a;=1+1', strategy = 'random' }, { name = 'www.b.example #1', strategy = 'density' }]";
    let file = arena.run(config, &[]).file;
    for (command, format) in [("report", "csv"), ("report", "pairs-csv"), ("games", "csv")] {
        let sheet = text(&arena, &[command, &file, "--format", format]);
        assert!(sheet.contains("a;'=1+1") && !sheet.contains(";="), "{sheet}");
    }
    let markdown = text(&arena, &["report", &file, "--format", "markdown"]);
    assert!(markdown.contains("b.example") && !markdown.contains("www.") && !markdown.contains("#1"), "{markdown}");
}

#[test]
fn games_can_be_filtered_by_player_fault_and_loss() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DSTOPS"], "libstops.so");
    let config = "game = 'dots'\nseed = 1\ndots.sizes = [4]\nschedule.rounds = 10\nlimits.max_faults = 'never'
        player = [{ name = 'greedy' }, { name = 'chains' }, { plugin = './libstops.so' }]";
    let run = arena.run(config, &[]);
    let chosen = |flags: &[&str]| {
        let lines = text(&arena, &[&["games", &run.file], flags].concat());
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
    };
    let games = |seats: Vec<(&Value, &Value)>| seats.into_iter().map(|(game, _)| game.clone()).collect::<Vec<_>>();
    let losses: Vec<_> = run.seats("greedy").into_iter().filter(|(_, seat)| number(&seat["squares"]) < 4.5).collect();
    assert!(!losses.is_empty() && !run.faults("stops").is_empty());
    assert_eq!(chosen(&["--player", "greedy"]), games(run.seats("greedy")));
    assert_eq!(chosen(&["--player", "greedy", "--lost"]), games(losses));
    assert_eq!(chosen(&["--faults"]), games(run.faults("stops")));
    assert!(chosen(&["--faults", "--player", "greedy"]).is_empty());
    assert_mentions(
        &arena.ringside(&["games", &run.file, "--player", "gredy"]).refusal(),
        &["did you mean \"greedy\""],
    );
}

#[test]
fn a_hunter_loses_the_boards_on_which_another_needs_fewer_shots() {
    let arena = Arena::new();
    let config = "game = 'battleship'\nseed = 1\nbattleship.boards = 30\nplayer = [{ name = 'density' }, { name = 'hunt-target' }]";
    let run = arena.run(config, &[]);
    let shots = |game: &Value| number(&game["seats"][0]["shots"]);
    let lost = run.games.chunks(2).filter(|board| shots(&board[0]) > shots(&board[1])).count();
    let sheet = text(&arena, &["games", &run.file, "--player", "density", "--lost", "--format", "csv"]);
    assert!(lost > 0 && sheet.starts_with("id,game,round,rows,cols,board,seat,player,shots,"), "{sheet}");
    assert_eq!(sheet.lines().count(), 1 + lost);
}

#[test]
fn a_hunter_loses_no_board_to_one_that_is_disqualified() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 300", &["fail"], ", one_in = 10") + "[[player]]\nname = 'random'";
    let run = arena.plugin("unruly").run(&config, &[]);
    assert_eq!(run.standing("fail")["disqualified"], true);
    assert_eq!(text(&arena, &["games", &run.file, "--player", "random", "--lost"]), "");
}

#[test]
fn the_table_by_size_measures_each_player_against_the_mean_of_all() {
    let arena = Arena::new();
    let config = "game = 'dots'\ndots.sizes = [3, 5]\nschedule.rounds = 4\nclock.penalty_percent_per_ms = 0\n\
        player = [{ name = 'chains' }, { name = 'random' }]";
    let run = arena.run(config, &[]);
    let text = arena.ringside(&["report", &run.file]).success().stdout;
    let row = text.split("Points by size").nth(1).unwrap().lines().find(|line| line.starts_with("chains")).unwrap();
    let shown = row.split_whitespace().filter_map(|cell| cell.strip_suffix('%')?.parse::<f64>().ok());
    // Two players share the squares, so the mean is half of them.
    let means = [2.0, 8.0];
    let sizes = list(&run.standing("chains")["sizes"]);
    let expected = sizes.iter().zip(means).map(|(size, mean)| 100.0 * (number(&size["points_per_game"]) / mean - 1.0));
    assert_eq!(shown.zip(expected).filter(|(shown, expected)| (shown - expected).abs() <= 0.5).count(), 2, "{row}");
}
