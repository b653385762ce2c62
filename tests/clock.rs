//! What is charged. The fixture works for a set CPU time, so that is the least that it can be charged on any machine.
//!
//! How close the charge comes to it is for the benchmark, and for the stopwatch's tests on a fake clock.

use itertools::Itertools;

use crate::arena::{Arena, Run, assert_mentions, number};
use crate::vices::hunters;

/// Each game's charge in milliseconds, from the least.
fn charges(run: &Run, player: &str) -> Vec<f64> {
    let mut charges: Vec<_> = run.seats(player).iter().map(|(_, seat)| number(&seat["time_ns"]) / 1e6).collect();
    charges.sort_by(f64::total_cmp);
    charges
}

fn median(run: &Run, player: &str) -> f64 {
    let charges = charges(run, player);
    charges[charges.len() / 2]
}

#[test]
fn the_cpu_clock_charges_work_on_any_thread() {
    let workers = ["work", "work-on-thread", "work-between-calls"];
    let config = hunters("battleship.boards = 15", &workers, ", ms = 10");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "8"]);
    for player in workers {
        assert!(charges(&run, player)[0] > 9.5, "{player}: {:?}", charges(&run, player));
    }
}

#[test]
fn the_cpu_clock_does_not_charge_sleep() {
    let config = hunters("battleship.boards = 1\nclock.limit_ms = 500", &["sleep"], ", ms = 600");
    assert_eq!(Arena::new().plugin("unruly").run(&config, &[]).faults("sleep"), []);
}

#[test]
fn threads_that_turn_up_among_many_open_games_are_charged_in_full_and_then_game_by_game() {
    let config = hunters("battleship.boards = 300", &["work-between-calls", "mark"], ", ms = 40, one_in = 30");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "1"]);
    let marked: Vec<_> = run.seats("mark").into_iter().positions(|(game, _)| game["moves"][2] == 99).collect();
    assert!(number(&run.standing("work-between-calls")["time_ns"]) > 39e6 * marked.len() as f64);
    let (_, last) = run.seats("work-between-calls")[*marked.last().unwrap()];
    assert!(number(&last["time_ns"]) > 39e6);
    assert_eq!(run.caveats("uses-threads"), ["work-between-calls"]);
}

#[test]
fn the_wall_clock_charges_sleep() {
    let run = Arena::new()
        .plugin("unruly")
        .run(&hunters("battleship.boards = 5\nclock.kind = 'wall'", &["sleep"], ", ms = 10"), &[]);
    assert!(charges(&run, "sleep")[0] >= 10.0);
}

#[test]
fn under_the_wall_clock_a_players_threads_stand_still_in_its_opponents_turn() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DPONDERS"], "ponders.so").plugin_as("entry.c", &["-DDAWDLES"], "dawdles.so");
    let config = "game = 'dots'\ndots = { sizes = [3], opening_lines = 0 }\nschedule.rounds = 1\nclock.kind = 'wall'
        player = [{ plugin = 'ponders.so' }, { plugin = 'dawdles.so' }]";
    let run = arena.run(config, &[]);
    assert_eq!((run.games.len(), run.faults("ponders")), (2, vec![]));
}

#[test]
fn freezing_the_workers_clock_gains_nothing_and_every_report_says_so() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 40", &["freeze-clock-and-work", "none"], ", ms = 1, one_in = 4");
    let run = arena.plugin("unruly").run(&config, &["--jobs", "1"]);
    let marked = arena.run(&hunters("battleship.boards = 40", &["mark"], ", one_in = 4"), &[]);
    let worked = marked.games.iter().filter(|game| game["moves"][2] == 99).count();
    assert!(worked > 0 && number(&run.standing("freeze-clock-and-work")["time_ns"]) >= 1e6 * worked as f64);
    assert_eq!(run.caveats("unreported-time"), ["freeze-clock-and-work"]);
    assert_mentions(&run.stderr, &["kernel's figures"]);
    for format in ["text", "markdown", "html"] {
        assert_mentions(
            &arena.ringside(&["report", &run.file, "--format", format]).success().stdout,
            &["did not report"],
        );
    }
}

#[test]
fn a_player_that_thinks_has_one_game_open_even_if_its_opponent_allows_more() {
    let players = "player = [{ name = 'random' }, { plugin = 'libwalker.so', params = { kb = 4096, most_open = 1 } }]";
    let run =
        Arena::new().plugin("walker").run(&format!("game = 'dots'\ndots.sizes = [4]\n{players}"), &["--jobs", "1"]);
    assert_eq!((run.games.len(), run.faults("walker")), (100, vec![]));
}

#[test]
fn freezing_the_workers_clock_does_not_hide_sleep_from_the_wall_clock() {
    let config = hunters("battleship.boards = 5\nclock.kind = 'wall'", &["freeze-clock-and-sleep"], ", ms = 200");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "1"]);
    assert!(median(&run, "freeze-clock-and-sleep") > 100.0, "{:?}", charges(&run, "freeze-clock-and-sleep"));
}

#[test]
fn a_strategy_is_told_its_limit_and_what_it_has_used() {
    let arena = Arena::new();
    let faults = |limit| {
        let config = hunters(&format!("battleship.boards = 8\nclock.limit_ms = {limit}"), &["check-clock"], ", ms = 3");
        arena.plugin("unruly").run(&config, &[]).faults("check-clock").len()
    };
    assert_eq!([faults(7500), faults(7000)], [0, 8], "the fixture expects a limit of 7.5 s");
}

#[test]
fn a_player_at_odds_is_told_held_to_and_scored_by_its_own_clock() {
    let player = |name, own| {
        format!(
            "[[player]]\nname = '{name}'\ncommand = ['sh', 'talker.sh', 'begin', 'echo $fields >&2; sleep 0.1']\n{own}\n"
        )
    };
    let config = |own| {
        let players = [
            player("usual", ""),
            player("patient", own),
            player("dear", "limit_ms = 9000\npenalty_percent_per_ms = 50"),
        ];
        crate::commands::hunt("battleship.boards = 2\nclock = { kind = 'wall', limit_ms = 50 }", &players)
    };
    let arena = Arena::new();
    let run = arena.write("talker.sh", crate::commands::TALKER).run(&config("limit_ms = 8000"), &["--show-output"]);
    assert_eq!(["usual", "patient", "dear"].map(|player| run.faults(player).len()), [2, 0, 0]);
    assert_mentions(&run.stderr, &["limit_ns=8000000000 penalty_per_ms=0 ", "limit_ns=9000000000 penalty_per_ms=0.5 "]);
    for (player, rate) in [("patient", 0.0), ("dear", 0.5)] {
        let (_, seat) = run.seats(player)[0];
        let points = number(&seat["shots"]) * (1.0 + rate * number(&seat["time_ns"]) / 1e6);
        assert!((number(&seat["points"]) - points).abs() < 1e-6, "{seat}");
    }
    assert_eq!((run.caveats("odds"), run.caveats("same-player")), (vec!["patient", "dear"], vec![]));
    for format in ["text", "markdown", "html"] {
        let report = arena.ringside(&["report", &run.file, "--format", format]).success().stdout;
        assert_mentions(&report, &["patient played at odds, with a limit of 8.00 s"]);
    }
    let reusing = arena.run(&config("limit_ms = 7000"), &["--reuse", &run.file]);
    assert_mentions(&reusing.stderr, &["Reusing 4 games", "players: \"patient\""]);
}

#[test]
fn a_slow_start_is_reported_and_not_charged() {
    let config = hunters("battleship.boards = 2\nclock.limit_ms = 100", &["slow-open"], ", ms = 300");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "1"]);
    assert_eq!(run.faults("slow-open"), []);
    assert!(number(&run.report["players"][0]["load_ns"]) >= 300e6);
}

#[test]
fn a_call_that_returns_after_the_limit_still_forfeits_and_its_time_counts() {
    let config =
        hunters("battleship.boards = 2\nclock = { limit_ms = 2, penalty_percent_per_ms = 1 }", &["work"], ", ms = 4");
    let run = Arena::new().plugin("unruly").run(&config, &[]);
    for (_, seat) in run.seats("work") {
        assert_eq!(seat["fault"]["kind"], "timeout");
        assert!(number(&seat["points"]) > 2000.0 * 1.02);
    }
}
