//! Every chain in order of preference, kept so that the best is found at once.

use ringside_sdk::Rng;

use super::shape::{self, RANKS};
use crate::solver::graph::{ChainGraph, Port};

/// A circular list of chains for each rank. Places below [`RANKS`] are the lists' heads, and the rest are ports.
pub(super) struct Ranking {
    /// The places before and after each place. A chain that is not listed is its own neighbour.
    links: Vec<[u16; 2]>,
    /// No list before this one holds a chain.
    first: usize,
    /// These chains have been taken off their lists, and wait to be ranked again.
    stale: Vec<Port>,
    thrift: u8,
    /// Whether a change also reranks the chains two junctions away. That is most of the work, for a small gain.
    is_thorough: bool,
}

impl Ranking {
    /// Ranks the chains of a board with no line drawn. Chance orders the chains of one rank.
    pub(super) fn new(graph: &ChainGraph, thrift: u8, is_thorough: bool, rng: &mut Rng) -> Self {
        let mut stale: Vec<Port> = (0..graph.port_count() as u16).step_by(2).map(Port).collect();
        (1..stale.len()).for_each(|last| stale.swap(last, rng.below(last + 1)));
        Self {
            links: (0..(RANKS + graph.port_count()) as u16).map(|place| [place; 2]).collect(),
            first: 0,
            stale,
            thrift,
            is_thorough,
        }
    }

    /// Ranks anew the chains that have changed, and those near them.
    pub(super) fn update(&mut self, graph: &ChainGraph) {
        for &port in &graph.changed {
            self.unlist(port);
            self.stale.push(port);
        }
        for &port in &graph.changed {
            for &end in graph.ends_at(graph.node(port)) {
                self.mark_stale(graph, end);
                if self.is_thorough {
                    let beyond = graph.ends_at(graph.node(graph.far(end)));
                    beyond.iter().for_each(|&next| self.mark_stale(graph, next));
                }
            }
        }
        while let Some(port) = self.stale.pop() {
            if graph.is_end(port) && !self.is_listed(graph.name(port)) {
                self.list(graph, graph.name(port));
            }
        }
        while self.first < RANKS && usize::from(self.links[self.first][1]) == self.first {
            self.first += 1;
        }
    }

    /// Every chain, best first. Each is given by the port that names it.
    pub(super) fn chains(&self) -> impl Iterator<Item = Port> {
        let after = move |&place: &usize| Some(usize::from(self.links[place][1])).filter(|&next| next >= RANKS);
        let places = (self.first..RANKS).flat_map(move |rank| std::iter::successors(after(&rank), after));
        places.map(|place| Port((place - RANKS) as u16))
    }

    fn mark_stale(&mut self, graph: &ChainGraph, end: Port) {
        if self.is_listed(graph.name(end)) {
            self.unlist(graph.name(end));
            self.stale.push(end);
        }
    }

    fn is_listed(&self, port: Port) -> bool {
        usize::from(self.links[RANKS + port.index()][0]) != RANKS + port.index()
    }

    fn list(&mut self, graph: &ChainGraph, port: Port) {
        let place = RANKS + port.index();
        let rank = shape::rank(graph, port, self.thrift);
        let next = std::mem::replace(&mut self.links[rank][1], place as u16);
        self.links[usize::from(next)][0] = place as u16;
        self.links[place] = [rank as u16, next];
        self.first = self.first.min(rank);
    }

    fn unlist(&mut self, port: Port) {
        let place = RANKS + port.index();
        let [before, after] = self.links[place];
        self.links[usize::from(before)][1] = after;
        self.links[usize::from(after)][0] = before;
        self.links[place] = [place as u16; 2];
    }
}
