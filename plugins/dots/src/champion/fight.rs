//! The fight for control: making the opponent open the first long chain.

use super::agenda::Agenda;
use super::network::{LONG, Network, Port};
use super::nimstring::{Nimber, Nimstring};
use super::regions::Regions;
use super::sets::Chain;
use super::solver::odds_of_reply;
use super::tangle::Tangle;

/// With fewer squares, sacrifices weigh as much as control, and Nimstring misleads.
const FEWEST_SQUARES: usize = 13;
/// A trap is laid among at most so many chains.
const TRAP_CHAINS: usize = 48;
/// A trap that gives away a square must cut the opponent's chance of escape by so many thousandths.
const RISK_OF_A_SQUARE: i32 = 70;

/// Whether so few safe lines are left that the regions may be small enough to solve. A large board starts sooner,
/// since its last safe lines lie far apart and leave little choice.
pub(super) fn is_near(network: &Network) -> bool {
    let census = network.census();
    let is_open = census.short_chains() > 0 && census.squares >= FEWEST_SQUARES;
    let few_safe_lines = census.chains[0] <= 60 + census.squares / 256;
    is_open && few_safe_lines
}

/// About how many nodes [`Fight::is_won`] needs. The exponents are fitted to games on 5 to 12 dots.
pub(super) fn forecast(network: &Network, regions: &Regions) -> f64 {
    let largest = regions.unsolved().first().map_or(&[][..], |&region| regions.chains(region));
    largest.iter().map(|&chain| [0.6, 0.44, 0.2][usize::from(network.length(chain))]).sum::<f64>().exp2()
}

/// Every method gives `None` if it runs out of nodes.
pub(super) struct Fight<'a> {
    pub(super) network: &'a Network,
    pub(super) agenda: &'a Agenda,
    pub(super) regions: &'a mut Regions,
    pub(super) nimstring: Nimstring<'a>,
}

impl Fight<'_> {
    /// The first gift on the agenda that wins control; or, if none does, the one most likely to draw a mistake.
    pub(super) fn best_gift(&mut self) -> Option<Port> {
        let is_won = self.is_won()?;
        self.nimstring.nodes.extend();
        let network = self.network;
        let agenda = self.agenda;
        let mut gifts = agenda.chains().take_while(|&gift| network.length(gift) < LONG);
        if is_won { gifts.find(|&gift| self.wins(gift) == Some(true)) } else { self.trap(gifts) }
    }

    /// Whether the mover can take control. Leaves at most the largest region unsolved.
    pub(super) fn is_won(&mut self) -> Option<bool> {
        while let [_, .., smallest] = *self.regions.unsolved() {
            let nimber = self.nimstring.value(&Tangle::of(self.network, self.regions.chains(smallest))?)?;
            self.regions.solve_smallest(nimber);
        }
        Some(!self.unsolved_equals(self.regions.solved_sum())?)
    }

    fn unsolved_equals(&mut self, nimber: Nimber) -> Option<bool> {
        let Some(&region) = self.regions.unsolved().first() else { return Some(nimber == 0) };
        self.nimstring.equals(&Tangle::of(self.network, self.regions.chains(region))?, nimber)
    }

    fn wins(&mut self, gift: Port) -> Option<bool> {
        let region = self.regions.home(gift)?;
        let chains = self.regions.chains(region);
        let rest = Tangle::of(self.network, chains)?.without(number(chains, gift)?);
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
        let homes =
            self.regions.unsolved().iter().copied().chain(gifts.iter().filter_map(|&gift| self.regions.home(gift)));
        let mut chains = Vec::new();
        let mut nimber = 0;
        for region in homes {
            let members = self.regions.chains(region);
            if !chains.contains(&members[0]) && chains.len() + members.len() <= TRAP_CHAINS {
                chains.extend(members);
                nimber ^= self.regions.nimber(region).unwrap_or(self.regions.solved_sum());
            }
        }
        let tangle = Tangle::of(self.network, &chains)?;
        let mut least_risk = i32::MAX;
        let mut best = None;
        for (gift, chain) in gifts.into_iter().filter_map(|gift| Some((gift, number(&chains, gift)?))) {
            let price = RISK_OF_A_SQUARE * i32::from(tangle.length(chain));
            let Some(risk) = self.risk(&tangle.without(chain), nimber, least_risk - price) else { break };
            if price + risk < least_risk {
                least_risk = price + risk;
                best = Some(gift);
            }
        }
        best
    }

    /// The chance in thousandths that a hasty reply restores the `nimber`. Stops counting at `enough`.
    fn risk(&mut self, tangle: &Tangle, nimber: Nimber, enough: i32) -> Option<i32> {
        let odds = |reply: Chain| odds_of_reply(tangle.length(reply).into());
        let total: i32 = tangle.live().map(odds).sum();
        let mut risk = if total == 0 { 1000 } else { 0 };
        for reply in tangle.live() {
            self.nimstring.nodes.spend();
            self.nimstring.nodes.check()?;
            if risk >= enough {
                break;
            } else if self.nimstring.equals(&tangle.without(reply), nimber)? {
                risk += 1000 * odds(reply) / total;
            }
        }
        Some(risk)
    }
}

/// A chain's number in the tangle of these chains.
fn number(chains: &[Port], chain: Port) -> Option<Chain> {
    chains.iter().position(|&other| other == chain).map(|place| Chain(place as u8))
}
