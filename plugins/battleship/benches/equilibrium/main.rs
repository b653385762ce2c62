//! Holds the hider `trained` and the guarded champion against the exact equilibrium of a small sea.
//!
//!     cargo bench -p ringside-battleship-strategies --features equilibrium --bench equilibrium
//!
//! The *value* is the shots that the best hider draws from the best hunter. No hider can draw more from a hunter that
//! knows its habits, and no hunter can hold its worst layout to fewer. The benchmark fails if a figure contradicts that,
//! if the guard does no good, or if the solver misses a value that is known.

mod tree;
mod value;

use std::ops::Range;
use std::process::ExitCode;
use std::time::Duration;

use ringside_battleship_strategies::training::{HiderTable, Opponent};
use ringside_battleship_strategies::{Champion, Trained};
use ringside_sdk::battleship::{Hider, Layout, Reveal, Rules};
use ringside_sdk::{Game, Params, Player, Result, Strategy};

use self::tree::{Tree, every_layout, mean};
use self::value::{TOLERANCE, value};

/// How many boards a table is trained on, and how many a hider's chances are counted from.
const TRAINING_BOARDS: usize = 100_000;
const BOARDS: usize = 200_000;
/// How many seeds a hunter plays each layout with, and then its worst.
const SEEDS: u64 = 200;
const WORST_SEEDS: u64 = 4000;

/// How often each layout comes among the boards.
fn chances(layouts: &[Layout], boards: impl Iterator<Item = Result<Layout>>) -> Result<Vec<f64>> {
    let mut chances = vec![0.0; layouts.len()];
    for board in boards.take(BOARDS) {
        let board = board?;
        let index = layouts.iter().position(|layout| *layout == board).ok_or("a board is not legal")?;
        chances[index] += 1.0 / BOARDS as f64;
    }
    Ok(chances)
}

/// The champion's mean shots on its worst layout, and over all of them. The worst is measured again with new seeds,
/// because bad luck helped to make it the worst.
fn champion_shots(mut player: <Champion as Strategy>::Player, layouts: &[Layout]) -> Result<(f64, f64)> {
    let mut mean_shots = |layout: &Layout, seeds: Range<u64>| -> Result<f64> {
        let shots = seeds.clone().map(|seed| Ok(layout.hunt::<Champion>(&mut player, seed)?.len()));
        Ok(shots.sum::<Result<usize>>()? as f64 / seeds.count() as f64)
    };
    let shots = layouts.iter().map(|layout| mean_shots(layout, 0..SEEDS)).collect::<Result<Vec<_>>>()?;
    let (worst, _) = layouts.iter().zip(&shots).max_by(|a, b| a.1.total_cmp(b.1)).ok_or("no layout fits")?;
    let on_worst = mean_shots(worst, SEEDS..SEEDS + WORST_SEEDS)?;
    let on_all = shots.iter().sum::<f64>() / shots.len() as f64;
    Ok((on_worst, on_all))
}

/// Prints the figures of one rule, and tells whether they are as they should be.
fn report(rules: Rules) -> Result<bool> {
    let layouts = every_layout(rules);
    let tree = Tree::new(&layouts);
    let value = value(&tree, &layouts)?;
    println!("under {:?}, with {} layouts, the value is {value:.3}", rules.reveal(), layouts.len());

    let table = HiderTable::train(rules, Opponent::Informed, TRAINING_BOARDS, 1)?;
    let mut hider = Player::open(Params::from_values(&[0.0]), None)?;
    let hide = |seed| Trained::hide(&mut hider, &rules, &Game::new(0, seed, Duration::from_secs(10), 0.0));
    let even = vec![1.0 / layouts.len() as f64; layouts.len()];
    let against_best_reply = |chances: &[f64]| mean(chances, &tree.best_reply(chances));
    let uniform = against_best_reply(&even);
    let bundled = against_best_reply(&chances(&layouts, (0..).map(hide))?);
    let retrained = against_best_reply(&chances(&layouts, table.boards(2))?);
    println!(
        "  against its best reply, uniform draws {uniform:.3}, trained {bundled:.3}, and retrained {retrained:.3}"
    );

    let champion = |guard| Player::open(Params::from_values(&[10.0, guard]), None);
    let mut worst = Vec::new();
    let players = [("unguarded", champion(0.0)?), ("guarded", champion(1.0)?), ("retrained", table.champion(1.0)?)];
    for (name, player) in players {
        let (most, average) = champion_shots(player, &layouts)?;
        println!("  {name}, the champion needs {most:.2} on its worst layout, and {average:.2} on uniform boards");
        worst.push(most);
    }
    let hiders_are_sound = bundled.max(retrained) <= value + TOLERANCE;
    let hunters_are_sound = worst.iter().all(|&most| most >= value - TOLERANCE);
    let guard_helps = worst[1] < worst[0];
    Ok(hiders_are_sound && hunters_are_sound && guard_helps)
}

fn sea(rows: usize, cols: usize, lengths: &[usize]) -> Result<Rules> {
    let fleet: Vec<_> = ('A'..).zip(lengths.iter().copied()).collect();
    Ok(Rules::new(rows, cols, false, &fleet).ok_or("the sea is past the limits")?)
}

/// Holds the solver against a value that was found without it, by one linear program over all of a hunter's sequences
/// of shots. Uniform boards draw only 4.1 there.
fn solver_is_right() -> Result<bool> {
    let layouts = every_layout(sea(2, 4, &[2])?);
    let value = value(&Tree::new(&layouts), &layouts)?;
    println!("on 2x4 with one ship of 2 cells, the value is {value:.6}, and should be 91/22");
    Ok((value - 91.0 / 22.0).abs() < TOLERANCE)
}

fn main() -> Result<ExitCode> {
    let mut is_met = solver_is_right()?;
    for reveal in Reveal::ALL {
        is_met &= report(sea(3, 4, &[2, 3])?.with_reveal(reveal))?;
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
