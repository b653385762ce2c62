//! `compare`, `[sprt]` and `tune`: play that stops, or steers, by its own results.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use itertools::Itertools;
use rusqlite::Connection;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::arena::{Arena, Run, Said, assert_mentions, list, number, project};
use crate::formats::rewrite_in_format_1;
use crate::vices::vice;

const BEST: &str = "./libwasteful.so,aim=3.7,stride=12,noise=10";
/// It wastes two shots more.
const SECOND_BEST: &str = "./libwasteful.so,aim=3.7,stride=13,noise=10";

fn arena() -> Arena {
    let arena = Arena::new();
    arena.plugin("wasteful");
    arena
}

fn hunters(strides: [u32; 2], sprt: &str) -> String {
    let player = |name, stride| {
        format!("{{ name = '{name}', plugin = './libwasteful.so', params = {{ stride = {stride}, noise = 20 }} }}")
    };
    let players = [player("a", strides[0]), player("b", strides[1])].join(", ");
    format!("game = 'battleship'\nseed = 1\nbattleship.boards = 5000\nsprt = {{ {sprt} }}\nplayer = [{players}]")
}

#[test]
fn compare_finds_the_game_and_says_who_is_better_by_how_much() {
    let arena = arena();
    let answer = arena.ringside(&["compare", SECOND_BEST, BEST, "--seed", "1", "--format", "json"]).success().json();
    assert_eq!([&answer["game"], &answer["verdict"]], ["battleship", "worse"]);
    assert!((number(&answer["difference"]) - 2.0).abs() < number(&answer["difference_error"]), "{answer}");
    assert!(number(&answer["games"]) < 2000.0);

    let said = arena.ringside(&["compare", "random", "greedy", "--sizes", "4,3x5", "--seed", "1"]).success();
    let sentence = said.stdout.lines().last().unwrap();
    assert_mentions(sentence, &["greedy is better than random by", "95% confidence after 120 games."]);
}

#[test]
fn compare_fails_on_request_only_if_the_first_player_is_worse() {
    let arena = arena();
    arena.plugin_as("entry.c", &["-DLEAPS"], "libleaps.so");
    let status = |a, b| arena.ringside(&["compare", a, b, "--fail-if-worse", "--games", "400", "--seed", "1"]).status;
    let statuses = [status(SECOND_BEST, BEST), status(BEST, SECOND_BEST), status(BEST, BEST)];
    assert_eq!((statuses, status("./libleaps.so", "random")), ([Some(1), Some(0), Some(0)], Some(1)));
}

#[test]
fn compare_gives_up_at_its_budget_or_within_its_margin() {
    let arena = arena();
    let mirrored = ["compare", "./libwasteful.so,stride=11,noise=10", "./libwasteful.so,stride=13,noise=10"];
    let answer = |flags: &[&str]| {
        let answer =
            arena.ringside(&[&mirrored, flags, &["--seed", "1", "--format", "json"]].concat()).success().json();
        (answer["verdict"].as_str().unwrap().to_owned(), number(&answer["games"]))
    };
    assert_eq!(answer(&["--games", "300"]), ("undecided".into(), 300.0));
    assert_eq!(answer(&["--seconds", "0"]), ("undecided".into(), 2.0));
    let (verdict, games) = answer(&["--margin", "3"]);
    assert!(verdict == "equal" && games < 500.0, "{verdict} after {games}");
    let tolerant = ["compare", SECOND_BEST, BEST, "--margin", "4", "--fail-if-worse", "--seed", "1"];
    assert_mentions(&arena.ringside(&tolerant).success().stdout, &["within the margin"]);
    assert_mentions(&arena.ringside(&["compare", "chains", "greedy", "--games", "5"]).refusal(), &["takes 6 games"]);
}

#[test]
fn compare_says_what_few_games_measured_and_answers_only_a_huge_lead() {
    let arena = arena();
    let sentence = |other, games| {
        let said = arena.ringside(&["compare", BEST, other, "--games", games, "--penalty", "0", "--seed", "1"]);
        said.success().stdout.lines().last().unwrap().to_owned()
    };
    // It wastes 2 × 4.3² + 2 × 10 shots, and the best up to 10.
    let worst = "./libwasteful.so";
    let few = sentence(worst, "8");
    assert_mentions(&few, &["noise=10 leads ./libwasteful.so by", " ± ", "8 games are too few"]);
    assert!((47.0..=57.0).contains(&few.split(' ').find_map(|word| word.parse().ok()).unwrap()), "{few}");
    assert_mentions(&sentence(worst, "16"), &["noise=10 is better than ./libwasteful.so by", "after 16 games"]);
    assert_mentions(&sentence(SECOND_BEST, "16"), &["cannot be told apart", " ± "]);
}

#[test]
fn compare_holds_players_to_the_time_limit_that_it_is_given() {
    let arena = Arena::new();
    arena.ringside(&["compare", "greedy", "random", "--games", "6", "--limit-ms", "2500", "--out", "x.db"]).success();
    assert_mentions(&arena.ringside(&["report", "x.db", "--format", "config"]).success().stdout, &["limit_ms = 2500"]);
}

#[test]
fn compare_asks_for_the_game_only_when_it_cannot_tell() {
    let arena = Arena::new();
    assert_mentions(&arena.ringside(&["compare", "random", "champion"]).refusal(), &["--game dots or --game"]);
    assert_mentions(&arena.ringside(&["compare", "greedy", "density"]).refusal(), &["no built-in Dots", "density"]);
    let said = arena.ringside(&["compare", "random", "random", "--no-diagonal", "--games", "2"]).success();
    assert_mentions(&said.stderr, &["Battleship"]);
}

#[test]
fn a_sequential_test_stops_at_the_same_game_for_any_number_of_jobs() {
    let arena = arena();
    for (strides, verdict) in [([12, 13], "h1"), ([11, 13], "h0")] {
        let [one, many] = ["1", "4"].map(|jobs| arena.run(&hunters(strides, "h1 = 2"), &["--jobs", jobs]));
        assert_eq!((&one.report["sprt"], one.play()), (&many.report["sprt"], many.play()));
        assert_eq!((&one.report["sprt"]["verdict"], &one.report["complete"]), (&verdict.into(), &true.into()));
        assert!(one.games.len() < 2000 && one.report["sprt"]["games"] == one.games.len());
        let resumed = arena.ringside(&["resume", &one.file]).success();
        assert_mentions(&resumed.stdout, &[&format!("{verdict} is accepted")]);
    }
}

#[test]
fn a_sequential_test_on_elo_ends_on_a_whole_round_of_every_size() {
    let config =
        "game = 'dots'\nseed = 1\ndots.sizes = [3, 4]\nschedule.rounds = 900\nsprt = { metric = 'elo', h1 = 30 }
        player = [{ name = 'greedy' }, { name = 'random' }]";
    let run = Arena::new().run(config, &[]);
    assert_eq!((&run.report["sprt"]["verdict"], run.games.len() % 4), (&"h1".into(), 0));
    assert!(run.games.len() < 400 && number(&run.report["sprt"]["llr"]) > 2.944);
}

#[test]
fn a_sequential_test_that_makes_no_sense_is_refused() {
    let arena = arena();
    for (sprt, complaint) in [("h0 = 1", "not above"), ("alpha = 0", "above 0"), ("metric = 'elo'", "no Elo")] {
        assert_mentions(&arena.refuse(hunters([1, 2], sprt)), &["line 4", complaint]);
    }
    assert_mentions(
        &arena.refuse("game = 'battleship'\n[sprt]\n[[player]]\nname = 'random'"),
        &["line 2", "two players"],
    );
    let sharded = arena.write("test.toml", hunters([1, 2], "")).ringside(&["run", "test.toml", "--shard", "1/2"]);
    assert_mentions(&sharded.refusal(), &["[sprt]", "--shard"]);
}

fn tuning(tune: &str) -> String {
    format!(
        "game = 'battleship'\nseed = 1\nbattleship = {{ size = 3, ships = {{ S = 2 }}, max_shots = 500 }}
        tune = {{ player = 'wasteful', {tune} }}\nplayer = [{{ plugin = './libwasteful.so', params = {{ noise = 3 }} }}]"
    )
}

#[test]
fn tune_finds_a_known_optimum_and_leaves_other_params_alone() {
    let arena = arena();
    arena.write("tune.toml", tuning("params = ['aim', 'stride'], games = 600"));
    let said = arena.ringside(&["tune", "tune.toml", "--format", "json", "--jobs", "1"]).success();
    assert!(said.stderr.contains("current guess { aim = ") && !said.stderr.contains("noise"), "{}", said.stderr);
    let last_step = said.stderr.lines().rfind(|line| line.starts_with("step ")).unwrap();
    let gain_so_far: f64 = last_step.split_once("gain so far ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    assert!((gain_so_far - 57.0).abs() < 3.0, "{last_step}");
    let answer = said.json();
    let params = &answer["params"];
    let confirmation = &answer["confirmation"];
    assert!((number(&params["aim"]) - 3.7).abs() < 0.6 && params["stride"] == 12 && params["noise"] == 3, "{answer}");
    // The defaults waste 2 × 4.3² + 2 × 10 shots.
    assert!((number(&confirmation["gain"]) - 57.0).abs() < 1.5, "{answer}");
}

#[test]
fn tune_holds_back_distinct_openings_and_without_a_gain_keeps_the_starting_params() {
    let config = "game = 'dots'\nseed = 1\ndots = { sizes = ['2x3'], openings = 'openings.txt' }
        clock.penalty_percent_per_ms = 0\ntune = { player = 'champion', params = ['optimism'] }
        player = [{ name = 'champion', params = { optimism = 0.25 } }, { name = 'random' }]";
    let nine = "0\n1\n2\n3\n4\n5\n6\n0 1\n0 2\n".repeat(5);
    let arena = Arena::new();
    arena.write("tune.toml", config).write("openings.txt", nine.clone() + "0 3\n");
    let said = arena.ringside(&["tune", "tune.toml", "--games", "200"]).success();
    assert_mentions(&said.stderr, &["10 distinct deals", "36 repeats left out"]);
    assert_mentions(&said.stdout, &["In 40 games", "a gain of 0.000", "No gain is shown", "Keep the starting"]);
    assert_mentions(said.stdout.lines().last().unwrap(), &["params = {", "optimism = 0.25"]);

    let refusal = arena.write("openings.txt", nine + "2 0\n").ringside(&["tune", "tune.toml"]).refusal();
    assert_mentions(&refusal, &["openings.txt", "10 distinct deals or more", "this has 9"]);
}

#[test]
fn tune_searches_and_confirms_on_a_fair_sample_of_a_sorted_file() {
    let arena = arena();
    let boards = sorted_boards();
    let config =
        "game = 'battleship'\nseed = 1\nbattleship = { boards = 'boards.txt', size = '2x15', ships = { S = 2, T = 2 } }
        tune = { player = 'wasteful', params = ['noise'], games = 1400 }
        player = [{ plugin = './libwasteful.so', params = { aim = 3.7, stride = 12 } }]";
    arena.write("tune.toml", config).write("boards.txt", boards.join("\n"));
    let answer = arena.ringside(&["tune", "tune.toml", "--format", "json"]).success().json();
    // This hunter shoots up to the last ship's end. In the file's last fifth that takes 7 shots more than over
    // all of it, and the mean of 140 boards has a standard error of 0.5.
    let mean = boards.iter().map(|board| shots_in_reading_order(board)).sum::<usize>() as f64 / boards.len() as f64;
    assert!((number(&answer["confirmation"]["before"]) - mean).abs() < 2.0, "{mean}: {answer}");
}

#[test]
fn the_manuals_config_for_tuning_lacks_nothing_but_games_if_given_too_few() {
    let manual = std::fs::read_to_string(project().join("docs/comparing.md")).unwrap();
    let config = manual.split("```").find_map(|block| block.strip_prefix("toml\n# tune.toml")).unwrap();
    // The budget is the last thing to be checked.
    let refusal = Arena::new().write("tune.toml", config).ringside(&["tune", "tune.toml", "--games", "1"]).refusal();
    assert_mentions(&refusal, &["--games", "this search needs at least"]);
}

#[test]
fn an_interrupted_tuning_prints_its_current_guess_as_a_line_to_paste() {
    let arena = arena();
    let mut command = arena.write("tune.toml", tuning("games = 60000")).command(&["tune", "tune.toml"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    progress.find(|line| line.starts_with("step 2 of")).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let last_step = progress.last();
    let said = Said::from(child.wait_with_output().unwrap());
    let line = said.stdout.lines().last().unwrap();
    assert_eq!(said.status, Some(130));
    assert!(said.stdout.contains("not confirmed") && !line.contains("aim = 8,"), "{} after {last_step:?}", said.stdout);
    arena.run(
        &format!("game = 'battleship'\nbattleship.boards = 1\n[[player]]\nplugin = './libwasteful.so'\n{line}"),
        &[],
    );
}

#[test]
fn a_tuning_that_cannot_work_is_refused() {
    let arena = arena();
    let refusal = |config: &str| arena.write("tune.toml", config).ringside(&["tune", "tune.toml"]).refusal();
    assert_mentions(&refusal(&tuning("params = ['strid']")), &["line 4", "did you mean \"stride\""]);
    assert_mentions(&refusal(&tuning("games = 20")), &["line 4", "at least 125 games"]);
    assert_mentions(&refusal("game = 'dots'\nplayer = [{ name = 'random' }]"), &["no [tune]"]);
    assert_mentions(&refusal("game = 'dots'\ntune.player = 'random'\nplayer = [{ name = 'random' }]"), &["no params"]);
}

#[test]
fn a_disqualification_ends_a_comparison_or_a_sequential_test_of_hunters() {
    let arena = arena();
    let failing = format!("./libunruly.so,vice={}", vice("fail"));
    arena.plugin("unruly").ringside(&["compare", BEST, &failing, "--out", "cut.db"]).success();
    // Eleven boards each, and the twelfth for the first player.
    assert_eq!(arena.stored("cut.db").games.len(), 23);
    let config = crate::vices::hunters("battleship.boards = 5000\nsprt = {}", &["fail", "none"], "");
    let run = arena.run(&config, &[]);
    assert_eq!((run.games.len(), &run.report["complete"]), (22, &true.into()));
    assert_eq!(run.standing("fail")["disqualified"], true);
}

#[test]
fn tune_allows_for_the_clock_where_only_time_differs() {
    let config = "game = 'battleship'\nseed = 1\nbattleship = { size = 3, ships = { S = 2 } }
        clock.penalty_percent_per_ms = 1e9\ntune = { player = 'unruly', params = ['one_in'], games = 3000 }
        player = [{ plugin = './libunruly.so' }]";
    let arena = Arena::new();
    let said = arena.plugin("unruly").write("tune.toml", config).ringside(&["tune", "tune.toml", "--format", "json"]);
    let confirmation = &said.success().json()["confirmation"];
    // At this rate nearly all of the points are penalty, of which the error must hold a tenth.
    let points = (number(&confirmation["before"]) + number(&confirmation["after"])) / 2.0;
    assert!(number(&confirmation["gain_error"]) > 0.099 * points, "{confirmation}");
}

#[test]
fn tune_says_why_a_player_that_always_fails_cannot_be_tuned() {
    let config = crate::vices::hunters("tune = { player = 'fail', params = ['ms'], games = 200 }", &["fail"], "");
    let said = Arena::new().plugin("unruly").write("tune.toml", config).ringside(&["tune", "tune.toml"]).success();
    assert_eq!(said.stderr.matches("the first was (error) in its turn 3").count(), 1, "{}", said.stderr);
    assert_mentions(&said.stdout, &["both the starting and the tuned params were disqualified", "Mend its faults"]);
}

fn shots_in_reading_order(board: &str) -> usize {
    board.trim_end_matches('.').len()
}

/// Every way to lay two ships of two cells across a sea of 2x15, from those that end earliest to those that end last.
fn sorted_boards() -> Vec<String> {
    let board = |(s, t): (usize, usize)| {
        let mut cells = ".".repeat(30);
        cells.replace_range(s..s + 2, "SS");
        cells.replace_range(t..t + 2, "TT");
        cells
    };
    let starts = (0..14usize).chain(15..29);
    let places = starts.clone().cartesian_product(starts).filter(|(s, t)| s.abs_diff(*t) >= 2);
    places.map(board).sorted_by_key(|board| shots_in_reading_order(board)).collect()
}

const SMALL_SEA_FLAGS: [&str; 6] = ["--size", "2x15", "--ships", "S=2,T=2", "--boards", "boards.txt"];

/// A config of two hunters on boards.txt, of which `a` always needs two shots fewer.
fn hunters_on_a_file(settings: &str) -> String {
    format!(
        "game = 'battleship'\nseed = 1\nbattleship = {{ boards = 'boards.txt', size = '2x15', ships = {{ S = 2, T = 2 }} }}
        player = [
            {{ name = 'a', plugin = './libwasteful.so', params = {{ stride = 12 }} }},
            {{ name = 'b', plugin = './libwasteful.so', params = {{ stride = 13 }} }},
        ]\n{settings}"
    )
}

/// The board of each round of two hunters.
fn boards_played(run: &Run) -> Vec<&str> {
    run.games.iter().step_by(2).map(|game| game["board"].as_str().unwrap()).collect()
}

/// Makes a finished run into one of format 1 that was interrupted after ten games.
fn cut_short(arena: &Arena, file: &str, more_config: &str) {
    rewrite_in_format_1(arena, file);
    let connection = Connection::open(arena.path(file)).unwrap();
    connection.execute("UPDATE run SET value = value || ?1 WHERE key = 'config'", [more_config]).unwrap();
    connection.execute("DELETE FROM games WHERE id >= 10", []).unwrap();
}

#[test]
fn compare_measures_the_whole_of_a_sorted_file_although_it_stops_early() {
    let arena = arena();
    let boards = sorted_boards();
    arena.write("boards.txt", boards.join("\n"));
    let players = ["compare", "./libwasteful.so,aim=3.7,stride=12", "random", "--seed", "1", "--format", "json"];
    let answer = arena.ringside(&[&players[..], &SMALL_SEA_FLAGS].concat()).success().json();
    // Shots at random find the last of 4 cells among 30 after 4 × 31 / 5 shots, on average.
    let mean = boards.iter().map(|board| shots_in_reading_order(board)).sum::<usize>() as f64 / boards.len() as f64;
    let miss = number(&answer["difference"]) - (mean - 24.8);
    assert!(miss.abs() < number(&answer["difference_error"]) && number(&answer["games"]) < 1400.0, "{answer}");
}

#[test]
fn one_board_copied_fifty_times_is_one_board_to_compare_and_fifty_to_a_run() {
    let arena = arena();
    arena.write("boards.txt", vec![sorted_boards()[0].as_str(); 50].join("\n"));
    let said =
        arena.ringside(&[&["compare", BEST, "./libwasteful.so", "--format", "json"][..], &SMALL_SEA_FLAGS].concat());
    assert_mentions(&said.stderr, &["1 distinct deal,", "49 repeats left out"]);
    let answer = said.success().json();
    assert_eq!(json!([answer["verdict"], answer["games"], answer["difference_error"]]), json!(["undecided", 2, null]));
    assert_eq!(answer["shuffle"], json!({ "distinct": 1, "repeats": 49 }));
    assert_mentions(answer["sentence"].as_str().unwrap(), &["a file with more distinct deals"]);

    let ordinary = arena.run(&hunters_on_a_file(""), &[]);
    assert_eq!((ordinary.games.len(), &ordinary.report["shuffle"]), (100, &json!(null)));
}

#[test]
fn an_opening_counts_once_in_any_order_of_lines_and_never_comes_round_again() {
    let arena = Arena::new();
    arena.write("openings.txt", "0 5\n5 0\n7\n0 5\n1 2\n");
    let compare = ["compare", "chains", "random", "--sizes", "5", "--openings", "openings.txt", "--format", "json"];
    let answer = arena.ringside(&compare).success().json();
    assert_eq!(json!([answer["verdict"], answer["games"]]), json!(["undecided", 6]));

    let config = "game = 'dots'\ndots = { sizes = [5], openings = 'openings.txt' }\nschedule.rounds = 500\nsprt = {}
        player = [{ name = 'chains' }, { name = 'random' }]";
    let run = arena.run(config, &[]);
    assert_eq!(json!([run.report["sprt"]["verdict"], run.report["complete"], run.games.len()]), json!([null, true, 6]));
    assert_eq!(run.report["shuffle"], json!({ "distinct": 3, "repeats": 2 }));
    assert_mentions(&run.stderr, &["2 repeats left out", "at most 3 rounds"]);
}

#[test]
fn a_sequential_test_shuffles_a_file_by_its_seed_alone() {
    let arena = arena();
    arena.write("boards.txt", sorted_boards().join("\n"));
    let config = hunters_on_a_file("sprt.h1 = 2");
    let run = arena.run(&config, &["--jobs", "1"]);
    assert_eq!(run.report["sprt"]["verdict"], "h1");
    assert_eq!(arena.run(&config, &["--jobs", "4"]).play(), run.play());
    assert_ne!(boards_played(&arena.run(&config, &["--seed", "2"])), boards_played(&run));
    let stored_config = arena.ringside(&["report", &run.file, "--format", "config"]).success().stdout;
    assert_eq!(arena.run(&stored_config, &[]).play(), run.play());

    cut_short(&arena, &run.file, "");
    arena.ringside(&["resume", &run.file]).success();
    assert_eq!(arena.stored(&run.file).play(), run.play());
}

#[test]
fn a_shuffled_run_tells_which_board_of_the_file_a_game_was() {
    let arena = arena();
    let doubled: Vec<_> = sorted_boards().into_iter().flat_map(|board| [board.clone(), board]).collect();
    let run = arena.write("boards.txt", doubled.join("\n")).run(&hunters_on_a_file("sprt.h1 = 2"), &[]);
    let worst = list(&run.standing("a")["worst"]);
    assert_eq!(worst.len(), 5);
    for game in worst {
        let stored = &run.games[number(&game["id"]) as usize];
        assert_eq!(game["deal"], doubled.iter().position(|listed| stored["board"] == *listed).unwrap());
        assert_eq!(stored["deal"], game["deal"]);
    }
    let text = arena.ringside(&["report", &run.file]).success().stdout;
    assert_mentions(&text, &[&format!("({}, {})", worst[0]["deal"], worst[0]["id"])]);
}

#[test]
fn a_sequential_test_of_the_first_release_resumes_in_the_order_of_its_file() {
    let arena = arena();
    let boards = vec![sorted_boards()[..4].to_vec(); 10].concat();
    let old = arena.write("boards.txt", boards.join("\n")).run(&hunters_on_a_file(""), &[]);
    cut_short(&arena, &old.file, "\n[sprt]\nh1 = 2\n");
    arena.ringside(&["resume", &old.file]).success();
    let resumed = arena.stored(&old.file);
    // The lead is always 2, so the test ends at the fewest boards that it allows.
    assert_eq!(boards_played(&resumed), boards[..30]);
    assert_eq!(resumed.report["sprt"]["verdict"], "h1");

    let shuffled = arena.run(&hunters_on_a_file("sprt.h1 = 2"), &[]);
    let merge = arena.ringside(&["merge", &old.file, &shuffled.file, "--out", "both.db"]);
    assert_mentions(&merge.refusal(), &["the order of its deals"]);
}

#[test]
fn reuse_between_a_listed_and_a_shuffled_run_changes_no_game() {
    let arena = arena();
    let listed = arena.write("boards.txt", sorted_boards()[..60].join("\n")).run(&hunters_on_a_file(""), &[]);
    let config = hunters_on_a_file("sprt.h1 = 2");
    let fresh = arena.run(&config, &[]);
    let reusing = arena.run(&config, &["--reuse", &listed.file]);
    assert_mentions(&reusing.stderr, &["has its deals in another order"]);
    assert_eq!((boards_played(&reusing), reusing.play()), (boards_played(&fresh), fresh.play()));
    assert_mentions(&arena.run(&config, &["--reuse", &fresh.file]).stderr, &["Reusing 60 games"]);
}
