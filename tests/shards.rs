//! One tournament on many machines.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Run, Said, assert_mentions, project};
use crate::commands::TALKER;
use crate::formats::{alter, rewrite_in_format_1};
use crate::vices::hunters;

const DOTS: &str = "game = 'dots'\nseed = 4\ndots.sizes = [4, 5]\nschedule.rounds = 7\n";
const FIELD: &str = "player = [{ name = 'chains' }, { name = 'greedy' }, { name = 'random' }]";

fn shards(arena: &Arena, config: &str, count: u32) -> Vec<Run> {
    (1..=count).map(|index| arena.run(config, &["--shard", &format!("{index}/{count}")])).collect()
}

fn merge(arena: &Arena, parts: &[&Run], out: &str) -> Said {
    let files = parts.iter().map(|part| part.file.as_str());
    arena.ringside(&["merge", "--out", out].into_iter().chain(files).collect::<Vec<_>>())
}

#[test]
fn merged_shards_hold_exactly_the_games_of_a_whole_run_even_if_one_comes_twice() {
    for config in [format!("{DOTS}{FIELD}"), hunters("battleship.boards = 20", &["none", "mark"], "")] {
        let arena = Arena::new();
        let whole = arena.plugin("unruly").run(&config, &[]);
        let parts = shards(&arena, &config, 3);
        assert_eq!(parts.iter().map(|part| part.games.len()).sum::<usize>(), whole.games.len());
        assert!(parts.iter().all(|part| part.games.len().abs_diff(whole.games.len() / 3) <= 2));
        assert_eq!(merge(&arena, &[&parts[2], &parts[0], &parts[1], &parts[0]], "all.db").success().stderr, "");
        let merged = arena.stored("all.db");
        assert_eq!((merged.play(), &merged.report["complete"]), (whole.play(), &true.into()));
    }
}

#[test]
fn a_missing_shard_shows_as_incomplete_and_resume_fills_it_in() {
    let arena = Arena::new();
    let config = format!("{DOTS}{FIELD}");
    let parts = shards(&arena, &config, 3);
    assert_mentions(
        &merge(&arena, &[&parts[0], &parts[2]], "some.db").success().stderr,
        &["28 games", "ringside resume some.db"],
    );
    assert_eq!(arena.stored("some.db").report["complete"], false);
    arena.ringside(&["resume", "some.db"]).success();
    assert_eq!(arena.stored("some.db").play(), arena.run(&config, &[]).play());
}

#[test]
fn a_shard_of_another_seed_config_or_build_is_refused_by_name() {
    let arena = Arena::new();
    let config = format!("{DOTS}player = [{{ plugin = 'libentry.so' }}, {{ name = 'random' }}]");
    let ours = arena.plugin("entry").run(&config, &["--shard", "1/2"]);
    let strangers = [
        (arena.run(&config, &["--shard", "2/2", "--seed", "9"]), "seed is 9"),
        (arena.run(&format!("clock.limit_ms = 900\n{config}"), &["--shard", "2/2"]), "limit_ms = 900"),
        (
            arena.plugin_as("entry.c", &["-DSEES_EVERY_LINE"], "libentry.so").run(&config, &["--shard", "2/2"]),
            "plugin of \"entry\"",
        ),
    ];
    for (stranger, cause) in &strangers {
        assert_mentions(&merge(&arena, &[&ours, stranger], "mixed.db").refusal(), &[&stranger.file, cause]);
        assert!(!arena.path("mixed.db").exists());
    }
}

#[test]
fn a_shard_needs_a_fixed_seed() {
    let arena = Arena::new();
    arena.write("open.toml", format!("game = 'dots'\n{FIELD}"));
    assert_mentions(&arena.ringside(&["run", "open.toml", "--shard", "1/2"]).refusal(), &["same seed"]);
    assert_mentions(
        &arena.ringside(&["run", "open.toml", "--shard", "0/2", "--seed", "1"]).refusal(),
        &["from 1 to N"],
    );
}

#[test]
fn disqualification_comes_out_as_in_a_whole_run() {
    // The whole run has the stopper out before it meets the leaper. No shard can know that.
    let players = "player = [{ plugin = 'libstopper.so' }, { name = 'random' }, { plugin = 'libleaper.so' }, { name = 'greedy' }]";
    let arena = Arena::new();
    let config = format!("{DOTS}{players}");
    arena.plugin_as("entry.c", &["-DSTOPS"], "libstopper.so").plugin_as("entry.c", &["-DLEAPS"], "libleaper.so");
    let whole = arena.run(&config, &[]);
    for count in [2, 4] {
        let out = format!("{count}.db");
        merge(&arena, &shards(&arena, &config, count).iter().collect::<Vec<_>>(), &out).success();
        let merged = arena.stored(&out);
        assert_eq!(
            (merged.play(), merged.ranking(), &merged.report["complete"]),
            (whole.play(), whole.ranking(), &true.into())
        );
    }
    assert_eq!(whole.ranking(), ["greedy", "random", "stopper", "leaper"]);
}

#[test]
fn shards_from_different_processors_get_a_warning() {
    let arena = Arena::new();
    let parts = shards(&arena, &format!("{DOTS}{FIELD}"), 2);
    // A file of format 1 has no checksum to give the change away.
    rewrite_in_format_1(&arena, &parts[1].file);
    let moved = "UPDATE run SET value = json_set(value, '$.processors[0]', 'Abacus') WHERE key = 'manifest'";
    alter(&arena, &parts[1].file, moved);
    assert_mentions(
        &merge(&arena, &[&parts[0], &parts[1]], "all.db").success().stderr,
        &["different processors", "Abacus"],
    );
    assert_mentions(&arena.ringside(&["report", "all.db"]).success().stdout, &["different processors", "Abacus"]);
}

/// Has a recipe play four slow shards of a config with submissions and no seed, and holds its file against a whole run.
fn try_recipe(mut trial: Command) -> Said {
    let arena = Arena::new();
    let settings = "battleship.boards = 80\nsubmissions = ['in']";
    let config = hunters(settings, &["sleep", "mark"], ", ms = 150").replace("seed = 5\n", "");
    arena.copy(project().join("tests/fixtures/wasteful.c"), "in/ann.c").write("in/bo.c", "int x = ;");
    arena.plugin("unruly").write("big one.toml", &config);
    trial.args(["big one.toml", "4", "all of it.db"]).env("RINGSIDE", RINGSIDE).current_dir(arena.path(""));
    let said = Said::from(trial.env("XDG_CACHE_HOME", arena.path(".cache")).output().unwrap()).success();
    let merged = arena.stored("all of it.db");
    assert_eq!(merged.seats("ann").len(), 80);
    assert_mentions(&merged.report["rejected"].to_string(), &["bo.c"]);
    assert_mentions(&said.stderr, &["rejected", "bo.c"]);
    assert_eq!(
        merged.play(),
        arena.run(&config, &["--seed", &merged.report["seed"].to_string(), "--jobs", "16"]).play()
    );
    said
}

#[test]
#[ignore = "needs Slurm, and root; run scripts/install-slurm"]
fn slurm_plays_a_tournament_on_two_nodes_although_a_task_is_cancelled() {
    let said = try_recipe(Command::new(project().join("tests/clusters/slurm_trial.sh")));
    assert_mentions(&said.stdout, &["CANCELLED on", "COMPLETED on north", "COMPLETED on south"]);
    assert_mentions(&said.stderr, &["Attempt 2"]);
}

#[test]
#[ignore = "needs Dask; run scripts/install-dask"]
fn dask_plays_a_tournament_on_two_workers_although_one_is_killed() {
    let mut trial = Command::new(project().join("target/venv/bin/python"));
    trial.arg(project().join("tests/clusters/dask_trial.py"));
    assert_mentions(&try_recipe(trial).stdout, &["killed a busy worker", "killed a worker with finished shards"]);
}

#[test]
fn a_run_in_a_folder_that_is_named_in_an_old_encoding_can_be_resumed() {
    let arena = Arena::new();
    let folder = arena.path("").join(OsStr::from_bytes(b"ann\xe9e"));
    let players = "player = [{ plugin = 'libunruly.so' }, { command = ['sh', 'talker.sh'] }]";
    arena.write("new/test.toml", format!("game = 'battleship'\nseed = 4\nbattleship.boards = 'boards.txt'\n{players}"));
    arena.ringside(&["boards", "generate", "--count", "6", "--out", "new/boards.txt"]).success();
    arena.plugin_as("unruly.c", &[], "new/libunruly.so").write("new/talker.sh", TALKER);
    std::fs::rename(arena.path("new"), &folder).unwrap();
    let inside = |arguments: &[&str]| Said::from(arena.command(arguments).current_dir(&folder).output().unwrap());
    inside(&["run", "test.toml", "--shard", "1/2", "--out", "../part.db"]).success();
    arena.ringside(&["merge", "part.db", "--out", "all.db"]).success();
    arena.ringside(&["resume", "all.db"]).success();
    assert_eq!(arena.stored("all.db").games.len(), 12);
}

#[test]
fn shards_of_one_command_merge_wherever_each_machine_keeps_it() {
    let arena = Arena::new();
    let shard = |index: &str| {
        let player = format!("player = [{{ command = ['sh', 'talker.sh', '', ' '], folder = '{index}' }}]");
        let config = format!("game = 'battleship'\nseed = 1\nbattleship.boards = 4\n{player}");
        arena.write(&format!("{index}/talker.sh"), TALKER).run(&config, &["--shard", &format!("{index}/2")])
    };
    assert_mentions(&merge(&arena, &[&shard("1"), &shard("2")], "all.db").success().stderr, &["different folders"]);
    assert_eq!(arena.stored("all.db").games.len(), 4);
}
