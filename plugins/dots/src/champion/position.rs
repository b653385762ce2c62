//! A small graph in a form that is quick to copy, cut and hash.

use super::graph::{ChainGraph, LONG, Port};
use super::sets::{Chain, ChainSet, Junction, MAX_CHAINS, MAX_JUNCTIONS, Numbering};
use super::table::mix;

/// Chains between junctions, with nothing on offer. A move gives away one chain, which may be of length 0.
#[derive(Clone)]
pub(super) struct Position {
    /// The chains that end, or once ended, at each junction. None is listed at the outside.
    at: [ChainSet; MAX_JUNCTIONS],
    ends: [[Junction; 2]; MAX_CHAINS],
    lengths: [u16; MAX_CHAINS],
    live: ChainSet,
    /// The chains that are or were at least 1, 2 and 3 long.
    at_least: [ChainSet; LONG as usize],
    /// The chains and loops that touch no junction.
    isolated: ChainSet,
    loops: ChainSet,
    /// A bit for each junction with four free sides.
    crossings: u32,
    junctions: i32,
    squares: i32,
    hash: u64,
}

impl Position {
    /// Copies the graph, if it is small enough. `chains` lists all of its chains, and gives them their numbers.
    pub(super) fn of(graph: &ChainGraph, chains: &[Port]) -> Option<Self> {
        let mut position = Self {
            at: Default::default(),
            ends: [Default::default(); MAX_CHAINS],
            lengths: [0; MAX_CHAINS],
            live: ChainSet::default(),
            at_least: Default::default(),
            isolated: ChainSet::default(),
            loops: ChainSet::default(),
            crossings: 0,
            junctions: graph.totals().junctions as i32,
            squares: graph.totals().squares as i32,
            hash: 0,
        };
        let mut numbering = Numbering::new();
        for (number, &end) in (chains.len() <= MAX_CHAINS).then_some(chains)?.iter().enumerate() {
            let chain = Chain(number as u8);
            let mut ends = [Junction::OUTSIDE; 2];
            if graph.is_loop(end) {
                position.loops |= chain;
            } else {
                for (junction, node) in ends.iter_mut().zip([graph.node(end), graph.node(graph.far(end))]) {
                    *junction = numbering.junction(node)?;
                    position.crossings |= u32::from(graph.ends_at(node).len() == 4) << junction.index();
                }
            }
            position.add(chain, ends, graph.length(end));
        }
        Some(position)
    }

    pub(super) fn live(&self) -> ChainSet {
        self.live
    }

    fn of_length(&self, length: usize) -> ChainSet {
        (self.live & self.at_least[length - 1]) - self.at_least[length]
    }

    pub(super) fn short(&self) -> ChainSet {
        self.live - self.at_least[2]
    }

    /// The long chains, with the loops among them.
    pub(super) fn long(&self) -> ChainSet {
        self.live & self.at_least[2]
    }

    pub(super) fn isolated(&self) -> ChainSet {
        self.live & self.isolated
    }

    pub(super) fn loops(&self) -> ChainSet {
        self.live & self.loops
    }

    fn at(&self, junction: Junction) -> ChainSet {
        self.live & self.at[junction.index()]
    }

    pub(super) fn ends(&self, chain: Chain) -> [Junction; 2] {
        self.ends[chain.index()]
    }

    pub(super) fn length(&self, chain: Chain) -> i32 {
        self.lengths[chain.index()].into()
    }

    pub(super) fn squares(&self) -> i32 {
        self.squares
    }

    pub(super) fn junctions(&self) -> i32 {
        self.junctions
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    fn is_crossing(&self, junction: Junction) -> bool {
        self.crossings >> junction.index() & 1 != 0
    }

    /// Whether both of the chain's ends are at one junction that has just one other chain. Opening such a
    /// chain gives away the other too, which is never better than opening the other.
    pub(super) fn returns_to_its_fork(&self, chain: Chain) -> bool {
        let [one, other] = self.ends(chain);
        one == other && one != Junction::OUTSIDE && !self.is_crossing(one)
    }

    /// Takes away a chain, for which [`Self::returns_to_its_fork`] must be false.
    #[inline]
    pub(super) fn cut(&mut self, chain: Chain) {
        self.squares -= self.length(chain);
        self.remove(chain);
        for junction in self.ends(chain) {
            if self.is_crossing(junction) {
                self.crossings ^= 1 << junction.index();
            } else if junction != Junction::OUTSIDE {
                self.dissolve(junction);
            }
        }
    }

    /// Takes away pairs of equal isolated short chains. Whoever is given one can give the other back.
    #[inline]
    pub(super) fn remove_equal_pairs(&mut self) {
        for length in 1..LONG.into() {
            while (self.isolated & self.of_length(length)).has_several() {
                (self.isolated & self.of_length(length)).take(2).for_each(|chain| self.remove(chain));
                self.squares -= 2 * length as i32;
            }
        }
    }

    /// Joins the two chains that a junction has left.
    #[inline]
    fn dissolve(&mut self, junction: Junction) {
        let mut chains = self.at(junction);
        let Some(kept) = chains.next() else { return };
        let length = self.lengths[kept.index()] + 1;
        self.junctions -= 1;
        if let Some(other) = chains.next() {
            let ends = [kept, other].map(|chain| junction.other_of(self.ends(chain)));
            self.remove(kept);
            self.remove(other);
            self.add(kept, ends, length + self.lengths[other.index()]);
        } else {
            self.remove(kept);
            self.loops |= kept;
            self.add(kept, [Junction::OUTSIDE; 2], length);
        }
    }

    #[inline]
    fn add(&mut self, chain: Chain, ends: [Junction; 2], length: u16) {
        self.live |= chain;
        self.ends[chain.index()] = ends;
        self.lengths[chain.index()] = length;
        for (bound, chains) in (1..).zip(&mut self.at_least) {
            *chains |= chain.only_if(length >= bound);
        }
        self.isolated |= chain.only_if(ends == [Junction::OUTSIDE; 2]);
        ends.iter().for_each(|end| self.at[end.index()] |= chain);
        self.at[Junction::OUTSIDE.index()] = ChainSet::default();
        self.hash = self.hash.wrapping_add(self.key(chain));
    }

    #[inline]
    fn remove(&mut self, chain: Chain) {
        self.live -= chain;
        self.hash = self.hash.wrapping_sub(self.key(chain));
    }

    #[inline]
    fn key(&self, chain: Chain) -> u64 {
        let [one, other] = self.ends(chain);
        let ends = 1 << one.index() | 1 << other.index();
        // Only a chain from a junction to itself lacks a second end, and a loop lacks both.
        mix((ends ^ u64::from(self.loops.has(chain))) | u64::from(self.lengths[chain.index()]) << MAX_JUNCTIONS)
    }
}
