//! Other systems: the portable back end, gVisor, a Mac's library names, and a checkout without links.
//!
//! `scripts/test-portable` runs most of the other tests on the portable back end too.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, list, number, project};
use crate::vices::hunters;

fn portable(arena: &Arena, arguments: &[&str]) -> Command {
    let mut command = arena.command(arguments);
    command.env("RINGSIDE_SYSTEM", "portable").env_remove("RINGSIDE_TRUST_ENTRIES");
    command
}

fn said(command: &mut Command) -> Said {
    command.output().unwrap().into()
}

fn gaps(report: &Value) -> String {
    report["missing_protections"].to_string()
}

#[test]
fn the_portable_back_end_plays_the_same_games_and_says_everywhere_what_it_cannot_enforce() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 6", &["none", "segfault", "overflow", "off-board"], ", one_in = 2");
    let native = arena.plugin("unruly").run(&config, &[]);
    let ran = said(&mut portable(&arena, &["run", "test.toml", "--out", "portable.db"])).success();
    let stored = arena.stored("portable.db");
    assert_eq!(stored.play(), native.play());

    let lacks = ["a sandbox", "other processes' memory", "other processes' clocks"];
    assert_mentions(&ran.stderr, &lacks);
    assert_mentions(&gaps(&stored.report), &lacks);
    for format in ["text", "markdown", "html"] {
        assert_mentions(&arena.ringside(&["report", "portable.db", "--format", format]).stdout, &["lacked a sandbox"]);
    }
    assert_mentions(&arena.ringside(&["report", "portable.db", "--format", "csv"]).stdout, &["missing-protections"]);
}

#[test]
fn the_portable_clock_charges_work_on_any_thread_and_no_sleep_and_ends_a_hang() {
    let arena = Arena::new();
    let players = ["work", "work-on-thread", "sleep", "spin"];
    let config = hunters("battleship.boards = 1\nclock.limit_ms = 100", &players, ", ms = 40");
    arena.plugin("unruly").write("test.toml", config);
    said(&mut portable(&arena, &["run", "test.toml", "--out", "run.db"])).success();
    let run = arena.stored("run.db");
    let charged_ms = |player| number(&run.standing(player)["time_ns"]) / 1e6;
    assert!(charged_ms("work") > 39.0 && charged_ms("work-on-thread") > 39.0);
    assert!(charged_ms("sleep") < 39.0);
    assert_eq!(run.faults("spin")[0].1["kind"], "timeout");
}

#[test]
fn the_portable_back_end_runs_no_entries_until_told_to_trust_them() {
    let arena = Arena::new();
    let config = "game = 'battleship'\nseed = 1\nbattleship.boards = 2\nsubmissions = ['handins']";
    arena.write("test.toml", config);
    arena.copy(project().join("plugins/examples/c/battleship/strategy.c"), "handins/ann.c");
    for arguments in [&["run", "test.toml"][..], &["serve", "test.toml", "--state", "state"]] {
        let refusal = said(&mut portable(&arena, arguments)).refusal();
        assert_mentions(&refusal, &["test.toml", "no sandbox", "RINGSIDE_TRUST_ENTRIES=1"]);
    }
    assert!(!arena.path("state").exists() && !arena.path("results").exists());

    let mut trusting = portable(&arena, &["run", "test.toml", "--shard", "1/2", "--out", "run.db", "--format", "json"]);
    let report = said(trusting.env("RINGSIDE_TRUST_ENTRIES", "1")).success().json();
    assert_eq!(report["standings"][0]["player"], "ann");
    arena.ringside(&["merge", "run.db", "--out", "half.db"]).success();
    assert_mentions(&said(&mut portable(&arena, &["resume", "half.db"])).refusal(), &["RINGSIDE_TRUST_ENTRIES=1"]);
}

#[test]
fn check_passes_nothing_that_the_portable_back_end_cannot_see() {
    let arena = Arena::new();
    for (check, grade, reason) in [("memory", "skip", "does not tell"), ("sandbox", "warn", "lacks a sandbox")] {
        let checked = said(&mut portable(&arena, &["check", "greedy", "--only", check, "--seconds", "1"])).success();
        assert_mentions(&checked.stdout.to_lowercase(), &[grade, reason]);
    }
}

#[test]
fn an_unknown_back_end_is_refused() {
    let arena = Arena::new();
    let refusal = said(arena.command(&["compare", "greedy", "chains"]).env("RINGSIDE_SYSTEM", "posix")).refusal();
    assert_mentions(&refusal, &["RINGSIDE_SYSTEM", "\"posix\"", "portable"]);
}

#[test]
fn a_config_from_a_mac_finds_the_library_that_is_built_here_and_a_macs_library_is_told_why_it_cannot_play() {
    let arena = Arena::new();
    arena.plugin("unruly").write("handins/libbo.dylib", b"\xcf\xfa\xed\xfe");
    let config = hunters("battleship.boards = 2\nsubmissions = ['handins']", &["none"], "").replace(".so", ".dylib");
    let run = arena.run(&config, &[]);
    assert_eq!(run.ranking(), ["none"]);
    assert_mentions(run.report["rejected"][0]["reason"].as_str().unwrap(), &["another system", "source"]);
}

#[test]
fn a_checkout_without_links_embeds_the_same_files() {
    let arena = Arena::new();
    let engine = project().join("engine");
    let script = arena.path("build-script");
    let built =
        Command::new("rustc").arg("--edition=2024").arg(engine.join("build.rs")).arg("-o").arg(&script).status();
    assert!(built.unwrap().success());
    let run_in = |folder: &Path| said(Command::new(&script).current_dir(folder).env("OUT_DIR", arena.path("")));
    let embedded_in = |folder: &Path| -> Vec<(String, Vec<u8>)> {
        run_in(folder).success();
        let list = fs::read_to_string(arena.path("embedded.rs")).unwrap();
        let rows = list.lines().map(|row| row.split('"').collect::<Vec<_>>()).filter(|parts| parts.len() > 7);
        rows.map(|parts| (parts[1].into(), fs::read(folder.join(parts[7])).unwrap())).collect()
    };

    let links = [
        ("LICENSE", "../LICENSE"),
        ("embedded/examples", "../../plugins/examples"),
        ("embedded/include", "../../plugins/sdk/include"),
        ("embedded/sdk", "../../plugins/sdk/src"),
    ];
    for (link, target) in links {
        arena.write(&format!("engine/{link}"), target);
    }
    assert_mentions(&run_in(&arena.path("engine")).stderr, &["is missing"]);

    let files = WalkDir::new(project().join("plugins")).into_iter().flatten().filter(|it| it.file_type().is_file());
    for file in files.map(walkdir::DirEntry::into_path).chain([project().join("LICENSE")]) {
        arena.copy(&file, file.strip_prefix(project()).unwrap().to_str().unwrap());
    }
    let embedded = embedded_in(&arena.path("engine"));
    assert!(embedded.iter().any(|(name, _)| name == "examples/python/ringside.py"));
    assert!(embedded == embedded_in(&engine));
}

#[test]
#[ignore = "needs gVisor, Python and root; run scripts/install-gvisor and scripts/install-python"]
fn under_gvisor_the_clock_and_the_memory_limit_fall_back_and_each_gap_is_recorded() {
    let arena = Arena::new();
    let settings = "battleship.boards = 3\nlimits.memory_mb = 32\nsubmissions = ['handins']";
    arena.copy(project().join("plugins/examples/c/battleship/strategy.c"), "handins/ann.c");
    arena.copy(project().join("plugins/examples/python/battleship/strategy.py"), "handins/bo.py");
    arena
        .plugin("unruly")
        .write("test.toml", hunters(settings, &["none", "sleep", "hoard", "hoard-read-only"], ", ms = 30"));
    let mut gvisor = Command::new("runsc");
    gvisor.env("XDG_CACHE_HOME", arena.path(".cache")).arg("--root").arg(arena.path("state")).args([
        "--network=none",
        "--ignore-cgroups",
        "do",
        RINGSIDE,
    ]);
    let report =
        said(gvisor.args(["run", "test.toml", "--format", "json"]).current_dir(arena.path(""))).success().json();

    assert_mentions(&gaps(&report), &["Landlock", "a fine CPU clock", "a limit on allocation"]);
    let standing = |player| list(&report["standings"]).iter().find(|row| row["player"] == player).unwrap();
    assert_eq!(
        ["ann", "bo", "none", "hoard", "hoard-read-only"].map(|player| number(&standing(player)["faults"])),
        [0.0, 0.0, 0.0, 3.0, 3.0]
    );
    assert!(number(&standing("sleep")["time_ns"]) >= 3.0 * 30e6, "only the wall clock charges sleep");
    assert!(!report["caveats"].to_string().contains("unreported-time"));
}
