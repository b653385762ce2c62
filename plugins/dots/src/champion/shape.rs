//! Which chain to give away when no search can tell.
//!
//! Whoever wins control pays two squares for each long chain, four for each loop and about half of the short chains.
//! So the champion, which expects to win it, builds few long chains and breaks cycles before they close into loops.
//! A short chain is scored by a sum of learned weights for what lies around its two ends.

use super::network::{LONG, Network, Node, Port};
use super::weights::WEIGHTS;

/// Short chains take the first ranks, and long ones the rest.
const SHORT_RANKS: usize = 320;
pub(super) const RANKS: usize = SHORT_RANKS + 128;

/// A node is the outside, a fork (three free sides) or a crossing (four).
const NODE_KINDS: usize = 3;
const NODE_PAIRS: usize = pair(0, NODE_KINDS);
/// A neighbouring chain is known by its length, up to [`LONG`], and by the node at its far end.
const CHAIN_KINDS: usize = (LONG as usize + 1) * NODE_KINDS;

/// Where each group of features starts. This one is by the gift's length and the nodes at its ends.
const GIFT: usize = 0;
/// By the two chains that the gift joins at a fork.
const JOINS: usize = GIFT + LONG as usize * NODE_PAIRS;
/// By each chain that it leaves at a crossing.
const LEAVES: usize = JOINS + pair(0, CHAIN_KINDS);
/// The joined chains lead to one node: the fork itself, another fork, or a crossing.
const CLOSES_CYCLE: usize = LEAVES + CHAIN_KINDS;
/// The gift lies in a cycle of two chains; by the nodes at its ends.
const BREAKS_PAIR: usize = CLOSES_CYCLE + NODE_KINDS;
/// The same for a cycle of three.
const BREAKS_TRIANGLE: usize = BREAKS_PAIR + NODE_PAIRS;
pub(super) const FEATURES: usize = BREAKS_TRIANGLE + NODE_PAIRS;

/// Numbers the unordered pairs.
const fn pair(one: usize, other: usize) -> usize {
    let (low, high) = if one < other { (one, other) } else { (other, one) };
    high * (high + 1) / 2 + low
}

/// A chain's place in the order of preference, from 0 for the best. Each square that a short chain gives away
/// lowers its score by `thrift`.
pub(super) fn rank(network: &Network, end: Port, thrift: u8) -> usize {
    let length = usize::from(network.length(end));
    if length < LONG.into() {
        let mut score = -(length as i32) * i32::from(thrift);
        features(network, end, |feature| score += i32::from(WEIGHTS[feature]));
        return (SHORT_RANKS as i32 / 2 - score).clamp(0, SHORT_RANKS as i32 - 1) as usize;
    }
    let nodes = [end, network.far(end)].map(|end| network.node(end));
    // The receiver pays twice as much to decline a loop, so loops go early and cycles are left to become loops.
    let price = match nodes {
        _ if network.is_loop(end) => 2 * length - 3,
        [Node::OUTSIDE, _] | [_, Node::OUTSIDE] => 2 * length,
        [one, other] if one != other => 2 * length + 1,
        _ => RANKS,
    };
    (SHORT_RANKS + price).min(RANKS - 1)
}

/// Lists the features of a short chain.
#[inline]
pub(super) fn features(network: &Network, end: Port, mut found: impl FnMut(usize)) {
    let kind = |node: Node| network.ends_at(node).len().saturating_sub(2);
    let ends = [end, network.far(end)];
    let nodes = ends.map(|end| network.node(end));
    let mut neighbours = [[Node::OUTSIDE; 3]; 2];
    for ((end, node), beyond) in ends.into_iter().zip(nodes).zip(&mut neighbours) {
        let mut chains = [0; 3];
        for (place, &other) in network.ends_at(node).iter().filter(|&&other| other != end).enumerate() {
            beyond[place] = network.node(network.far(other));
            chains[place] = usize::from(network.length(other).min(LONG)) * NODE_KINDS + kind(beyond[place]);
        }
        match kind(node) {
            0 => {}
            1 => {
                found(JOINS + pair(chains[0], chains[1]));
                if beyond[0] == node {
                    found(CLOSES_CYCLE);
                } else if beyond[0] == beyond[1] && beyond[0] != Node::OUTSIDE {
                    found(CLOSES_CYCLE + kind(beyond[0]));
                }
            }
            _ => chains.into_iter().for_each(|chain| found(LEAVES + chain)),
        }
    }
    let kinds = pair(kind(nodes[0]), kind(nodes[1]));
    found(GIFT + usize::from(network.length(end)) * NODE_PAIRS + kinds);
    let is_next_to_first = |node: &Node| *node != Node::OUTSIDE && neighbours[0].contains(node);
    if is_next_to_first(&nodes[1]) {
        found(BREAKS_PAIR + kinds);
    }
    if neighbours[1].iter().any(is_next_to_first) {
        found(BREAKS_TRIANGLE + kinds);
    }
}
