//! Seas to play on, and players to play there.

use std::time::Duration;

use ringside_sdk::battleship::{Hider, Hiding, Layout, Reveal, Rules, Sea};
use ringside_sdk::{Game, Params, Player, Rng, Strategy};

pub fn rules(rows: usize, cols: usize, diagonal: bool, lengths: &[usize]) -> Rules {
    let fleet: Vec<_> = ('A'..).zip(lengths.iter().copied()).collect();
    Rules::new(rows, cols, diagonal, &fleet).unwrap()
}

pub fn classic() -> Rules {
    rules(10, 10, false, &[2, 3, 3, 4, 5])
}

pub fn under_every_rule(rules: Rules) -> [Rules; 3] {
    Reveal::ALL.map(|reveal| rules.with_reveal(reveal))
}

/// The corners of the limits, then random seas that are at most a third full.
pub fn assorted() -> Vec<Rules> {
    let mut all = vec![
        Rules::contest(),
        classic(),
        rules(2, 2, true, &[2, 2]),
        rules(2, 2, false, &[2]),
        rules(2, 26, true, &[2, 26]),
        rules(26, 2, false, &[26, 26]),
        rules(4, 4, false, &[4, 4, 4, 4]),
        rules(8, 16, true, &[2, 2, 3, 8, 16]),
        rules(12, 12, true, &[2; 16]),
        rules(26, 26, true, &[2, 3, 13, 26]),
        rules(26, 26, true, &[2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10]),
    ];
    let mut rng = Rng::new(1);
    while all.len() < 50 {
        let rows = 2 + rng.below(13);
        let cols = 2 + rng.below(13);
        let lengths: Vec<_> = (0..1 + rng.below(7)).map(|_| 2 + rng.below(rows.max(cols).min(8) - 1)).collect();
        if 3 * lengths.iter().sum::<usize>() <= rows * cols {
            all.push(rules(rows, cols, rng.below(2) == 0, &lengths));
        }
    }
    all
}

/// A player of `S` with these leading params, and defaults for the rest.
pub fn open<S: Strategy>(params: &[f64]) -> S::Player {
    Player::open(Params::from_values(params), None).unwrap()
}

/// The first boards of a hider with its default params.
pub fn layouts<H: Hider>(rules: Rules, count: u64) -> Vec<Layout> {
    let mut player = open::<Hiding<H>>(&[]);
    let hide = |seed| H::hide(&mut player, &rules, &Game::new(0, seed, Duration::from_secs(10), 0.0)).unwrap();
    (0..count).map(hide).collect()
}

pub fn mean_shots<S: Strategy<View = Sea>>(player: &mut S::Player, layouts: &[Layout]) -> f64 {
    let shots = layouts.iter().zip(0..).map(|(layout, seed)| layout.hunt::<S>(player, seed).unwrap().len());
    shots.sum::<usize>() as f64 / layouts.len() as f64
}
