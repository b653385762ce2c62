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
}

impl Agenda {
    /// The agenda of a board with no line drawn. Chance orders the chains of one rank.
    pub(super) fn new(network: &Network, thrift: u8, rng: &mut Rng) -> Self {
        let mut stale: Vec<Port> = (0..network.port_count() as u16).step_by(2).map(Port).collect();
        (1..stale.len()).for_each(|last| stale.swap(last, rng.below(last + 1)));
        Self {
            links: (0..(RANKS + network.port_count()) as u16).map(|place| [place; 2]).collect(),
            first: 0,
            stale,
            thrift,
        }
    }

    /// Ranks anew the chains that have changed, and those that share a junction with them.
    pub(super) fn update(&mut self, network: &Network) {
        for &port in &network.changed {
            self.unlist(port);
        }
        for &port in &network.changed {
            let ends = network.ends_at(network.node(port));
            for &end in ends.iter().chain(network.is_end(port).then_some(&port)) {
                let name = network.name(end);
                self.unlist(name);
                self.stale.push(name);
            }
        }
        let mut stale = std::mem::take(&mut self.stale);
        for port in stale.drain(..).filter(|&port| network.is_end(port) && network.name(port) == port) {
            let place = RANKS + port.index();
            if usize::from(self.links[place][0]) == place {
                let rank = shape::rank(network, port, self.thrift);
                let next = std::mem::replace(&mut self.links[rank][1], place as u16);
                self.links[usize::from(next)][0] = place as u16;
                self.links[place] = [rank as u16, next];
                self.first = self.first.min(rank);
            }
        }
        self.stale = stale;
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

    fn unlist(&mut self, port: Port) {
        let place = RANKS + port.index();
        let [before, after] = self.links[place];
        self.links[usize::from(before)][1] = after;
        self.links[usize::from(after)][0] = before;
        self.links[place] = [place as u16; 2];
    }
}
