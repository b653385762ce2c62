//! Which chain to give away when no search can tell.
//!
//! Whoever wins control pays two squares for each long chain, four for each loop and about half of the short chains.
//! So the champion, which expects to win it, builds few long chains and breaks cycles before they close into loops.
//! A short chain is scored by a sum of learned weights for what lies around its two ends.

use super::weights::WEIGHTS;
use crate::solver::graph::{ChainGraph, LONG, Node, Port};

/// Short chains take the first ranks, and long ones the rest.
const SHORT_RANKS: usize = 320;
pub(super) const RANKS: usize = SHORT_RANKS + 128;

/// Scores past these share the first rank or the last of the short ones.
const BEST_SCORE: i32 = 288;
const WORST_SCORE: i32 = -192;

/// A node is the outside, a fork (three free sides) or a crossing (four).
const NODE_KINDS: usize = 3;
const NODE_PAIRS: usize = pair(0, NODE_KINDS);
/// A neighbouring chain is known by its length, up to [`LONG`], and by the node at its far end.
const CHAIN_KINDS: usize = (LONG as usize + 1) * NODE_KINDS;

/// Each group of features starts at one of these offsets. This group goes by the gift's length and the nodes at its
/// ends.
const GIFT: usize = 0;
/// These features go by the two chains that the gift joins at a fork.
const JOINS: usize = GIFT + LONG as usize * NODE_PAIRS;
/// These features go by each chain that the gift leaves at a crossing.
const LEAVES: usize = JOINS + pair(0, CHAIN_KINDS);
/// These features say that the joined chains lead to one node: the fork itself, another fork, or a crossing.
const CLOSES_CYCLE: usize = LEAVES + CHAIN_KINDS;
/// These features say that the gift lies in a cycle of two chains, and go by the nodes at its ends.
const BREAKS_PAIR: usize = CLOSES_CYCLE + NODE_KINDS;
/// These features say that the gift lies in a cycle of three chains, and go by the nodes at its ends.
const BREAKS_TRIANGLE: usize = BREAKS_PAIR + NODE_PAIRS;
/// These features go by the kind of a neighbouring chain, the kind of node that it shares with the gift, and how many
/// of the other chains at its far end are safe.
const SAFE_BEYOND: usize = BREAKS_TRIANGLE + NODE_PAIRS;
/// These features are like those of [`SAFE_BEYOND`], but count the chains that lead outside.
const EXITS_BEYOND: usize = SAFE_BEYOND + 2 * CHAIN_KINDS * 4;
pub(super) const FEATURES: usize = EXITS_BEYOND + 2 * CHAIN_KINDS * 4;

/// Numbers the unordered pairs.
const fn pair(one: usize, other: usize) -> usize {
    let low = if one < other { one } else { other };
    let high = one + other - low;
    high * (high + 1) / 2 + low
}

/// A chain's place in the order of preference, from 0 for the best. Each square that a short chain gives away
/// lowers its score by `thrift`.
pub(super) fn rank(graph: &ChainGraph, end: Port, thrift: u8) -> usize {
    let length = usize::from(graph.length(end));
    if length < LONG.into() {
        let mut score = -(length as i32) * i32::from(thrift);
        features(graph, end, |feature| score += i32::from(WEIGHTS[feature]));
        let rank = (BEST_SCORE - score) * SHORT_RANKS as i32 / (BEST_SCORE - WORST_SCORE);
        return rank.clamp(0, SHORT_RANKS as i32 - 1) as usize;
    }
    let nodes = [end, graph.far(end)].map(|end| graph.node(end));
    // The receiver pays twice as much to decline a loop, so loops go early and cycles are left to become loops.
    let price = match nodes {
        _ if graph.is_loop(end) => 2 * length - 3,
        [Node::OUTSIDE, _] | [_, Node::OUTSIDE] => 2 * length,
        [one, other] if one != other => 2 * length + 1,
        _ => RANKS,
    };
    (SHORT_RANKS + price).min(RANKS - 1)
}

/// Lists the features of a short chain.
#[inline]
pub(super) fn features(graph: &ChainGraph, end: Port, mut found: impl FnMut(usize)) {
    let kind = |node: Node| graph.degree(node).saturating_sub(2);
    let ends = [end, graph.far(end)];
    let nodes = ends.map(|end| graph.node(end));
    let mut neighbours = [[Node::OUTSIDE; 3]; 2];
    for (side, node) in nodes.into_iter().enumerate().filter(|&(_, node)| node != Node::OUTSIDE) {
        let others = graph.others(ends[side]);
        let beyond = &mut neighbours[side];
        let mut look_along = |place: usize| {
            let node_beyond = graph.node(graph.far(others[place]));
            let length = graph.length(others[place]);
            let chain = usize::from(length.min(LONG)) * NODE_KINDS + kind(node_beyond);
            if node_beyond != Node::OUTSIDE {
                let context = ((kind(node) - 1) * CHAIN_KINDS + chain) * 4;
                let chain_counts = graph.chain_counts(node_beyond);
                found(SAFE_BEYOND + context + usize::from(chain_counts.safe.saturating_sub((length == 0).into())));
                found(EXITS_BEYOND + context + usize::from(chain_counts.exits));
            }
            beyond[place] = node_beyond;
            chain
        };
        let first = look_along(0);
        let second = look_along(1);
        if graph.degree(node) == 4 {
            [first, second, look_along(2)].into_iter().for_each(|chain| found(LEAVES + chain));
            continue;
        }
        found(JOINS + pair(first, second));
        if beyond[0] == node {
            found(CLOSES_CYCLE);
        } else if (beyond[0] == beyond[1]) & (beyond[0] != Node::OUTSIDE) {
            found(CLOSES_CYCLE + kind(beyond[0]));
        }
    }
    let kinds = pair(kind(nodes[0]), kind(nodes[1]));
    found(GIFT + usize::from(graph.length(end)) * NODE_PAIRS + kinds);
    // These conditions use `&` and `|` so that they need no branches.
    let is_next_to_first =
        |node: Node| (node != Node::OUTSIDE) & neighbours[0].iter().fold(false, |is, &other| is | (other == node));
    if is_next_to_first(nodes[1]) {
        found(BREAKS_PAIR + kinds);
    }
    if neighbours[1].into_iter().any(is_next_to_first) {
        found(BREAKS_TRIANGLE + kinds);
    }
}
