//! The HTML report in real browsers. This makes the pages, and the scripts in `browser/` test them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use serde_json::json;

use crate::arena::{Arena, RINGSIDE, Said, project};
use crate::feedback::dots_contest;
use crate::html::{dots, with_markup};
use crate::vices::{hunters, vice};
use crate::{hiders, stages};

const HUNTERS: [&str; 3] = ["density", "hunt-target", "random"];

/// From its seed, chains clearly beats greedy, although their points against the field cannot be told apart.
const LEVEL_AGAINST_THE_FIELD: &str = "dots.sizes = [6]\nschedule.rounds = 3\nclock.penalty_percent_per_ms = 0\n\
    player = [{ name = 'greedy' }, { name = 'chains' }, { name = 'random' }]";

/// The winner's only opponent is disqualified.
const WALKOVER: &str = "[[player]]\nname = 'greedy'\n[[player]]\nplugin = 'entries/libstops.so'";

const LESS_TOLD: &str = "battleship.reveal = 'sunk'";

/// The pages stay there, so that a file of tests can be run again by itself.
fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("pages")
}

/// Writes the page of a results file, and what the other formats say of it.
fn publish(arena: &Arena, name: &str, file: &str, flags: &[&str]) {
    let report = |format| arena.ringside(&[&["report", file, "--format", format], flags].concat()).success();
    let stored =
        json!({ "report": report("json").json(), "text": report("text").stdout, "games": arena.stored(file).games });
    fs::write(folder().join(format!("{name}.html")), report("html").stdout).unwrap();
    fs::write(folder().join(format!("{name}.json")), stored.to_string()).unwrap();
}

/// So many players whose names share a stem. They take turns at the `strategies`, and every fourth is a recent winner.
fn students(count: usize, strategies: &[&str]) -> String {
    let student = |(number, strategy)| {
        let recent = number % 4 == 1;
        format!("[[player]]\nname = 'cs101-student-{number:02}'\nstrategy = '{strategy}'\nrecent_winner = {recent}\n")
    };
    (1..=count).zip(strategies.iter().cycle()).map(student).collect()
}

fn configs() -> Vec<(&'static str, String)> {
    let fleet = "battleship = { boards = 8, size = '8x11' }\nlimits.max_faults = 'never'";
    let crasher =
        format!("[[player]]\nname = 'crasher'\nplugin = 'libunruly.so'\nparams.vice = {}\n", vice("segfault"));
    let pairs = "dots.sizes = [4]\nschedule = { format = 'pairs', pairs = [['greedy', 'random'], ['chains', 'twin']] }";
    let two_chains = "dots = { sizes = ['3x6'], openings = 'two-chains.txt' }\nschedule.rounds = 1";
    let twins = "[[player]]\nname = 'chains'\n[[player]]\nname = 'twin'\nstrategy = 'chains'\n";
    vec![
        ("dots", with_markup(&dots("enter = ['entries']\ndots.sizes = [5, 3]\nschedule.rounds = 2"))),
        ("faulty", dots("enter = ['entries']\ndots.sizes = [5, 3]\nschedule.rounds = 1\nlimits.max_faults = 'never'")),
        ("blunder", format!("game = 'dots'\n{two_chains}\nplayer = [{{ name = 'chains' }}, {{ name = 'greedy' }}]")),
        ("apart", dots(pairs) + twins),
        ("oblong", dots("dots.sizes = ['3x6', '7x2']\nschedule.rounds = 2")),
        ("large", dots("dots.sizes = [32]\nschedule.rounds = 1")),
        (
            "battleship",
            with_markup(&(hunters(fleet, &["none", "segfault"], ", one_in = 4") + "[[player]]\nname = 'density'\n")),
        ),
        ("disqualified", hunters("battleship.boards = 20", &[], "") + &crasher),
        (
            "class",
            hunters("battleship.boards = 24", &["segfault"], ", one_in = 8") + &crasher + &students(42, &HUNTERS),
        ),
        ("hiders", hiders::mixed_config(18).replace("'flaky'", "'<img src=x>'") + LESS_TOLD),
        ("crowd", hunters("battleship.boards = 2", &[], "") + &students(130, &HUNTERS[1..])),
        ("fifteen", dots("dots.sizes = [3, 6]\nschedule.rounds = 4") + &students(13, &["chains", "greedy", "random"])),
        ("swiss", stages::config("format = 'swiss'\nrounds = 1", &students(13, &["chains", "greedy", "random"]))),
        ("knockout", stages::config("format = 'knockout'\nrounds = 1", &students(44, &["chains", "greedy", "random"]))),
        ("walkover", stages::config("format = 'knockout'", WALKOVER)),
        ("level", format!("game = 'dots'\nseed = 20\n{LEVEL_AGAINST_THE_FIELD}")),
    ]
}

fn make_pages() {
    fs::create_dir_all(folder()).unwrap();
    let arena = Arena::new();
    arena.write("two-chains.txt", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14");
    arena.plugin("unruly").plugin("both_roles").write("entries/lib<b>.so", "text");
    arena.plugin_as("entry.c", &["-DSTOPS"], "entries/libstops.so");
    arena.plugin_as("entry.c", &["-DREDRAWS=3"], "entries/libredraws.so");
    for (name, config) in configs() {
        publish(&arena, name, &arena.run(&config, &[]).file, &[]);
    }
    let chatty = "game = 'battleship'\nbattleship.boards = 2\nplayer = [{ plugin = 'libchatty.so' }]";
    publish(&arena, "chatty", &arena.plugin("chatty").run(chatty, &["--keep-output"]).file, &[]);
    let contest = dots_contest(&arena).file;
    publish(&arena, "contest", &contest, &[]);
    for name in ["ann", "rival", "broken"] {
        let page = arena.ringside(&["report", &contest, "--player", name, "--format", "html"]).success().stdout;
        fs::write(folder().join(format!("feedback-{name}.html")), page).unwrap();
    }
    let shard = arena.run(&dots("dots.sizes = [3]\nschedule.rounds = 4"), &["--shard", "1/2"]);
    publish(&arena, "rescored-shard", &shard.file, &["--penalty", "7"]);
    let unplayed = arena.write("test.toml", dots("")).ringside(&["run", "test.toml", "--dry-run", "--format", "html"]);
    fs::write(folder().join("unplayed.html"), unplayed.success().stdout).unwrap();
    arena.plugin("graded").write("test.toml", stages::config("format = 'knockout'", &stages::field(3)));
    let unplayed = arena.ringside(&["run", "test.toml", "--dry-run", "--format", "html"]);
    fs::write(folder().join("unplayed-knockout.html"), unplayed.success().stdout).unwrap();
}

fn test_in(browser: &str) {
    static PAGES: Once = Once::new();
    PAGES.call_once(make_pages);
    let mut node = Command::new("node");
    node.args(["--test", "tests/browser/all.js"]).current_dir(project());
    node.env("PAGES", folder()).env("TEST_BROWSER", browser).env("RINGSIDE", RINGSIDE);
    let said = Said::from(node.output().expect("Node.js is not installed"));
    assert_eq!(said.status, Some(0), "{}{}", said.stdout, said.stderr);
}

#[test]
#[ignore = "needs Chromium and Node.js; run scripts/install-browser"]
fn the_page_works_in_chromium() {
    test_in("chromium");
}

#[test]
#[ignore = "needs Firefox and Node.js; run scripts/install-browser"]
fn the_page_works_in_firefox() {
    test_in("firefox");
}
