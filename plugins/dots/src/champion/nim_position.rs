//! Short chains as Nimstring sees them.
//!
//! In Nimstring whoever must open a long chain loses, so only short chains are moves, and a long one is a mere *stub*
//! at each of its ends. A junction with two stubs never joins a short chain to anything, so it acts as the outside.

use crate::solver::graph::{ChainGraph, LONG, Node, Port};
use crate::solver::sets::{Chain, ChainSet, Junction, MAX_CHAINS, MAX_JUNCTIONS, Numbering};
use crate::solver::table::mix;

/// Short chains that affect each other, and no others.
#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub(super) chains: ChainSet,
    pub(super) size: u32,
    pub(super) hash: u64,
}

/// Some regions of short chains, in a form that is quick to copy, cut and hash.
#[derive(Clone)]
pub(super) struct NimPosition {
    /// The chains that end, or once ended, at each junction. None is listed at the outside.
    at: [ChainSet; MAX_JUNCTIONS],
    ends: [[Junction; 2]; MAX_CHAINS],
    lengths: [u8; MAX_CHAINS],
    live: ChainSet,
    /// A bit for each junction with one stub, and for the outside.
    stubs: u32,
    /// A bit for each junction with four free sides.
    crossings: u32,
}

/// The short chains that meet at a node, if they affect each other there.
pub(super) fn interacting_chains_at(graph: &ChainGraph, node: Node) -> impl Iterator<Item = Port> {
    let ends = graph.ends_at(node);
    let ends = if stubs_at(graph, node) < 2 { ends } else { &[] };
    ends.iter().copied().filter(|&end| graph.length(end) < LONG)
}

fn stubs_at(graph: &ChainGraph, node: Node) -> usize {
    graph.ends_at(node).iter().filter(|&&end| graph.length(end) >= LONG).count()
}

impl NimPosition {
    /// Copies whole regions of the graph, if they are small enough. The chains are numbered in the order given.
    pub(super) fn of(graph: &ChainGraph, chains: &[Port]) -> Option<Self> {
        if chains.len() > MAX_CHAINS {
            return None;
        }
        let mut position = Self {
            at: Default::default(),
            ends: [Default::default(); MAX_CHAINS],
            lengths: [0; MAX_CHAINS],
            live: ChainSet::default(),
            stubs: 1,
            crossings: 0,
        };
        let mut numbering = Numbering::new();
        for (number, &end) in chains.iter().enumerate() {
            let mut ends = [Junction::OUTSIDE; 2];
            for (junction, node) in ends.iter_mut().zip([graph.node(end), graph.node(graph.far(end))]) {
                let stubs = stubs_at(graph, node);
                if stubs < 2 {
                    *junction = numbering.junction(node)?;
                    position.stubs |= (stubs as u32) << junction.index();
                    position.crossings |= u32::from(graph.ends_at(node).len() == 4) << junction.index();
                }
            }
            position.add(Chain(number as u8), ends, graph.length(end) as u8);
        }
        Some(position)
    }

    pub(super) fn live(&self) -> ChainSet {
        self.live
    }

    pub(super) fn length(&self, chain: Chain) -> u8 {
        self.lengths[chain.index()]
    }

    /// The region in which a chain lies.
    #[inline]
    pub(super) fn region(&self, start: Chain) -> Region {
        let mut unreached = self.live - start;
        let mut frontier = ChainSet::from(start);
        let mut size = 0;
        let mut hash = 0_u64;
        let mut junctions = 0;
        while let Some(chain) = frontier.next() {
            let [one, other] = self.ends[chain.index()].map(Junction::index);
            let reached = (self.at[one] | self.at[other]) & unreached;
            frontier |= reached;
            unreached -= reached;
            let ends: u32 = 1 << one | 1 << other;
            // Between stubs a chain can only become long, so its length makes no difference.
            let length = if ends & !self.stubs == 0 { 0 } else { self.lengths[chain.index()] };
            hash = hash.wrapping_add(mix(u64::from(ends) | u64::from(length) << MAX_JUNCTIONS));
            junctions |= ends;
            size += 1;
        }
        Region { chains: self.live - unreached, size, hash: hash ^ mix(!u64::from(self.stubs & junctions)) }
    }

    #[inline]
    pub(super) fn without(&self, chain: Chain) -> Self {
        let mut rest = self.clone();
        rest.cut(chain);
        rest
    }

    #[inline]
    fn cut(&mut self, chain: Chain) {
        self.live -= chain;
        for junction in self.ends[chain.index()] {
            let mut rest = self.at[junction.index()] & self.live;
            if self.crossings >> junction.index() & 1 != 0 {
                self.crossings ^= 1 << junction.index();
            } else if let Some(one) = rest.next() {
                self.join(junction, one, rest.next());
            }
        }
    }

    /// Joins a chain to the only other one at a junction: a short chain, or else a stub.
    #[inline]
    fn join(&mut self, junction: Junction, one: Chain, other: Option<Chain>) {
        let beyond = |chain: Chain| junction.other_of(self.ends[chain.index()]);
        let ends = [beyond(one), other.map_or(Junction::OUTSIDE, beyond)];
        let length = self.lengths[one.index()] + 1 + other.map_or(LONG as u8, |other| self.lengths[other.index()]);
        self.live = self.live - one - other.unwrap_or(one);
        if length < LONG as u8 {
            self.add(one, ends, length);
        } else {
            ends.into_iter().for_each(|end| self.add_stub(end));
        }
    }

    #[inline]
    fn add(&mut self, chain: Chain, ends: [Junction; 2], length: u8) {
        self.live |= chain;
        self.ends[chain.index()] = ends;
        self.lengths[chain.index()] = length;
        ends.iter().for_each(|end| self.at[end.index()] |= chain);
        self.at[Junction::OUTSIDE.index()] = ChainSet::default();
    }

    #[inline]
    fn add_stub(&mut self, junction: Junction) {
        if self.stubs >> junction.index() & 1 != 0 {
            for chain in std::mem::take(&mut self.at[junction.index()]) & self.live {
                self.ends[chain.index()] = [junction.other_of(self.ends[chain.index()]), Junction::OUTSIDE];
            }
        }
        self.stubs |= 1 << junction.index();
    }
}
