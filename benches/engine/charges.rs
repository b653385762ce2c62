//! How far a player's charge can be trusted: against its true work, across opponents, and under the audit.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{hint, thread};

use serde_json::Value;

use crate::arena::{Arena, list, number};
use crate::least;
use crate::vices::hunters;

/// Each state of the machine, with its number of busy threads for each core.
const LOADS: [(&str, usize); 2] = [("idle", 0), ("4 busy threads a core", 4)];

pub fn accuracy(arena: &Arena) {
    let players = ["none", "work", "work-on-thread", "sleep"];
    let config = hunters("battleship.boards = 500", &players, "");
    println!("The CPU clock (targets: 1 ms within 3%, and an empty game under 20 µs):");
    for (name, busy) in LOADS {
        let report = under_load(busy, || report(arena, &config, &[]));
        let empty = micros_a_game(&report, "none");
        let beyond_empty = |player| micros_a_game(&report, player) - empty;
        let excess = |player| beyond_empty(player) / 10.0 - 100.0;
        println!(
            "  {name:<22} 1 ms of work {:+.2}%, on a new thread {:+.1}%; 1 ms of sleep {:.0} µs; an empty game {empty:.1} µs",
            excess("work"),
            excess("work-on-thread"),
            beyond_empty("sleep")
        );
    }
}

pub fn effect_of_opponents(arena: &Arena) {
    let charge = |own_kb: u32, opponent: &str, opponent_kb: u32, rounds: u32| {
        let config = format!(
            "game = 'dots'\nseed = 1\ndots.sizes = [8]\nschedule.rounds = {rounds}
            [[player]]\nname = 'own'\nplugin = 'libwalker.so'\nparams.kb = {own_kb}
            [[player]]\nname = 'other'\nplugin = '{opponent}'\nparams.kb = {opponent_kb}"
        );
        least(|| micros_a_game(&report(arena, &config, &[]), "own"))
    };
    println!("A player's charge for a game, and how its opponent changes that:");
    for own_kb in [0, 64, 256, 2048] {
        let usual = charge(own_kb, "libwalker.so", 0, 500);
        let one_at_a_time = charge(own_kb, "libnarrow.so", 0, 500);
        let evicting = charge(own_kb, "libwalker.so", 32 << 10, 5);
        println!(
            "  walks {own_kb:4} kB a turn {usual:7.1} µs; {:.2} times if the opponent does not interleave; {:.1} times if it \
             writes 32 MB a turn",
            one_at_a_time / usual,
            evicting / usual
        );
    }
}

/// Each run is a fresh chance of an accusation, since a player has the least credit at its start.
pub fn false_accusations(arena: &Arena) {
    const RUNS: usize = 4;
    let copies = |settings: &str, player: &str| {
        let players = ["a", "b", "c"].map(|name| format!("[[player]]\nname = '{name}'\n{player}\n"));
        format!("{settings}\n{}", players.concat())
    };
    let configs = [
        copies("game = 'battleship'\nbattleship.boards = 40000", "strategy = 'density'"),
        copies("game = 'dots'\nschedule.rounds = 20", "plugin = 'libentry.so'"),
        copies("game = 'dots'\nschedule.rounds = 20\nclock.kind = 'wall'", "plugin = 'libentry.so'"),
    ];
    println!("Honest players that were charged for unreported time (target: none):");
    for (name, busy) in LOADS {
        let play = |config: &String| report(arena, config, &["--jobs", "1"]);
        let reports: Vec<_> =
            under_load(busy, || configs.iter().cycle().take(RUNS * configs.len()).map(play).collect());
        let games: f64 = reports.iter().map(|report| number(&report["games"])).sum();
        let caveats = reports.iter().flat_map(|report| list(&report["caveats"]));
        let accused = caveats.filter(|caveat| caveat["kind"] == "unreported-time").count();
        println!("  {name:<22} {accused} in {games} games, over {} runs", reports.len());
    }
}

fn report(arena: &Arena, config: &str, flags: &[&str]) -> Value {
    let _ = fs::remove_file(arena.write("bench.toml", config).path("bench.db"));
    arena.ringside(&[&["run", "bench.toml", "--out", "bench.db", "--format", "json"], flags].concat()).success().json()
}

fn micros_a_game(report: &Value, player: &str) -> f64 {
    let row = list(&report["standings"]).iter().find(|row| row["player"] == player).unwrap();
    number(&row["time_ns"]) / number(&row["games"]) / 1e3
}

/// Runs `measure` while so many threads for each core spin.
fn under_load<T>(busy: usize, measure: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    let spin = || {
        while !is_done.load(Relaxed) {
            hint::spin_loop();
        }
    };
    thread::scope(|scope| {
        for _ in 0..busy * thread::available_parallelism().unwrap().get() {
            scope.spawn(spin);
        }
        let measured = panic::catch_unwind(AssertUnwindSafe(measure));
        is_done.store(true, Relaxed);
        measured.unwrap()
    })
}
