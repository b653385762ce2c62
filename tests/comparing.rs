//! `compare`, `[sprt]` and `tune`: play that stops, or steers, by its own results.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::arena::{Arena, Said, assert_mentions, number, project};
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
    let answer = said.json();
    let params = &answer["params"];
    let confirmation = &answer["confirmation"];
    assert!((number(&params["aim"]) - 3.7).abs() < 0.6 && params["stride"] == 12 && params["noise"] == 3, "{answer}");
    // The defaults waste 2 × 4.3² + 2 × 10 shots.
    assert!((number(&confirmation["gain"]) - 57.0).abs() < 1.5, "{answer}");
}

#[test]
fn tune_confirms_on_the_last_openings_of_a_file_and_without_a_gain_keeps_the_starting_params() {
    let config = "game = 'dots'\nseed = 1\ndots = { sizes = ['2x3'], openings = 'openings.txt' }
        clock.penalty_percent_per_ms = 0\ntune = { player = 'champion', params = ['optimism'] }
        player = [{ name = 'champion', params = { optimism = 0.25 } }, { name = 'random' }]";
    // After the whole border, the one line left takes both squares: a round is level whoever plays it.
    let open = "0\n".repeat(8);
    let forced = "0 1 2 3 4 6\n";
    let arena = Arena::new();
    arena.write("tune.toml", config).write("openings.txt", open.clone() + forced + forced);
    let said = arena.ringside(&["tune", "tune.toml", "--games", "200"]).success();
    assert_mentions(&said.stdout, &["In 40 games", "from 1.000 to 1.000", "No gain is shown", "Keep the starting"]);
    assert_mentions(said.stdout.lines().last().unwrap(), &["params = {", "optimism = 0.25"]);

    let refusal = arena.write("openings.txt", open).ringside(&["tune", "tune.toml"]).refusal();
    assert_mentions(&refusal, &["openings.txt", "10 deals or more"]);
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
