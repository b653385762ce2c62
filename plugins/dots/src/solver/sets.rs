//! The small numbers by which searches name chains and junctions, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use super::graph::Node;

pub(crate) const MAX_CHAINS: usize = 64;
/// Junction 0 stands for the outside.
pub(crate) const MAX_JUNCTIONS: usize = 32;

/// A chain or a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Chain(pub(crate) u8);

impl Chain {
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % MAX_CHAINS
    }

    /// The set of this chain if the condition holds, and otherwise the empty set. It needs no branch.
    pub(crate) fn only_if(self, condition: bool) -> ChainSet {
        ChainSet(u64::from(condition) << self.index())
    }
}

/// A set of chains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChainSet(u64);

impl ChainSet {
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub(crate) fn has(self, chain: Chain) -> bool {
        self.0 >> chain.index() & 1 != 0
    }

    pub(crate) fn size(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn first(mut self) -> Option<Chain> {
        self.next()
    }
}

impl From<Chain> for ChainSet {
    fn from(chain: Chain) -> Self {
        Self(1 << chain.index())
    }
}

impl Iterator for ChainSet {
    type Item = Chain;

    fn next(&mut self) -> Option<Chain> {
        let chain = (self.0 != 0).then(|| Chain(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(chain)
    }
}

impl BitAnd for ChainSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Into<ChainSet>> BitOr<T> for ChainSet {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<ChainSet>> Sub<T> for ChainSet {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl<T: Into<ChainSet>> BitOrAssign<T> for ChainSet {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<ChainSet>> SubAssign<T> for ChainSet {
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Junction(pub(crate) u8);

impl Junction {
    pub(crate) const OUTSIDE: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % MAX_JUNCTIONS
    }

    /// The other end of a chain that has this one.
    pub(crate) fn other_of(self, ends: [Self; 2]) -> Self {
        Self(ends[0].0 ^ ends[1].0 ^ self.0)
    }
}

/// Numbers nodes as junctions, in the order in which they turn up.
#[derive(Clone)]
pub(crate) struct Numbering {
    nodes: [Node; MAX_JUNCTIONS],
    count: usize,
}

impl Numbering {
    pub(crate) fn new() -> Self {
        Self { nodes: [Node::OUTSIDE; MAX_JUNCTIONS], count: 1 }
    }

    /// The node's number, or `None` if numbers have run out.
    pub(crate) fn junction(&mut self, node: Node) -> Option<Junction> {
        let place = self.nodes[..self.count].iter().position(|&other| other == node).unwrap_or(self.count);
        *self.nodes.get_mut(place)? = node;
        self.count = self.count.max(place + 1);
        Some(Junction(place as u8))
    }
}
