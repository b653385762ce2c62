//! A small graph in a form that is quick to copy, cut and hash.

use super::graph::{ChainGraph, LONG, Port};
use super::sets::{Chain, ChainSet, Junction, MAX_CHAINS, MAX_JUNCTIONS, Numbering};
use super::table::mix;

/// Chains between junctions, with nothing on offer. A move gives away one chain, which may be of length 0.
#[derive(Clone)]
pub(crate) struct Position {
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

/// As much of a position as it takes to look it up and to rank it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outline {
    pub(crate) hash: u64,
    pub(crate) squares: i32,
    pub(crate) short_chains: i32,
}

impl Position {
    /// Copies the graph, if it is small enough. `chains` lists all of its chains, and gives them their numbers.
    /// The junctions that `numbering` lacks get the next numbers.
    pub(crate) fn of(graph: &ChainGraph, chains: &[Port], numbering: &mut Numbering) -> Option<Self> {
        if chains.len() > MAX_CHAINS {
            return None;
        }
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
        for (number, &end) in chains.iter().enumerate() {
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

    pub(crate) fn live(&self) -> ChainSet {
        self.live
    }

    fn of_length(&self, length: usize) -> ChainSet {
        (self.live & self.at_least[length - 1]) - self.at_least[length]
    }

    pub(crate) fn short(&self) -> ChainSet {
        self.live - self.at_least[2]
    }

    /// The long chains, with the loops among them.
    pub(crate) fn long(&self) -> ChainSet {
        self.live & self.at_least[2]
    }

    pub(crate) fn isolated(&self) -> ChainSet {
        self.live & self.isolated
    }

    pub(crate) fn loops(&self) -> ChainSet {
        self.live & self.loops
    }

    fn at(&self, junction: Junction) -> ChainSet {
        self.live & self.at[junction.index()]
    }

    pub(crate) fn ends(&self, chain: Chain) -> [Junction; 2] {
        self.ends[chain.index()]
    }

    pub(crate) fn length(&self, chain: Chain) -> i32 {
        self.lengths[chain.index()].into()
    }

    pub(crate) fn squares(&self) -> i32 {
        self.squares
    }

    pub(crate) fn junctions(&self) -> i32 {
        self.junctions
    }

    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    fn is_crossing(&self, junction: Junction) -> bool {
        self.crossings >> junction.index() & 1 != 0
    }

    /// Whether both of the chain's ends are at one junction that has just one other chain. Opening such a
    /// chain gives away the other too, which is never better than opening the other.
    pub(crate) fn returns_to_its_fork(&self, chain: Chain) -> bool {
        let [one, other] = self.ends(chain);
        one == other && one != Junction::OUTSIDE && !self.is_crossing(one)
    }

    pub(crate) fn outline(&self) -> Outline {
        Outline { hash: self.hash, squares: self.squares, short_chains: self.short().size() as i32 }
    }

    /// The position once a chain is given away and taken, for which [`Self::returns_to_its_fork`] must be false.
    #[inline]
    pub(crate) fn after(&self, gift: Chain) -> Self {
        let mut child = self.clone();
        child.cut(gift);
        child.remove_equal_pairs();
        child
    }

    /// The outline of [`Self::after`] a short gift. Most gifts need no copy of the position for that.
    #[inline]
    pub(crate) fn outline_after(&self, gift: Chain, short_chains: i32) -> Outline {
        let mut outline = Outline {
            hash: self.hash.wrapping_sub(self.key(gift)),
            squares: self.squares - self.length(gift),
            short_chains: short_chains - 1,
        };
        let mut joined = ChainSet::default();
        for fork in self.ends(gift).into_iter().filter(|&end| end != Junction::OUTSIDE && !self.is_crossing(end)) {
            let mut others = self.at(fork) - gift;
            let is_apart = (others & joined).is_empty();
            joined |= others;
            let (Some(one), Some(other), true) = (others.next(), others.next(), is_apart) else {
                return self.after(gift).outline();
            };
            let ends = [one, other].map(|chain| fork.other_of(self.ends(chain)));
            let length = self.lengths[one.index()] + self.lengths[other.index()] + 1;
            if length < LONG && ends == [Junction::OUTSIDE; 2] {
                return self.after(gift).outline();
            }
            let lost = self.key(one).wrapping_add(self.key(other));
            outline.hash = outline.hash.wrapping_sub(lost).wrapping_add(key_of(description(ends, length)));
            outline.short_chains += i32::from(length < LONG);
            outline.short_chains -= i32::from(self.short().has(one)) + i32::from(self.short().has(other));
        }
        outline
    }

    /// Takes away a chain, for which [`Self::returns_to_its_fork`] must be false.
    #[inline]
    fn cut(&mut self, chain: Chain) {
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
    pub(crate) fn remove_equal_pairs(&mut self) {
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
        key_of(self.describe(chain, self.ends(chain)))
    }

    /// A number that says all there is to say of a chain or loop, if it had these ends.
    #[inline]
    pub(crate) fn describe(&self, chain: Chain, ends: [Junction; 2]) -> u64 {
        description(ends, self.lengths[chain.index()]) ^ u64::from(self.loops.has(chain))
    }
}

/// Only a chain from a junction to itself lacks a second end. A loop lacks both.
#[inline]
fn description([one, other]: [Junction; 2], length: u16) -> u64 {
    1 << one.index() | 1 << other.index() | u64::from(length) << MAX_JUNCTIONS
}

/// A position's hash is the sum of its chains' keys. Each is mixed twice, since one round leaves them nearly linear.
#[inline]
fn key_of(description: u64) -> u64 {
    mix(mix(description))
}
