//! The adjusted figures of a report.

use super::RunLuck;
use crate::analysis::stats::Moments;
use crate::analysis::{Comparison, Standing};
use crate::games::GameLuck;
use crate::results::{Header, Record};

/// Sums up the adjusted points. It must be shown every game that is not void, sample by sample, in id order.
pub(in crate::analysis) struct LuckFigures {
    luck: RunLuck,
    points: Vec<Moments>,
    /// `differences[b][a]` has `a` less `b`, for each earlier player `a`.
    differences: Vec<Vec<Moments>>,
}

impl LuckFigures {
    pub fn new(header: &Header, luck: RunLuck) -> Self {
        let players = header.config.players.len();
        Self {
            luck,
            points: vec![Moments::default(); players],
            differences: (0..players).map(|earlier| vec![Moments::default(); earlier]).collect(),
        }
    }

    pub fn add(&mut self, header: &Header, sample: &[Record], lucks: &[Option<GameLuck>]) {
        let adjusted = self.luck.add(header, sample, lucks);
        for (index, &(player, points)) in adjusted.iter().enumerate() {
            self.points[player.index()].add(points);
            for &(earlier, theirs) in &adjusted[..index] {
                self.differences[player.index()][earlier.index()].add(theirs - points);
            }
        }
    }

    pub fn fill_in(&self, standings: &mut [Standing], comparisons: &mut [Comparison]) {
        let is_valid = |player| self.luck.obstacle(player).is_none();
        for row in standings {
            row.obstacle = self.luck.obstacle(row.id);
            row.too_lucky = self.luck.too_lucky(row.id);
            row.adjusted = self.points[row.id.index()].estimate().filter(|_| is_valid(row.id));
        }
        for pair in comparisons.iter_mut().filter(|pair| is_valid(pair.a) && is_valid(pair.b)) {
            pair.adjusted = self.differences[pair.b.index()][pair.a.index()].estimate();
        }
    }
}
