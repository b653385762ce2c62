//! Chooses a move by exact search.

use super::budget::NodeAllowance;
use crate::solver::Bounds;
use crate::solver::graph::{ChainGraph, LONG, Node, Port};
use crate::solver::position::Position;
use crate::solver::search::Search;
use crate::solver::sets::Chain;
use crate::solver::table::TranspositionTable;
use crate::solver::workspace::Workspace;

/// The workspace of a search on one thread, which stops when its nodes run out.
pub(super) struct SingleThread<'a> {
    pub(super) table: &'a mut TranspositionTable<Bounds>,
    pub(super) nodes: &'a mut NodeAllowance,
}

impl Workspace for SingleThread<'_> {
    #[inline]
    fn spend(&mut self) {
        self.nodes.spend();
    }

    #[inline]
    fn check(&mut self) -> Option<()> {
        self.nodes.check()
    }

    #[inline]
    fn get(&self, hash: u64) -> Option<Bounds> {
        self.table.get(hash)
    }

    #[inline]
    fn set(&mut self, hash: u64, bounds: Bounds) {
        self.table.set(hash, bounds);
    }
}

/// About how many nodes [`best_gift`] needs. The exponents are fitted to games on 5 to 12 dots.
pub(super) fn forecast(graph: &ChainGraph, chains: &[Port]) -> f64 {
    let is_outside = |end: Port| graph.node(end) == Node::OUTSIDE;
    let is_isolated = |&&end: &&Port| graph.is_loop(end) || (is_outside(end) && is_outside(graph.far(end)));
    let isolated = chains.iter().filter(is_isolated).count();
    (0.7 + 0.75 * (chains.len() - isolated) as f64 + 0.55 * isolated.min(8) as f64).exp2()
}

/// The best gift, or if the nodes run out the best that is proved not to lose. Of equal gifts it picks the one
/// that is easiest to answer wrongly, and then the lowest number.
pub(super) fn best_gift(search: &mut Search<SingleThread>, position: &Position) -> Option<Chain> {
    let mut least = -position.squares() - 1;
    let mut most = position.squares();
    let mut best = None;
    let mut goal = 1;
    while least < most {
        let Some((gift, bound)) = first_to_reach(search, position, goal) else { return best.filter(|_| least >= 0) };
        if gift.is_some() {
            least = bound;
            best = gift;
            goal = bound + 1;
        } else {
            most = bound;
            goal = bound;
        }
    }
    trickiest_gift(search, position, least).or(best)
}

/// Of the short gifts that keep the position's `value`, the first whose replies lose most. If the nodes run out, it
/// chooses among those that it has seen.
fn trickiest_gift(search: &mut Search<SingleThread>, position: &Position, value: i32) -> Option<Chain> {
    let mut trickiest = None;
    let mut most_loss = i32::MIN;
    for gift in position.short() {
        let Some(bound) = search.bound_after_gift(position, gift, value) else { break };
        if bound < value {
            continue;
        }
        let Some(loss) = expected_loss(search, position, gift, value) else { break };
        if loss > most_loss {
            most_loss = loss;
            trickiest = Some(gift);
        }
    }
    trickiest
}

/// The first gift that reaches the goal, with a lower bound on its value; or else no gift, and an upper bound on them
/// all.
fn first_to_reach(search: &mut Search<SingleThread>, position: &Position, goal: i32) -> Option<(Option<Chain>, i32)> {
    let mut best = -position.squares();
    for gift in position.live().filter(|&chain| !position.returns_to_its_fork(chain)) {
        let bound = search.bound_after_gift(position, gift, goal)?;
        if bound >= goal {
            return Some((Some(gift), bound));
        }
        best = best.max(bound);
    }
    Some((None, best))
}

/// What the opponent loses by a hasty reply to a short gift that keeps the position's `value`, in hundredths of a
/// square.
fn expected_loss(search: &mut Search<SingleThread>, position: &Position, gift: Chain, value: i32) -> Option<i32> {
    let child = search.after(position, gift);
    let due = -position.length(gift) - value;
    let mut lost = 0;
    let mut total = 0;
    for reply in child.short() {
        let odds = odds_of_reply(child.length(reply) as u16);
        lost += odds * (due - search.bound_after_gift(&child, reply, due)?).max(0);
        total += odds;
    }
    Some(100 * lost / total.max(1))
}

/// How likely a player who cannot see the end is to give away a short chain: each square halves the odds.
pub(super) fn odds_of_reply(length: u16) -> i32 {
    1 << (LONG - length)
}
