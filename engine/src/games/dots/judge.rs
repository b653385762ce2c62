//! Judges the lines of a game by the exact solver, from the last line backwards.

use ringside_dots_strategies::solver::{Detail, MustStop, Solver};
use ringside_sdk::dots::{Board, Grid, Line};

use crate::games::{
    Blunder, BlunderKind, Effort, GameToJudge, Judge, JudgeTerms, Judgement, MachineShare, Reach, Seat,
};
use crate::words::{counted, short_list};

static CONTROL: BlunderKind = BlunderKind { key: "control", words: "the fight for control" };
static NO_DOUBLE_DEAL: BlunderKind = BlunderKind { key: "no-double-deal", words: "failing to double-deal" };
static NEEDLESS_DOUBLE_DEAL: BlunderKind =
    BlunderKind { key: "needless-double-deal", words: "double-dealing when it should take all" };
static WRONG_CHAIN: BlunderKind = BlunderKind { key: "wrong-chain", words: "opening the wrong chain" };
static WRONG_END: BlunderKind = BlunderKind { key: "pair-at-end", words: "opening a chain of two at its end" };
static SQUARES_LEFT: BlunderKind = BlunderKind { key: "squares-left", words: "leaving squares that it could take" };

pub(super) static TERMS: JudgeTerms = JudgeTerms {
    move_noun: "line",
    cost_noun: "squares",
    // A square that changes hands moves the margin by two.
    cost_per_loss: 0.5,
    cost_decimals: 0,
    graph_title: "The final lead of {} under best play",
    graph_unit: "",
    kinds: &[&CONTROL, &NO_DOUBLE_DEAL, &NEEDLESS_DOUBLE_DEAL, &WRONG_CHAIN, &WRONG_END, &SQUARES_LEFT],
};

pub(super) struct DotsJudge {
    grids: Vec<Grid>,
    solver: Solver,
}

/// One move of a game.
struct Step {
    line: Line,
    seat: Seat,
    taken: i32,
    /// Seat 0's squares less seat 1's, before the move.
    lead: i32,
}

impl DotsJudge {
    pub fn new(grids: Vec<Grid>, share: MachineShare) -> Self {
        Self { grids, solver: Solver::new(share.threads, share.bytes) }
    }

    /// Judges the moves from the last to the first, and stops at one that is out of reach.
    fn work_back(
        &mut self,
        game: &GameToJudge,
        effort: &Effort,
        found: &mut dyn FnMut(usize, Judgement),
    ) -> Result<(), Reach> {
        let grid = self.grids[game.size];
        let Some((end, steps)) = steps(grid, game) else { return Ok(()) };
        let nodes_before = self.solver.nodes();
        let must_stop = &|nodes| (effort.must_stop)(nodes - nodes_before);
        let mut later_value = self.value(&end, 0, must_stop)?;
        for (index, step) in steps.iter().enumerate().rev() {
            if must_stop(self.solver.nodes()) {
                return Err(Reach::OutOfTime);
            }
            let mut board = Board::new(grid);
            for &line in &end.history()[..game.deal.len() + index] {
                board.draw(line);
            }
            // A value is the mover's margin, and a line that takes nothing makes the opponent the mover.
            let played = if step.taken > 0 { step.taken + later_value } else { -later_value };
            let value = self.value(&board, played + 1, must_stop)?;
            let mut best = Vec::new();
            if value > played || effort.lists_all_best {
                let solution = self.solver.solve(&board, Detail::BestLines, value, must_stop);
                if !solution.has_every_best_line() {
                    return Err(Reach::OutOfTime);
                }
                best = solution.best_lines().collect();
            }
            let lead = step.lead + if step.seat == Seat(0) { played } else { -played };
            let judgement = Judgement {
                seat: step.seat,
                value: value.into(),
                loss: (value - played).into(),
                height: lead,
                blunder: (value > played).then(|| blunder(&board, step.line, &best, value - played)),
                best: best.into_iter().map(u32::from).collect(),
            };
            found(index, judgement);
            later_value = value;
        }
        Ok(())
    }

    fn value(&mut self, board: &Board, guess: i32, must_stop: MustStop) -> Result<i32, Reach> {
        let solution = self.solver.solve(board, Detail::Value, guess, must_stop);
        solution.value.exact().ok_or(if solution.is_too_large { Reach::TooLarge } else { Reach::OutOfTime })
    }
}

impl Judge for DotsJudge {
    fn review(&mut self, game: &GameToJudge, effort: &Effort, found: &mut dyn FnMut(usize, Judgement)) -> Reach {
        self.work_back(game, effort, found).err().unwrap_or(Reach::Whole)
    }
}

/// The board at the end of a game, and its moves. Gives `None` if the words are no game.
fn steps(grid: Grid, game: &GameToJudge) -> Option<(Board, Vec<Step>)> {
    let mut board = Board::new(grid);
    let mut steps = Vec::with_capacity(game.moves.len());
    let mut seat = Seat(0);
    let mut lead = 0;
    for (index, &number) in game.deal.iter().chain(&game.moves).enumerate() {
        let line = grid.line(number).filter(|&line| !board.is_drawn(line))?;
        let taken = board.draw(line) as i32;
        if index >= game.deal.len() {
            steps.push(Step { line, seat, taken, lead });
            lead += if seat == Seat(0) { taken } else { -taken };
            seat = if taken > 0 { seat } else { seat.other() };
        }
    }
    Some((board, steps))
}

fn blunder(board: &Board, line: Line, best: &[Line], loss: i32) -> Blunder {
    let kind = kind_of_blunder(board, line, best);
    let squares = counted(loss as u64 / 2, "square");
    let best = short_list(best.iter().map(|line| line.0), "or");
    Blunder { kind, note: format!("It threw away {squares} in {}. Best was line {best}.", kind.words) }
}

fn kind_of_blunder(board: &Board, line: Line, best: &[Line]) -> &'static BlunderKind {
    let free_lines = || board.free_lines().iter().copied();
    // Taking a square can lose only by spoiling the last chance to decline.
    if board.completes(line) > 0 {
        return &NO_DOUBLE_DEAL;
    }
    if free_lines().any(|line| board.completes(line) > 0) {
        return if is_double_deal(board, line) { &NEEDLESS_DOUBLE_DEAL } else { &SQUARES_LEFT };
    }
    let chain = board.chain(line);
    if chain.length == 2 && best.contains(&chain.opening) {
        &WRONG_END
    } else if chain.length <= 2 && free_lines().any(|line| board.is_safe(line)) {
        &CONTROL
    } else {
        &WRONG_CHAIN
    }
}

/// Whether the line hands over the last squares of an open chain, in order to keep control.
fn is_double_deal(board: &Board, line: Line) -> bool {
    let grid = board.grid();
    let beside = grid.beside(line).into_iter().flatten();
    let neighbours_of = |square| board.free_sides(square).filter_map(move |side| grid.across(side, square));
    let mut double_deals = beside.flat_map(neighbours_of).filter_map(|neighbour| board.double_deal(neighbour));
    double_deals.any(|double_deal| double_deal.line == line)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges moves on a board of two rows of squares, where only the `free` lines are not in the opening.
    fn kinds(cols: usize, free: &[u32], moves: &[u32]) -> Vec<(usize, &'static str, f64)> {
        let grid = Grid::new(3, cols).unwrap();
        let deal = grid.lines().map(u32::from).filter(|line| !free.contains(line)).collect();
        let game = GameToJudge { size: 0, deal, moves: moves.to_vec() };
        let effort = Effort { lists_all_best: false, must_stop: &|_| false };
        let mut found = Vec::new();
        let mut note = |index, judgement: Judgement| {
            found.extend(judgement.blunder.map(|blunder| (index, blunder.kind.key, judgement.loss)));
        };
        DotsJudge::new(vec![grid], MachineShare { threads: 1, bytes: 0 }).review(&game, &effort, &mut note);
        found
    }

    /// On 3×6 dots, lines 15 to 20 are the ends and inside of the upper row, and 21 to 26 those of the lower.
    const TWO_CHAINS_OF_FIVE: [u32; 12] = [15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26];

    #[test]
    fn taking_all_of_one_chain_before_another_of_five_is_a_missed_double_deal() {
        // Declining ends 8 to 2, and taking all 5 to 5.
        assert_eq!(kinds(6, &TWO_CHAINS_OF_FIVE, &[15, 16, 17, 18, 19]), [(4, "no-double-deal", 6.0)]);
        assert_eq!(kinds(6, &TWO_CHAINS_OF_FIVE, &[15, 16, 17, 18, 20]), []);
    }

    #[test]
    fn declining_the_last_chain_is_needless_and_declining_too_soon_leaves_squares() {
        assert_eq!(kinds(6, &TWO_CHAINS_OF_FIVE[..6], &[15, 16, 17, 18, 20]), [(4, "needless-double-deal", 4.0)]);
        assert_eq!(kinds(6, &TWO_CHAINS_OF_FIVE[..6], &[15, 16, 17, 20]), [(3, "squares-left", 6.0)]);
    }

    #[test]
    fn beside_a_pair_the_long_chain_is_wrong_and_so_is_the_end_of_the_pair() {
        // Lines 10, 22 and 11 make a chain of two in the lower row. Its middle wins 5 to 2.
        let free = [15, 16, 17, 18, 19, 20, 10, 22, 11];
        assert_eq!(kinds(6, &free, &[22]), []);
        assert_eq!(kinds(6, &free, &[10]), [(0, "pair-at-end", 6.0)]);
        assert_eq!(kinds(6, &free, &[15]), [(0, "wrong-chain", 6.0)]);
    }
}
