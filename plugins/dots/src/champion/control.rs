//! The fight for control: making the opponent open the first long chain.

use super::exact::odds_of_reply;
use super::nim_position::NimPosition;
use super::nimstring::{Nimber, Nimstring};
use super::ranking::Ranking;
use super::regions::Regions;
use crate::solver::graph::{ChainGraph, LONG, Port};
use crate::solver::sets::Chain;

/// With fewer squares, sacrifices weigh as much as control, and Nimstring misleads.
const FEWEST_SQUARES: usize = 13;
/// A *trap* is a gift that loses control, but that few replies refute. It is sought among at most so many chains.
const TRAP_CHAINS: usize = 48;
/// A trap that gives away a square must cut the opponent's chance of escape by so many thousandths.
const RISK_OF_A_SQUARE: i32 = 70;

/// Whether so few safe lines are left that the regions may be small enough to solve. A large board starts sooner,
/// since its last safe lines lie far apart and leave little choice.
pub(super) fn is_near(graph: &ChainGraph) -> bool {
    let totals = graph.totals();
    let is_open = totals.short_chains() > 0 && totals.squares >= FEWEST_SQUARES;
    let few_safe_lines = totals.chains[0] <= 60 + totals.squares / 256;
    is_open && few_safe_lines
}

/// About how many nodes [`ControlSearch::is_won`] needs. The exponents are fitted to games on 5 to 12 dots.
pub(super) fn forecast(graph: &ChainGraph, regions: &Regions) -> f64 {
    let largest = regions.unsolved().first().map_or(&[][..], |&region| regions.chains(region));
    let exponent_by_length = [0.6, 0.44, 0.2];
    let exponent: f64 = largest.iter().map(|&chain| exponent_by_length[usize::from(graph.length(chain))]).sum();
    exponent.exp2()
}

/// Searches for a gift that wins control. Every method gives `None` if it runs out of nodes.
pub(super) struct ControlSearch<'a> {
    pub(super) graph: &'a ChainGraph,
    pub(super) ranking: &'a Ranking,
    pub(super) regions: &'a mut Regions,
    pub(super) nimstring: Nimstring<'a>,
}

impl ControlSearch<'_> {
    /// The best-ranked gift that wins control; or, if none does, the one most likely to draw a mistake.
    pub(super) fn best_gift(&mut self) -> Option<Port> {
        let is_won = self.is_won()?;
        self.nimstring.nodes.extend();
        let graph = self.graph;
        let ranking = self.ranking;
        let mut gifts = ranking.chains().take_while(|&gift| graph.length(gift) < LONG);
        if is_won { gifts.find(|&gift| self.wins(gift) == Some(true)) } else { self.trap(gifts) }
    }

    /// Whether the mover can take control. Leaves at most the largest region unsolved.
    pub(super) fn is_won(&mut self) -> Option<bool> {
        while let [_, .., smallest] = *self.regions.unsolved() {
            let position = NimPosition::of(self.graph, self.regions.chains(smallest))?;
            let nimber = self.nimstring.value(&position)?;
            self.regions.solve_smallest(nimber);
        }
        Some(!self.unsolved_equals(self.regions.solved_sum())?)
    }

    fn unsolved_equals(&mut self, nimber: Nimber) -> Option<bool> {
        let Some(&region) = self.regions.unsolved().first() else { return Some(nimber == 0) };
        self.nimstring.equals(&NimPosition::of(self.graph, self.regions.chains(region))?, nimber)
    }

    fn wins(&mut self, gift: Port) -> Option<bool> {
        let region = self.regions.region_of(gift)?;
        let chains = self.regions.chains(region);
        let rest = NimPosition::of(self.graph, chains)?.without(number(chains, gift)?);
        let Some(before) = self.regions.nimber(region) else {
            return self.nimstring.equals(&rest, self.regions.solved_sum());
        };
        let after = self.nimstring.value(&rest)?;
        self.unsolved_equals(self.regions.solved_sum() ^ before ^ after)
    }

    /// The gift that the fewest replies refute, when the regions sum to 0.
    fn trap(&mut self, gifts: impl Iterator<Item = Port>) -> Option<Port> {
        let gifts: Vec<Port> = gifts.take(TRAP_CHAINS).collect();
        // The unsolved region goes first, where its junctions keep the numbers under which the table knows them.
        let regions_of_gifts = gifts.iter().filter_map(|&gift| self.regions.region_of(gift));
        let regions_involved = self.regions.unsolved().iter().copied().chain(regions_of_gifts);
        let mut chains = Vec::new();
        let mut nimber = 0;
        for region in regions_involved {
            let members = self.regions.chains(region);
            if !chains.contains(&members[0]) && chains.len() + members.len() <= TRAP_CHAINS {
                chains.extend(members);
                nimber ^= self.regions.nimber(region).unwrap_or(self.regions.solved_sum());
            }
        }
        let position = NimPosition::of(self.graph, &chains)?;
        let mut least_risk = i32::MAX;
        let mut best = None;
        for (gift, chain) in gifts.into_iter().filter_map(|gift| Some((gift, number(&chains, gift)?))) {
            let price = RISK_OF_A_SQUARE * i32::from(position.length(chain));
            let Some(risk) = self.risk(&position.without(chain), nimber, least_risk - price) else { break };
            if price + risk < least_risk {
                least_risk = price + risk;
                best = Some(gift);
            }
        }
        best
    }

    /// The chance in thousandths that a hasty reply restores the `nimber`. Stops counting at `enough`.
    fn risk(&mut self, position: &NimPosition, nimber: Nimber, enough: i32) -> Option<i32> {
        let odds = |reply: Chain| odds_of_reply(position.length(reply).into());
        let total: i32 = position.live().map(odds).sum();
        let mut risk = if total == 0 { 1000 } else { 0 };
        for reply in position.live() {
            self.nimstring.nodes.spend();
            self.nimstring.nodes.check()?;
            if risk >= enough {
                break;
            }
            if self.nimstring.equals(&position.without(reply), nimber)? {
                risk += 1000 * odds(reply) / total;
            }
        }
        Some(risk)
    }
}

/// The number that a chain has in the position that is built from `chains`.
fn number(chains: &[Port], chain: Port) -> Option<Chain> {
    chains.iter().position(|&other| other == chain).map(|place| Chain(place as u8))
}
