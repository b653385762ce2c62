//! What taking the luck off saves: the games and the time that `compare` needs, beside those of `--plain`.

use std::time::Instant;

use crate::arena::{Arena, number};

/// The games that a verdict takes vary by a factor of two or more from seed to seed, so each figure is a mean.
const SEEDS: [&str; 3] = ["1", "2", "3"];
/// A weaker `density`, which needs about a quarter of a shot more. It is quick enough for `--plain` to finish.
const WEAKER: &str = "density,shortest=0.1,wounded=4";

/// The means over the seeds.
struct Effort {
    games: f64,
    seconds: f64,
}

pub fn to_a_verdict(arena: &Arena) {
    let adjusted = effort(arena, &["density", WEAKER]);
    let plain = effort(arena, &["density", WEAKER, "--plain"]);
    let champion = effort(arena, &["champion", "density"]);
    let games = plain.games / adjusted.games;
    let time = plain.seconds / adjusted.seconds;
    println!("To the verdict of `compare`, over {} seeds:", SEEDS.len());
    println!("  two densities, --plain    {:8.0} games {:6.2} s", plain.games, plain.seconds);
    println!(
        "  two densities, adjusted   {:8.0} games {:6.2} s, 1/{games:.0} of the games (target: under 1/50) and \
         1/{time:.0} of the time (target: under 1/10)",
        adjusted.games, adjusted.seconds
    );
    println!(
        "  champion against density  {:8.0} games {:6.2} s (target: 8,000 games)",
        champion.games, champion.seconds
    );
}

fn effort(arena: &Arena, arguments: &[&str]) -> Effort {
    let started = Instant::now();
    let games = |seed| {
        let flags = ["--seed", seed, "--games", "5000000", "--format", "json"];
        let answer = arena.ringside(&[&["compare"], arguments, &flags].concat()).success().json();
        assert_eq!(answer["verdict"], "better", "{answer}");
        number(&answer["games"])
    };
    let games: f64 = SEEDS.map(games).iter().sum();
    Effort { games: games / SEEDS.len() as f64, seconds: started.elapsed().as_secs_f64() / SEEDS.len() as f64 }
}
