//! What is known without search once every chain is long.
//!
//! A *margin* here is that of the player in control: the one who does not have to open the next chain.

use super::graph::Totals;
use super::position::Position;
use super::sets::{Chain, ChainSet, Junction, MAX_JUNCTIONS};

/// How many squares it costs to decline the end of a chain or loop.
pub(crate) fn decline_cost(position: &Position, chain: Chain) -> i32 {
    if position.loops().has(chain) { 4 } else { 2 }
}

/// The margin when no junction is left, by Allcock's closed form (arXiv 1811.10747).
pub(crate) fn isolated_margin(position: &Position) -> i32 {
    let loops = position.loops();
    let chains = position.live() - position.loops();
    let size = position.squares();
    let count = |set: ChainSet, length| set.filter(|&chain| position.length(chain) == length).count() as i32;
    let chains_of_three = count(chains, 3);
    let loops_of_four = count(loops, 4);
    let chains = chains.size() as i32;
    let loops = loops.size() as i32;
    let bonus = match (chains, loops) {
        (0, 0) => return 0,
        (0, _) => 8,
        (_, 1..) if chains == chains_of_three => 6,
        _ => 4,
    };
    let controlled = size - 4 * chains - 8 * loops + bonus;
    let opening_a_loop_ties = controlled == 0 && loops_of_four > 0 && (chains_of_three, size) != (2, 10);
    let chains_of_three_decide = chains_of_three > 1 || (chains_of_three == 1 && size % 4 != 3);
    if controlled >= 2 {
        controlled
    } else if opening_a_loop_ties {
        0
    } else if chains_of_three_decide {
        2 - size % 2
    } else if controlled + 4 * loops_of_four >= 2 {
        controlled.rem_euclid(8).min((-controlled).rem_euclid(8))
    } else {
        match (size % 4, loops_of_four % 2) {
            (0, 1) => 0,
            (0, _) => 4,
            (2, _) => 2,
            (_, 1) => 1,
            _ => 3,
        }
    }
}

/// The margin that the player in control is sure of by declining every chain and loop but the last, and whether the
/// opponent can hold it to that margin. The position may have junctions.
pub(crate) fn assured_margin(position: &Position) -> (i32, bool) {
    let loops = position.loops().size() as i32;
    // Each opening takes one chain, and each junction joins two, or turns one into a loop.
    let chains = position.live().size() as i32 - loops - position.junctions();
    let cycles = cycles(position);
    let margin = position.squares() - 4 * chains - 8 * (loops + cycles) + 4;
    (margin.max(position.squares() % 2), cycles == 0 && margin >= 2)
}

/// A margin that is assured on a board of any size with no short chain: each junction can close at most one loop.
pub(crate) fn least_margin(totals: &Totals) -> i32 {
    if totals.squares == 0 { 0 } else { margin_without_new_loops(totals) - 8 * totals.junctions as i32 }
}

/// A guess at the margin of whoever wins control. Short chains are shared and cost nothing to decline, and most safe
/// lines will join two chains into one.
pub(crate) fn likely_margin(totals: &Totals) -> i32 {
    let of_length = |length: usize| totals.chains[length] as i32;
    if totals.squares == 0 {
        0
    } else {
        margin_without_new_loops(totals) + 5 * of_length(0) / 2 + 3 * of_length(1) + 2 * of_length(2)
            - totals.junctions as i32
    }
}

fn margin_without_new_loops(totals: &Totals) -> i32 {
    let openings = totals.chains.iter().sum::<usize>() as i32 - totals.junctions as i32;
    totals.squares as i32 - 4 * openings - 8 * totals.loops as i32 + 4
}

/// The number of independent cycles among the junctions, which bounds how many more loops can form.
fn cycles(position: &Position) -> i32 {
    let mut parents: [u8; MAX_JUNCTIONS] = std::array::from_fn(|junction| junction as u8);
    let mut cycles = 0;
    for chain in position.live() - position.isolated() {
        let ends = position.ends(chain);
        if !ends.contains(&Junction::OUTSIDE) {
            let [one, other] = ends.map(|end| root(&parents, end));
            cycles += i32::from(one == other);
            parents[one.index()] = other.0;
        }
    }
    cycles
}

/// The junction that stands for all those that are known to be joined to this one.
#[inline]
fn root(parents: &[u8; MAX_JUNCTIONS], mut junction: Junction) -> Junction {
    while parents[junction.index()] != junction.0 {
        junction.0 = parents[junction.index()];
    }
    junction
}
