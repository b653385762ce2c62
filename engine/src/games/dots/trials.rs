//! What `ringside check` tries.

use crate::games::Trial;

pub(super) const TRIALS: &[Trial] = &[
    Trial {
        name: "usual",
        boards: "on 5, 6 and 8 dots a side",
        settings: "sizes = [5, 6, 8]",
        opponent: Some("greedy"),
        games: 96,
    },
    Trial {
        name: "small",
        boards: "on 2, 3 and 4 dots a side, from an empty board",
        settings: "sizes = [2, 3, 4]\nopening_lines = 0",
        opponent: Some("random"),
        games: 60,
    },
    Trial {
        name: "oblong",
        boards: "on 3x7, 9x4 and 2x6 dots, from long openings",
        settings: "sizes = ['3x7', '9x4', '2x6']\nopening_lines = 10",
        opponent: Some("random"),
        games: 36,
    },
    Trial { name: "large", boards: "on 32 dots a side", settings: "sizes = [32]", opponent: Some("greedy"), games: 2 },
];
