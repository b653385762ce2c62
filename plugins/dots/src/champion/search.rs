//! The exact search: alpha-beta with null windows over every gift, sacrifices of long chains included.
//!
//! A *value* is the mover's margin on the squares that are left. It depends on neither the score nor the seat.

use super::budget::NodeAllowance;
use super::endings::{assured_margin, decline_cost, isolated_margin};
use super::graph::LONG;
use super::position::Position;
use super::queue::MoveQueue;
use super::sets::{Chain, ChainSet, MAX_CHAINS};
use super::table::TranspositionTable;

/// Gifts are tried in order of these costs, less a history score of at most this size.
const CHAIN_LEFT_COST: i32 = 512;
const SQUARE_GIVEN_COST: i32 = 200;
const MOST_HISTORY: i32 = 1024;

/// What is known of a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    least: i16,
    most: i16,
}

/// A search tests whether a value reaches a *goal*. It answers with a bound on the value: a lower one if the value
/// reaches the goal, and otherwise an upper one. Every method gives `None` if it runs out of nodes.
pub(super) struct Search<'a> {
    table: &'a mut TranspositionTable<Bounds>,
    nodes: &'a mut NodeAllowance,
    /// How well each chain has served lately, for the player with a goal above 0 and for the other.
    history: [[i32; MAX_CHAINS]; 2],
}

impl<'a> Search<'a> {
    pub(super) fn new(table: &'a mut TranspositionTable<Bounds>, nodes: &'a mut NodeAllowance) -> Self {
        Self { table, nodes, history: [[0; MAX_CHAINS]; 2] }
    }

    #[inline]
    pub(super) fn bound(&mut self, position: &Position, goal: i32) -> Option<i32> {
        let (least, mut most) = self.known_bounds(position);
        if least >= goal {
            return Some(least);
        }
        // Only long chains are left. If the table has an upper bound already, the formulas below have been tried.
        if most == position.squares() && position.short().is_empty() {
            if position.junctions() == 0 {
                return Some(-isolated_margin(position));
            }
            if goal > 0 {
                most = -(position.squares() % 2);
            } else {
                let (margin, is_exact) = assured_margin(position);
                if is_exact {
                    return Some(-margin);
                }
                most = -margin;
            }
        }
        if most < goal {
            return Some(most);
        }
        self.nodes.check()?;
        let bound = self.try_gifts(position, goal)?;
        let least = if bound >= goal { bound } else { least };
        let most = if bound >= goal { most } else { bound };
        self.table.set(position.hash(), Bounds { least: least as i16, most: most as i16 });
        Some(bound)
    }

    #[inline]
    fn known_bounds(&self, position: &Position) -> (i32, i32) {
        let known = self.table.get(position.hash());
        known.map_or((-position.squares(), position.squares()), |known| (known.least.into(), known.most.into()))
    }

    fn try_gifts(&mut self, position: &Position, goal: i32) -> Option<i32> {
        let mut best = -position.squares();
        let side = usize::from(goal > 0);
        let mut queue = MoveQueue::new();
        // The table may settle the matter for any gift, so ask it about them all before searching one.
        for gift in position.short() {
            let child = self.after(position, gift);
            let length = position.length(gift);
            let (least, most) = self.known_bounds(&child);
            if -length - most >= goal {
                return Some(-length - most);
            } else if -length - least < goal {
                best = best.max(-length - least);
            } else {
                let cost = CHAIN_LEFT_COST * child.short().size() as i32 + SQUARE_GIVEN_COST * length;
                queue.push(cost - self.history[side][gift.index()], gift, ());
            }
        }
        queue.sort();
        let weight = (position.short().size() as i32).pow(2).min(256);
        for (gift, ()) in queue.gifts() {
            best = best.max(self.bound_after_gift(position, gift, goal)?);
            if best >= goal {
                for (tried, ()) in queue.gifts().take_while(|&(tried, ())| tried != gift) {
                    self.rate(side, tried, -MOST_HISTORY, weight);
                }
                self.rate(side, gift, MOST_HISTORY, weight);
                return Some(best);
            }
        }
        if goal > 0 && !position.long().is_empty() {
            // Opening a long chain never gains.
            return Some(best.max(-(position.squares() % 2)));
        }
        for gift in long_gifts(position) {
            best = best.max(self.bound_after_gift(position, gift, goal)?);
            if best >= goal {
                break;
            }
        }
        Some(best)
    }

    /// Moves a gift's history score towards the target. A larger position has more `weight`, and moves it further.
    fn rate(&mut self, side: usize, gift: Chain, target: i32, weight: i32) {
        let score = &mut self.history[side][gift.index()];
        *score += (target - *score) * weight / 2048;
    }

    pub(super) fn bound_after_gift(&mut self, position: &Position, gift: Chain, goal: i32) -> Option<i32> {
        let length = position.length(gift);
        let decline_cost = decline_cost(position, gift);
        let can_decline = length >= LONG.into();
        // Taking all and declining give the receiver `length - decline_cost` on average, and it has the better of them.
        let ceiling = decline_cost - length - (position.squares() - length) % 2;
        if can_decline && ceiling < goal {
            return Some(ceiling);
        }
        let child = self.after(position, gift);
        let kept = length - 2 * decline_cost;
        let if_declined = if can_decline { self.bound(&child, goal + kept)? - kept } else { i32::MAX };
        if if_declined < goal {
            return Some(if_declined);
        }
        Some(if_declined.min(-length - self.bound(&child, 1 - goal - length)?))
    }

    #[inline]
    pub(super) fn after(&mut self, position: &Position, chain: Chain) -> Position {
        self.nodes.spend();
        let mut child = position.clone();
        child.cut(chain);
        child.remove_equal_pairs();
        child
    }
}

/// The long chains and loops worth opening. Of those that touch no junction, the shortest of a kind is the best.
fn long_gifts(position: &Position) -> impl Iterator<Item = Chain> {
    let shortest = |set: ChainSet| set.min_by_key(|&chain| position.length(chain));
    let isolated = position.long() & position.isolated();
    let attached = (position.long() - isolated).filter(|&chain| !position.returns_to_its_fork(chain));
    shortest(position.loops()).into_iter().chain(shortest(isolated - position.loops())).chain(attached)
}
