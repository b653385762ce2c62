//! The arithmetic on counts in plain Rust, for any processor and any length of ship.

use ringside_sdk::battleship::Cell;

use super::chart::{BLOCK, Bytes, Chart};
use super::star::Star;
use super::tally::{Fleet, Kernel};

#[derive(Clone, Copy)]
pub(super) struct Portable;

/// Calls `visit` with each cell within the ship's reach of the centre, and the star's placements over it. The centre
/// comes once for each direction.
#[inline(always)]
fn walk(chart: &Chart, star: &Star, length: u8, mut visit: impl FnMut(usize, u8)) {
    let cols = chart.rules.cols() as isize;
    for (arms, step) in star.arms.iter().zip([1, cols, cols + 1, cols - 1]) {
        for along in -(arms.back.min(length - 1) as i8)..arms.ahead.min(length - 1) as i8 + 1 {
            visit(
                star.centre.cell.index().wrapping_add_signed(step * isize::from(along)),
                arms.covering(length, along),
            );
        }
    }
}

impl Kernel for Portable {
    #[inline(always)]
    fn subtract(self, chart: &Chart, star: &Star, fleet: &mut Fleet, ships: u16) {
        for ship in Fleet::each(ships) {
            let length = fleet.ships[ship].length;
            walk(chart, star, length, |cell, placements| *fleet.count(ship, cell) -= placements);
        }
    }

    #[inline(always)]
    fn confine(self, chart: &Chart, fleet: &mut Fleet, ship: usize) {
        let star = fleet.ships[ship].star;
        let length = fleet.ships[ship].length;
        let ships = fleet.size;
        for (index, counts) in fleet.counts.chunks_exact_mut(ships).enumerate() {
            let mut confined = Bytes([0; BLOCK]);
            walk(chart, &star, length, |cell, placements| {
                if cell / BLOCK == index {
                    confined.0[cell % BLOCK] = placements.min(counts[ship].0[cell % BLOCK]);
                }
            });
            counts[ship] = confined;
        }
    }

    #[inline(always)]
    fn best(self, chart: &Chart, fleet: &Fleet) -> Cell {
        let mut best = 0;
        let mut best_score = 0;
        for (index, block) in chart.blocks.iter().enumerate() {
            let mut scores = [0_u16; BLOCK];
            for ship in Fleet::each(fleet.afloat) {
                let counts = &fleet.counts[index * fleet.size + ship];
                let worth = fleet.ships[ship].worth;
                for (score, &count) in scores.iter_mut().zip(&counts.0) {
                    *score = score.saturating_add(u16::from(count).wrapping_mul(worth));
                }
            }
            for (score, &discount) in scores.iter_mut().zip(&block.discounts.0) {
                *score -= ((u32::from(*score) * (u32::from(discount) << 8)) >> 16) as u16;
            }
            let top = scores.iter().fold(0, |top, &score| score.max(top));
            if top > best_score {
                best = index * BLOCK + scores.iter().take_while(|&&score| score < top).count();
                best_score = top;
            }
        }
        Cell(best as u16)
    }
}
