//! Sums over every way in which the ships can account for the unnamed hits.
//!
//! An *explanation* gives each such hit to exactly one ship. Take the first hit that has no ship, and try each ship
//! that is left over it. What can follow depends only on the hits and ships that remain, so the explanations are the
//! paths of a small graph, and one pass in each direction sums over all of them. Ships may overlap here in cells that
//! have not been shot.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Sea, Ship};

use super::attribution::Shares;
use super::{Belief, Case};

/// The most steps to try in building a graph. The classic fleet seldom needs a tenth of them.
const MOST_STEPS: usize = 30_000;

/// A set of unnamed hits, a bit each.
type Hits = u64;

/// The placements of one ship that cover the same hits.
#[derive(Clone, Copy, Debug)]
struct Group {
    hits: Hits,
    ship: Ship,
    weight: f64,
    /// The weight of the explanations that use the group, for each unit of its own weight.
    support: f64,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    from: usize,
    to: usize,
    group: usize,
}

/// What the graph needs to know of one ship.
#[derive(Clone, Debug, Default)]
struct ShipEntry {
    length: u32,
    /// The twins that must be used before this ship, so that each explanation has one path.
    earlier_twins: u16,
    /// How many explanations that path stands for.
    multiplicity: f64,
    /// The group of each of its wounded placements.
    groups: Vec<usize>,
}

/// Working space that is filled anew for each shot. Its sets of ships have a bit for each.
#[derive(Clone, Debug, Default)]
pub(super) struct Explanations {
    ship_entries: [ShipEntry; MAX_SHIPS],
    /// The ships that must lie over a hit.
    surely_hit: u16,
    bit_by_cell: Vec<Hits>,
    groups: Vec<Group>,
    groups_by_first_hit: Vec<Vec<usize>>,
    /// The node for the hits and ships that remain, or `None` if those cannot be matched. Node 0 is the start.
    nodes: HashMap<(Hits, u16), Option<usize>, BuildHasherDefault<MultiplyingHasher>>,
    /// Each edge comes after all that leave the node which it leads to.
    edges: Vec<Edge>,
    /// The nodes at which no hit remains, each with the ships that are then unfound.
    ends: Vec<(usize, u16)>,
    steps: usize,
    /// For each node, the weight of the paths that lead to it, and of those that lead on from it.
    before: Vec<f64>,
    after: Vec<f64>,
}

impl Explanations {
    /// Builds the graph, and tells whether it is small enough to be whole.
    pub(super) fn build(&mut self, belief: &Belief, sea: &Sea, hits: &[Cell]) -> bool {
        let Some(spare_bits) = Hits::BITS.checked_sub(hits.len() as u32) else { return false };
        self.bit_by_cell.clear();
        self.bit_by_cell.resize(sea.rules().cell_count(), 0);
        hits.iter().zip(0..).for_each(|(hit, bit)| self.bit_by_cell[hit.index()] = 1 << bit);
        self.groups.clear();
        self.groups_by_first_hit.resize_with(Hits::BITS as usize, Vec::new);
        self.groups_by_first_hit[..hits.len()].iter_mut().for_each(Vec::clear);
        self.ship_entries.iter_mut().for_each(|entry| entry.groups.clear());
        self.surely_hit = 0;
        let mut ships = 0;
        let mut room = 0;
        for ship in belief.unsettled(sea) {
            self.add_ship(belief, sea, ship);
            ships |= 1 << ship.0;
            room += self.ship_entries[ship.index()].length;
        }
        self.nodes.clear();
        self.edges.clear();
        self.ends.clear();
        self.steps = 0;
        let all_hits = Hits::MAX.unbounded_shr(spare_bits);
        let start = self.visit(all_hits, ships, room);
        start.is_some() && self.steps <= MOST_STEPS
    }

    fn add_ship(&mut self, belief: &Belief, sea: &Sea, ship: Ship) {
        let entry = &mut self.ship_entries[ship.index()];
        let twins = belief.twins(sea, ship);
        entry.length = sea.rules().length(ship) as u32;
        entry.earlier_twins = twins & ((1 << ship.0) - 1);
        entry.multiplicity = (twins >> ship.0).count_ones().into();
        self.surely_hit |= u16::from(belief.placements(Case::unfound(ship)).is_empty()) << ship.0;
        let first_group = self.groups.len();
        for possible in belief.placements(Case::wounded(ship)) {
            let hits = possible.placement.cells().fold(0, |hits, cell| hits | self.bit_by_cell[cell.index()]);
            let listed = &mut self.groups_by_first_hit[hits.trailing_zeros() as usize];
            let mut own = listed.iter().rev().copied().take_while(|&group| group >= first_group);
            let group = own.find(|&group| self.groups[group].hits == hits).unwrap_or_else(|| {
                listed.push(self.groups.len());
                self.groups.push(Group { hits, ship, weight: 0.0, support: 0.0 });
                self.groups.len() - 1
            });
            entry.groups.push(group);
        }
    }

    /// Finds or makes the node at which these hits and ships remain. `room` is the sum of the ships' lengths.
    fn visit(&mut self, hits: Hits, ships: u16, room: u32) -> Option<usize> {
        if hits.count_ones() > room || self.steps > MOST_STEPS {
            return None;
        }
        if let Some(&node) = self.nodes.get(&(hits, ships)) {
            return node;
        }
        let from = self.nodes.len();
        self.nodes.insert((hits, ships), None);
        let mut is_alive = false;
        if hits == 0 {
            is_alive = ships & self.surely_hit == 0;
            if is_alive {
                self.ends.push((from, ships));
            }
        } else {
            let first_hit = hits.trailing_zeros() as usize;
            for index in 0..self.groups_by_first_hit[first_hit].len() {
                let group = self.groups_by_first_hit[first_hit][index];
                let Group { hits: covered, ship, .. } = self.groups[group];
                let entry = &self.ship_entries[ship.index()];
                let bit = 1 << ship.0;
                let is_next = ships & (bit | entry.earlier_twins) == bit;
                if !is_next || covered & !hits != 0 {
                    continue;
                }
                self.steps += 1;
                if let Some(to) = self.visit(hits ^ covered, ships ^ bit, room - entry.length) {
                    self.edges.push(Edge { from, to, group });
                    is_alive = true;
                }
            }
        }
        if !is_alive {
            return None;
        }
        self.nodes.insert((hits, ships), Some(from));
        Some(from)
    }

    /// Turns the weights in `shares` into chances, and gives the weight of all explanations. If that is too small to
    /// divide by, it changes nothing and gives `None`.
    pub(super) fn weigh(&mut self, shares: &mut Shares) -> Option<f64> {
        for group in &mut self.groups {
            group.weight = 0.0;
            group.support = 0.0;
        }
        for (entry, weights) in self.ship_entries.iter().zip(&shares.wounded) {
            for (&group, &weight) in entry.groups.iter().zip(weights) {
                self.groups[group].weight += entry.multiplicity * f64::from(weight);
            }
        }
        for sums in [&mut self.before, &mut self.after] {
            sums.clear();
            sums.resize(self.nodes.len(), 0.0);
        }
        for &(node, ships) in &self.ends {
            self.after[node] = each(ships).map(|ship| f64::from(shares.unfound[ship])).product();
        }
        for edge in &self.edges {
            self.after[edge.from] += self.groups[edge.group].weight * self.after[edge.to];
        }
        let total = self.after[0];
        if !total.is_normal() {
            return None;
        }

        self.before[0] = 1.0 / total;
        for edge in self.edges.iter().rev() {
            let group = &mut self.groups[edge.group];
            self.before[edge.to] += self.before[edge.from] * group.weight;
            group.support += self.before[edge.from] * self.after[edge.to];
        }
        shares.unfound.fill(0.0);
        for &(node, ships) in &self.ends {
            each(ships).for_each(|ship| shares.unfound[ship] += (self.before[node] * self.after[node]) as f32);
        }
        for (entry, weights) in self.ship_entries.iter().zip(&mut shares.wounded) {
            for (&group, weight) in entry.groups.iter().zip(weights) {
                *weight = (entry.multiplicity * f64::from(*weight) * self.groups[group].support) as f32;
            }
        }
        Some(total)
    }
}

/// The numbers of the ships in a set.
fn each(ships: u16) -> impl Iterator<Item = usize> {
    (0..(u16::BITS - ships.leading_zeros()) as usize).filter(move |ship| ships >> ship & 1 != 0)
}

/// A hash that takes one multiplication a word. The standard one would take most of a graph's time.
#[derive(Default)]
struct MultiplyingHasher(u64);

impl Hasher for MultiplyingHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u16(&mut self, word: u16) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
