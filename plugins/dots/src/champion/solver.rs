//! Chooses a move by exact search.

use super::network::{LONG, Network, Node, Port};
use super::position::Position;
use super::search::Search;
use super::sets::Chain;

/// About how many nodes [`best_gift`] needs. The exponents are fitted to games on 5 to 12 dots.
pub(super) fn forecast(network: &Network, chains: &[Port]) -> f64 {
    let is_outside = |end: Port| network.node(end) == Node::OUTSIDE;
    let is_loose = |&&end: &&Port| network.is_loop(end) || (is_outside(end) && is_outside(network.far(end)));
    let loose = chains.iter().filter(is_loose).count();
    (0.7 + 0.75 * (chains.len() - loose) as f64 + 0.55 * loose.min(8) as f64).exp2()
}

/// The best gift, or if the nodes run out the best that is proved not to lose. Of equal gifts it picks the one
/// that is easiest to answer wrongly, and then the lowest number.
pub(super) fn best_gift(search: &mut Search, position: &Position) -> Option<Chain> {
    let mut least = -position.squares() - 1;
    let mut most = position.squares();
    let mut best = None;
    let mut goal = 1;
    while least < most {
        let Some((gift, verdict)) = first_to_reach(search, position, goal) else { return best.filter(|_| least >= 0) };
        if gift.is_some() {
            least = verdict;
            best = gift;
            goal = verdict + 1;
        } else {
            most = verdict;
            goal = verdict;
        }
    }
    let equals = position.short().map_while(|gift| Some((gift, slips(search, position, gift, least)?)));
    let trickiest = equals.filter_map(|(gift, slips)| Some((gift, slips?))).min_by_key(|&(_, slips)| -slips);
    trickiest.map(|(gift, _)| gift).or(best)
}

/// The first gift that reaches the goal, with its verdict; or else the verdict on them all.
fn first_to_reach(search: &mut Search, position: &Position, goal: i32) -> Option<(Option<Chain>, i32)> {
    let mut best = -position.squares();
    for gift in position.live().filter(|&chain| !position.is_noose(chain)) {
        let verdict = search.verdict_on_gift(position, gift, goal)?;
        if verdict >= goal {
            return Some((Some(gift), verdict));
        }
        best = best.max(verdict);
    }
    Some((None, best))
}

/// What the opponent loses by a hasty reply to a short gift, in hundredths of a square. The inner option is `None` if
/// the gift does not keep the position's `value`.
fn slips(search: &mut Search, position: &Position, gift: Chain, value: i32) -> Option<Option<i32>> {
    if search.verdict_on_gift(position, gift, value)? < value {
        return Some(None);
    }
    let child = search.after(position, gift);
    let due = -position.length(gift) - value;
    let mut lost = 0;
    let mut total = 0;
    for reply in child.short() {
        let odds = odds_of_reply(child.length(reply) as u16);
        lost += odds * (due - search.verdict_on_gift(&child, reply, due)?).max(0);
        total += odds;
    }
    Some(Some(100 * lost / total.max(1)))
}

/// How likely a player who cannot see the end is to give away a short chain: each square halves the odds.
pub(super) fn odds_of_reply(length: u16) -> i32 {
    1 << (LONG - length)
}
