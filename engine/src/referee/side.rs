//! A player as one lane has it, at the table or waiting on the bench.

use std::collections::VecDeque;

use super::pace::Pace;
use crate::agents::worker::host::Worker;
use crate::plan::PlayerId;

pub(super) struct Side {
    pub player: PlayerId,
    /// Started when first needed, and again after it dies.
    pub worker: Option<Worker>,
    pub pace: Pace,
    /// How its worker died with several games open, until a replay shows which game was to blame.
    pub unexplained_death: Option<String>,
}

impl Side {
    pub fn new(player: PlayerId) -> Self {
        Self { player, worker: None, pace: Pace::default(), unexplained_death: None }
    }

    fn set_resting(&mut self, resting: bool) {
        if let Some(worker) = &mut self.worker {
            worker.set_resting(resting);
        }
    }
}

/// The sides that a lane has used lately, the latest last.
pub(super) struct Bench {
    sides: VecDeque<Side>,
    /// For the bench and the table together.
    capacity: usize,
}

impl Bench {
    pub fn new(capacity: usize) -> Self {
        Self { sides: VecDeque::new(), capacity }
    }

    pub fn take(&mut self, players: &[PlayerId]) -> Vec<Side> {
        let take = |&player: &PlayerId| {
            let index = self.sides.iter().position(|side| side.player == player);
            index.and_then(|index| self.sides.remove(index)).unwrap_or_else(|| Side::new(player))
        };
        let mut sides: Vec<_> = players.iter().map(take).collect();
        self.sides.drain(..(self.sides.len() + sides.len()).saturating_sub(self.capacity));
        sides.iter_mut().for_each(|side| side.set_resting(false));
        sides
    }

    /// The first side goes back last, since a round robin's host is needed again and its guest soon is not.
    pub fn put_back(&mut self, sides: Vec<Side>) {
        for mut side in sides.into_iter().rev() {
            side.set_resting(true);
            self.sides.push_back(side);
        }
    }
}
