//! Picks the cells that are worth a closer look.

use ringside_sdk::battleship::{Cell, Reveal, Sea};

use super::lanes::{highest, reciprocal};
use super::odds::Odds;

const MOST_CELLS: usize = 14;
/// A cell with less than this share of the best rough score is never listed.
const LEAST_ROUGH_SCORE: f32 = 0.45;

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Shortlist {
    /// Each cell's odds, with more weight on the ships that are hard to find, as a share of the best.
    pub rough_score: Vec<f32>,
    /// Each entry has a cell's shortfall from the best in its high half, and the cell's number in its low half.
    ranking: Vec<u32>,
}

impl Shortlist {
    #[inline(always)]
    pub(super) fn select(&mut self, sea: &Sea, odds: &Odds) {
        let rules = sea.rules();
        let shortest = odds.sought().next().map_or(2, |case| rules.length(case.ship)) as f32;
        // The less a hit tells, the more there is to learn beside it.
        let wounded = match rules.reveal() {
            Reveal::Ship => 0.6,
            Reveal::Sunk => 0.8,
            _ => 1.2,
        };
        self.rough_score.clear();
        self.rough_score.resize(rules.cell_count(), 0.0);
        for case in odds.cases() {
            let ratio = shortest / rules.length(case.ship) as f32;
            let weight = odds.of(case).chance * if case.is_wounded { wounded } else { 3.0 * ratio * ratio };
            for (rough_score, odds) in self.rough_score.iter_mut().zip(&odds.of(case).cells) {
                *rough_score += weight * odds;
            }
        }
        let scale = reciprocal(highest(&self.rough_score));
        self.rough_score.iter_mut().for_each(|rough_score| *rough_score *= scale);
        self.ranking.clear();
        let listed = self.rough_score.iter().zip(0..).filter(|&(&rough_score, _)| rough_score >= LEAST_ROUGH_SCORE);
        let shortfall = |rough_score: f32| ((2.0 - rough_score) * 16384.0) as u32;
        self.ranking.extend(listed.map(|(&rough_score, cell)| shortfall(rough_score) << 16 | cell));
        self.ranking.sort_unstable();
    }

    /// The listed cells, best first.
    #[inline(always)]
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.ranking.iter().take(MOST_CELLS).map(|&key| Cell(key as u16))
    }
}
