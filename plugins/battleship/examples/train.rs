//! Rebuilds one of the champion's networks.
//!
//!     cargo run --release -p ringside-battleship-strategies --features training --example train -- \
//!         diagonal 1200000 plugins/battleship/weights/diagonal.f32
//!
//! `diagonal` trains on the contest's rules, and `straight` on the classic fleet without diagonals.

use ringside_battleship_strategies::training::{Score, Training};
use ringside_sdk::Result;
use ringside_sdk::battleship::Rules;

const USAGE: &str = "usage: train diagonal|straight GAMES FILE";
const REPORTS: usize = 20;
const TEST_GAMES: usize = 50_000;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [sea, games, file] = &arguments[..] else { return Err(USAGE.into()) };
    let rules = match sea.as_str() {
        "diagonal" => Some(Rules::contest()),
        "straight" => Rules::new(10, 10, false, &[('A', 2), ('B', 3), ('C', 3), ('D', 4), ('E', 5)]),
        _ => None,
    };
    let stint = games.parse::<usize>().map_err(|_| USAGE)?.div_ceil(REPORTS);
    let mut training = rules.and_then(|rules| Training::new(rules, stint * REPORTS, 1)).ok_or(USAGE)?;
    for report in 1..=REPORTS {
        let Score { shots, error } = training.play(stint);
        println!("after {} games: {shots:.3} ± {error:.3} shots while exploring", report * stint);
        std::fs::write(file, training.weights()).map_err(|error| format!("{file}: {error}"))?;
    }
    let Score { shots, error } = training.play(TEST_GAMES);
    println!("on {TEST_GAMES} new boards: {shots:.3} ± {error:.3} shots");
    Ok(())
}
