//! `compare` with more than two players or with a pool, and ratings above an anchor.

use serde_json::{Value, json};

use crate::arena::{Arena, assert_mentions, list, number};
use crate::vices::vice;

const QUICK_DOTS: [&str; 4] = ["--sizes", "4", "--penalty", "0"];

fn compare(arena: &Arena, arguments: &[&str], flags: &[&str]) -> Value {
    arena.ringside(&[&["compare"], arguments, flags, &["--seed", "1", "--format", "json"]].concat()).success().json()
}

fn column(answer: &Value, list_key: &str, key: &str) -> Value {
    list(&answer[list_key]).iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_ranking_spends_its_games_where_the_order_is_in_doubt() {
    let arena = Arena::new();
    // Each step of `stride` from 12 wastes two shots.
    let [worst, second, best] = [20, 13, 12].map(|stride| format!("./libwasteful.so,stride={stride},noise=20"));
    arena.plugin("wasteful");
    let players = [&worst[..], &second, &best, "--size", "4", "--ships", "S=2"];
    let answer = compare(&arena, &players, &["--jobs", "1"]);
    assert_eq!(column(&answer, "ranking", "player"), json!([best, second, worst]));
    assert_eq!(column(&answer, "comparisons", "verdict"), json!(["worse", "worse", "worse"]));
    for (pair, difference) in list(&answer["comparisons"]).iter().zip([14.0, 16.0, 2.0]) {
        assert!((number(&pair["difference"]) - difference).abs() < number(&pair["difference_error"]), "{pair}");
    }
    let games: Vec<_> = list(&answer["ranking"]).iter().map(|row| number(&row["games"])).collect();
    assert!(games[0] == games[1] && games[2] < games[0] / 4.0, "{games:?}");
    assert_eq!(number(&answer["games"]), games.iter().sum::<f64>());
    assert_eq!(compare(&arena, &players, &["--jobs", "3"]), answer);
}

#[test]
fn players_against_a_pool_differ_as_they_do_in_a_run_of_those_pairs() {
    let arena = Arena::new();
    let answer = compare(&arena, &["greedy", "chains", "--against", "random", "greedy"], &QUICK_DOTS);
    assert_eq!(json!([answer["verdict"], answer["against"]]), json!(["worse", ["random", "greedy (D)"]]));
    let config = "game = 'dots'\nseed = 2\ndots.sizes = [4]\nclock.penalty_percent_per_ms = 0
        schedule = { format = 'pairs', rounds = 200, pairs = [['greedy', 'random'], ['greedy', 'twin'], ['chains', 'random'], ['chains', 'twin']] }
        player = [{ name = 'greedy' }, { name = 'chains' }, { name = 'random' }, { name = 'twin', strategy = 'greedy' }]";
    let run = arena.run(config, &[]);
    let [greedy, chains] = ["greedy", "chains"].map(|name| number(&run.standing(name)["points_per_game"]));
    assert!(
        (number(&answer["difference"]) - (greedy - chains)).abs() < number(&answer["difference_error"]),
        "{answer}"
    );
}

#[test]
fn copies_meet_the_pool_on_the_same_openings_and_seeds_within_the_budget() {
    let answer = compare(&Arena::new(), &["greedy", "greedy", "--against", "random", "--games", "90"], &QUICK_DOTS);
    assert_eq!(json!([answer["verdict"], answer["difference"], answer["games"]]), json!(["undecided", 0.0, 88]));
    assert_mentions(answer["sentence"].as_str().unwrap(), &["Against random,", "--games allows more"]);
}

#[test]
fn a_round_robin_ranks_the_others_without_a_disqualified_player() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DLEAPS"], "libleaps.so");
    let answer = compare(&arena, &["./libleaps.so", "random", "chains", "greedy"], &QUICK_DOTS);
    assert_eq!(column(&answer, "ranking", "player"), json!(["chains", "greedy", "random", "./libleaps.so"]));
    assert_eq!(column(&answer, "ranking", "disqualified"), json!([false, false, false, true]));
    // Each game's nine squares count against one of its two players.
    let total: f64 = list(&answer["ranking"])[..3].iter().map(|row| number(&row["points_per_game"])).sum();
    assert!((total - 13.5).abs() < 0.5, "{answer}");

    let said = arena.ringside(&["compare", "chains", "greedy", "--against", "./libleaps.so"]);
    assert_eq!(said.status, Some(1));
    assert_mentions(&said.stderr, &["the opponent \"./libleaps.so\" is disqualified"]);
}

#[test]
fn a_ranking_fails_on_request_if_any_player_beats_the_first() {
    let arena = Arena::new();
    let failing = format!("./libunruly.so,vice={}", vice("fail"));
    arena.plugin("unruly");
    let status = |players: [&str; 3]| arena.ringside(&[&["compare", "--fail-if-worse"], &players[..]].concat()).status;
    assert_eq!([status(["random", &failing, "density"]), status(["density", &failing, "random"])], [Some(1), Some(0)]);
}

#[test]
fn a_ranking_plays_each_deal_of_a_file_once() {
    let arena = Arena::new();
    arena.write("openings.txt", "0 5\n5 0\n7\n1 2\n");
    let answer = compare(&arena, &["chains", "greedy", "random", "--openings", "openings.txt"], &QUICK_DOTS);
    assert_eq!(answer["games"], 18);
    assert_mentions(answer["sentence"].as_str().unwrap(), &["a file with more distinct deals"]);
}

#[test]
fn a_comparison_that_makes_no_sense_is_refused() {
    let arena = Arena::new();
    let refusal = |arguments: &[&str]| arena.ringside(&[&["compare"], arguments].concat()).refusal();
    assert_mentions(&refusal(&["chains", "--against", "greedy"]), &["two players or more"]);
    assert_mentions(&refusal(&["density", "hunt-target", "--against", "random"]), &["--against", "no opponents"]);
    assert_mentions(&refusal(&["chains", "greedy", "random", "--out", "x.db"]), &["--out", "ringside run"]);
    assert_mentions(&refusal(&["chains", "greedy", "random", "--games", "10"]), &["takes 18 games"]);
}

fn ladder(anchor: &str, players: &str) -> String {
    format!("game = 'dots'\nseed = 1\n{anchor}\ndots.sizes = [4]\nschedule.rounds = 60\nplayer = [{players}]")
}

const TWO: &str = "{ name = 'chains' }, { name = 'greedy' }";

#[test]
fn ratings_above_an_anchor_hardly_move_when_a_weak_player_joins() {
    let arena = Arena::new();
    let two = arena.run(&ladder("anchor = 'greedy'", TWO), &[]);
    let three = arena.run(&ladder("anchor = 'greedy'", &format!("{TWO}, {{ name = 'random' }}")), &[]);
    for run in [&two, &three] {
        assert_eq!(json!([run.report["anchor"], run.standing("greedy")["rating"]]), json!(["greedy", 0.0]));
    }
    // With two players, the rating above the other is their Elo, but for the one drawn game that the fit adds.
    let [rating, error] = ["rating", "rating_error"].map(|key| number(&two.standing("chains")[key]));
    let [elo, elo_error] = ["elo", "elo_error"].map(|key| number(&two.report["comparisons"][0][key]));
    assert!((rating / elo - 1.0).abs() < 0.05 && (error / elo_error - 1.0).abs() < 0.15, "{}", two.report);
    assert!((number(&three.standing("chains")["rating"]) - rating).abs() < error / 2.0);

    let other = arena.ringside(&["report", &three.file, "--anchor", "chains", "--format", "json"]).success().json();
    assert_eq!(number(&other["standings"][1]["rating"]), -number(&three.standing("chains")["rating"]));
    assert_mentions(&arena.ringside(&["report", &three.file]).success().stdout, &["ratings are above greedy"]);
}

#[test]
fn an_anchor_must_be_a_player_that_can_be_rated() {
    let arena = Arena::new();
    assert_mentions(&arena.refuse(ladder("anchor = 'gredy'", TWO)), &["line 3", "did you mean \"greedy\""]);
    assert_mentions(
        &arena.refuse("game = 'battleship'\nanchor = 'random'\n[[player]]\nname = 'random'"),
        &["no ratings"],
    );
    let settings = "anchor = 'random'\nschedule.format = 'pairs'\nschedule.pairs = [['chains', 'greedy']]";
    let run = arena.run(&ladder(settings, &format!("{TWO}, {{ name = 'random' }}")), &[]);
    assert_eq!(run.report["anchor"], json!(null));
    assert_mentions(&run.report["caveats"].to_string(), &["anchor-unrated"]);
    assert_mentions(
        &arena.ringside(&["report", &run.file, "--anchor", "nobody"]).refusal(),
        &["--anchor", "no player"],
    );
}
