//! Adjusted points, and hunters that are too lucky.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, list, number};
use crate::formats::{alter, rewrite_in_format_1};
use crate::vices::{hunters, vice};

/// A seeded config with these settings and players, each of which is the inside of an inline table.
fn config(settings: &str, players: &[&str]) -> String {
    let players = players.iter().map(|player| format!("{{ {player} }}")).join(", ");
    format!("game = 'battleship'\nseed = 5\nplayer = [{players}]\n{settings}\n")
}

const DENSITY: &str = "name = 'density'";
const HUNT_TARGET: &str = "name = 'hunt-target'";
const HONEST: &str = "name = 'honest', plugin = 'libpeeking.so'";
const SMALL_SEA: &str = "size = 6, ships = { S = 2, D = 3, C = 4 }";

/// The report in a format, on one line.
fn report(arena: &Arena, run: &Run, format: &str) -> String {
    arena.ringside(&["report", &run.file, "--format", format]).success().stdout.split_whitespace().join(" ")
}

fn adjusted_figures(run: &Run) -> Vec<Value> {
    let of_player = |row: &Value| json!([row["adjusted_points_per_game"], row["adjusted_error"]]);
    let of_pair = |pair: &Value| json!([pair["adjusted_difference"], pair["adjusted_difference_error"]]);
    let players = list(&run.report["standings"]).iter().map(of_player);
    players.chain(list(&run.report["comparisons"]).iter().map(of_pair)).collect()
}

/// An arena whose known.txt has the first boards of the seed that [`config`] uses.
fn with_known_boards(count: u32) -> Arena {
    let arena = Arena::new();
    let boards = arena.ringside(&["boards", "generate", "--seed", "5", "--count", &count.to_string()]).success().stdout;
    arena.plugin("peeking").write("known.txt", boards);
    arena
}

fn cheat(params: &str) -> String {
    format!("name = 'cheat', plugin = 'libpeeking.so', data = 'known.txt', params = {{ {params} }}")
}

#[test]
fn where_less_is_told_adjusted_points_stay_narrow_and_only_the_cheat_is_marked() {
    let arena = with_known_boards(200);
    for (reveal, most_share) in [("sunk", 0.2), ("hit", 0.4)] {
        let settings = format!("battleship = {{ boards = 200, reveal = '{reveal}' }}");
        let run = arena.run(&config(&settings, &[DENSITY, HONEST, &cheat("one_in = 4")]), &[]);
        let row = run.standing("density");
        let plain_error = number(&row["points_error"]);
        assert!(number(&row["adjusted_error"]) < most_share * plain_error, "{row}");
        assert!((number(&row["adjusted_points_per_game"]) - number(&row["points_per_game"])).abs() < 1.5 * plain_error);
        assert_eq!(run.caveats("too-lucky"), ["cheat"]);
    }
}

#[test]
fn adjusted_points_find_a_known_mean_with_a_far_smaller_error() {
    let arena = Arena::new();
    let run = arena.run(&config("battleship.boards = 500", &[DENSITY, HUNT_TARGET, "name = 'random'"]), &[]);
    // The first two are plain means of 300,000 and 30,000 boards. Shots at random need 20 × 101 / 21.
    for (player, mean, doubt, most_share) in
        [("density", 47.5, 0.04, 0.15), ("hunt-target", 58.62, 0.15, 0.4), ("random", 96.19, 0.0, 1.15)]
    {
        let row = run.standing(player);
        let error = number(&row["adjusted_error"]);
        assert!((number(&row["adjusted_points_per_game"]) - mean).abs() < 1.5 * error + doubt, "{row}");
        assert!(error < most_share * number(&row["points_error"]) && row["too_lucky"] == false, "{row}");
    }
    let pair = &run.report["comparisons"][0];
    let [ours, theirs] = ["density", "hunt-target"].map(|name| number(&run.standing(name)["adjusted_points_per_game"]));
    assert!((number(&pair["adjusted_difference"]) - (ours - theirs)).abs() < 1e-9);
    assert!(number(&pair["adjusted_difference_error"]) < number(&pair["difference_error"]) / 3.0, "{pair}");
    for format in ["text", "markdown", "html"] {
        assert_mentions(&report(&arena, &run, format), &["Adjusted points estimate the same mean"]);
    }
    assert_mentions(&report(&arena, &run, "text"), &[&format!(" {ours:.3} ± "), "Adjusted lead"]);
    assert_mentions(&report(&arena, &run, "csv"), &[",adjusted_points_per_game,", &format!(",{ours},")]);
    assert_mentions(&report(&arena, &run, "pairs-csv"), &[",adjusted_difference,"]);
}

#[test]
fn the_largest_sea_and_fleet_are_adjusted_too() {
    let ships = ('A'..)
        .zip([2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 17])
        .map(|(ship, length)| format!("{ship} = {length}"));
    let sea = format!("battleship = {{ boards = 40, size = 26, ships = {{ {} }} }}", ships.format(", "));
    let run = Arena::new().run(&config(&sea, &[DENSITY]), &[]);
    let row = run.standing("density");
    assert!(number(&row["adjusted_error"]) < number(&row["points_error"]) / 2.0, "{row}");
}

#[test]
fn adjusted_figures_are_the_same_for_any_jobs_shards_resuming_or_rivals() {
    let arena = Arena::new();
    let sea = format!("battleship = {{ boards = 90, {SMALL_SEA} }}");
    let both = config(&sea, &[DENSITY, HUNT_TARGET]);
    let whole = arena.run(&both, &["--jobs", "1"]);
    let expected = adjusted_figures(&whole);
    assert!(expected.iter().all(|figures| figures[1].is_f64()));
    assert_eq!(adjusted_figures(&arena.run(&both, &["--jobs", "3"])), expected);
    assert_eq!(adjusted_figures(&arena.run(&config(&sea, &[DENSITY]), &[]))[0], expected[0]);

    let [first, second] = ["1/2", "2/2"].map(|shard| arena.run(&both, &["--shard", shard]));
    assert!(adjusted_figures(&first).iter().all(|figures| figures[1].is_f64()));
    arena.ringside(&["merge", &second.file, &first.file, "--out", "all.db"]).success();
    assert_eq!(adjusted_figures(&arena.stored("all.db")), expected);
    arena.ringside(&["merge", &second.file, "--out", "half.db"]).success();
    arena.ringside(&["resume", "half.db"]).success();
    assert_eq!(adjusted_figures(&arena.stored("half.db")), expected);
}

#[test]
fn a_hunter_that_looks_up_one_board_in_twenty_is_marked_in_every_format() {
    let arena = with_known_boards(3000);
    let run = arena.run(&config("battleship.boards = 3000", &[&cheat("one_in = 20")]), &[]);
    let row = run.standing("cheat");
    assert_eq!(json!([row["too_lucky"], row["adjusted_points_per_game"], row["rank"]]), json!([true, null, 1]));
    assert!(number(&row["too_lucky_odds"]) > 1e6);

    let run = arena.run(&config("battleship.boards = 30", &[&cheat(""), HONEST]), &[]);
    assert_eq!(run.caveats("too-lucky"), ["cheat"]);
    assert!(run.standing("honest")["adjusted_error"].is_f64());
    assert_eq!(run.report["comparisons"][0]["adjusted_difference"], json!(null));
    for format in ["text", "markdown", "html"] {
        assert_mentions(&report(&arena, &run, format), &["cheat is too lucky", "less than once in "]);
    }
    assert_mentions(&report(&arena, &run, "csv"), &["too-lucky,,,true"]);
}

#[test]
fn a_hunter_that_only_skips_a_few_misses_is_marked_too() {
    let run = with_known_boards(800).run(&config("battleship.boards = 800", &[&cheat("skips = 12")]), &[]);
    assert_eq!(run.caveats("too-lucky"), ["cheat"]);
}

#[test]
fn on_a_boards_file_nothing_is_adjusted_and_luck_may_be_learning() {
    let arena = with_known_boards(30);
    let run = arena.run(&config("battleship.boards = 'known.txt'", &[&cheat(""), HONEST]), &[]);
    assert_eq!(adjusted_figures(&run), vec![json!([null, null]); 3]);
    assert_eq!(run.caveats("too-lucky"), ["cheat"]);
    let words = ["either knows the boards or has learned their source's habits", "there are no adjusted points"];
    assert_mentions(&report(&arena, &run, "text"), &words);
    let hunted =
        arena.ringside(&["hunt", "known.txt", "--hunter", "libpeeking.so,one_in=1", "--practice", "known.txt"]);
    assert_mentions(&hunted.success().stderr, &words[..1]);
}

#[test]
fn luck_on_one_board_counts_once_however_often_a_file_repeats_it() {
    let arena = Arena::new();
    // Shots in reading order sink this fleet without a miss.
    let board = format!("{:.<100}\n", "BBBBBBCCCCAAAAADDDSS");
    arena.plugin("peeking").write("same.txt", board.repeat(60));
    let run = arena.run(&config("battleship.boards = 'same.txt'", &[HONEST]), &[]);
    assert_eq!(json!([run.standing("honest")["shots"], run.standing("honest")["too_lucky"]]), json!([1200, false]));
}

#[test]
fn a_forfeit_leaves_only_that_hunter_without_adjusted_points() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 20", &["none", "off-board"], ", one_in = 5");
    let run = arena.plugin("unruly").run(&config, &[]);
    assert_eq!(adjusted_figures(&run).iter().map(|figures| figures[0].is_f64()).collect_vec(), [true, false, false]);
    assert_eq!(run.caveats("not-adjusted"), ["off-board"]);
}

#[test]
fn compare_finds_a_lead_that_plain_points_cannot_show_in_as_many_games() {
    let arena = Arena::new();
    let compare = ["compare", "density", "density,shortest=0.1,wounded=4", "--seed", "1", "--games", "1500"];
    let answer = |flags: &[&str]| arena.ringside(&[&compare, flags, &["--format", "json"]].concat()).success().json();
    let adjusted = answer(&[]);
    assert_eq!(json!([adjusted["verdict"], adjusted["adjusted"], adjusted["fallback"]]), json!(["better", true, null]));
    let plain = answer(&["--plain"]);
    assert_eq!(json!([plain["verdict"], plain["adjusted"], plain["fallback"]]), json!(["undecided", false, null]));
    assert!(number(&adjusted["difference_error"]) < number(&plain["difference_error"]) / 6.0, "{adjusted} {plain}");
    assert!((number(&plain["difference"]) - number(&plain["plain_difference"])).abs() < 1e-9);
}

#[test]
fn compare_falls_back_on_plain_points_and_says_why() {
    let arena = with_known_boards(30);
    let forfeiter = format!("./libunruly.so,vice={},one_in=5", vice("off-board"));
    arena.plugin("unruly");
    for (arguments, fallback, reason) in [
        (&["random", "--boards", "known.txt"][..], "boards-file", "boards from a file need not be uniform"),
        (&[&forfeiter], "forfeit", "has forfeited a game"),
    ] {
        let compare = [&["compare", "density"], arguments, &["--seed", "5", "--games", "40"]].concat();
        assert_mentions(
            &arena.ringside(&compare).success().stdout.replace('\n', " "),
            &["falls back on plain", reason],
        );
        let answer = arena.ringside(&[&compare[..], &["--format", "json"]].concat()).success().json();
        assert_eq!(json!([answer["adjusted"], answer["fallback"]]), json!([false, fallback]));
        assert!((number(&answer["difference"]) - number(&answer["plain_difference"])).abs() < 1e-9);
    }
}

#[test]
fn a_sequential_test_sees_the_lead_of_a_cheat_although_adjusting_would_hide_it() {
    let arena = with_known_boards(200);
    let run = arena.run(&config("battleship.boards = 200\nsprt.h1 = 10", &[&cheat(""), HONEST]), &[]);
    let test = &run.report["sprt"];
    assert_eq!(json!([test["verdict"], test["adjusted"], test["fallback"]]), json!(["h1", false, "too-lucky"]));
    assert_mentions(&report(&arena, &run, "text"), &["falls back on plain points, since cheat is too lucky"]);
}

fn sequential_test(plain: &str) -> String {
    let settings = format!("battleship = {{ boards = 3000, {SMALL_SEA} }}\nsprt = {{ h1 = 0.5{plain} }}");
    config(&settings, &[HUNT_TARGET, "name = 'twin', strategy = 'density', params.shortest = 1, params.lattice = 0"])
}

#[test]
fn a_stored_sequential_test_keeps_the_points_that_it_went_by() {
    let arena = Arena::new();
    let adjusted = arena.run(&sequential_test(""), &[]);
    let plain = arena.run(&sequential_test(", plain = true"), &[]);
    assert_eq!(json!([adjusted.report["sprt"]["adjusted"], plain.report["sprt"]["adjusted"]]), json!([true, false]));
    assert_eq!(arena.stored(&adjusted.file).report["sprt"], adjusted.report["sprt"]);
    assert_ne!(adjusted.report["sprt"]["llr"], plain.report["sprt"]["llr"]);

    assert_eq!(arena.run(&sequential_test(""), &["--plain"]).report["sprt"], plain.report["sprt"]);

    // The first release wrote no `plain` key.
    rewrite_in_format_1(&arena, &plain.file);
    alter(&arena, &plain.file, "UPDATE run SET value = replace(value, 'plain = true', '') WHERE key = 'config'");
    assert_eq!(arena.stored(&plain.file).report["sprt"], plain.report["sprt"]);
    assert_mentions(&report(&arena, &plain, "config"), &["plain = true"]);
}

/// This figure was recorded, not derived. If it moves, so may the verdicts of stored tests.
#[test]
fn the_adjustment_gives_what_it_gave_when_tests_were_first_stored_with_it() {
    let run = Arena::new().plugin("peeking").run(&config("battleship.boards = 60", &[HONEST]), &[]);
    let adjusted = number(&run.standing("honest")["adjusted_points_per_game"]);
    assert!((adjusted - 91.10592).abs() < 1e-4, "{adjusted}");
}

#[test]
fn tune_goes_by_adjusted_points_unless_told_not_to() {
    let arena = Arena::new();
    let confirmation = |keys: &str, flags: &[&str]| {
        let settings =
            format!("battleship = {{ {SMALL_SEA} }}\ntune = {{ player = 'density', params = ['shortest'], {keys} }}");
        arena.write("tune.toml", config(&settings, &["name = 'density', params.shortest = 0.1"]));
        let said = arena.ringside(&[&["tune", "tune.toml", "--format", "json"], flags].concat()).success();
        said.json()["confirmation"].clone()
    };
    let adjusted = confirmation("games = 1000", &[]);
    // On plain points, the error of these 100 boards would be about 0.7.
    assert!(adjusted["adjusted"] == true && (0.01..0.25).contains(&number(&adjusted["gain_error"])), "{adjusted}");
    assert_eq!(confirmation("games = 100", &["--plain"])["adjusted"], false);
    assert_eq!(confirmation("games = 100, plain = true", &[])["adjusted"], false);
}

#[test]
fn a_ranking_marks_a_cheat_on_plain_points_too() {
    let arena = with_known_boards(40);
    let boards = std::fs::read_to_string(arena.path("known.txt")).unwrap();
    // A player on the command line has no `data`, so the boards are built in.
    let source = include_str!("fixtures/peeking.c").replace("options->data_len", "strlen(file)");
    arena.write("cheat.c", source.replace("options->data", &format!("{boards:?}")));
    let compare = ["compare", "cheat.c,one_in=1", "density", "hunt-target", "--seed", "5", "--games", "120"];
    let said =
        |flags: &[&str]| arena.ringside(&[&compare, flags].concat()).success().stdout.split_whitespace().join(" ");
    assert_mentions(&said(&["--plain"]), &["cheat.c,one_in=1 is too lucky"]);
    assert_mentions(
        &said(&[]),
        &["Each figure for cheat.c,one_in=1 falls back", "The rest of the table goes by adjusted"],
    );
}

#[test]
fn tune_shows_no_progress_on_deals_that_it_has_searched() {
    let arena = with_known_boards(10);
    let settings = "battleship.boards = 'known.txt'\ntune = { player = 'density', games = 200 }";
    let said = arena.write("tune.toml", config(settings, &[DENSITY])).ringside(&["tune", "tune.toml"]).success();
    let is_unknown = |line: &str| line.contains("gain so far unknown");
    let steps = said.stderr.lines().filter(|line| line.starts_with("step ")).map(is_unknown).collect_vec();
    assert_eq!((steps.iter().position(|&unknown| unknown), steps.last()), (Some(8), Some(&true)));
}
