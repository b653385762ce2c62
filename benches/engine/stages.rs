//! What pairing a large Swiss costs, and how much of a round robin's order a Swiss finds.

use std::fs;
use std::process::Stdio;

use itertools::Itertools;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use serde_json::Value;

use crate::arena::{Arena, list, number};
use crate::{cost, play};

const FIELD: usize = 100;
const ROUNDS: u64 = 10;
const LEADERS: usize = 10;

/// Players that blunder from never to nearly always, listed in an order that says nothing of their strength.
fn config(players: usize, seed: u64, schedule: &str) -> String {
    let player = |place: usize| {
        let grade = (place * 37 + 11 * seed as usize) % players;
        let blunders = grade as f64 / players as f64;
        format!("[[player]]\nname = 'p{grade}'\nplugin = 'libgraded.so'\nparams.blunders = {blunders}\n")
    };
    let players: String = (0..players).map(player).collect();
    let rules = "game = 'dots'\ndots.sizes = [5]\nclock.penalty_percent_per_ms = 0";
    format!("{rules}\nseed = {seed}\n[schedule]\n{schedule}\n{players}")
}

fn report(arena: &Arena) -> Value {
    arena.ringside(&["report", "bench.db", "--format", "json"]).success().json()
}

/// The baseline plays the Swiss's own matches as listed pairs, and so does all that it does but to pair them.
pub fn large_field(arena: &Arena) {
    let swiss = config(1000, 1, "format = 'swiss'\nrounds = 1");
    let whole = play(arena.plugin("graded"), &swiss, &[]);
    let reporting = cost(arena, &["report", "bench.db"]);
    let report = report(arena);
    let stages = list(&report["stages"]);
    let matches = stages.iter().flat_map(|stage| list(&stage["matches"]));
    let pairs = matches.map(|played| format!("[{}, {}]", played["a"], played["b"])).join(", ");
    let listed = config(1000, 1, &format!("format = 'pairs'\nrounds = 1\npairs = [{pairs}]"));
    let [paired, baseline] = [swiss, listed].map(|config| main_thread_seconds(arena, &config));
    println!("A Swiss of 1,000 players, with {} stages and {} games:", stages.len(), report["games"]);
    println!("  the run and its report    {:6.2} s, {:3.0} MB", whole.seconds, whole.peak_mb);
    println!("  the report alone          {:6.2} s, {:3.0} MB", reporting.seconds, reporting.peak_mb);
    println!("  the host's main thread    {paired:6.2} s, and {baseline:.2} s for the same matches as listed pairs");
    println!("  all of that, for a stage  {:6.2} s (target: well under 1 s)", paired / stages.len() as f64);
}

/// The CPU time of the thread that pairs the stages and stores the games, in a run that works out no report.
fn main_thread_seconds(arena: &Arena, config: &str) -> f64 {
    let _ = fs::remove_file(arena.write("bench.toml", config).path("bench.db"));
    let mut command = arena.command(&["run", "bench.toml", "--out", "bench.db", "--format", "config"]);
    let mut host = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // A process keeps its figures until it is reaped.
    waitid(WaitId::Pid(Pid::from_child(&host)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
    let stat = fs::read_to_string(format!("/proc/{0}/task/{0}/stat", host.id())).unwrap();
    assert!(host.wait().unwrap().success());
    let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    let ticks: f64 = user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    ticks / rustix::param::clock_ticks_per_second() as f64
}

/// Holds each schedule's order against that of a round robin which shares none of its openings or players' seeds.
pub fn recovery(arena: &Arena) {
    let ranked = |seed, schedule: &str| {
        play(arena.plugin("graded"), &config(FIELD, seed, &format!("{schedule}\nrounds = {ROUNDS}")), &[]);
        let report = report(arena);
        let order: Vec<_> = list(&report["standings"]).iter().map(|row| row["player"].clone()).collect();
        (order, number(&report["games"]))
    };
    let (reference, all_games) = ranked(0, "format = 'round-robin'");
    println!("{FIELD} players against a round robin of {all_games} games, as means over seeds:");
    println!("  schedule            seeds  games  rank correlation  places off  of its first {LEADERS}  same winner");
    for (name, seeds, schedule) in [
        ("knockout", 10, "format = 'knockout'"),
        ("Swiss, 9 stages", 10, "format = 'swiss'"),
        ("Swiss, 20 stages", 10, "format = 'swiss'\nstages = 20"),
        ("another round robin", 2, "format = 'round-robin'"),
    ] {
        let runs = (1..=seeds).map(|seed| ranked(seed, schedule)).collect_vec();
        let place_there = |player| reference.iter().position(|other| other == player).unwrap();
        let places = runs.iter().map(|(order, _)| order.iter().map(place_there).collect_vec()).collect_vec();
        let mean = |measure: fn(&[usize]) -> f64| places.iter().map(|run| measure(run)).sum::<f64>() / seeds as f64;
        println!(
            "  {name:<19} {seeds:5} {:5.1}% {:17.3} {:11.1} {:16.1} {:11.0}%",
            100.0 * runs[0].1 / all_games,
            mean(spearman),
            mean(|places| distances(places).sum::<f64>() / FIELD as f64),
            mean(|places| places[..LEADERS].iter().filter(|&&place| place < LEADERS).count() as f64),
            100.0 * mean(|places| f64::from(places[0] == 0)),
        );
    }
}

/// How far each player is from its place in the reference, given those places in order of rank.
fn distances(places: &[usize]) -> impl Iterator<Item = f64> {
    places.iter().enumerate().map(|(rank, &place)| rank.abs_diff(place) as f64)
}

fn spearman(places: &[usize]) -> f64 {
    let count = places.len() as f64;
    1.0 - 6.0 * distances(places).map(|distance| distance * distance).sum::<f64>() / (count * (count * count - 1.0))
}
