//! Searches for the one layout that costs the champion most, with its guard and without.
//!
//!     cargo bench -p ringside-battleship-strategies --bench worst_layout
//!
//! The search knows the champion but not its seeds. It plays the classic fleet under the rule "sunk", and measures what
//! it finds on new seeds. It may miss a worse layout. The benchmark fails if the guard saves fewer than 10 shots.

use std::process::ExitCode;

use ringside_battleship_strategies::Champion;
use ringside_sdk::battleship::{Layout, Placement, Reveal, Rules};
use ringside_sdk::{Params, Player, Result, Rng, Strategy};

/// How often the search moves each ship.
const PASSES: usize = 3;
/// Each round of a move keeps the better half of the layouts, and plays them twice as often as the round before.
const FIRST_GAMES: usize = 4;
const FINAL_GAMES: usize = 2000;
const LEAST_SAVING: f64 = 10.0;

struct Search {
    champion: <Champion as Strategy>::Player,
    rng: Rng,
}

impl Search {
    fn mean_shots(&mut self, layout: &Layout, games: usize) -> Result<f64> {
        let shots = (0..games).map(|_| Ok(layout.hunt::<Champion>(&mut self.champion, self.rng.next_u64())?.len()));
        Ok(shots.sum::<Result<usize>>()? as f64 / games as f64)
    }

    /// The layout that seems to take the most shots.
    fn costliest(&mut self, layouts: Vec<Layout>) -> Result<Layout> {
        let mut rivals: Vec<_> = layouts.into_iter().map(|layout| (0.0, layout)).collect();
        let mut games = FIRST_GAMES;
        while rivals.len() > 1 {
            for (total, layout) in &mut rivals {
                *total += games as f64 * self.mean_shots(layout, games)?;
            }
            rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
            rivals.truncate(rivals.len() / 2);
            games *= 2;
        }
        Ok(rivals.pop().ok_or("there is no layout to choose from")?.1)
    }
}

/// Moves one ship at a time to its costliest placement, and gives the mean shots of the layout that it ends with.
fn worst_shots(rules: Rules, guard: f64) -> Result<f64> {
    let mut search = Search { champion: Player::open(Params::from_values(&[10.0, guard]), None)?, rng: Rng::new(1) };
    let mut worst = search.costliest(Layout::uniform(rules, 1).take(256).collect())?;
    for ship in (0..PASSES).flat_map(|_| rules.ships()) {
        let moved = |placement: Placement| {
            let mut placements: Vec<_> = rules.ships().map(|ship| worst.placement(ship)).collect();
            placements[ship.index()] = placement;
            Layout::new(rules, placements)
        };
        worst = search.costliest(rules.placements(rules.length(ship)).filter_map(moved).collect())?;
    }
    search.mean_shots(&worst, FINAL_GAMES)
}

fn main() -> Result<ExitCode> {
    let fleet = [('A', 2), ('B', 3), ('C', 3), ('D', 4), ('E', 5)];
    let rules = Rules::new(10, 10, false, &fleet).ok_or("the sea is past the limits")?.with_reveal(Reveal::Sunk);
    let mut figures = Vec::new();
    for guard in [0.0, 0.5, 1.0] {
        let shots = worst_shots(rules, guard)?;
        println!("with guard = {guard}, the worst layout found takes {shots:.1} shots");
        figures.push(shots);
    }
    Ok(if figures[0] - figures[2] >= LEAST_SAVING { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
