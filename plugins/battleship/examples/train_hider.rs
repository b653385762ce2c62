//! Rebuilds the weights of the hider `trained`, with so many boards for each table against an informed opponent.
//!
//!     cargo run --release -p ringside-battleship-strategies --features training --example train_hider -- 30000
//!
//! It trains on the classic fleet and on the contest's, under every rule, and writes to this crate's `weights`.

use ringside_battleship_strategies::training::{HiderTable, Opponent};
use ringside_sdk::Result;
use ringside_sdk::battleship::{Reveal, Rules};

const USAGE: &str = "usage: train_hider BOARDS";
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/hider.f32");

fn main() -> Result<()> {
    let boards = std::env::args().nth(1).and_then(|boards| boards.parse::<usize>().ok());
    let boards = boards.filter(|&boards| boards > 0).ok_or(USAGE)?;
    let fleet = [('A', 2), ('B', 3), ('C', 3), ('D', 4), ('E', 5)];
    let classic = Rules::new(10, 10, false, &fleet).ok_or("the sea is past the limits")?;
    let mut tables = Vec::new();
    // Against an unaware opponent a habit gains far more, so fewer boards show it.
    for (opponent, boards) in [(Opponent::Informed, boards), (Opponent::Unaware, boards.div_ceil(2))] {
        for (name, rules) in [("classic", classic), ("contest", Rules::contest())] {
            for reveal in Reveal::ALL {
                let table = HiderTable::train(rules.with_reveal(reveal), opponent, boards, 1)?;
                println!("{opponent:?} opponent, {name} fleet, {reveal:?}: {:.2} shots", table.shots);
                tables.extend(table.to_bytes());
            }
        }
    }
    Ok(std::fs::write(FILE, tables).map_err(|error| format!("{FILE}: {error}"))?)
}
