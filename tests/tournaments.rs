//! Whole tournaments: who plays whom, what is stored, and what the standings say.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::arena::{Arena, Run, assert_mentions, list, number, project, rust_library};

const FIELD: &str = "player = [{ name = 'chains' }, { name = 'greedy' }, { name = 'random' }]";

fn meetings(run: &Run) -> BTreeSet<String> {
    let names = |game: &serde_json::Value| {
        list(&game["seats"]).iter().map(|seat| seat["player"].as_str().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    run.games.iter().map(|game| Vec::from_iter(names(game)).join(" ")).collect()
}

#[test]
fn the_contests_load_the_bundled_shared_libraries() {
    for game in ["dots", "battleship"] {
        let arena = Arena::new();
        let library = rust_library(&format!("ringside_{game}"));
        let config = project().join(format!("configs/{game}.toml"));
        let mut command = arena.command(&["run", config.to_str().unwrap(), "--dry-run", "--format", "json"]);
        let report =
            crate::arena::Said::from(command.env("RINGSIDE_PLUGIN_PATH", library.parent().unwrap()).output().unwrap())
                .success()
                .json();
        assert!(
            list(&report["players"]).iter().all(|player| player["plugin"]["file"] == library.to_str().unwrap()),
            "{report}"
        );
        assert!(!arena.path("results").exists());
    }
}

#[test]
fn a_shared_library_plays_the_same_moves_as_its_built_in_copy() {
    for (game, settings, names) in [
        ("dots", "schedule.rounds = 3", ["greedy", "chains"]),
        ("battleship", "battleship.boards = 20", ["density", "hunt-target"]),
    ] {
        let arena = Arena::new();
        arena.copy(rust_library(&format!("ringside_{game}")), "libbots.so");
        let [built_in, shared] = ["", ", plugin = 'bots'"].map(|plugin| {
            let players = names.map(|name| format!("{{ name = '{name}'{plugin} }}")).join(", ");
            arena.run(&format!("game = '{game}'\nseed = 1\n{settings}\nplayer = [{players}]"), &[])
        });
        assert_eq!(built_in.play(), shared.play());
        assert_mentions(&shared.stderr, &["libbots.so"]);
    }
}

#[test]
fn points_are_the_opponents_squares_plus_the_penalty_and_standings_are_their_sums() {
    let run = Arena::new().run(
        &format!(
            "game = 'dots'\ndots.sizes = [5, '3x7']\nschedule.rounds = 10\nclock.penalty_percent_per_ms = 50\n{FIELD}"
        ),
        &[],
    );
    assert_eq!((run.games.len(), &run.report["complete"]), (3 * 2 * 10 * 2, &true.into()));
    for player in run.ranking() {
        let mut points = 0.0;
        let mut oblong = 0.0;
        let mut wins = 0;
        for (game, seat) in run.seats(player) {
            let conceded = (number(&game["rows"]) - 1.0) * (number(&game["cols"]) - 1.0) - number(&seat["squares"]);
            let expected = conceded * (1.0 + 0.5 * number(&seat["time_ns"]) / 1e6);
            assert!((number(&seat["points"]) - expected).abs() < 1e-9 && number(&seat["time_ns"]) > 0.0);
            points += expected;
            oblong += if game["cols"] == 7 { expected } else { 0.0 };
            wins += u32::from(number(&seat["squares"]) > conceded);
        }
        let row = run.standing(player);
        assert!(
            (number(&row["points"]) - points).abs() < 1e-6
                && (number(&row["sizes"][1]["points"]) - oblong).abs() < 1e-6
        );
        assert!((number(&row["base"]) + number(&row["penalty"]) - points).abs() < 1e-6);
        assert_eq!(row["wins"], wins);
    }
    assert!(list(&run.report["standings"]).is_sorted_by_key(|row| number(&row["points_per_game"])));
}

#[test]
fn a_tie_is_a_draw_and_not_a_win() {
    let run = Arena::new().run("game = 'dots'\nseed = 1\ndots.sizes = [3]\nplayer = [{ name = 'random' }, { name = 'twin', strategy = 'random' }]", &[]);
    let ties = run.games.iter().filter(|game| game["seats"][0]["squares"] == 2).count();
    assert!(ties > 0);
    assert_eq!(run.standing("random")["draws"], ties);
    assert_eq!(number(&run.standing("random")["wins"]) + number(&run.standing("twin")["wins"]), (100 - ties) as f64);
}

#[test]
fn each_format_plays_just_its_own_pairings() {
    let met = |schedule| {
        meetings(&Arena::new().run(&format!("game = 'dots'\nschedule = {{ rounds = 1, {schedule} }}\n{FIELD}"), &[]))
    };
    assert_eq!(Vec::from_iter(met("format = 'round-robin'")), ["chains greedy", "chains random", "greedy random"]);
    assert_eq!(Vec::from_iter(met("format = 'gauntlet'")), ["chains greedy", "chains random"]);
    assert_eq!(Vec::from_iter(met("format = 'pairs', pairs = [['random', 'greedy']]")), ["greedy random"]);
}

#[test]
fn the_seed_alone_fixes_every_move() {
    let arena = Arena::new();
    let config = format!("game = 'dots'\nseed = 7\nschedule.rounds = 20\n{FIELD}");
    let one = arena.run(&config, &["--jobs", "1"]);
    assert_eq!(one.play(), arena.run(&config, &["--jobs", "5"]).play());
    assert_ne!(one.play(), arena.run(&config, &["--seed", "8"]).play());

    let renamed = "player = [{ name = 'g', strategy = 'greedy' }, { name = 'r', strategy = 'random' }]";
    let fewer = arena.run(&format!("game = 'dots'\nseed = 7\ndots.sizes = [8]\nschedule.rounds = 20\n{renamed}"), &[]);
    assert!(fewer.games.iter().all(|game| one.games.iter().any(|other| other["moves"] == game["moves"])));
}

#[test]
fn a_drawn_seed_is_recorded_and_the_resolved_config_repeats_the_run() {
    let arena = Arena::new();
    let first = arena.run("game = 'battleship'\nbattleship.boards = 30\nplayer = [{ name = 'random' }]", &[]);
    let resolved = arena.ringside(&["report", &first.file, "--format", "config"]).success().stdout;
    assert!(first.report["seed"].as_u64().unwrap() < 1 << 53);
    assert_eq!(first.play(), arena.run(&resolved, &[]).play());
}

#[test]
fn a_contest_entry_is_told_every_line_and_plays_one_game_at_a_time() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &["-DSEES_EVERY_LINE"], "libold-timer.so");
    let players = "player = [{ plugin = 'libold-timer.so' }, { name = 'greedy' }]";
    let run = arena.run(&format!("game = 'dots'\ndots.sizes = [2, 3, 9]\nschedule.rounds = 8\n{players}"), &[]);
    assert_eq!((&run.standing("old-timer")["games"], &run.standing("old-timer")["faults"]), (&48.into(), &0.into()));
    assert_mentions(
        &arena.refuse(format!("game = 'dots'\ndots.sizes = ['3x4']\n{players}")),
        &["square boards", "3x4"],
    );
}

#[test]
fn openings_from_a_file_are_taken_in_turn_and_played_from_both_seats() {
    let arena = Arena::new();
    arena.write("openings.txt", "0 5\n7\n");
    let run = arena.run("game = 'dots'\ndots = { sizes = [4], openings = 'openings.txt' }\nschedule.rounds = 3\nplayer = [{ name = 'greedy' }, { name = 'random' }]", &[]);
    let opening = |game: &serde_json::Value| {
        format!(
            "{} {}",
            game["seats"][0]["player"],
            serde_json::Value::from(&list(&game["moves"])[..number(&game["opening"]) as usize])
        )
    };
    let expected =
        ["[0,5]", "[7]", "[0,5]"].map(|lines| [format!("\"greedy\" {lines}"), format!("\"random\" {lines}")]);
    assert_eq!(run.games.iter().map(opening).collect::<Vec<_>>(), expected.concat());
}

#[test]
fn copying_a_library_into_an_enter_folder_is_all_that_it_takes() {
    let arena = Arena::new();
    arena.plugin_as("entry.c", &[], "bots/libann.so").plugin_as("entry.c", &[], "bots/bob.so").plugin_as(
        "entry.c",
        &[],
        "bots/liblisted.so",
    );
    arena.plugin_as("entry.c", &[], "bots/librandom.so").plugin_as("unruly.c", &[], "bots/libhunter.so");
    arena
        .copy(rust_library("ringside_dots"), "bots/libpack.so")
        .write("bots/libtext.so", "hello")
        .write("bots/notes.txt", "hello");
    let players = "player = [{ name = 'random' }, { name = 'star', plugin = 'bots/liblisted.so' }]";
    let run =
        arena.run(&format!("game = 'dots'\nenter = ['bots']\ndots.sizes = [3]\nschedule.rounds = 1\n{players}"), &[]);
    let names: Vec<_> = list(&run.report["players"]).iter().map(|player| player["name"].as_str().unwrap()).collect();
    assert_eq!(names[..6], ["random", "star", "bob", "ann", "pack:random", "pack:greedy"]);
    let rejected: Vec<_> =
        list(&run.report["rejected"]).iter().map(|entry| format!("{} {}", entry["file"], entry["reason"])).collect();
    assert_eq!(rejected.len(), 3);
    assert_mentions(&rejected[0], &["bots/libhunter.so", "battleship"]);
    assert_mentions(&rejected[1], &["bots/librandom.so", "already"]);
    assert_mentions(&rejected[2], &["bots/libtext.so", "not a shared library"]);
}

#[test]
fn no_name_of_an_entry_keeps_the_results_from_being_read_or_resumed() {
    let arena = Arena::new();
    arena.plugin_as("flawed.c", &[r#"-DNAME="caf\xe9""#], "bots/latin.so").plugin_as("flawed.c", &[], "bots/lib .so");
    let misnamed = arena.path("bots").join(OsStr::from_bytes(b"ren\xe9.so"));
    std::fs::copy(arena.path("bots/latin.so"), misnamed).unwrap();
    let half = arena.run("game = 'battleship'\nseed = 1\nenter = ['bots']\nbattleship.boards = 2", &["--shard", "1/2"]);
    assert_mentions(&half.report["rejected"].to_string(), &["bots/ren", "rename the file"]);
    arena.ringside(&["merge", &half.file, "--out", "whole.db"]).success();
    arena.ringside(&["resume", "whole.db"]).success();
    let whole = arena.stored("whole.db");
    assert_eq!([" ", "latin"].map(|player| whole.seats(player).len()), [2, 2]);
}

#[test]
fn the_newcomers_prize_passes_over_recent_winners() {
    let arena = Arena::new();
    let run = arena.run("game = 'battleship'\nbattleship.boards = 50\nplayer = [{ name = 'random' }, { name = 'density', recent_winner = true }]", &[]);
    assert_eq!(run.report["prizes"], serde_json::json!({ "overall": "density", "newcomer": "random" }));
    assert_mentions(
        &arena.ringside(&["report", &run.file]).success().stdout,
        &["Overall prize: density", "Newcomer's prize: random"],
    );
    assert_eq!(arena.stored(&run.file).report, run.report);
}

#[test]
fn hunt_prints_the_contests_line() {
    // The contest's sample board. In reading order, its last ship cell is the 96th.
    let sample =
        ".......B.....S...B....S....B.........B.........B..C.DDD..B.A.C......A...C....A.....C..A........A....\r\n";
    let arena = Arena::new();
    arena.plugin("unruly").write("boards.txt", sample.repeat(25));
    assert_eq!(
        arena.ringside(&["hunt", "--hunter", "libunruly.so"]).success().stdout,
        "Total Shots to sink all ships = 2,400\n"
    );
    assert_eq!(
        arena.ringside(&["boards", "check", "boards.txt"]).success().stdout,
        "boards.txt: 25 boards, all legal\n"
    );
}

#[test]
fn generated_boards_are_in_the_contests_form_and_are_those_of_a_run_with_that_seed() {
    let arena = Arena::new();
    let text = arena.ringside(&["boards", "generate", "--count", "20", "--seed", "3"]).success().stdout;
    let run = arena.run("game = 'battleship'\nseed = 3\nbattleship.boards = 20\nplayer = [{ name = 'random' }]", &[]);
    assert_eq!(text.len(), 20 * 102);
    assert_eq!(
        text,
        run.games.iter().map(|game| format!("{}\r\n", game["board"].as_str().unwrap())).collect::<String>()
    );
    arena.write("kept.txt", "mine").ringside(&["boards", "generate", "--out", "kept.txt"]).refusal();
    assert_eq!(std::fs::read(arena.path("kept.txt")).unwrap(), b"mine");
}
