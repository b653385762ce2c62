//! Finds the *nimber*, or Grundy value, of a Nimstring position. The nimbers of separate regions add by exclusive or,
//! and the mover loses control if the sum is 0.
//!
//! It is far cheaper to refute a nimber than to find one, so of each sum only the smaller regions are worked out,
//! and the largest is asked whether it cancels them (Lemoine and Viennot's method).

use super::budget::NodeAllowance;
use super::nim_position::{NimPosition, Region};
use crate::solver::queue::MoveQueue;
use crate::solver::sets::{Chain, ChainSet};
use crate::solver::table::TranspositionTable;

pub(super) type Nimber = u8;

/// The nimbers that a region may still have, as bits.
pub(super) type Candidates = u32;

/// A position of several regions, reduced to its largest region and the nimber of all the others.
#[derive(Clone, Copy, Default)]
struct Sum {
    largest: Region,
    others: Nimber,
}

/// Searches for nimbers. Every method gives `None` if it runs out of nodes.
pub(super) struct Nimstring<'a> {
    pub(super) table: &'a mut TranspositionTable<Candidates>,
    pub(super) nodes: &'a mut NodeAllowance,
}

impl Nimstring<'_> {
    /// The nimber of a whole position.
    pub(super) fn value(&mut self, position: &NimPosition) -> Option<Nimber> {
        let sum = self.split(position, position.live())?;
        Some(self.nimber(position, sum.largest)? ^ sum.others)
    }

    /// Whether a whole position has this nimber.
    pub(super) fn equals(&mut self, position: &NimPosition, nimber: Nimber) -> Option<bool> {
        let sum = self.split(position, position.live())?;
        self.has(position, sum.largest, nimber ^ sum.others)
    }

    #[inline]
    fn split(&mut self, position: &NimPosition, mut chains: ChainSet) -> Option<Sum> {
        let mut sum = Sum::default();
        while let Some(start) = chains.first() {
            let mut region = position.region(start);
            chains -= region.chains;
            if region.size > sum.largest.size {
                std::mem::swap(&mut region, &mut sum.largest);
            }
            sum.others ^= if region.size < 2 { region.size as Nimber } else { self.nimber(position, region)? };
        }
        Some(sum)
    }

    #[inline]
    fn candidates(&self, region: Region) -> Candidates {
        match region.size {
            // Two chains meet only at a stub, where either move leaves the other long.
            0..=2 => 1 << region.size.min(1),
            _ => self.table.get(region.hash).unwrap_or(Candidates::MAX),
        }
    }

    fn nimber(&mut self, position: &NimPosition, region: Region) -> Option<Nimber> {
        loop {
            let candidates = self.candidates(region);
            let least = candidates.trailing_zeros() as Nimber;
            if candidates.is_power_of_two() || self.has(position, region, least)? {
                return Some(least);
            }
        }
    }

    fn has(&mut self, position: &NimPosition, region: Region, nimber: Nimber) -> Option<bool> {
        let mut candidates = self.candidates(region);
        let bit = 1 << nimber;
        if candidates & bit == 0 || candidates == bit {
            return Some(candidates == bit);
        }
        self.nodes.check()?;
        if !self.reaches(position, region, nimber, &mut candidates)? {
            // A region's nimber is the least that no move reaches.
            candidates &= bit | (bit - 1);
            while candidates & (bit - 1) != 0 {
                let smaller = candidates.trailing_zeros() as Nimber;
                if !self.reaches(position, region, smaller, &mut candidates)? {
                    candidates = 1 << smaller;
                    break;
                }
            }
        }
        self.table.set(region.hash, candidates);
        Some(candidates == bit)
    }

    /// Whether some move leads to this nimber. Strikes off every nimber that a move is seen to reach.
    fn reaches(
        &mut self,
        position: &NimPosition,
        region: Region,
        nimber: Nimber,
        candidates: &mut Candidates,
    ) -> Option<bool> {
        let mut queue = MoveQueue::new();
        for chain in region.chains {
            let child = self.after(position, chain);
            let Sum { largest, others } = self.split(&child, region.chains & child.live())?;
            let known = self.candidates(largest);
            if known.is_power_of_two() {
                *candidates &= !(1 << (known.trailing_zeros() as Nimber ^ others));
                if *candidates >> nimber & 1 == 0 {
                    return Some(true);
                }
            } else if known >> (nimber ^ others) & 1 != 0 {
                let cost = 2 * largest.size as i32 + i32::from(nimber != others);
                queue.push(cost, chain, (largest.chains.first()?, nimber ^ others));
            }
        }
        queue.sort();
        for (chain, (start, wanted)) in queue.gifts() {
            let child = self.after(position, chain);
            if self.has(&child, child.region(start), wanted)? {
                *candidates &= !(1 << nimber);
                return Some(true);
            }
        }
        Some(false)
    }

    #[inline]
    fn after(&mut self, position: &NimPosition, chain: Chain) -> NimPosition {
        self.nodes.spend();
        position.without(chain)
    }
}
