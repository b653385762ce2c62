//! `run --reuse`. Times never repeat, so a game with the same times as an earlier one is a copy of it.

use crate::arena::{Arena, Run, Said, assert_mentions, compiled, list};
use crate::commands::TALKER;
use crate::formats::rewrite_in_format_1;

fn copies(new: &Run, old: &Run) -> usize {
    let times = |game: &serde_json::Value| {
        (game["moves"].clone(), list(&game["seats"]).iter().map(|seat| seat["time_ns"].clone()).collect::<Vec<_>>())
    };
    let old: Vec<_> = old.games.iter().map(times).collect();
    new.games.iter().filter(|game| old.contains(&times(game))).count()
}

#[test]
fn a_ladder_plays_only_its_newcomer_whatever_the_names_and_order() {
    let arena = Arena::new();
    let old =
        "game = 'dots'\ndots.sizes = [4, 5]\nschedule.rounds = 4\nplayer = [{ name = 'greedy' }, { name = 'random' }]";
    let old = arena.run(old, &[]);
    let config = "game = 'dots'\ndots.sizes = [5, 3, 4]\nschedule.rounds = 5
        player = [{ name = 'chains' }, { name = 'random' }, { name = 'renamed', strategy = 'greedy' }]";
    let new = arena.run(config, &["--reuse", &old.file]);
    assert_eq!((copies(&new, &old), &new.report["seed"]), (16, &old.report["seed"]));
    assert_mentions(&new.stderr, &["Reusing 16 games", "players: \"chains\"."]);
    assert_eq!(new.play(), arena.run(config, &["--seed", &old.report["seed"].to_string()]).play());
}

#[test]
fn a_game_is_played_again_if_anything_that_decides_it_has_changed() {
    let arena = Arena::new();
    arena.plugin("wasteful").plugin_as("wasteful.c", &["-O0"], "librebuilt.so").write("data.bin", "x");
    arena.copy(arena.path("libwasteful.so"), "libmoved.so");
    let config = |settings: &str, player: &str| {
        format!("game = 'battleship'\nbattleship.boards = 3\n{settings}\nplayer = [{{ plugin = './lib{player} }}]")
    };
    let old = arena.run(&config("seed = 1", "wasteful.so'"), &[]);
    for (settings, player, reused) in [
        ("limits.max_faults = 1", "moved.so', params = { stride = 2 }", 3),
        ("", "rebuilt.so'", 0),
        ("", "wasteful.so', params = { stride = 3 }", 0),
        ("", "wasteful.so', data = 'data.bin'", 0),
        ("", "wasteful.so', isolation = 'process'", 0),
        ("seed = 2", "wasteful.so'", 0),
        ("clock.penalty_percent_per_ms = 1", "wasteful.so'", 0),
        ("limits.memory_mb = 99", "wasteful.so'", 0),
        ("battleship.max_shots = 999", "wasteful.so'", 0),
        ("battleship.diagonal = false", "wasteful.so'", 0),
    ] {
        let new = arena.run(&config(settings, player), &["--reuse", &old.file]);
        assert_eq!((copies(&new, &old), new.games.len()), (reused, 3), "{settings} {player}");
    }
}

#[test]
fn only_the_rounds_whose_openings_are_unchanged_are_reused() {
    let arena = Arena::new();
    let config = "game = 'dots'\ndots = { sizes = [4], openings = 'openings.txt' }\nschedule.rounds = 3
        player = [{ name = 'greedy' }, { name = 'random' }]";
    let old = arena.write("openings.txt", "0\n1\n2\n").run(config, &[]);
    let new = arena.write("openings.txt", "0\n7\n2\n").run(config, &["--reuse", &old.file]);
    assert_eq!((copies(&new, &old), &new.games[2]["moves"][0]), (4, &7.into()));
}

#[test]
fn a_command_is_reused_only_in_its_own_folder_and_if_it_names_a_file() {
    let arena = Arena::new();
    arena.write("a/talker.sh", TALKER).write("b/talker.sh", TALKER);
    let config = |command: &str, folder: &str| {
        format!("game = 'battleship'\nbattleship.boards = 3\nplayer = [{{ command = {command}, folder = '{folder}' }}]")
    };
    for (command, folder, reused) in [
        ("['sh', 'talker.sh']", "a", 3),
        ("['sh', 'talker.sh']", "b", 0),
        ("['/bin/sh', '-c', '. ./talker.sh']", "a", 0),
    ] {
        let old = arena.run(&config(command, "a"), &[]);
        assert_eq!(copies(&arena.run(&config(command, folder), &["--reuse", &old.file]), &old), reused, "{command}");
    }
}

#[test]
fn a_copy_of_a_player_is_called_a_copy() {
    let arena = Arena::new();
    let config =
        |more: &str| format!("game = 'battleship'\nbattleship.boards = 3\nplayer = [{{ name = 'density' }}{more}]");
    let old = arena.run(&config(""), &[]);
    let new = arena.run(&config(", { name = 'twin', strategy = 'density' }"), &["--reuse", &old.file]);
    assert_mentions(&new.stderr, &["Reusing 6 games", "\"twin\" is a copy of \"density\"", "its games are copied"]);
    assert!(!new.stderr.contains("none"), "{}", new.stderr);
    assert_eq!(copies(&new, &old), 6);
}

/// A hunter that needs libhelper.so, of which the folders `one` and `same` have one build and `other` has another.
struct Dependent(Arena);

impl Dependent {
    fn new() -> Self {
        let arena = Arena::new();
        let helper =
            |flag| compiled("dependent.c", &["-shared", "-fPIC", "-DHELPER", "-Wl,-soname,libhelper.so", flag]);
        arena.copy(helper("-O1"), "one/libhelper.so").copy(helper("-O1"), "same/libhelper.so");
        arena.copy(helper("-O0"), "other/libhelper.so");
        arena.plugin_as("dependent.c", &[helper("-O1").to_str().unwrap(), "-Wl,-rpath,$ORIGIN"], "libdependent.so");
        arena.write(
            "t.toml",
            "game = 'battleship'\nseed = 1\nbattleship.boards = 4\n[[player]]\nplugin = 'libdependent.so'",
        );
        Self(arena)
    }

    /// Runs a command with `folder` on the search path.
    fn ringside(&self, folder: &str, command: &str) -> Said {
        let mut command = self.0.command(&command.split(' ').collect::<Vec<_>>());
        command.env("LD_LIBRARY_PATH", self.0.path(folder)).output().unwrap().into()
    }
}

#[test]
fn reuse_resume_and_merge_go_by_the_bytes_of_a_library_from_the_search_path() {
    let hunter = Dependent::new();
    hunter.ringside("one", "run t.toml --shard 1/2 --out one.db").success();
    for (folder, reused) in [("same", "Reusing 2 games"), ("other", "Reusing 0 games")] {
        assert_mentions(&hunter.ringside(folder, "run t.toml --reuse one.db").success().stderr, &[reused]);
        hunter.ringside(folder, &format!("run t.toml --shard 2/2 --out {folder}.db")).success();
    }
    hunter.ringside("one", "merge one.db same.db --out whole.db").success();
    let refusal = hunter.ringside("one", "merge one.db other.db --out mixed.db").refusal();
    assert_mentions(&refusal, &["other.db", "libraries of \"dependent\"", "libhelper.so"]);

    hunter.ringside("one", "merge one.db --out half.db").success();
    assert_mentions(&hunter.ringside("other", "resume half.db").refusal(), &["one/libhelper.so has changed"]);
    hunter.ringside("same", "resume half.db").success();
}

#[test]
fn a_library_beside_an_unconfined_plugin_is_hashed_too() {
    let hunter = Dependent::new();
    let arena = &hunter.0;
    let config =
        "game = 'battleship'\nbattleship.boards = 4\nplayer = [{ plugin = 'libdependent.so', isolation = 'process' }]";
    let old = arena.copy(arena.path("one/libhelper.so"), "libhelper.so").run(config, &[]);
    assert_eq!(copies(&arena.run(config, &["--reuse", &old.file]), &old), 4);
    arena.copy(arena.path("other/libhelper.so"), "libhelper.so");
    assert_eq!(copies(&arena.run(config, &["--reuse", &old.file]), &old), 0);
}

#[test]
fn a_run_that_never_recorded_its_libraries_goes_with_any() {
    let hunter = Dependent::new();
    hunter.ringside("one", "run t.toml --shard 1/3 --out old.db").success();
    hunter.ringside("one", "merge old.db --out part.db").success();
    for file in ["old.db", "part.db"] {
        rewrite_in_format_1(&hunter.0, file);
    }
    assert_mentions(&hunter.ringside("one", "run t.toml --reuse old.db").success().stderr, &["Reusing 2 games"]);
    hunter.ringside("one", "resume part.db").success();
    hunter.ringside("one", "merge old.db --out converted.db").success();
    hunter.ringside("one", "resume converted.db").success();

    hunter.ringside("one", "run t.toml --shard 2/3 --out one.db").success();
    hunter.ringside("other", "run t.toml --shard 3/3 --out other.db").success();
    hunter.ringside("one", "merge old.db one.db --out two.db").success();
    assert_mentions(&hunter.ringside("one", "merge old.db one.db other.db --out all.db").refusal(), &["libhelper.so"]);
}

#[test]
fn a_file_that_recorded_no_libraries_is_reused_with_a_warning_and_blamed_for_no_mismatch() {
    let hunter = Dependent::new();
    for (folder, shard) in [("one", 1), ("same", 2), ("other", 3)] {
        hunter.ringside(folder, &format!("run t.toml --shard {shard}/3 --out {folder}.db")).success();
    }
    crate::formats::rewrite_in_format_1(&hunter.0, "one.db");
    let reused = hunter.ringside("other", "run t.toml --reuse one.db").success();
    assert_mentions(&reused.stderr, &["did not record the libraries that \"dependent\" loads"]);
    let refusal = hunter.ringside("one", "merge one.db same.db other.db --out mixed.db").refusal();
    assert_mentions(&refusal, &["other.db", "than same.db"]);
}
