//! A report claims no more than its games show.

use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, compiled, list, number, project};
use crate::html::Page;
use crate::vices::{hunters, vice};

/// A seeded config of built-in players. `NAME:STRATEGY` enters a strategy under another name.
fn config(game: &str, settings: &str, players: &[&str]) -> String {
    let player = |player: &&str| {
        let (name, strategy) = player.split_once(':').unwrap_or((player, player));
        format!("[[player]]\nname = '{name}'\nstrategy = '{strategy}'\n")
    };
    format!("game = '{game}'\nseed = 1\n{settings}\n{}", players.iter().map(player).collect::<String>())
}

/// Dots under a schedule. Its players' order of strength is `champion`, `chains`, `greedy`, `random`.
fn scheduled(schedule: &str, players: &[&str]) -> String {
    let settings =
        format!("dots.sizes = [5]\nclock.penalty_percent_per_ms = 0\nschedule = {{ rounds = 20, {schedule} }}");
    config("dots", &settings, players)
}

/// The report in a format, on one line.
fn report(arena: &Arena, run: &Run, format: &str) -> String {
    let text = arena.ringside(&["report", &run.file, "--format", format]).success().stdout;
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The players of each caveat of a kind.
fn caveats(run: &Run, kind: &str) -> Value {
    let of_kind = list(&run.report["caveats"]).iter().filter(|caveat| caveat["kind"] == kind);
    of_kind.map(|caveat| caveat["players"].clone()).collect()
}

/// Every format must have a caveat of this kind, with these words.
#[track_caller]
fn assert_every_format_says(arena: &Arena, run: &Run, kind: &str, words: &str) {
    for format in ["text", "markdown", "json", "html"] {
        assert!(report(arena, run, format).contains(words), "{format} lacks {words:?}: {}", run.report["caveats"]);
    }
    assert_mentions(&report(arena, run, "csv"), &[kind]);
}

#[test]
fn every_format_says_that_a_shard_is_unfinished() {
    let arena = Arena::new();
    let run = arena.run(&config("battleship", "battleship.boards = 10", &["random"]), &["--shard", "1/2"]);
    assert_eq!(caveats(&run, "unfinished"), json!([[]]));
    assert_every_format_says(&arena, &run, "unfinished", "it has 5 of 10 games");
}

/// Players that make the same moves, and whose points are mostly time penalty.
const COSTLY_TIME: &str = "battleship.boards = 40\nclock.penalty_percent_per_ms = 1000";
const COPIES: [&str; 2] = ["a:random", "b:random"];

#[test]
fn every_gap_allows_a_tenth_of_the_mean_penalty_for_the_clock() {
    let duel = "dots.sizes = [4]\nschedule.rounds = 20\nclock.penalty_percent_per_ms = 1000";
    for config in [config("battleship", COSTLY_TIME, &COPIES), config("dots", duel, &COPIES)] {
        let arena = Arena::new();
        let run = arena.run(&config, &[]);
        let penalties = ["a", "b"].map(|player| number(&run.standing(player)["penalty"]) / 40.0);
        let clock_error = 0.1 * (penalties[0] + penalties[1]) / 2.0;
        let pair = &run.report["comparisons"][0];
        let total_error = number(&pair["difference_error"]) + clock_error;
        assert!((number(&pair["clock_error"]) - clock_error).abs() < 1e-9 && clock_error > 0.0);
        assert!((number(&pair["total_error"]) - total_error).abs() < 1e-9);
        assert!((number(&run.report["standings"][0]["lead_error"]) - total_error).abs() < 1e-9);
        assert_mentions(&report(&arena, &run, "text"), &[&format!("± {total_error:.3}")]);
        assert_mentions(&report(&arena, &run, "pairs-csv"), &[",clock_error,total_error"]);
        let page = Page::of(&arena, &run).data;
        assert!((number(&page["comparisons"][0]["lead"]["error"]) - total_error).abs() < 1e-6);
    }
}

#[test]
fn a_sequential_test_that_is_finer_than_the_clock_says_so() {
    let found = |settings: &str| {
        let config = config("battleship", &format!("{settings}\nsprt.h1 = 0.001"), &COPIES);
        caveats(&Arena::new().run(&config, &[]), "test-within-clock-error")
    };
    assert_eq!(found(COSTLY_TIME), json!([["a", "b"]]));
    assert_eq!(found("battleship.boards = 40"), json!([]));
}

#[test]
fn players_with_the_same_bytes_and_params_are_called_the_same() {
    let arena = Arena::new();
    let others = "[[player]]\nname = 'tuned'\nstrategy = 'density'\nparams.lattice = 0.125";
    let config = config("battleship", "battleship.boards = 3", &["a:density", "random", "b:density"]) + others;
    let run = arena.run(&config, &[]);
    assert_eq!(caveats(&run, "same-player"), json!([["a", "b"]]));
    assert_every_format_says(&arena, &run, "same-player", "a and b are the same player");

    arena.plugin_as("entry.c", &[], "bots/libann.so").plugin_as("entry.c", &[], "bots/libbob.so");
    arena.plugin_as("entry.c", &["-DSEES_EVERY_LINE"], "bots/libcat.so");
    let run = arena.run("game = 'dots'\nenter = ['bots']\ndots.sizes = [3]\nschedule.rounds = 1", &[]);
    assert_eq!(caveats(&run, "same-player"), json!([["ann", "bob"]]));
}

#[test]
fn an_order_that_only_time_decides_is_called_so() {
    let arena = Arena::new();
    let free = arena.run(&config("battleship", "battleship.boards = 40", &[COPIES[0], COPIES[1], "density"]), &[]);
    assert_eq!(caveats(&free, "ranked-by-time"), json!([free.ranking()[1..]]));
    assert_eq!(caveats(&free, "lead-by-penalty"), json!([]));
    assert_every_format_says(&arena, &free, "ranked-by-time", "are ranked by time alone");

    let costly = arena.run(&config("battleship", COSTLY_TIME, &COPIES), &[]);
    assert_eq!(caveats(&costly, "lead-by-penalty"), json!([costly.ranking()]));
    assert_eq!(caveats(&costly, "ranked-by-time"), json!([]));
    assert_every_format_says(&arena, &costly, "lead-by-penalty", "all time penalty; without it, they would be level");
}

#[test]
fn a_quick_player_that_leads_a_stronger_one_is_said_to_owe_it_to_the_penalty() {
    let arena = Arena::new();
    // The slow one works for 50 ms a game, which at 100% per ms outweighs any number of shots.
    let slow = hunters("battleship.boards = 4\nclock.penalty_percent_per_ms = 100", &["work"], ", ms = 50");
    let config = slow + "[[player]]\nname = 'forfeiter'\nplugin = 'libunruly.so'\nparams.vice = ";
    let run = arena.plugin("unruly").run(&format!("{config}{}", vice("off-board")), &[]);
    assert_eq!(caveats(&run, "lead-by-penalty"), json!([["forfeiter", "work"]]));
    assert_mentions(&report(&arena, &run, "text"), &["without it, work would be ahead"]);
}

#[test]
fn people_are_shown_five_caveats_of_a_kind_and_programs_all() {
    let arena = Arena::new();
    let player =
        |number| format!("[[player]]\nname = 'p{number}'\nplugin = 'libwasteful.so'\nparams.noise = {}\n", number / 2);
    let players: String = (0..20).map(player).collect();
    let run = arena.plugin("wasteful").run(&format!("game = 'battleship'\nbattleship.boards = 2\n{players}"), &[]);
    assert_eq!(list(&caveats(&run, "same-player")).len(), 10);
    let under_standings = Page::of(&arena, &run).data["notes"]["ofPlayers"].to_string();
    for report in [report(&arena, &run, "text"), report(&arena, &run, "markdown"), under_standings] {
        assert_eq!(report.matches("are the same player").count(), 5);
        assert_mentions(
            &report,
            &["5 more notes like the last, about p10, p11, p12, p13, p14, p15, p16, p17 and 2 others"],
        );
    }
}

#[test]
fn a_command_is_reported_as_unconfined() {
    let arena = Arena::new();
    let others = "[[player]]\nname = 'script'\ncommand = ['sh', 'talker.sh', 'none', '']
        [[player]]\nname = 'trusted'\nstrategy = 'density'\nisolation = 'process'";
    arena.write("talker.sh", include_str!("fixtures/talker.sh"));
    let run = arena.run(&(config("battleship", "battleship.boards = 1", &["random"]) + others), &[]);
    let isolations: Value = list(&run.report["players"]).iter().map(|player| player["isolation"].clone()).collect();
    assert_eq!(isolations, json!(["sandbox", "process", "process"]));
    assert_eq!(caveats(&run, "unconfined"), json!([["script", "trusted"]]));
    assert_every_format_says(&arena, &run, "unconfined", "script and trusted ran unconfined");
}

#[test]
fn a_player_with_no_game_has_no_rank() {
    let arena = Arena::new();
    let run =
        arena.run(&scheduled("format = 'pairs', pairs = [['greedy', 'random']]", &["chains", "greedy", "random"]), &[]);
    let ranks: Value = list(&run.report["standings"]).iter().map(|row| row["rank"].clone()).collect();
    assert_eq!(ranks, json!([1, 2, null]));
    assert_mentions(&report(&arena, &run, "text"), &[" 2 random 40 ", " - chains 0 "]);
    assert_mentions(&report(&arena, &run, "csv"), &[" ,chains,0,"]);
}

fn prizes(overall: Option<&str>, newcomer: Option<&str>) -> Value {
    json!({ "overall": overall, "newcomer": newcomer })
}

#[test]
fn a_whole_round_robin_has_no_caveat() {
    let run = Arena::new().run(&scheduled("", &["random", "greedy", "chains"]), &[]);
    assert_eq!(run.report["caveats"], json!([]));
    assert_eq!(run.report["prizes"], prizes(Some("chains"), Some("chains")));
}

#[test]
fn there_is_no_prize_among_players_that_no_chain_of_games_connects() {
    let arena = Arena::new();
    let pairs = "format = 'pairs', pairs = [['a', 'b'], ['greedy', 'random']]";
    let run = arena.run(&scheduled(pairs, &["a:chains", "b:chains", "greedy", "random"]), &[]);
    assert_eq!(run.report["prizes"], prizes(None, None));
    assert_every_format_says(&arena, &run, "unconnected", "No chain of games connects greedy and random with");
    assert_every_format_says(&arena, &run, "different-opponents", "points per game do not compare them");
    assert_mentions(&report(&arena, &run, "text"), &["Overall prize: none"]);
    assert!(!report(&arena, &run, "html").contains("greedy wins"));
}

#[test]
fn a_player_with_no_game_keeps_others_only_from_the_prizes_that_it_could_take() {
    let config = scheduled("format = 'pairs', pairs = [['greedy', 'random']]", &["greedy", "random", "chains"]);
    let run = Arena::new().run(&(config + "recent_winner = true"), &[]);
    assert_eq!(run.report["prizes"], prizes(None, Some("greedy")));
}

#[test]
fn a_gauntlet_gives_its_prize_to_a_first_player_that_beat_all_or_to_the_best_that_beat_it() {
    for players in [["chains", "greedy", "random"], ["random", "greedy", "chains"]] {
        let arena = Arena::new();
        let run = arena.run(&scheduled("format = 'gauntlet'", &players), &[]);
        assert_eq!(run.report["prizes"]["overall"], run.ranking()[0]);
        let words = format!("do not compare them with {}", players[0]);
        assert_every_format_says(&arena, &run, "different-opponents", &words);
    }
}

#[test]
fn beating_weak_players_takes_no_prize_from_one_that_won_head_to_head() {
    let arena = Arena::new();
    let weak = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{name}:random"));
    let players: Vec<_> = ["greedy", "chains"].into_iter().chain(weak.iter().map(String::as_str)).collect();
    let run = arena.run(&scheduled("format = 'gauntlet'", &players), &[]);
    assert_eq!(run.ranking()[..2], ["greedy", "chains"]);
    assert_eq!(run.report["prizes"], prizes(None, None));
    assert_eq!(caveats(&run, "prize-withheld"), json!([["greedy", "chains"]]));
    assert_every_format_says(&arena, &run, "prize-withheld", "greedy takes no prize");
}

#[test]
fn an_unfinished_run_has_a_leader_and_no_winner() {
    let arena = Arena::new();
    let config = scheduled("", &["random", "greedy", "chains"]);
    // Each pairing has 10 of its 20 rounds in a half, but 6 or 7 in a third.
    for (shard, uneven) in [("1/2", json!([])), ("1/3", json!([[]]))] {
        let run = arena.run(&config, &["--shard", shard]);
        assert_eq!(run.report["prizes"], prizes(None, None));
        assert_eq!(run.report["leaders"], prizes(Some("chains"), Some("chains")));
        assert_eq!(caveats(&run, "different-opponents"), uneven);
        let text = report(&arena, &run, "text");
        assert!(text.contains("Leader so far: chains") && !text.contains("Overall prize"), "{text}");
    }
}

#[test]
fn hunters_that_have_played_different_boards_are_not_compared_by_their_points() {
    let arena = Arena::new();
    let settings = "battleship.boards = 10";
    let earlier = arena.run(&config("battleship", settings, &["random", "density"]), &[]);
    assert_eq!(caveats(&earlier, "different-boards"), json!([]));
    // A run that is interrupted may have stored one hunter's game on a board, and not another's.
    crate::formats::rewrite_in_format_1(&arena, &earlier.file);
    crate::formats::alter(&arena, &earlier.file, "DELETE FROM games WHERE id = 19");
    let run = arena.stored(&earlier.file);
    assert_every_format_says(&arena, &run, "different-boards", "points per game do not compare them");
    assert_eq!(run.report["leaders"]["overall"], "density");
}

/// The classic entry, made to crash on the sizes for which `CRASHES` holds.
const CRASHER: &str = r#"
#define InitDots start
#include "entry.c"
#undef InitDots
void InitDots(short dots, Boolean first, WindowPtr window) {
    if (CRASHES) abort();
    start(dots, first, window);
}
"#;

/// A round robin in which a pairing has four games on each size, and a player may have ten faults. Of its 12 games in
/// a pairing, `often` crashes in 8, `seldom` in the other 4, and `always` in all.
fn with_crashers(order: &[&str]) -> (Arena, Run) {
    let arena = Arena::new();
    let source = arena.write("crasher.c", CRASHER).path("crasher.c");
    let include = format!("-I{}", project().join("tests/fixtures").display());
    let player = |&name: &&str| {
        let condition = match name {
            "often" => "-DCRASHES=dots<5",
            "seldom" => "-DCRASHES=dots==5",
            "always" => "-DCRASHES=1",
            _ => return format!("[[player]]\nname = '{name}'\n"),
        };
        arena.plugin_as(source.to_str().unwrap(), &[&include, condition], &format!("lib{name}.so"));
        format!("[[player]]\nplugin = 'lib{name}.so'\n")
    };
    let players: String = order.iter().map(player).collect();
    let run =
        arena.run(&format!("game = 'dots'\nseed = 1\ndots.sizes = [3, 4, 5]\nschedule.rounds = 2\n{players}"), &[]);
    (arena, run)
}

#[test]
fn a_player_that_is_out_only_for_faults_against_a_disqualified_one_is_named() {
    let (arena, run) = with_crashers(&["often", "seldom", "chains", "greedy"]);
    assert_eq!(run.standing("seldom")["disqualified"], true);
    assert_eq!(caveats(&run, "disqualified-by-order"), json!([["seldom"]]));
    assert_eq!(caveats(&run, "spared-by-order"), json!([]));
    assert_every_format_says(&arena, &run, "disqualified-by-order", "only because of 4 faults against often");
}

#[test]
fn a_player_that_was_spared_the_games_that_might_have_put_it_out_is_named() {
    let (arena, run) = with_crashers(&["chains", "greedy", "often", "seldom"]);
    assert_eq!((&run.standing("seldom")["rank"], &run.standing("seldom")["faults"]), (&json!(3), &json!(8)));
    assert_eq!(caveats(&run, "spared-by-order"), json!([["seldom"]]));
    assert_eq!(caveats(&run, "disqualified-by-order"), json!([]));
    assert_every_format_says(&arena, &run, "spared-by-order", "spared 12 games against often");
}

#[test]
fn players_that_are_out_in_any_order_are_not_named() {
    let (_, run) = with_crashers(&["often", "always", "chains", "greedy", "random"]);
    assert!(["often", "always"].iter().all(|player| run.standing(player)["disqualified"] == true));
    assert_eq!(caveats(&run, "disqualified-by-order"), json!([]));
}

#[test]
fn reports_list_the_libraries_that_a_plugin_loads() {
    let arena = Arena::new();
    let helper = compiled("dependent.c", &["-shared", "-fPIC", "-DHELPER", "-Wl,-soname,libhelper.so", "-O1"]);
    arena.copy(&helper, "libhelper.so");
    arena.plugin_as("dependent.c", &[helper.to_str().unwrap(), "-Wl,-rpath,$ORIGIN"], "libdependent.so");
    let config = "game = 'battleship'\nbattleship.boards = 2
        player = [{ plugin = 'libdependent.so', isolation = 'process' }, { name = 'random' }]";
    let run = arena.run(config, &[]);
    let libraries = list(&run.report["players"][0]["libraries"]);
    assert!(libraries.len() == 1 && libraries[0]["file"].as_str().unwrap().ends_with("libhelper.so"), "{libraries:?}");
    assert_eq!(run.report["players"][1]["libraries"], json!([]));
    assert_mentions(&report(&arena, &run, "html"), &["libhelper.so", libraries[0]["sha256"].as_str().unwrap()]);
}

#[test]
fn the_newcomers_lead_is_over_the_next_newcomer_and_says_if_it_could_be_chance() {
    let arena = Arena::new();
    let recent_winner = "[[player]]\nname = 'hunt-target'\nrecent_winner = true\n";
    let run = arena.run(&(config("battleship", "battleship.boards = 60", &["density", "random"]) + recent_winner), &[]);
    let points = |player| number(&run.standing(player)["points_per_game"]);
    let text = report(&arena, &run, "text");
    let lead = format!("Newcomer's prize: density It leads random by {:.3} ±", points("random") - points("density"));
    assert_mentions(&text, &["Overall prize: density It leads hunt-target by", &lead]);
    assert!(!text.contains("chance"), "{text}");

    let twins = config("battleship", "battleship.boards = 60", &["one:random", "other:random"]) + recent_winner;
    let text = report(&arena, &arena.run(&twins, &[]), "text");
    assert_eq!(text.split("Newcomer's prize").map(|part| part.contains("chance")).collect::<Vec<_>>(), [false, true]);
}
