//! Rebuilds one of the champion's networks.
//!
//!     cargo run --release -p ringside-battleship-strategies --features training --example train -- diagonal 4000000
//!
//! `diagonal` trains mostly on the contest's rules, and `straight` on the classic fleet without diagonals. With
//! `-unnamed`, each goes on from that network, under the rules "sunk" and "hit". It writes to this crate's `weights`.

use ringside_battleship_strategies::training::{Score, Training};
use ringside_sdk::Result;
use ringside_sdk::battleship::{Reveal, Rules};

const USAGE: &str = "usage: train diagonal|straight|diagonal-unnamed|straight-unnamed GAMES";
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
    let [name, games] = &arguments[..] else { return Err(USAGE.into()) };
    let kind = name.strip_suffix("-unnamed").unwrap_or(name);
    let main = match kind {
        "diagonal" => CONTEST,
        "straight" => CLASSIC,
        _ => return Err(USAGE.into()),
    };
    let path = |name| format!("{}/weights/{name}.f32", env!("CARGO_MANIFEST_DIR"));
    let named = (kind != name).then(|| std::fs::read(path(kind))).transpose()?;
    let reveals: &[_] = if named.is_some() { &[Reveal::Sunk, Reveal::Hit] } else { &[Reveal::Ship] };
    let rules = |((rows, cols, lengths), &reveal): (SeaSpec, &Reveal)| {
        let fleet: Vec<_> = ('A'..).zip(lengths.iter().copied()).collect();
        let rules = Rules::new(rows, cols, kind == "diagonal", &fleet).ok_or("a sea is past the limits")?;
        Ok(rules.with_reveal(reveal))
    };
    let mains = std::iter::repeat(main).zip(reveals).map(rules).collect::<Result<Vec<_>>>()?;
    let others = OTHERS.into_iter().zip(reveals.iter().cycle()).map(rules).collect::<Result<Vec<_>>>()?;
    let games_per_report = games.parse::<usize>().map_err(|_| USAGE)?.div_ceil(REPORTS);
    let training = Training::new(&mains, &others, named.as_deref(), games_per_report * REPORTS, 1);
    let mut training = training.ok_or("a sea is too large to learn")?;
    let file = path(name);
    for report in 1..=REPORTS {
        let Score { shots, error } = training.learn(games_per_report);
        println!("after {} games: {shots:.3} ± {error:.3} shots while exploring", report * games_per_report);
        std::fs::write(&file, training.weights()).map_err(|error| format!("{file}: {error}"))?;
    }
    // Where hits are unnamed, the scores of training have a slight bias, and only the engine's are worth reporting.
    if named.is_some() {
        return Ok(());
    }
    for (rules, Score { shots, error }) in mains.iter().chain(&others).zip(training.measure(TEST_GAMES)) {
        let lengths: Vec<_> = rules.ships().map(|ship| rules.length(ship)).collect();
        let sea = format!("{}x{} with {lengths:?}", rules.rows(), rules.cols());
        println!("{sea}, on {TEST_GAMES} new boards: {shots:.3} ± {error:.3} shots");
    }
    Ok(())
}
