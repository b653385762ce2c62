//! `list` and `check`: each verdict, on a real library that has that flaw.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, compiled, is_portable, rust_library};

/// The names of the flaws, in the order of the enum in fixtures/flawed.c.
const FLAWS: &str = "none small-sea square-sea five-ships fixed-grid fifth-game time-seed unseeded heeds-clock \
    global-state global-and-unseeded leak cache hungry needs-file prefers-file slow hang overrun needs-data \
    deepening-cache";

pub fn flaw(name: &str) -> usize {
    FLAWS.split(' ').position(|known| known == name).unwrap()
}

/// An arena with the fixture, and what `check` printed there.
struct CheckRun {
    arena: Arena,
    said: Said,
}

impl CheckRun {
    /// Runs `check` with ample time, so that a busy machine skips nothing.
    fn new(arena: Arena, plugin: &str, flags: &[&str]) -> Self {
        let time: &[_] = if flags.contains(&"--seconds") { &[] } else { &["--seconds", "600"] };
        let mut command = arena.command(&[&["check", plugin, "--seed", "1"], time, flags].concat());
        Self { said: command.env("TMPDIR", arena.path("")).output().unwrap().into(), arena }
    }

    fn flawed(name: &str, flags: &[&str]) -> Self {
        let arena = Arena::new();
        arena.plugin("flawed").write("book.txt", "");
        Self::new(arena, &format!("libflawed.so,flaw={}", flaw(name)), flags)
    }

    /// The names of the checks that got this grade.
    fn graded(&self, grade: &str) -> Vec<&str> {
        let rows = self.said.stdout.lines().filter_map(|line| line.strip_prefix("  ")?.strip_prefix(grade));
        rows.map(|row| row.split_whitespace().next().unwrap()).collect()
    }

    /// Pastes the first command with this label into a shell.
    fn run_suggested(&self, label: &str) -> Said {
        let line = self.said.stdout.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
        let path = format!("{}:{}", Path::new(RINGSIDE).parent().unwrap().display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.arena.path("")).env("PATH", path).env("TMPDIR", self.arena.path(""));
        shell.output().unwrap().into()
    }

    /// Asserts that just this check fails, with these words, and so does the command that it gives.
    #[track_caller]
    fn assert_fails(&self, check: &str, words: &[&str]) {
        assert_eq!((self.said.status, self.graded("FAIL")), (Some(1), vec![check]), "{:?}", self.said);
        assert_mentions(&self.said.stdout, words);
        let again = self.run_suggested("again:");
        assert_eq!(again.status, Some(1), "{again:?}");
        assert_mentions(&again.stdout, &[&[&*format!("FAIL  {check}")], words].concat());
    }

    #[track_caller]
    fn assert_passes(&self, grade: &str, check: &str, words: &[&str]) {
        assert!(self.said.status == Some(0) && self.graded(grade).contains(&check), "{:?}", self.said);
        assert_mentions(&self.said.stdout, words);
    }
}

#[test]
fn list_shows_params_with_defaults_and_bounds_and_keeps_a_plugins_text_harmless() {
    let arena = Arena::new();
    let listed = arena.plugin("flawed").ringside(&["list", "libflawed.so"]).success().stdout;
    assert_eq!(
        listed,
        "libflawed.so, for Battleship\n  flawed: Has a flaw \\u{1b}[2Jon request\n      \
         It plays only with reveal = \"ship\".\n      \
         flaw = 0 (a whole number from 0 to 20): What is wrong with it\n"
    );
}

#[test]
fn list_shows_the_built_in_strategies_that_the_bundled_libraries_hold() {
    let arena = Arena::new();
    let built_in = arena.ringside(&["list"]).success().stdout;
    for name in ["ringside_dots", "ringside_battleship"] {
        let library =
            arena.copy(rust_library(name), &format!("lib{name}.so")).ringside(&["list", name]).success().stdout;
        assert_mentions(&built_in, &[&library.replace(&format!("lib{name}.so"), "Built in")]);
    }
    assert_mentions(&arena.ringside(&["list", "gredy"]).refusal(), &["did you mean \"greedy\"?"]);
}

#[test]
fn list_goes_on_past_a_broken_library_in_a_folder_and_refuses_one_that_is_named() {
    let arena = Arena::new();
    arena.write("bots/liba.so", "MZ").plugin_as("entry.c", &[], "bots/libb.so").write("none/notes.txt", "");
    let listed = arena.ringside(&["list", "bots"]).success().stdout;
    assert_mentions(
        &listed,
        &["bots/liba.so cannot play", "Windows", "bots/libb.so, for Dots", "b (one game at a time)"],
    );
    assert_mentions(&arena.ringside(&["list", "bots/liba.so"]).refusal(), &["bots/liba.so", "Windows"]);
    assert_mentions(&arena.ringside(&["list", "none"]).refusal(), &["none", "nothing that can play"]);
}

#[test]
fn a_sound_plugin_passes_every_check_and_leaves_no_file() {
    let checked = CheckRun::flawed("none", &[]);
    let all = "load usual small oblong fleet large repeat interleave memory sandbox time";
    assert_eq!((checked.said.status, checked.graded("ok").join(" ")), (Some(0), all.into()), "{:?}", checked.said);
    assert_eq!(checked.arena.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_bundled_dots_strategy_is_not_accused() {
    let checked = CheckRun::new(Arena::new(), "chains", &[]);
    let all = "load usual small oblong large repeat interleave memory sandbox time";
    assert_eq!(checked.graded("ok").join(" "), all, "{:?}", checked.said);
}

#[test]
fn a_contest_entry_is_spared_oblong_boards_but_not_the_rules() {
    let entry = |flags, only| {
        let arena = Arena::new();
        arena.plugin_as("entry.c", flags, "libentry.so");
        CheckRun::new(arena, "libentry.so", &["--only", only])
    };
    entry(&[], "oblong").assert_passes("skip", "oblong", &["square boards"]);
    let stops = entry(&["-DSTOPS"], "usual");
    stops.assert_fails("usual", &["(illegal)", "must draw again"]);
    assert_mentions(&stops.run_suggested("debug:").stdout, &["(illegal)", "must draw again"]);
}

#[test]
fn each_way_of_not_loading_is_explained() {
    let built = |flags: &[&str]| std::fs::read(compiled("flawed.c", &[&["-shared", "-fPIC"], flags].concat())).unwrap();
    let mut foreign = built(&[]);
    foreign[18] = 243; // e_machine: RISC-V
    let gone = compiled("entry.c", &["-shared", "-fPIC", "-Wl,-soname,libgone.so.3"]);
    let mangled = compiled("mangled.c", &["-shared", "-fPIC"]);
    let libraries: [(Vec<u8>, &[&str]); 9] = [
        (built(&["-DPARAM_TWICE"]), &["two params named \"flaw\""]),
        (built(&["-DABI=7"]), &["ABI 7", "loads ABI 1"]),
        (foreign, &["another architecture", "RISCV"]),
        (built(&["-Wl,--no-as-needed", gone.to_str().unwrap()]), &["it needs libgone.so.3", "link it statically"]),
        (built(&["-DCALLS_STRANGER"]), &["it uses stranger", "define it"]),
        (std::fs::read(mangled).unwrap(), &["_Z17ringside_strategyj", "extern \"C\""]),
        (built(&["-DGAME=\"batleship\""]), &["did you mean \"battleship\"?"]),
        (built(&[])[..3000].to_vec(), &["cut short"]),
        (b"int main;".to_vec(), &["source code", "not a shared library"]),
    ];
    for (bytes, words) in libraries {
        let arena = Arena::new();
        arena.write("it's.so", bytes);
        CheckRun::new(arena, "it's.so", &[]).assert_fails("load", words);
    }
}

#[test]
fn a_slip_on_the_command_line_is_bad_input_and_no_verdict() {
    let arena = Arena::new();
    let refusal = |arguments: &[&str]| arena.plugin("flawed").ringside(&[&["check"], arguments].concat()).refusal();
    assert_mentions(&refusal(&["libnone.so"]), &["libnone.so", "no such file"]);
    assert_mentions(&refusal(&["mine.c"]), &["mine.c", "no such file"]);
    assert_mentions(&refusal(&["libflawed.so,flow=1"]), &["did you mean \"flaw\"?"]);
    assert_mentions(&refusal(&["libflawed.so:flaws"]), &["did you mean \"flawed\"?"]);
    assert_mentions(&refusal(&["libflawed.so", "--only", "memry"]), &["did you mean \"memory\"?"]);
}

#[test]
fn a_strategy_that_assumes_the_usual_board_fails_on_the_one_that_differs() {
    for (flaw, check, fault) in [
        ("small-sea", "small", "cell 99 is off the board"),
        ("square-sea", "oblong", "(stuck)"),
        ("five-ships", "fleet", "returned -1"),
    ] {
        CheckRun::flawed(flaw, &["--only", "usual"]).assert_passes("ok", "usual", &[]);
        let checked = CheckRun::flawed(flaw, &["--only", check]);
        checked.assert_fails(check, &[fault]);
        assert_mentions(&checked.run_suggested("debug:").stdout, &[fault]);
    }
}

#[test]
fn a_crash_on_a_large_board_happens_again_under_the_debug_command() {
    let checked = CheckRun::flawed("fixed-grid", &["--only", "large"]);
    checked.assert_fails("large", &["26x26", "SIGSEGV"]);
    assert!(matches!(checked.run_suggested("debug:").status, None | Some(139)));
}

#[test]
fn a_crash_that_needs_earlier_games_gets_a_command_that_feeds_them() {
    let checked = CheckRun::flawed("fifth-game", &["--only", "small"]);
    checked.assert_fails("small", &["game 4", "SIGABRT", "--earlier forward"]);
    assert!(matches!(checked.run_suggested("debug:").status, None | Some(134)));
}

#[test]
fn moves_that_depend_on_the_time_of_day_or_on_earlier_games_do_not_repeat() {
    for (flaw, cause) in [("time-seed", "the same calls again"), ("unseeded", "reverse order")] {
        let checked = CheckRun::flawed(flaw, &["--only", "repeat"]);
        checked.assert_fails("repeat", &[cause]);
        assert_mentions(&checked.run_suggested("debug:").stdout, &["and the stored game has"]);
    }
}

#[test]
fn heeding_the_games_clock_earns_a_warning_and_no_accusation() {
    let checked = CheckRun::flawed("heeds-clock", &[]);
    checked.assert_passes("warn", "repeat", &["used_ns"]);
    checked.assert_passes("ok", "interleave", &[]);
}

#[test]
fn a_false_claim_to_interleave_fails_that_check_alone() {
    let checked = CheckRun::flawed("global-state", &[]);
    checked.assert_fails("interleave", &["RINGSIDE_INTERLEAVE"]);
    assert_mentions(&checked.run_suggested("debug:").stdout, &["and the stored game has"]);
}

#[test]
fn among_strategies_that_never_repeat_only_a_false_claim_fails() {
    let false_claim = CheckRun::flawed("global-and-unseeded", &["--only", "interleave"]);
    false_claim.assert_fails("interleave", &["several games open"]);
    assert!(!false_claim.said.stdout.contains("beginning game"), "other games are quoted: {:?}", false_claim.said);
    CheckRun::flawed("unseeded", &["--only", "interleave"]).assert_passes("skip", "interleave", &["forfeits nothing"]);
}

#[test]
fn games_too_large_to_open_together_are_no_false_claim() {
    CheckRun::flawed("hungry", &["--only", "interleave"]).assert_passes("warn", "interleave", &["do not fit"]);
}

#[test]
fn a_leak_is_measured_and_a_cache_is_not_taken_for_one() {
    // The fixture loses 20,000 bytes a game, which are 19.5 kB.
    CheckRun::flawed("leak", &["--only", "memory"]).assert_fails("memory", &["grows by about 19."]);
    CheckRun::flawed("cache", &["--only", "memory"]).assert_passes("ok", "memory", &["not growing"]);
    CheckRun::flawed("deepening-cache", &["--only", "memory"]).assert_passes("warn", "memory", &["may be a cache"]);
}

#[test]
fn a_plugin_leaves_the_sandbox_only_on_request_and_is_then_told_whether_it_must() {
    CheckRun::flawed("needs-file", &["--only", "usual"]).assert_fails("usual", &["in `begin`"]);
    CheckRun::flawed("needs-file", &["--only", "sandbox"]).assert_passes("skip", "sandbox", &["--isolation process"]);
    let unconfined = |flaw| CheckRun::flawed(flaw, &["--only", "sandbox", "--isolation", "process"]);
    unconfined("needs-file").assert_passes("warn", "sandbox", &["needs isolation", "returned -1"]);
    unconfined("prefers-file").assert_passes("warn", "sandbox", &["needs isolation", "in place of"]);
    unconfined("none").assert_passes("ok", "sandbox", &["no need"]);
}

#[test]
fn a_slow_strategy_gets_fewer_games_and_no_failure() {
    // A game sleeps for some 0.45 s, so all 60 would take half a minute.
    let checked = CheckRun::flawed("slow", &["--seconds", "1"]);
    checked.assert_passes("ok", "usual", &["1 game with"]);
    checked.assert_passes("skip", "large", &["--only large"]);
}

#[test]
fn a_config_gives_a_player_its_data_and_its_limits() {
    let configured = |name, settings: &str| {
        let player = format!("plugin = 'libflawed.so'\nparams.flaw = {}\n{settings}", flaw(name));
        let arena = Arena::new();
        arena.plugin("flawed").write("weights", "abc");
        arena.write("mine.toml", format!("game = 'battleship'\n[[player]]\nname = 'random'\n[[player]]\n{player}"));
        CheckRun::new(arena, "mine.toml", &["--only", "small"])
    };
    configured("needs-data", "").assert_fails("load", &["`open` returned -2"]);
    assert_eq!(configured("needs-data", "data = 'weights'").graded("ok"), ["load", "small"]);
    configured("hang", "[clock]\nlimit_ms = 50").assert_fails("small", &["(timeout)", "50.0 ms"]);
}

#[test]
fn a_slow_start_uses_up_none_of_the_seconds() {
    let arena = Arena::new();
    let player = crate::commands::talker("slow", "open", "sleep 0.6");
    arena.write("talker.sh", crate::commands::TALKER).write("mine.toml", format!("game = 'battleship'\n{player}"));
    let checked = CheckRun::new(arena, "mine.toml", &["--seconds", "4"]);
    assert!(!checked.graded("skip").contains(&"oblong"), "{:?}", checked.said);
}

#[test]
fn a_command_is_listed_checked_and_debugged_like_a_library() {
    let talker = |flags: &[&str]| {
        let arena = Arena::new();
        arena.write("talker.sh", include_str!("fixtures/talker.sh"));
        let command = "['sh', 'talker.sh', 'play', '[ $shots != 5 ] || { echo lost count >&2; exit 3; }']";
        arena.write("mine.toml", format!("game = 'battleship'\n[[player]]\nname = 'quitter'\ncommand = {command}"));
        std::fs::set_permissions(arena.path("talker.sh"), PermissionsExt::from_mode(0o755)).unwrap();
        CheckRun::new(arena, flags[0], &flags[1..])
    };
    // It counts to 100 and no further.
    let stuck = talker(&["talker.sh", "--only", "fleet"]);
    stuck.assert_fails("fleet", &["(stuck)"]);
    assert_mentions(&stuck.arena.ringside(&["list", "talker.sh"]).success().stdout, &["./talker.sh", "first = 0"]);
    talker(&["talker.sh", "--only", "sandbox", "--seconds", "2"]).assert_passes(
        if is_portable() { "warn" } else { "ok" },
        "sandbox",
        &["also plays"],
    );
    let timed = talker(&["talker.sh", "--only", "time", "--seconds", "2"]).said;
    assert_mentions(&timed.stdout, &["a game on the usual boards"]);
    assert!(!timed.stdout.contains("can read any file") && timed.stderr.is_empty(), "{timed:?}");

    let quitter = talker(&["mine.toml", "--only", "usual"]);
    quitter.assert_fails("usual", &["turn 6", "status 3"]);
    let debugged = quitter.run_suggested("debug:");
    assert_mentions(&debugged.stdout, &["turn 6", "status 3"]);
    assert_mentions(&debugged.stderr, &["[quitter, game ", "] lost count"]);
}
