//! A key that positions share if they differ only in where their junctions lie on the board.
//!
//! The junctions are numbered anew by what surrounds them, and the key is a hash of the chains between the new numbers.
//! Any numbering describes the position completely. So a tie between two junctions can hide that positions are alike,
//! but can never make different ones look the same.

use super::position::Position;
use super::sets::{Junction, MAX_JUNCTIONS};
use super::table::mix;

/// A junction's label stands for all that lies within so many chains of it.
const LABEL_REACH: usize = 3;
const OUTSIDE_LABEL: u32 = 0x5bd1_e995;

/// Two hashes of the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CanonicalKey(pub(crate) [u64; 2]);

impl CanonicalKey {
    pub(crate) fn of(position: &Position) -> Self {
        let numbers = renumbered(position);
        let mut key = [0_u64; 2];
        for chain in position.live() {
            let ends = position.ends(chain).map(|end| Junction(numbers[end.index()]));
            let mixed = mix(position.describe(chain, ends));
            key[0] = key[0].wrapping_add(mix(mixed));
            key[1] = key[1].wrapping_add(mixed);
        }
        Self(key)
    }
}

/// Each junction's new number. The outside keeps 0.
fn renumbered(position: &Position) -> [u8; MAX_JUNCTIONS] {
    let attached = position.live() - position.isolated();
    let mut labels = [0_u32; MAX_JUNCTIONS];
    labels[Junction::OUTSIDE.index()] = OUTSIDE_LABEL;
    let mut present = 0_u32;
    for _ in 0..LABEL_REACH {
        let mut next = labels.map(|label| label.rotate_left(7));
        for chain in attached {
            let [one, other] = position.ends(chain).map(Junction::index);
            let length = position.length(chain) as u32;
            next[one] = next[one].wrapping_add(scramble(labels[other] ^ length));
            next[other] = next[other].wrapping_add(scramble(labels[one] ^ length));
            present |= 1 << one | 1 << other;
        }
        next[Junction::OUTSIDE.index()] = OUTSIDE_LABEL;
        labels = next;
    }

    // The old number in the low bits breaks ties.
    let mut sorted = [0_u32; MAX_JUNCTIONS];
    let mut count = 0;
    let mut rest = present & !1;
    while rest != 0 {
        let junction = rest.trailing_zeros();
        sorted[count] = labels[junction as usize] << u8::BITS | junction;
        count += 1;
        rest &= rest - 1;
    }
    sorted[..count].sort_unstable();
    let mut numbers = [0; MAX_JUNCTIONS];
    for (number, &entry) in (1..).zip(&sorted[..count]) {
        numbers[Junction(entry as u8).index()] = number;
    }
    numbers
}

#[inline]
fn scramble(number: u32) -> u32 {
    let product = u64::from(number ^ 0x85eb_ca6b) * 0x9e37_79b1;
    (product >> 32) as u32 ^ product as u32
}
