//! Swiss and knockout tournaments, and what seeds them.

use std::fs;
use std::process::Stdio;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, list, number, project, warnings};
use crate::formats::{alter, assert_has};
use crate::interruptions::wait_until;

const SWISS: &str = "format = 'swiss'\nrounds = 3";
const KNOCKOUT: &str = "format = 'knockout'\nrounds = 3";
/// A player that forfeits every game.
const LEAPER: &str = "[[player]]\nplugin = 'libleaper.so'\n";

fn arena() -> Arena {
    let arena = Arena::new();
    arena.plugin("graded").plugin_as("entry.c", &["-DLEAPS"], "libleaper.so");
    arena
}

/// Time costs nothing, so every run of this config has the same results.
pub fn config(schedule: &str, players: &str) -> String {
    format!(
        "game = 'dots'\nseed = 4\ndots.sizes = [4]\nclock.penalty_percent_per_ms = 0\n[schedule]\n{schedule}\n{players}"
    )
}

/// The players p0, p1 and so on, of which the last is the strongest.
pub fn field(count: usize) -> String {
    let player = |number: usize| {
        let blunders = 1.0 - (number + 1) as f64 / count as f64;
        format!("[[player]]\nname = 'p{number}'\nplugin = 'libgraded.so'\nparams = {{ blunders = {blunders} }}\n")
    };
    (0..count).map(player).collect()
}

fn matches(run: &Run) -> Vec<&Value> {
    list(&run.report["stages"]).iter().flat_map(|stage| list(&stage["matches"])).collect()
}

fn names(values: &Value, key: &str) -> Vec<String> {
    list(values).iter().map(|value| value[key].as_str().unwrap().to_owned()).collect()
}

fn caveat_kinds(run: &Run) -> Vec<String> {
    names(&run.report["caveats"], "kind")
}

#[test]
fn fewer_points_in_its_stored_games_win_a_match_and_match_points_rank_a_swiss() {
    let run = arena().run(&config(SWISS, &field(11)), &[]);
    assert_eq!((list(&run.report["stages"]).len(), run.games.len()), (6, 6 * 5 * 6));
    for (played, games) in matches(&run).into_iter().zip_eq(run.games.chunks(6)) {
        let seats = games.iter().flat_map(|game| list(&game["seats"]));
        let points = |side| {
            seats.clone().filter(|seat| seat["player"] == played[side]).map(|seat| number(&seat["points"])).sum()
        };
        let [a, b]: [f64; 2] = ["a", "b"].map(points);
        let winner = if a == b { &Value::Null } else { &played[if a < b { "a" } else { "b" }] };
        assert_eq!((&played["winner"], &played["first_game"]), (winner, &games[0]["id"]));
        assert_eq!(played["a_points_per_game"], a / 6.0);
    }
    let match_points = |player: &&str| {
        let own = matches(&run).into_iter().filter(|played| played["a"] == *player || played["b"] == *player);
        let dropped = own.map(|played| played["winner"].as_str().map_or(0.5, |winner| f64::from(winner != *player)));
        6.0 - dropped.sum::<f64>()
    };
    let expected: Vec<_> = run.ranking().iter().map(match_points).collect();
    assert_eq!(list(&run.report["standings"]).iter().map(|row| number(&row["match_points"])).collect_vec(), expected);
    assert!(expected.iter().rev().is_sorted());
    assert_eq!(run.report["prizes"]["overall"], run.ranking()[0]);
    assert!(caveat_kinds(&run).contains(&"different-opponents".into()));
}

#[test]
fn the_number_of_jobs_changes_no_pairing() {
    for schedule in [SWISS, KNOCKOUT] {
        let arena = arena();
        let [one, many] = ["1", "5"].map(|jobs| arena.run(&config(schedule, &(field(6) + LEAPER)), &["--jobs", jobs]));
        assert_eq!(
            (&one.report["stages"], one.ranking(), one.play()),
            (&many.report["stages"], many.ranking(), many.play())
        );
    }
}

#[test]
fn a_run_that_is_killed_in_each_stage_resumes_to_the_results_of_an_unbroken_one() {
    for schedule in ["format = 'swiss'\nstages = 3\nrounds = 3", KNOCKOUT] {
        let arena = arena();
        let whole = arena.run(&config(schedule, &field(5)), &[]);
        arena.write("slow.toml", config(schedule, &field(5).replace(" }", ", sleep_ms = 40 }")));
        let mut arguments = vec!["run", "slow.toml", "--out", "cut.db"];
        for stage in 0..3 {
            let mut command = arena.command(&arguments);
            let mut host = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            wait_until("the stage is paired", || {
                let said = arena.ringside(&["report", "cut.db", "--format", "json"]);
                said.status == Some(0) && !said.json()["stages"][stage].is_null()
            });
            host.kill().unwrap();
            host.wait().unwrap();
            arguments = vec!["resume", "cut.db"];
        }
        arena.ringside(&arguments).success();
        let resumed = arena.stored("cut.db");
        assert_eq!((&resumed.report["stages"], resumed.play()), (&whole.report["stages"], whole.play()));
    }
}

#[test]
fn an_unfinished_run_counts_the_stages_to_come_and_gives_no_prize() {
    let arena = arena();
    arena.write("test.toml", config(KNOCKOUT, &field(5)));
    let dry_run = |format| arena.ringside(&["run", "test.toml", "--dry-run", "--format", format]).success();
    let report = dry_run("json").json();
    assert_eq!([&report["planned_games"], &report["planned_stages"]], [24, 3]);
    assert_eq!((&report["prizes"]["overall"], &report["standings"][0]["rank"]), (&Value::Null, &Value::Null));
    assert_has(
        &report["stages"],
        &json!([{ "matches": [{ "a": "p3", "b": "p4", "decided_by": null }], "byes": ["p0", "p1", "p2"] }]),
    );
    assert_mentions(&dry_run("markdown").stdout, &["    Final: ? v ?", "    ┌─ Semi-final: p0 (1) v ?", "unfinished"]);
}

#[test]
fn a_rematch_has_new_openings_and_joins_the_same_comparison() {
    let run = arena().run(&config(SWISS, &field(2)), &[]);
    assert_eq!(run.games.iter().map(|game| number(&game["round"]) as u64).dedup().collect_vec(), (0..9).collect_vec());
    assert_has(&run.report["comparisons"], &json!([{ "samples": 9 }]));
    assert!(!caveat_kinds(&run).contains(&"different-opponents".into()));

    let uneven = arena().run(&config(&format!("{SWISS}\nstages = 4"), &field(3)), &[]);
    assert_eq!(
        list(&uneven.report["comparisons"]).iter().map(|pair| number(&pair["samples"]) as u64).sorted().collect_vec(),
        [3, 3, 6]
    );
    assert!(caveat_kinds(&uneven).contains(&"different-opponents".into()));
}

#[test]
fn a_drawn_match_is_shared_in_a_swiss_and_goes_to_the_better_seeded_in_a_knockout() {
    let twins = "[[player]]\nname = 'one'\nstrategy = 'greedy'\n[[player]]\nname = 'two'\nstrategy = 'greedy'";
    let swiss = arena().run(&config(SWISS, twins), &[]);
    assert_has(&swiss.report["standings"], &json!([{ "player": "one", "match_points": 1.5 }, { "match_points": 1.5 }]));
    assert_eq!(swiss.caveats("tie-break"), ["one", "two"]);
    let knockout = arena().run(&config(KNOCKOUT, twins), &[]);
    assert_has(matches(&knockout)[0], &json!({ "winner": "one", "decided_by": "seeding" }));
    assert!(caveat_kinds(&knockout).contains(&"close-matches".into()));
}

#[test]
fn a_disqualified_player_loses_that_match_and_is_not_paired_again() {
    // Its eleventh fault comes in its second match.
    let run = arena().run(&config(SWISS, &(LEAPER.to_owned() + &field(5))), &[]);
    let its_matches = matches(&run).into_iter().filter(|played| played["a"] == "leaper").cloned().collect();
    assert_has(&its_matches, &json!([{ "decided_by": "points" }, { "decided_by": "disqualification", "games": 5 }]));
    assert_eq!(
        list(&run.report["stages"]).iter().map(|stage| list(&stage["byes"]).len()).collect_vec(),
        [0, 0, 1, 1, 1]
    );
    assert_eq!((run.ranking()[5], &run.report["complete"]), ("leaper", &true.into()));
}

#[test]
fn the_last_player_left_wins_although_no_game_of_its_counts() {
    for format in ["swiss", "knockout"] {
        let run = arena().run(&config(&format!("format = '{format}'"), &(LEAPER.to_owned() + &field(1))), &[]);
        assert_has(&run.report, &json!({ "complete": true, "prizes": { "overall": "p0" }, "stages": [{}] }));
        assert_has(run.standing("p0"), &json!({ "rank": 1, "games": 0 }));
        assert_eq!(run.caveats("unplayed"), ["p0"]);
    }
}

#[test]
fn a_bye_loses_a_tie_to_a_win_and_a_prize_that_hangs_on_one_is_marked() {
    let arena = arena();
    let run = arena.run(&config("format = 'swiss'\nrounds = 10\nstages = 1", &field(3)), &[]);
    assert_eq!((run.ranking(), &run.report["stages"][0]["byes"]), (vec!["p1", "p2", "p0"], &json!(["p2"])));
    let letter = arena.ringside(&["report", &run.file, "--player", "p2"]).success().stdout.replace('\n', " ");
    assert_mentions(&letter, &["rank 2 of 3", "level with 1 other player", "Ties go to fewer byes"]);

    // Three equal players draw every match, and in four stages one of them has a second bye.
    let twins = ["a", "b", "c"].map(|name| format!("[[player]]\nname = '{name}'\nstrategy = 'greedy'\n")).concat();
    let run = arena.run(&config(SWISS, &twins), &[]);
    assert_eq!(run.caveats("unplayed"), run.ranking());
}

#[test]
fn a_swiss_too_short_to_connect_its_players_has_no_prize() {
    let run = arena().run(&config(&format!("{SWISS}\nstages = 1"), &field(4)), &[]);
    assert_eq!((&run.report["prizes"]["overall"], run.caveats("unconnected").len()), (&Value::Null, 4));
}

#[test]
fn a_final_takes_the_best_of_a_qualifier_in_its_order_and_needs_the_file_no_more() {
    let arena = arena();
    let players = field(7) + LEAPER;
    let qualifier = arena.run(&config("rounds = 20", &players), &[]);
    let seeded = |schedule: &str| format!("{schedule}\nseeding = '{}'", qualifier.file);
    let finals = arena.run(&config(&seeded(&format!("{KNOCKOUT}\nbest = 4")), &players), &[]);
    let best = &qualifier.ranking()[..4];
    assert_eq!(names(&finals.report["players"], "name"), best);
    assert_has(
        &finals.report["stages"][0]["matches"],
        &json!([{ "a": best[0], "b": best[3] }, { "a": best[1], "b": best[2] }]),
    );
    assert_eq!(finals.report["seeded_by"], "test");

    let stranger = "[[player]]\nname = 'greedy'\n";
    let open = arena.run(&config(&seeded("rounds = 1"), &(stranger.to_owned() + &players)), &[]);
    assert_eq!(names(&open.report["players"], "name"), [&qualifier.ranking()[..7], &["greedy", "leaper"]].concat());
    assert_mentions(&open.stderr, &["seeded last", "\"greedy\""]);

    let renamed = players.replace(&format!("'{}'", best[0]), "'other'");
    let without_winner = arena.run(&config(&seeded("rounds = 1\nbest = 20"), &renamed), &[]);
    assert_eq!(names(&without_winner.report["players"], "name"), qualifier.ranking()[1..7]);
    assert_mentions(&without_winner.stderr, &["absent or rejected", best[0], "left out", "ranks only 6 players"]);

    fs::remove_file(arena.path(&qualifier.file)).unwrap();
    let stored = arena.ringside(&["report", &finals.file, "--format", "config"]).success().stdout;
    assert_eq!(arena.run(&stored, &[]).play(), finals.play());
}

#[test]
fn a_cut_between_level_players_is_warned_of() {
    let arena = arena();
    let copies = ["one", "two"].map(|name| format!("[[player]]\nname = '{name}'\nstrategy = 'greedy'\n")).concat();
    let players = format!("[[player]]\nname = 'champion'\n{copies}[[player]]\nname = 'random'");
    arena.run(&config("rounds = 20", &players), &[]);
    let said =
        |best| arena.run(&config(&format!("rounds = 1\nseeding = 'run0.db'\nbest = {best}"), &players), &[]).stderr;
    assert_mentions(&said(2), &["could hardly tell them apart"]);
    assert!(warnings(&said(3)).is_empty());
}

#[test]
fn a_solo_game_has_a_final_but_no_stages() {
    let arena = Arena::new();
    let hunters = |schedule| {
        let players = "player = [{ name = 'random' }, { name = 'hunt-target' }, { name = 'density' }]";
        format!("game = 'battleship'\nseed = 1\nbattleship.boards = 40\n{players}\n[schedule]\n{schedule}")
    };
    assert_mentions(&arena.refuse(hunters("format = 'swiss'")), &["line 6", "does not apply to Battleship"]);
    arena.run(&hunters(""), &[]);
    assert_eq!(arena.run(&hunters("seeding = 'run0.db'\nbest = 2"), &[]).ranking(), ["density", "hunt-target"]);
    assert_mentions(&arena.refuse(config("seeding = 'run0.db'", &field(2))), &["line 6", "is of Battleship"]);
}

#[test]
fn a_wrong_schedule_is_refused_with_the_cure() {
    let arena = arena();
    let whole = arena.run(&config("rounds = 2", &field(2).replace("'p", "'q")), &[]).file;
    let shard = arena.run(&config("rounds = 2", &field(2)), &["--shard", "1/2"]).file;
    arena.ringside(&["merge", &shard, "--out", "half.db"]).success();
    for (schedule, cure) in [
        ("stages = 3", "needs format = \"swiss\""),
        ("format = 'swiss'\nstages = 0", "from 1"),
        ("format = 'swiss'\nstages = 101", "100"),
        ("format = 'swiss'\nrounds = 1_000_000_000", "the limit is 1,000,000,000"),
        ("format = 'knockout'\n[sprt]", "[sprt] would stop a knockout"),
        ("best = 2", "like seeding ="),
        ("seeding = 'none.db'", "there is no such file"),
        ("seeding = 'test.toml'", "not a results file"),
        ("seeding = 'half.db'", "ringside resume"),
        (&format!("seeding = '{shard}'"), "ringside merge"),
        (&format!("seeding = '{whole}'"), "ranks none of this config's players"),
        ("challengers = ['p0']", "needs format = \"gauntlet\""),
        ("format = 'gauntlet'\nchallengers = 2", "a list of players' names"),
        ("format = 'gauntlet'\nchallengers = ['p9']", "which is no player"),
        ("format = 'gauntlet'\nchallengers = ['p0', 'p0']", "twice"),
        ("format = 'gauntlet'\nchallengers = ['p0', 'p1']", "add an opponent"),
    ] {
        assert_mentions(&arena.refuse(config(schedule, &field(2))), &["test.toml, line", cure]);
    }
    assert_mentions(&arena.refuse(config(KNOCKOUT, &field(1))), &["needs 2 players"]);
}

#[test]
fn what_cannot_work_with_stages_is_refused_and_a_round_robin_reuses_their_games() {
    let arena = arena();
    let run = arena.run(&config(KNOCKOUT, &field(4)), &[]);
    for (arguments, cause) in [
        (&["run", "test.toml", "--shard", "1/2"][..], "cannot be split"),
        (&["run", "test.toml", "--reuse", &run.file], "none can be copied"),
        (&["report", &run.file, "--penalty", "2"], "cannot be rescored"),
        (&["merge", &run.file, &run.file, "--out", "both.db"], "merge it alone"),
    ] {
        assert_mentions(&arena.ringside(arguments).refusal(), &["knockout", cause]);
    }
    let round_robin = config("rounds = 3", &field(4));
    let reused = arena.run(&round_robin, &["--reuse", &run.file]);
    assert_mentions(&reused.stderr, &["Reusing 18 games"]);
    assert_eq!(reused.play(), arena.run(&round_robin, &[]).play());
}

#[test]
fn games_that_an_early_stage_has_lost_are_played_again_under_the_same_pairings() {
    let arena = arena();
    let run = arena.run(&config(SWISS, &field(5)), &[]);
    alter(&arena, &run.file, "DELETE FROM games WHERE id IN (2, 59)");
    arena.ringside(&["merge", &run.file, "--out", "repaired.db"]).success();
    arena.ringside(&["resume", "repaired.db"]).success();
    let repaired = arena.stored("repaired.db");
    assert_eq!((&repaired.report["stages"], repaired.play()), (&run.report["stages"], run.play()));
}

#[test]
fn tune_plays_every_opponent_that_stages_might_bring() {
    let arena = arena();
    let tuned = |format| {
        let tune = "[tune]\nplayer = 'p0'\nparams = ['blunders']\ngames = 600";
        arena.write("tune.toml", config(&format!("format = '{format}'"), &(field(3) + tune)));
        arena.ringside(&["tune", "tune.toml"]).success().stdout
    };
    assert_eq!(tuned("knockout"), tuned("round-robin"));
}

#[test]
fn each_challenger_of_a_gauntlet_meets_every_player_that_is_not_one() {
    let run = arena().run(&config("format = 'gauntlet'\nchallengers = ['p3', 'p1']\nrounds = 1", &field(4)), &[]);
    let met = ["a", "b"].map(|side| names(&run.report["comparisons"], side));
    assert_eq!(met, [["p0", "p0", "p1", "p2"], ["p1", "p3", "p2", "p3"]]);
    assert_mentions(run.report["caveats"][0]["text"].as_str().unwrap(), &["the challengers (p3 and p1)"]);
}

#[test]
fn a_stored_file_with_stages_opens_whole_and_shows_them() {
    let pinned = |file: String| fs::read(project().join("tests/fixtures/release-2/results").join(file)).unwrap();
    let arena = Arena::new();
    for format in ["swiss", "knockout"] {
        let stored = arena.write(format, pinned(format!("{format}.db"))).stored(format);
        let then: Value = serde_json::from_slice(&pinned(format!("{format}.json"))).unwrap();
        assert_has(&stored.report, &then["report"]);
        assert_has(&stored.games.into(), &then["games"]);
    }
    let text =
        |file| arena.ringside(&["report", file]).success().stdout.split(' ').filter(|word| !word.is_empty()).join(" ");
    assert_mentions(&text("swiss"), &["2 greedy 2.5 9.0", "1 chains bye W4 W3 W2\n2 greedy W5 D3 W4 L1"]);
    assert_mentions(
        &text("knockout"),
        &["Final: chains (5) beat greedy (3), 4.00 to 5.00 ~\n└─ Semi-final: greedy (3) beat late (2), by disq"],
    );
    let sheet = arena.ringside(&["report", "swiss", "--format", "csv"]).success().stdout;
    assert_mentions(&sheet, &[",seeding,match_points,buchholz"]);
}
