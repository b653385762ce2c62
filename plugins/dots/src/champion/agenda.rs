//! Every chain in order of preference, kept so that the best is found at once.

use ringside_sdk::Rng;

use super::network::{Network, Port};
use super::shape::{self, RANKS};

/// A circular list of chains for each rank. Places below [`RANKS`] are the lists' heads, and the rest are ports.
pub(super) struct Agenda {
    /// Each place's neighbours: before and after. A chain that is not listed is its own neighbour.
    links: Vec<[u16; 2]>,
    /// No list before this one holds a chain.
    first: usize,
    stale: Vec<Port>,
    thrift: u8,
    /// A rank also depends on chains two junctions away. Following those is most of the work, for a small gain.
    is_thorough: bool,
}

impl Agenda {
    /// The agenda of a board with no line drawn. Chance orders the chains of one rank.
    pub(super) fn new(network: &Network, thrift: u8, is_thorough: bool, rng: &mut Rng) -> Self {
        let mut stale: Vec<Port> = (0..network.port_count() as u16).step_by(2).map(Port).collect();
        (1..stale.len()).for_each(|last| stale.swap(last, rng.below(last + 1)));
        Self {
            links: (0..(RANKS + network.port_count()) as u16).map(|place| [place; 2]).collect(),
            first: 0,
            stale,
            thrift,
            is_thorough,
        }
    }

    /// Ranks anew the chains that have changed, and those near them.
    pub(super) fn update(&mut self, network: &Network) {
        for &port in &network.changed {
            self.unlist(port);
            self.stale.push(port);
        }
        for &port in &network.changed {
            for &end in network.ends_at(network.node(port)) {
                self.withdraw(network, end);
                if self.is_thorough {
                    let beyond = network.ends_at(network.node(network.far(end)));
                    beyond.iter().for_each(|&next| self.withdraw(network, next));
                }
            }
        }
        while let Some(port) = self.stale.pop() {
            if network.is_end(port) && !self.is_listed(network.name(port)) {
                self.list(network, network.name(port));
            }
        }
        while self.first < RANKS && usize::from(self.links[self.first][1]) == self.first {
            self.first += 1;
        }
    }

    /// The chains by their names, best first.
    pub(super) fn chains(&self) -> impl Iterator<Item = Port> {
        let after = move |&place: &usize| Some(usize::from(self.links[place][1])).filter(|&next| next >= RANKS);
        let places = (self.first..RANKS).flat_map(move |rank| std::iter::successors(after(&rank), after));
        places.map(|place| Port((place - RANKS) as u16))
    }

    fn withdraw(&mut self, network: &Network, end: Port) {
        if self.is_listed(network.name(end)) {
            self.unlist(network.name(end));
            self.stale.push(end);
        }
    }

    fn is_listed(&self, port: Port) -> bool {
        usize::from(self.links[RANKS + port.index()][0]) != RANKS + port.index()
    }

    fn list(&mut self, network: &Network, port: Port) {
        let place = RANKS + port.index();
        let rank = shape::rank(network, port, self.thrift);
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
