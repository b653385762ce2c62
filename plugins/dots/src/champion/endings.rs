//! What is known without search once every chain is long.
//!
//! A *margin* here is that of the player in control: the one who does not have to open the next chain.

use super::network::Census;
use super::position::Position;
use super::sets::{Chain, Chains, Junction, MAX_JUNCTIONS};

/// How many squares it costs to decline the end of a chain or loop.
pub(super) fn fee(position: &Position, chain: Chain) -> i32 {
    if position.loops().has(chain) { 4 } else { 2 }
}

/// The margin when no junction is left, by Allcock's closed form (arXiv 1811.10747).
pub(super) fn loose_margin(position: &Position) -> i32 {
    let loops = position.loops();
    let chains = position.live() - position.loops();
    let size = position.squares();
    let count = |set: Chains, length| set.filter(|&chain| position.length(chain) == length).count() as i32;
    let threes = count(chains, 3);
    let quads = count(loops, 4);
    let chains = chains.size() as i32;
    let loops = loops.size() as i32;
    let bonus = match (chains, loops) {
        (0, 0) => return 0,
        (0, _) => 8,
        (_, 1..) if chains == threes => 6,
        _ => 4,
    };
    let controlled = size - 4 * chains - 8 * loops + bonus;
    let opening_a_quad_ties = controlled == 0 && quads > 0 && (threes, size) != (2, 10);
    let threes_decide = threes > 1 || (threes == 1 && size % 4 != 3);
    if controlled >= 2 {
        controlled
    } else if opening_a_quad_ties {
        0
    } else if threes_decide {
        2 - size % 2
    } else if controlled + 4 * quads >= 2 {
        controlled.rem_euclid(8).min((-controlled).rem_euclid(8))
    } else {
        match (size % 4, quads % 2) {
            (0, 1) => 0,
            (0, _) => 4,
            (2, _) => 2,
            (_, 1) => 1,
            _ => 3,
        }
    }
}

/// A margin that is assured, junctions or not, by declining every chain and loop but the last; and whether the
/// opener can hold the controller to it.
pub(super) fn assured_margin(position: &Position) -> (i32, bool) {
    let loops = position.loops().size() as i32;
    // Each opening takes one chain, and each junction joins two, or turns one into a loop.
    let chains = position.live().size() as i32 - loops - position.junctions();
    let cycles = cycles(position);
    let margin = position.squares() - 4 * chains - 8 * (loops + cycles) + 4;
    (margin.max(position.squares() % 2), cycles == 0 && margin >= 2)
}

/// A margin that is assured on a board of any size with no short chain: each junction can close at most one loop.
pub(super) fn least_margin(census: &Census) -> i32 {
    if census.squares == 0 { 0 } else { margin_without_new_loops(census) - 8 * census.junctions as i32 }
}

/// A guess at the margin of whoever wins control. Short chains are shared and cost no fee, and most safe lines
/// will join two chains into one.
pub(super) fn likely_margin(census: &Census) -> i32 {
    let of_length = |length: usize| census.chains[length] as i32;
    if census.squares == 0 {
        0
    } else {
        margin_without_new_loops(census) + 5 * of_length(0) / 2 + 3 * of_length(1) + 2 * of_length(2)
            - census.junctions as i32
    }
}

fn margin_without_new_loops(census: &Census) -> i32 {
    let openings = census.chains.iter().sum::<usize>() as i32 - census.junctions as i32;
    census.squares as i32 - 4 * openings - 8 * census.loops as i32 + 4
}

/// The number of independent cycles among the junctions, which bounds how many more loops can form.
fn cycles(position: &Position) -> i32 {
    let mut parents: [u8; MAX_JUNCTIONS] = std::array::from_fn(|junction| junction as u8);
    let mut cycles = 0;
    for ends in (position.live() - position.loose()).map(|chain| position.ends(chain)) {
        if !ends.contains(&Junction::OUTSIDE) {
            let [one, other] = ends.map(|mut junction| {
                while parents[junction.index()] != junction.0 {
                    junction.0 = parents[junction.index()];
                }
                junction
            });
            cycles += i32::from(one == other);
            parents[one.index()] = other.0;
        }
    }
    cycles
}
