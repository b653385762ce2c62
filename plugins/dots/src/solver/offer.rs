//! The squares that the mover can take before it has to give a chain away.

use ringside_sdk::dots::{Board, Line, Square};

use super::bounds::Bounds;

/// The mover has only two choices that matter. It takes every square on offer, and moves in the *rest* of the board;
/// or it declines the last few, so that the opponent takes those and moves in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    pub(crate) squares: i32,
    /// The fewest squares that it can decline: 2 at the end of a chain, or else 4 between two open ends.
    pub(crate) decline_cost: Option<i32>,
}

impl Offer {
    /// What is on offer once `line` is drawn too, if one is given. The squares that it completes are not counted.
    pub(crate) fn on(board: &Board, line: Option<Line>) -> Self {
        let grid = board.grid();
        let mut free_sides: Vec<u8> = grid.squares().map(|square| 4 - board.sides_drawn(square)).collect();
        for square in line.into_iter().flat_map(|line| grid.beside(line)).flatten() {
            free_sides[square.index()] -= 1;
        }
        // For each square, the longest row of taken squares that leads to it. A taken square counts itself too.
        let mut rows = vec![0_u16; grid.square_count()];
        let mut is_taken = vec![false; grid.square_count()];
        let mut takeable: Vec<Square> = grid.squares().filter(|square| free_sides[square.index()] == 1).collect();
        let mut taken_with_last_side = Vec::new();
        let mut longest_row = 0;
        let mut squares = 0;
        while let Some(square) = takeable.pop() {
            let is_free = |side: &Line| {
                Some(*side) != line && grid.across(*side, square).is_none_or(|other| !is_taken[other.index()])
            };
            let last_side = board.free_sides(square).find(is_free);
            is_taken[square.index()] = true;
            squares += 1;
            rows[square.index()] += 1;
            // With no side left, it was completed together with its neighbour.
            let Some(last_side) = last_side else { continue };
            let row = rows[square.index()];
            let next = grid.across(last_side, square);
            taken_with_last_side.push((row, next));
            if let Some(next) = next {
                longest_row = longest_row.max(row + 1 + rows[next.index()]);
                rows[next.index()] = rows[next.index()].max(row);
                free_sides[next.index()] -= 1;
                if free_sides[next.index()] == 1 {
                    takeable.push(next);
                }
            }
        }
        let is_in_rest = |next: Option<Square>| next.is_none_or(|next| !is_taken[next.index()]);
        let can_decline_two = taken_with_last_side.iter().any(|&(row, next)| row >= 2 && is_in_rest(next));
        let decline_cost = if can_decline_two { Some(2) } else { (longest_row >= 4).then_some(4) };
        Self { squares, decline_cost }
    }

    /// The position's value, from that of its rest.
    pub(crate) fn value(self, rest: Bounds) -> Bounds {
        let least = i32::from(rest.least);
        let most = i32::from(rest.most);
        let Some(cost) = self.decline_cost else { return Bounds::new(self.squares + least, self.squares + most) };
        let kept = self.squares - 2 * cost;
        // The better of the two choices is at least their mean, and has the parity of all the squares.
        let mean = self.squares - cost + least.rem_euclid(2);
        let at_least = (self.squares + least).max(kept - most).max(mean);
        let at_most = (self.squares + most).max(kept - least);
        Bounds::new(at_least, at_most)
    }

    /// A goal for the rest that helps to tell whether the position's value reaches `goal`, which is still open.
    pub(crate) fn goal_for_rest(self, rest: Bounds, goal: i32) -> i32 {
        let by_taking = goal - self.squares;
        match self.decline_cost {
            Some(cost) if rest.answer(by_taking).is_some() => self.squares - 2 * cost - goal + 1,
            _ => by_taking,
        }
    }
}
