//! The arithmetic on counts in plain Rust, for any processor and any length of ship.

use ringside_sdk::battleship::Cell;

use super::clearance::Clearance;
use super::counts::{Fleet, Kernel};
use super::sea_tables::{BLOCK, Bytes, SeaTables};

#[derive(Clone, Copy)]
pub(super) struct Portable;

/// Calls `visit` with each cell within the ship's reach of the centre, and the clearance's placements over it. The
/// centre comes once for each direction.
#[inline(always)]
fn walk(sea_tables: &SeaTables, clearance: &Clearance, length: u8, mut visit: impl FnMut(usize, u8)) {
    let cols = sea_tables.rules.cols() as isize;
    for (arms, step) in clearance.arms.iter().zip([1, cols, cols + 1, cols - 1]) {
        let back = arms.back.min(length - 1) as i8;
        let ahead = arms.ahead.min(length - 1) as i8;
        for along in -back..ahead + 1 {
            let cell = clearance.centre.cell.index().wrapping_add_signed(step * isize::from(along));
            visit(cell, arms.covering(length, along));
        }
    }
}

impl Kernel for Portable {
    #[inline(always)]
    fn subtract(self, sea_tables: &SeaTables, clearance: &Clearance, fleet: &mut Fleet, ships: u16) {
        for ship in Fleet::each(ships) {
            let length = fleet.ships[ship].length;
            walk(sea_tables, clearance, length, |cell, placements| *fleet.count(ship, cell) -= placements);
        }
    }

    #[inline(always)]
    fn confine(self, sea_tables: &SeaTables, fleet: &mut Fleet, ship: usize) {
        let clearance = fleet.ships[ship].clearance;
        let length = fleet.ships[ship].length;
        let ships = fleet.size;
        for (index, counts) in fleet.counts.chunks_exact_mut(ships).enumerate() {
            let mut confined = Bytes([0; BLOCK]);
            walk(sea_tables, &clearance, length, |cell, placements| {
                if cell / BLOCK == index {
                    confined.0[cell % BLOCK] = placements.min(counts[ship].0[cell % BLOCK]);
                }
            });
            counts[ship] = confined;
        }
    }

    #[inline(always)]
    fn best(self, sea_tables: &SeaTables, fleet: &Fleet) -> Cell {
        let mut best = 0;
        let mut best_score = 0;
        for (index, block) in sea_tables.blocks.iter().enumerate() {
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
