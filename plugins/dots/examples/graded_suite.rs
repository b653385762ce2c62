//! Prints the graded suite that `ringside suite` runs by default.
//!
//!     cargo run --release -p ringside-dots-strategies --example graded_suite > plugins/dots/graded-suite.txt
//!
//! The positions come from games on 6 dots in which both seats take what is on offer, draw safe lines while there are
//! any, and then make best moves. A position is kept only if few of the lines that a player would consider are best.

use std::fmt::Write;

use ringside_dots_strategies::solver::{Detail, Solver};
use ringside_sdk::Rng;
use ringside_sdk::dots::{Board, Grid, Line};

const DOTS: usize = 6;
const POSITIONS_A_GRADE: usize = 10;

struct Grade {
    title: &'static str,
    /// The lines that a player would consider in a position. There are none if it is not of this grade.
    candidates: fn(&Board) -> Vec<Line>,
    /// At most one in so many of those may be best.
    one_in: usize,
}

const GRADES: [Grade; 5] = [
    Grade { title: "1. Take what is on offer", candidates: taking, one_in: 4 },
    Grade { title: "2. Open the right chain", candidates: opening, one_in: 4 },
    Grade { title: "3. Double-deal, or take all", candidates: declining, one_in: 2 },
    Grade { title: "4. Win control with 28 to 31 lines left", candidates: |board| fighting(board, 28..32), one_in: 4 },
    Grade { title: "5. Win control with 36 to 39 lines left", candidates: |board| fighting(board, 36..40), one_in: 5 },
];

fn lines_where(board: &Board, holds: impl Fn(Line) -> bool) -> Vec<Line> {
    board.grid().lines().filter(|&line| !board.is_drawn(line) && holds(line)).collect()
}

fn captures(board: &Board) -> Vec<Line> {
    lines_where(board, |line| board.completes(line) > 0)
}

fn safe_lines(board: &Board) -> Vec<Line> {
    lines_where(board, |line| board.is_safe(line))
}

fn double_deals(board: &Board) -> Vec<Line> {
    board.grid().squares().filter_map(|square| board.double_deal(square)).map(|deal| deal.line).collect()
}

fn taking(board: &Board) -> Vec<Line> {
    lines_where(board, |_| double_deals(board).is_empty() && !captures(board).is_empty())
}

fn opening(board: &Board) -> Vec<Line> {
    lines_where(board, |_| safe_lines(board).is_empty() && captures(board).is_empty())
}

fn declining(board: &Board) -> Vec<Line> {
    let is_last_chance = !double_deals(board).is_empty() && double_deals(board).len() == captures(board).len();
    let has_more_chains = board.free_lines().len() > 8;
    let is_a_choice = |line| board.completes(line) > 0 || double_deals(board).contains(&line);
    lines_where(board, |line| is_last_chance && has_more_chains && is_a_choice(line))
}

fn fighting(board: &Board, lines_left: std::ops::Range<usize>) -> Vec<Line> {
    let is_due = lines_left.contains(&board.free_lines().len()) && safe_lines(board).len() >= 4;
    lines_where(board, |line| is_due && captures(board).is_empty() && board.is_safe(line))
}

fn best_lines(solver: &mut Solver, board: &Board) -> Vec<Line> {
    solver.solve(board, Detail::BestLines, 0, &|_| false).best_lines().collect()
}

/// Plays one game, and gives one of its positions that are of the grade, with the best lines.
fn position_of(grade: &Grade, solver: &mut Solver, rng: &mut Rng) -> Option<(Board, Vec<Line>)> {
    let mut board = Board::new(Grid::new(DOTS, DOTS)?);
    let mut found = Vec::new();
    while !board.free_lines().is_empty() {
        if !(grade.candidates)(&board).is_empty() {
            found.push(board.clone());
        }
        let safe = safe_lines(&board);
        // A grade that has positions before the safe lines run out has none after that.
        if safe.is_empty() && found.first().is_some_and(|first| !safe_lines(first).is_empty()) {
            break;
        }
        let choices = if safe.is_empty() { best_lines(solver, &board) } else { safe };
        board.draw(rng.pick(&choices)?);
    }
    let board = found.get(rng.below(found.len().max(1)))?;
    let best = best_lines(solver, board);
    let has_few_best = best.len() * grade.one_in <= (grade.candidates)(board).len();
    has_few_best.then(|| (board.clone(), best))
}

fn suite() -> Result<String, std::fmt::Error> {
    let numbers = |lines: &[Line]| lines.iter().map(|line| line.0.to_string()).collect::<Vec<_>>().join(" ");
    let mut text = format!("# Made by examples/graded_suite.rs.\n# size {DOTS}\n");
    let mut solver = Solver::new(1, 1 << 28);
    let mut rng = Rng::new(1);
    for grade in &GRADES {
        writeln!(text, "\n## {}", grade.title)?;
        let mut count = 0;
        while count < POSITIONS_A_GRADE {
            let Some((board, best)) = position_of(grade, &mut solver, &mut rng) else { continue };
            // Where there is a choice, always taking must fail as often as always declining.
            let is_choice = grade.one_in == 2;
            let taking_is_best = board.completes(best[0]) > 0;
            let wants_taking = count % 2 == 0;
            if !is_choice || taking_is_best == wants_taking {
                writeln!(text, "{} | {}", numbers(board.history()), numbers(&best))?;
                count += 1;
            }
        }
    }
    Ok(text)
}

fn main() -> std::fmt::Result {
    print!("{}", suite()?);
    Ok(())
}

#[test]
fn the_bundled_suite_is_the_one_that_this_makes() {
    assert_eq!(ringside_dots_strategies::GRADED_SUITE.replace('\r', ""), suite().unwrap());
}
