//! The exact search: alpha-beta with null windows over every gift, sacrifices of long chains included.

use super::bounds::Bounds;
use super::endings::{assured_margin, decline_cost, isolated_margin};
use super::graph::LONG;
use super::position::{Outline, Position};
use super::queue::MoveQueue;
use super::sets::{Chain, ChainSet, MAX_CHAINS};
use super::workspace::Workspace;

/// Gifts are tried in order of cost: so much for each short chain that is left, and for each square that is given.
const CHAIN_LEFT_COST: i32 = 512;
const SQUARE_GIVEN_COST: i32 = 200;
/// A gift's history score is taken off its cost, and is at most this large.
const MOST_HISTORY: i32 = 1024;

/// A search tests whether a value reaches a *goal*. It answers with a bound on the value: a lower one if the value
/// reaches the goal, and otherwise an upper one. Every method gives `None` if its workspace says to stop.
pub(crate) struct Search<W> {
    pub(crate) workspace: W,
    /// How well each chain has served lately, for the player with a goal above 0 and for the other.
    history: [[i32; MAX_CHAINS]; 2],
}

impl<W: Workspace> Search<W> {
    pub(crate) fn new(workspace: W) -> Self {
        Self { workspace, history: [[0; MAX_CHAINS]; 2] }
    }

    #[inline]
    pub(crate) fn bound(&mut self, position: &Position, goal: i32) -> Option<i32> {
        let mut known = self.known_bounds(position);
        if i32::from(known.least) >= goal {
            return Some(known.least.into());
        }
        // Only long chains are left. If the table has an upper bound already, the formulas below have been tried.
        if i32::from(known.most) == position.squares() && position.short().is_empty() {
            if position.junctions() == 0 {
                return Some(-isolated_margin(position));
            }
            let (margin, is_exact) = if goal > 0 { (position.squares() % 2, false) } else { assured_margin(position) };
            if is_exact {
                return Some(-margin);
            }
            known.most = -margin as i16;
        }
        if i32::from(known.most) < goal {
            return Some(known.most.into());
        }
        self.expand(position, known, goal)
    }

    fn expand(&mut self, position: &Position, mut known: Bounds, goal: i32) -> Option<i32> {
        let key = self.workspace.shared_key(position);
        if let Some(shared) = key.and_then(|key| self.workspace.get_shared(key)) {
            known = known.and(shared);
            if let Some(bound) = known.answer(goal) {
                self.workspace.set(position.hash(), known);
                return Some(bound);
            }
        }
        self.workspace.check()?;
        let bound = self.try_gifts(position, goal)?;
        known = known.with(bound, goal);
        self.workspace.set(position.hash(), known);
        if let Some(key) = key {
            self.workspace.set_shared(key, position, known);
        }
        Some(bound)
    }

    #[inline]
    fn known_bounds(&self, position: &Position) -> Bounds {
        self.workspace.get(position.hash()).unwrap_or(Bounds::of_squares(position.squares()))
    }

    fn shared_bounds(&self, position: &Position) -> Option<Bounds> {
        self.workspace.get_shared(self.workspace.shared_key(position)?)
    }

    fn try_gifts(&mut self, position: &Position, goal: i32) -> Option<i32> {
        let mut best = -position.squares();
        let side = usize::from(goal > 0);
        let mut queue = MoveQueue::new();
        // The table may settle the matter for any gift, so ask it about them all before searching one.
        let mut children = [Outline::default(); MAX_CHAINS];
        let count = position.short().size() as usize;
        for (child, gift) in children.iter_mut().zip(position.short()) {
            *child = position.outline_after(gift, count as i32);
        }
        self.workspace.prepare(&children[..count]);
        for (child, gift) in children.iter().zip(position.short()) {
            self.workspace.spend();
            let length = position.length(gift);
            let known = self.workspace.get(child.hash).unwrap_or(Bounds::of_squares(child.squares));
            let least = -length - i32::from(known.most);
            let most = -length - i32::from(known.least);
            if least >= goal {
                return Some(least);
            } else if most < goal {
                best = best.max(most);
            } else {
                let cost = CHAIN_LEFT_COST * child.short_chains + SQUARE_GIVEN_COST * length;
                queue.push(cost - self.history[side][gift.index()], gift, ());
            }
        }
        queue.sort();
        if self.workspace.divides(position) {
            best = best.max(self.try_in_team(position, &queue, goal)?);
        } else {
            for (gift, ()) in queue.gifts() {
                best = best.max(self.bound_after_gift(position, gift, goal)?);
                if best >= goal {
                    self.reward(position, &queue, gift, goal);
                    break;
                }
            }
        }
        if best >= goal {
            return Some(best);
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

    /// Tries short gifts beside other threads. All of them help with the first gift, which often settles the matter.
    /// After that, each takes a gift that nobody has, and helps the others only when there is none.
    fn try_in_team(&mut self, position: &Position, queue: &MoveQueue<()>, goal: i32) -> Option<i32> {
        let mut untried: Vec<_> = queue.gifts().map(|(gift, ())| (gift, self.after(position, gift).hash())).collect();
        let mut best = -position.squares();
        let mut prefers_busy = true;
        while !untried.is_empty() {
            let wanted = untried.iter().position(|&(_, hash)| self.workspace.is_busy(hash) == prefers_busy);
            let (gift, hash) = untried.remove(wanted.unwrap_or(0));
            prefers_busy = false;
            self.workspace.set_busy(hash, true);
            let bound = self.bound_after_gift(position, gift, goal);
            self.workspace.set_busy(hash, false);
            best = best.max(bound?);
            if best >= goal {
                self.reward(position, queue, gift, goal);
                break;
            }
            // Another thread may have found a gift that reaches the goal.
            if let Some(shared) = self.shared_bounds(position).filter(|shared| i32::from(shared.least) >= goal) {
                return Some(shared.least.into());
            }
        }
        Some(best)
    }

    /// Raises the history score of a gift that reached the goal, and lowers those of the gifts before it.
    #[inline]
    fn reward(&mut self, position: &Position, queue: &MoveQueue<()>, gift: Chain, goal: i32) {
        let side = usize::from(goal > 0);
        let weight = (position.short().size() as i32).pow(2).min(256);
        for (tried, ()) in queue.gifts().take_while(|&(tried, ())| tried != gift) {
            self.rate(side, tried, -MOST_HISTORY, weight);
        }
        self.rate(side, gift, MOST_HISTORY, weight);
    }

    /// Moves a gift's history score towards the target. A larger position has more `weight`, and moves it further.
    fn rate(&mut self, side: usize, gift: Chain, target: i32, weight: i32) {
        let score = &mut self.history[side][gift.index()];
        *score += (target - *score) * weight / 2048;
    }

    pub(crate) fn bound_after_gift(&mut self, position: &Position, gift: Chain, goal: i32) -> Option<i32> {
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
        let if_taken = -length - self.bound(&child, 1 - goal - length)?;
        Some(if_declined.min(if_taken))
    }

    #[inline]
    pub(crate) fn after(&mut self, position: &Position, chain: Chain) -> Position {
        self.workspace.spend();
        position.after(chain)
    }
}

/// The long chains and loops worth opening. Of those that touch no junction, the shortest of a kind is the best.
fn long_gifts(position: &Position) -> impl Iterator<Item = Chain> {
    let shortest = |set: ChainSet| set.min_by_key(|&chain| position.length(chain));
    let isolated = position.long() & position.isolated();
    let attached = (position.long() - isolated).filter(|&chain| !position.returns_to_its_fork(chain));
    shortest(position.loops()).into_iter().chain(shortest(isolated - position.loops())).chain(attached)
}
