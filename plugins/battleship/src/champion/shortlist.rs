//! Picks the cells that are worth a closer look.

use ringside_sdk::battleship::{Cell, Sea};

use super::lanes::{highest, reciprocal};
use super::odds::Odds;
use super::role::unfound;

const MOST_CELLS: usize = 14;
/// A cell with less than this share of the best promise is never listed.
const LEAST_PROMISE: f32 = 0.45;

/// Working space that is filled anew for each shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Shortlist {
    /// Each cell's odds, with more weight on the ships that are hard to find, as a share of the best.
    pub promise: Vec<f32>,
    /// How far a cell falls short of the best, above its number.
    ranking: Vec<u32>,
}

impl Shortlist {
    #[inline(always)]
    pub(super) fn draw_up(&mut self, sea: &Sea, odds: &Odds) {
        let rules = sea.rules();
        let shortest = unfound(sea).next().map_or(0, |ship| rules.length(ship)) as f32;
        self.promise.clear();
        self.promise.resize(rules.cell_count(), 0.0);
        for ship in sea.afloat() {
            let ratio = shortest / rules.length(ship) as f32;
            let weight = if sea.hits(ship) == 0 { 3.0 * ratio * ratio } else { 0.6 };
            self.promise.iter_mut().zip(&odds.of(ship).cells).for_each(|(promise, odds)| *promise += weight * odds);
        }
        let scale = reciprocal(highest(&self.promise));
        self.promise.iter_mut().for_each(|promise| *promise *= scale);
        self.ranking.clear();
        let worthy = self.promise.iter().zip(0..).filter(|&(&promise, _)| promise >= LEAST_PROMISE);
        self.ranking.extend(worthy.map(|(promise, cell)| (((2.0 - promise) * 16384.0) as u32) << 16 | cell));
        self.ranking.sort_unstable();
    }

    /// The listed cells, best first.
    #[inline(always)]
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.ranking.iter().take(MOST_CELLS).map(|&key| Cell(key as u16))
    }
}
