//! What `ringside check` tries.

use crate::games::Trial;

/// These are all but "sunk" and "hit". A hider is told nothing, so `reveal` makes no difference to it.
pub(super) const HIDING_TRIALS: &[Trial] = &[TRIALS[0], TRIALS[1], TRIALS[2], TRIALS[3], TRIALS[TRIALS.len() - 1]];

pub(super) const TRIALS: &[Trial] = &[
    Trial { name: "usual", boards: "with the contest's sea and fleet", settings: "", opponent: None, games: 60 },
    Trial {
        name: "small",
        boards: "on 3x3 with two ships",
        settings: "size = 3\nships = { A = 2, B = 3 }",
        opponent: None,
        games: 40,
    },
    Trial {
        name: "oblong",
        boards: "on 5x13, with no diagonal ships",
        settings: "size = '5x13'\ndiagonal = false",
        opponent: None,
        games: 20,
    },
    Trial {
        name: "fleet",
        boards: "on 15x12 with 16 ships, many alike",
        settings: "size = '15x12'\n\
            ships = { E=2, F=2, G=2, H=2, I=2, J=2, K=2, L=2, M=3, N=3, O=3, P=3, W=4, X=4, Y=5, Z=7 }",
        opponent: None,
        games: 10,
    },
    Trial {
        name: "sunk",
        boards: "with the classic fleet, told only of hits and sinkings",
        settings: "reveal = 'sunk'\ndiagonal = false\nships = { A = 2, B = 3, C = 3, D = 4, E = 5 }",
        opponent: None,
        games: 20,
    },
    Trial {
        name: "hit",
        boards: "on a crowded 6x7, told only of hits",
        settings: "reveal = 'hit'\nsize = '6x7'\nships = { A = 2, B = 2, C = 3, D = 3, E = 4, F = 5 }",
        opponent: None,
        games: 20,
    },
    Trial {
        name: "large",
        boards: "on 26x26, with a ship of 20 cells",
        settings: "size = 26\nships = { S = 2, D = 3, C = 4, A = 5, B = 20 }",
        opponent: None,
        games: 3,
    },
];
