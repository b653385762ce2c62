//! The board's short chains, sorted into regions that do not affect each other in Nimstring.

use super::nim_position::interacting_chains_at;
use super::nimstring::Nimber;
use crate::solver::graph::{ChainGraph, LONG, Port};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RegionId(u32);

#[derive(Default)]
struct RegionEntry {
    /// The region's chains. The list is empty once the region has broken up.
    chains: Vec<Port>,
    nimber: Option<Nimber>,
}

/// The regions are kept from turn to turn, and only those that a move touches are traced and solved again.
pub(super) struct Regions {
    entries: Vec<RegionEntry>,
    /// The region of each short chain, indexed by the port that names the chain.
    chain_regions: Vec<Option<RegionId>>,
    unassigned: Vec<Port>,
    unsolved: Vec<RegionId>,
    solved_sum: Nimber,
}

impl Regions {
    pub(super) fn new(graph: &ChainGraph, chains: impl Iterator<Item = Port>) -> Self {
        let chain_regions = vec![None; graph.port_count()];
        Self { entries: Vec::new(), chain_regions, unassigned: chains.collect(), unsolved: Vec::new(), solved_sum: 0 }
    }

    /// Breaks up the regions that the graph's changes touch.
    pub(super) fn update(&mut self, graph: &ChainGraph) {
        for &port in &graph.changed {
            self.unassigned.push(port);
            for name in graph.ends_at(graph.node(port)).iter().map(|&end| graph.name(end)).chain([port]) {
                if let Some(region) = self.chain_regions[name.index()] {
                    let RegionEntry { chains, nimber } = std::mem::take(&mut self.entries[region.0 as usize]);
                    self.solved_sum ^= nimber.unwrap_or(0);
                    chains.iter().for_each(|chain| self.chain_regions[chain.index()] = None);
                    self.unassigned.extend(chains);
                }
            }
        }
    }

    /// Gives every short chain a region. Call it after `update` and before any of the methods below.
    pub(super) fn assign_chains(&mut self, graph: &ChainGraph) {
        self.unsolved.retain(|region| !self.entries[region.0 as usize].chains.is_empty());
        while let Some(port) = self.unassigned.pop() {
            let ends_short_chain = graph.is_end(port) && graph.length(port) < LONG;
            if ends_short_chain && self.region_of(graph.name(port)).is_none() {
                self.trace(graph, graph.name(port));
            }
        }
        self.unsolved.sort_by_key(|region| std::cmp::Reverse(self.entries[region.0 as usize].chains.len()));
    }

    pub(super) fn region_of(&self, chain: Port) -> Option<RegionId> {
        self.chain_regions[chain.index()]
    }

    pub(super) fn chains(&self, region: RegionId) -> &[Port] {
        &self.entries[region.0 as usize].chains
    }

    pub(super) fn nimber(&self, region: RegionId) -> Option<Nimber> {
        self.entries[region.0 as usize].nimber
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
            self.entries[region.0 as usize].nimber = Some(nimber);
            self.solved_sum ^= nimber;
        }
    }

    fn trace(&mut self, graph: &ChainGraph, start: Port) {
        let region = RegionId(self.entries.len() as u32);
        let mut chains = vec![start];
        let mut traced = 0;
        self.chain_regions[start.index()] = Some(region);
        while let Some(&chain) = chains.get(traced) {
            traced += 1;
            let nodes = [chain, graph.far(chain)].map(|end| graph.node(end));
            for end in nodes.into_iter().flat_map(|node| interacting_chains_at(graph, node)) {
                let name = graph.name(end);
                if self.chain_regions[name.index()].replace(region).is_none() {
                    chains.push(name);
                }
            }
        }
        self.entries.push(RegionEntry { chains, nimber: None });
        self.unsolved.push(region);
    }
}
