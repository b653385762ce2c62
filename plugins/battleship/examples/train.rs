//! Rebuilds one of the champion's networks.
//!
//!     cargo run --release -p ringside-battleship-strategies --features training --example train -- \
//!         diagonal 4000000 plugins/battleship/weights/diagonal.f32
//!
//! `diagonal` trains mostly on the contest's rules, and `straight` on the classic fleet without diagonals.

use ringside_battleship_strategies::training::{Score, Training};
use ringside_sdk::Result;
use ringside_sdk::battleship::Rules;

const USAGE: &str = "usage: train diagonal|straight GAMES FILE";
const REPORTS: usize = 20;
const TEST_GAMES: usize = 50_000;

/// Rows, columns and the ships' lengths.
type SeaSpec = (usize, usize, &'static [usize]);

const CONTEST: SeaSpec = (10, 10, &[2, 3, 4, 5, 6]);
const CLASSIC: SeaSpec = (10, 10, &[2, 3, 3, 4, 5]);
const OTHERS: [SeaSpec; 4] =
    [(6, 6, &[2, 3, 4]), (8, 8, &[2, 2, 3, 3, 4]), (7, 9, &[3, 4, 4, 5]), (11, 11, &[2, 4, 7])];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [kind, games, file] = &arguments[..] else { return Err(USAGE.into()) };
    let main = match kind.as_str() {
        "diagonal" => CONTEST,
        "straight" => CLASSIC,
        _ => return Err(USAGE.into()),
    };
    let diagonal = kind == "diagonal";
    let rules = |(rows, cols, lengths): SeaSpec| {
        let fleet: Vec<_> = ('A'..).zip(lengths.iter().copied()).collect();
        Rules::new(rows, cols, diagonal, &fleet).ok_or("a sea is past the limits")
    };
    let others = OTHERS.into_iter().map(rules).collect::<std::result::Result<Vec<_>, _>>()?;
    let games_per_report = games.parse::<usize>().map_err(|_| USAGE)?.div_ceil(REPORTS);
    let mut training =
        Training::new(rules(main)?, &others, games_per_report * REPORTS, 1).ok_or("a sea is too large to learn")?;
    for report in 1..=REPORTS {
        let Score { shots, error } = training.learn(games_per_report);
        println!("after {} games: {shots:.3} ± {error:.3} shots while exploring", report * games_per_report);
        std::fs::write(file, training.weights()).map_err(|error| format!("{file}: {error}"))?;
    }
    let seas = [main].into_iter().chain(OTHERS);
    for ((rows, cols, lengths), Score { shots, error }) in seas.zip(training.measure(TEST_GAMES)) {
        println!("{rows}x{cols} with {lengths:?}, on {TEST_GAMES} new boards: {shots:.3} ± {error:.3} shots");
    }
    Ok(())
}
