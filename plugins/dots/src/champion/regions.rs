//! The board's short chains, sorted into regions that do not affect each other in Nimstring.

use super::network::{LONG, Network, Port};
use super::nimstring::Nimber;
use super::tangle::entangled_at;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RegionId(u32);

#[derive(Default)]
struct Record {
    /// Empty once the region has broken up.
    chains: Vec<Port>,
    nimber: Option<Nimber>,
}

/// Kept from turn to turn: only the regions that a move touches are traced and solved again.
pub(super) struct Regions {
    records: Vec<Record>,
    /// By the port that names a short chain.
    homes: Vec<Option<RegionId>>,
    homeless: Vec<Port>,
    unsolved: Vec<RegionId>,
    solved_sum: Nimber,
}

impl Regions {
    pub(super) fn new(network: &Network, chains: impl Iterator<Item = Port>) -> Self {
        let homes = vec![None; network.port_count()];
        Self { records: Vec::new(), homes, homeless: chains.collect(), unsolved: Vec::new(), solved_sum: 0 }
    }

    /// Breaks up the regions that the network's changes touch.
    pub(super) fn update(&mut self, network: &Network) {
        for &port in &network.changed {
            self.homeless.push(port);
            for name in network.ends_at(network.node(port)).iter().map(|&end| network.name(end)).chain([port]) {
                if let Some(home) = self.homes[name.index()] {
                    let Record { chains, nimber } = std::mem::take(&mut self.records[home.0 as usize]);
                    self.solved_sum ^= nimber.unwrap_or(0);
                    chains.iter().for_each(|chain| self.homes[chain.index()] = None);
                    self.homeless.extend(chains);
                }
            }
        }
    }

    /// Gives every short chain a region. The methods below rely on it.
    pub(super) fn survey(&mut self, network: &Network) {
        self.unsolved.retain(|region| !self.records[region.0 as usize].chains.is_empty());
        while let Some(port) = self.homeless.pop() {
            let ends_short_chain = network.is_end(port) && network.length(port) < LONG;
            if ends_short_chain && self.home(network.name(port)).is_none() {
                self.trace(network, network.name(port));
            }
        }
        self.unsolved.sort_by_key(|region| std::cmp::Reverse(self.records[region.0 as usize].chains.len()));
    }

    pub(super) fn home(&self, chain: Port) -> Option<RegionId> {
        self.homes[chain.index()]
    }

    pub(super) fn chains(&self, region: RegionId) -> &[Port] {
        &self.records[region.0 as usize].chains
    }

    pub(super) fn nimber(&self, region: RegionId) -> Option<Nimber> {
        self.records[region.0 as usize].nimber
    }

    /// The regions whose nimbers are not known, largest first.
    pub(super) fn unsolved(&self) -> &[RegionId] {
        &self.unsolved
    }

    /// The sum of the nimbers that are known.
    pub(super) fn solved_sum(&self) -> Nimber {
        self.solved_sum
    }

    /// Records the nimber of the last of the unsolved regions.
    pub(super) fn solve_smallest(&mut self, nimber: Nimber) {
        if let Some(region) = self.unsolved.pop() {
            self.records[region.0 as usize].nimber = Some(nimber);
            self.solved_sum ^= nimber;
        }
    }

    fn trace(&mut self, network: &Network, start: Port) {
        let region = RegionId(self.records.len() as u32);
        let mut chains = vec![start];
        let mut traced = 0;
        self.homes[start.index()] = Some(region);
        while let Some(&chain) = chains.get(traced) {
            traced += 1;
            let nodes = [chain, network.far(chain)].map(|end| network.node(end));
            for name in nodes.into_iter().flat_map(|node| entangled_at(network, node)).map(|end| network.name(end)) {
                if self.homes[name.index()].replace(region).is_none() {
                    chains.push(name);
                }
            }
        }
        self.records.push(Record { chains, nimber: None });
        self.unsolved.push(region);
    }
}
