//! What a sandboxed plugin cannot do, and what it still can.

use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, compiled};

/// Runs the spy, with a descriptor left open on the boards and a secret in the environment, behind `wrapper`.
fn spy_on(arena: &Arena, isolation: &str, wrapper: &str) -> (Said, String) {
    arena.plugin("spy").write("path.txt", arena.path("boards.txt").to_str().unwrap());
    arena.write("boards.txt", arena.ringside(&["boards", "generate", "--count", "1"]).stdout);
    let player = format!("player = [{{ plugin = 'libspy.so', data = 'path.txt', isolation = '{isolation}' }}]");
    arena.write("spy.toml", format!("game = 'battleship'\nbattleship.boards = 'boards.txt'\n{player}"));
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"exec "$@" run spy.toml --out spy.db 7<boards.txt"#, "sh", wrapper, RINGSIDE]);
    let said =
        Said::from(shell.current_dir(arena.path("")).env("ORGANISERS_SECRET", "2001").output().unwrap()).success();
    let detail = arena.stored("spy.db").faults("spy")[0].1["detail"].as_str().unwrap().to_owned();
    (said, detail.split_once("worked: ").unwrap().1.into())
}

#[test]
fn every_route_out_returns_an_error_in_the_sandbox_and_works_outside_it() {
    assert_eq!(spy_on(&Arena::new(), "sandbox", "env").1, "end");
    let open = "environment constructor read write o-path stat stat-at access list proc signal clock limits fork socket \
        shared-memory memory-file death-signal end";
    assert_eq!(spy_on(&Arena::new(), "process", "env").1, open);
}

#[test]
fn a_missing_protection_is_announced_once_and_recorded() {
    let arena = Arena::new();
    let (said, worked) = spy_on(&arena, "sandbox", compiled("no_landlock.c", &[]).to_str().unwrap());
    assert_eq!(said.stderr.matches("lacks Landlock").count(), 1, "{}", said.stderr);
    assert_mentions(&arena.stored("spy.db").report["missing_protections"].to_string(), &["Landlock"]);
    assert_eq!(worked, "constructor read proc end", "the filter still holds");
}

#[test]
#[ignore = "needs a C++ compiler; run scripts/install-cxx"]
fn a_cxx_plugin_with_exceptions_threads_and_streams_works_unchanged() {
    let arena = Arena::new();
    arena.plugin_as("modern.cpp", &[], "libmodern.so");
    let run = arena
        .run("game = 'battleship'\nbattleship.boards = 3\nplayer = [{ plugin = 'libmodern.so' }]", &["--show-output"]);
    assert_eq!(run.faults("modern"), []);
    assert_mentions(&run.stderr, &["] shooting at 17"]);
}

#[test]
#[ignore = "needs a C++ compiler; run scripts/install-cxx"]
fn a_cxx_exception_that_escapes_is_named_as_the_cause() {
    let arena = Arena::new();
    arena.plugin_as("modern.cpp", &["-DTHROWS"], "libmodern.so");
    let run = arena.run("game = 'battleship'\nbattleship.boards = 1\nplayer = [{ plugin = 'libmodern.so' }]", &[]);
    assert_mentions(&run.faults("modern")[0].1.to_string(), &["crash", "a C++ exception escaped"]);
}

#[test]
fn a_plugin_that_needs_its_own_library_is_told_to_leave_the_sandbox_and_then_finds_it() {
    let arena = Arena::new();
    let helper = compiled("dependent.c", &["-shared", "-fPIC", "-DHELPER", "-Wl,-soname,libhelper.so"]);
    let inner = compiled("dependent.c", &["-shared", "-fPIC", "-DHELPER", "-Wl,-soname,libinner.so"]);
    arena.copy(&helper, "bots/libhelper.so");
    arena.plugin_as("dependent.c", &[helper.to_str().unwrap(), "-Wl,-rpath,$ORIGIN"], "bots/libdependent.so");
    let config = "game = 'battleship'\nbattleship.boards = 3\n[[player]]\nplugin = 'bots/libdependent.so'\n";
    assert_mentions(&arena.refuse(config), &["libhelper.so", r#"isolation = "process""#]);
    assert_eq!(arena.run(&format!("{config}isolation = 'process'"), &[]).faults("dependent"), []);

    // The helper now needs a library of its own.
    arena.copy(&inner, "bots/libinner.so");
    arena.plugin_as("dependent.c", &["-DHELPER", "-Wl,--no-as-needed", inner.to_str().unwrap()], "bots/libhelper.so");
    let mut from_search_path = arena.write("test.toml", config).command(&["run", "test.toml"]);
    Said::from(from_search_path.env("LD_LIBRARY_PATH", arena.path("bots")).output().unwrap()).success();
}

#[test]
fn a_plugins_own_allocator_is_never_handed_the_c_librarys_memory() {
    let arena = Arena::new();
    arena.plugin_as("wasteful.c", &["-DOWN_HEAP", "-fno-builtin", "-O0"], "libwasteful.so");
    let run = arena.run("game = 'battleship'\nbattleship.boards = 3\nplayer = [{ plugin = 'libwasteful.so' }]", &[]);
    assert_eq!(run.faults("wasteful"), []);
}
