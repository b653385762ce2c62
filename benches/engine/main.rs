//! What the engine costs, each figure beside a baseline from the same run: `cargo bench --bench engine`.
//!
//! Every run is of the real binary, sandboxed, and is timed from its start to its exit. Name parts after `--` to run
//! only those.

// The benchmark needs only part of what the tests do.
#[allow(dead_code)]
#[path = "../../tests/arena.rs"]
mod arena;
mod charges;
mod ladder;
#[allow(dead_code)]
#[path = "../../tests/ladder/server.rs"]
mod server;
mod stages;
mod verdicts;
#[path = "../../tests/vices.rs"]
mod vices;

use std::fs;
use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use arena::{Arena, Said, number, project};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use vices::hunters;
use wait4::Wait4;

/// Each timing is the best of so many, since noise only ever adds.
const TRIES: usize = 3;

/// What one command took.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_mb: f64,
}

/// One group of figures, which is measured and printed.
type Part = fn(&Arena);

fn main() {
    if std::env::args().any(|argument| argument == "--echo") {
        return echo();
    }
    let arena = Arena::new();
    arena.plugin("unruly").plugin("entry").plugin("walker").plugin_as("walker.c", &["-DNARROW"], "libnarrow.so");
    let parts: [(&str, Part); 11] = [
        ("moves", moves),
        ("cores", cores),
        ("growth", growth),
        ("verdicts", verdicts::to_a_verdict),
        ("swiss", stages::large_field),
        ("recovery", stages::recovery),
        ("ladder", ladder::hundred_entrants),
        ("submissions", ladder::many_submissions),
        ("clock", charges::accuracy),
        ("opponents", charges::effect_of_opponents),
        ("audit", charges::false_accusations),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            part(&arena);
        }
    }
}

fn moves(arena: &Arena) {
    let dots = |rounds, rival| {
        let players = format!("player = [{{ name = 'random' }}, {{ name = 'rival', {rival} }}]");
        format!(
            "game = 'dots'\nseed = 1\ndots = {{ sizes = [6], opening_lines = 0 }}\nschedule.rounds = {rounds}\n{players}"
        )
    };
    on_cores(1, || {
        let trip = least(round_trip_ns);
        let (shot, _) = shot_ns(arena, &scan(100_000));
        let line = least(|| play(arena, &dots(50_000, "strategy = 'random'"), &[]).seconds) * 1e9 / (100_000.0 * 60.0);
        let classic = least(|| play(arena, &dots(500, "plugin = 'libentry.so'"), &[]).seconds) * 1e9 / (1000.0 * 60.0);

        println!("One core, a move:");
        println!("  bare pipe round trip       {trip:7.0} ns");
        println!(
            "  Battleship shot            {shot:7.0} ns, 1/{:.1} of a round trip (target: under 1/25)",
            trip / shot
        );
        match openspiel_ns() {
            Some(peer) => {
                println!("  OpenSpiel, random bots     {peer:7.0} ns");
                println!(
                    "  Dots line, random plugins  {line:7.0} ns, {:.2} of OpenSpiel's (target: at most 0.5)",
                    line / peer
                );
            }
            None => println!("  Dots line, random plugins  {line:7.0} ns (scripts/install-openspiel adds the peer)"),
        }
        println!("  Dots line, classic entry   {classic:7.0} ns, {:.2} round trips (target: 1.1)", classic / trip);
        if Command::new("python3").arg("--version").output().is_ok() {
            arena.write("scan.py", include_str!("scan.py"));
            let (shot, charged) =
                shot_ns(arena, "game = 'battleship'\nbattleship.boards = 10000\nplayer = [{ source = 'scan.py' }]");
            println!(
                "  shot in Python, with kit   {shot:7.0} ns, {:.2} round trips (target: at most 1); charged {charged:.0} ns",
                shot / trip
            );
        }
    });
}

/// What each shot of a config's one hunter takes in all, and what it is charged.
fn shot_ns(arena: &Arena, config: &str) -> (f64, f64) {
    let seconds = least(|| play(arena, config, &[]).seconds);
    let report = arena.ringside(&["report", "bench.db", "--format", "json"]).json();
    let hunter = &report["standings"][0];
    (seconds * 1e9 / number(&hunter["shots"]), number(&hunter["time_ns"]) / number(&hunter["shots"]))
}

fn cores(arena: &Arena) {
    let working = hunters("battleship.boards = 10000", &["work"], ", ms = 0.2");
    println!("Two cores against one (target: at least 1.7):");
    for (name, config) in [("a hunter that never thinks", scan(300_000)), ("a hunter of 0.2 ms a board", working)] {
        let [one, two] = [1, 2].map(|cores| on_cores(cores, || least(|| play(arena, &config, &[]).seconds)));
        println!("  {name} {:7.2} times as fast", one / two);
    }
}

fn growth(arena: &Arena) {
    let measure = |games| {
        let run = play(arena, &scan(games), &[]);
        let bytes = fs::metadata(arena.path("bench.db")).unwrap().len();
        let report = cost(arena, &["report", "bench.db"]);
        let shards = ["1/4", "2/4", "3/4", "4/4"].map(|shard| {
            play(arena, &scan(games), &["--shard", shard]);
            let file = format!("shard{}.db", &shard[..1]);
            fs::rename(arena.path("bench.db"), arena.path(&file)).map(|()| file).unwrap()
        });
        let merge =
            cost(arena, &[&["merge", "--out", "bench.db"][..], &shards.each_ref().map(String::as_str)].concat());
        ([run, report, merge], bytes as f64 / f64::from(games))
    };
    let (few, _) = measure(100_000);
    let (many, bytes) = measure(1_000_000);
    println!("A million games against 100,000 (targets: at most 12 times the time and 1.5 times the memory):");
    for ((name, few), many) in ["run", "report", "merge of 4"].iter().zip(few).zip(many) {
        let time = many.seconds / few.seconds;
        let memory = many.peak_mb / few.peak_mb;
        println!("  {name:<10} {:6.2} s, {time:4.1} times; {:3.0} MB, {memory:.2} times", many.seconds, many.peak_mb);
    }
    println!("  stored     {bytes:6.0} bytes a game of 91 shots");
}

/// A hunter that shoots in reading order, so that nearly all of the time is the engine's.
fn scan(boards: u32) -> String {
    hunters(&format!("battleship.boards = {boards}"), &["none"], "")
}

fn play(arena: &Arena, config: &str, flags: &[&str]) -> Cost {
    let _ = fs::remove_file(arena.write("bench.toml", config).path("bench.db"));
    cost(arena, &[&["run", "bench.toml", "--out", "bench.db"], flags].concat())
}

#[allow(clippy::zombie_processes, reason = "wait4 reaps it")]
fn cost(arena: &Arena, arguments: &[&str]) -> Cost {
    let started = Instant::now();
    let used = arena.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{arguments:?} failed");
    Cost { seconds: started.elapsed().as_secs_f64(), peak_mb: used.rusage.maxrss as f64 / f64::from(1 << 20) }
}

fn least(measure: impl Fn() -> f64) -> f64 {
    (0..TRIES).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

/// Confines the processes that `measure` starts to so many cores.
fn on_cores<T>(count: usize, measure: impl FnOnce() -> T) -> T {
    let all = sched_getaffinity(None).unwrap();
    let mut some = CpuSet::new();
    (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core)).take(count).for_each(|core| some.set(core));
    sched_setaffinity(None, &some).unwrap();
    let measured = measure();
    sched_setaffinity(None, &all).unwrap();
    measured
}

/// The least that a runner can spend on a move if it asks another process for each.
fn round_trip_ns() -> f64 {
    const TRIPS: u32 = 30_000;
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut peer = command.arg("--echo").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut ask = peer.stdin.take().unwrap();
    let mut answer = peer.stdout.take().unwrap();
    let mut trip = || ask.write_all(b"\n").and_then(|()| answer.read_exact(&mut [0])).unwrap();
    trip();
    let started = Instant::now();
    (0..TRIPS).for_each(|_| trip());
    let seconds = started.elapsed().as_secs_f64();
    drop(ask);
    peer.wait().unwrap();
    seconds * 1e9 / f64::from(TRIPS)
}

fn echo() {
    let mut input = io::stdin().lock();
    let mut output = io::stdout().lock();
    let mut byte = [0];
    while input.read_exact(&mut byte).is_ok() && output.write_all(&byte).is_ok() {}
}

fn openspiel_ns() -> Option<f64> {
    let measure = || {
        let mut python = Command::new(project().join("target/venv/bin/python"));
        Said::from(python.arg(project().join("benches/openspiel.py")).output().ok()?).stdout.trim().parse().ok()
    };
    (0..TRIES).map_while(|_| measure()).reduce(f64::min)
}
