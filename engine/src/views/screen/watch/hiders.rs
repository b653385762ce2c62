//! What the screen shows while hiders place the boards, when there is as yet no game to watch.

use crate::analysis::Standing;
use crate::games::{Ink, Point};
use crate::referee::Progress;
use crate::views::screen::game_view::NAME_WIDTH;
use crate::views::screen::row::Row;
use crate::words::{shortened, thousands, time};

pub(crate) struct HiderProgress {
    /// How many of the boards are placed.
    pub progress: Progress,
    /// Each hider's totals in the hiders' own run, in the order of the config.
    pub hiders: Vec<Standing>,
}

impl HiderProgress {
    pub(super) fn rows(&self, room: Point) -> Vec<Row> {
        let line = |name: &str, [boards, time, faults]: [&str; 3], ink: Ink| {
            let name = Row::new(shortened(name, NAME_WIDTH - 1), ink).fitted(NAME_WIDTH);
            name.and(format!("{boards:>10}{time:>9}{faults:>8}"), ink)
        };
        let mut rows = vec![
            Row::new("The hiders are placing their boards. The hunts follow.", Ink::Plain),
            line("Hider", ["Boards", "Time", "Faults"], Ink::Faint),
        ];
        for hider in &self.hiders {
            let time = hider.total.time_per_game().map_or("-".into(), time);
            rows.push(line(hider.player(), [&thousands(hider.games()), &time, &thousands(hider.faults())], Ink::Plain));
        }
        rows.truncate(room.y);
        rows
    }
}
