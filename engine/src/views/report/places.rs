//! Where each player is in the standings.

use crate::analysis::Summary;
use crate::plan::PlayerId;

/// Each player's place, in the order of the config.
pub(super) struct Places(Vec<usize>);

impl Places {
    pub fn new(summary: &Summary) -> Self {
        let mut places = vec![0; summary.standings.len()];
        for (place, row) in summary.standings.iter().enumerate() {
            places[row.id.index()] = place;
        }
        Self(places)
    }

    /// The player's place in the standings, counted from 0.
    pub fn of(&self, player: PlayerId) -> usize {
        self.0[player.index()]
    }
}
