//! The answer of `solve`.

use std::io::{self, Write};
use std::time::Duration;

use itertools::Itertools;
use ringside_dots_strategies::solver::{Bounds, MOST_CHAINS, MOST_JUNCTIONS, Solution};
use ringside_sdk::dots::{Board, Dot, Line, Square};
use serde_json::{Value, json};

use super::blocks::Block;
use super::text;
use crate::games::dots::line_name;
use crate::games::dots::notation::{self, DrawnLines};
use crate::words::{counted, thousands, time};

/// A wider board is not drawn, since no terminal could show it.
const WIDEST_DRAWN: usize = 40;
/// The columns from one dot to the next.
const PITCH: usize = 6;
/// So many best lines are also named by their dots.
const BEST_NAMED: usize = 4;

pub(crate) struct SolutionReport {
    pub position: DrawnLines,
    /// The line that a stored game went on with.
    pub played: Option<u32>,
    pub solution: Solution,
    pub nodes: u64,
    pub time: Duration,
}

impl SolutionReport {
    pub fn json(&self) -> Value {
        let Solution { value, lines, is_too_large } = &self.solution;
        let line = |(line, bounds): &(Line, Bounds)| {
            let value = bounds.exact();
            json!({ "line": line.0, "value": value, "at_least": bounds.least, "at_most": bounds.most })
        };
        json!({
            "exact": self.solution.has_every_best_line(),
            "value": value.exact(),
            "best": self.solution.best_lines().map(u32::from).collect_vec(),
            "at_least": value.least,
            "at_most": value.most,
            "lines": lines.iter().map(line).collect_vec(),
            "played": self.played,
            "rows": self.position.grid.rows(),
            "cols": self.position.grid.cols(),
            "drawn": self.position.lines,
            "too_large": is_too_large,
            "nodes": self.nodes,
            "seconds": self.time.as_secs_f64(),
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let board = self.position.board();
        let open = board.grid().square_count() - board.their_squares();
        let free = counted(board.free_lines().len() as u64, "free line");
        let title =
            format!("{} dots, with {free} and {}", notation::label(board.grid()), counted(open as u64, "open square"));
        text::write(&[Block::Title(title), Block::Sentences(self.verdict(open as i32))], out)?;
        if board.grid().cols() <= WIDEST_DRAWN {
            writeln!(out)?;
            self.draw(&board).iter().try_for_each(|row| writeln!(out, "{}", row.trim_end()))?;
        }
        if !self.solution.is_too_large {
            writeln!(out)?;
            let mut sentences = self.lines_by_value(open as i32);
            sentences.push(format!("Searched {} positions in {}.", thousands(self.nodes), time(self.time)));
            text::write(&[Block::Sentences(sentences)], out)?;
        }
        Ok(())
    }

    fn verdict(&self, open: i32) -> Vec<String> {
        let solution = &self.solution;
        let mut sentences = vec![match solution.value.exact() {
            Some(value) => {
                let own = (open + value) / 2;
                let other = (open - value) / 2;
                format!(
                    "The value is {}: under best play the mover takes {own}, and the opponent {other}.",
                    signed(value)
                )
            }
            None if solution.value == Bounds::of_squares(open) => "Not solved: nothing is proved of the value.".into(),
            None => format!("Not solved. It is proved that the value is {}.", bounds_text(solution.value, open)),
        }];
        sentences.extend(self.best_sentence());
        sentences.extend(self.played_sentence(open));
        let is_unfinished =
            solution.value.exact().is_none() || solution.lines.iter().any(|(_, value)| value.exact().is_none());
        if solution.is_too_large {
            sentences.push(format!(
                "No time would be enough: the solver takes at most {MOST_CHAINS} chains and safe lines, and \
                 {MOST_JUNCTIONS} squares with three or four free sides. Try a later position."
            ));
        } else if is_unfinished {
            sentences.push("The search was stopped; for more, raise --seconds.".into());
        }
        sentences
    }

    fn best_sentence(&self) -> Option<String> {
        let best = self.solution.best_lines().collect_vec();
        let list = match best.len() {
            0 => return None,
            1..=BEST_NAMED => best.iter().map(|&line| line_name(self.position.grid, line)).join("; "),
            _ => format!("lines {}", best.iter().map(|line| line.0).join(" ")),
        };
        let more = if self.solution.has_every_best_line() { "" } else { " Others may be as good." };
        Some(format!("Best: {list}.{more}"))
    }

    fn played_sentence(&self, open: i32) -> Option<String> {
        let &(line, value) = self.solution.lines.iter().find(|(line, _)| Some(u32::from(*line)) == self.played)?;
        let verdict = match self.solution.value.exact().zip(value.exact()) {
            Some((best, own)) if own == best => "is among the best".into(),
            Some((best, own)) => {
                format!("is worth {}, and so threw away {}", signed(own), counted((best - own) as u64 / 2, "square"))
            }
            None => format!("is worth {}", bounds_text(value, open)),
        };
        Some(format!("The game went on with line {}, which {verdict}.", line.0))
    }

    fn lines_by_value(&self, open: i32) -> Vec<String> {
        let mut lines = self.solution.lines.iter().collect_vec();
        lines.sort_by_key(|(_, value)| (-value.most, -value.least));
        let sentence = |group: &[&(Line, Bounds)]| {
            let (_, value) = group[0];
            let numbers = group.iter().map(|(line, _)| line.0).join(" ");
            format!("Lines worth {}: {numbers}", bounds_text(*value, open))
        };
        lines.chunk_by(|(_, one), (_, next)| one == next).map(sentence).collect()
    }

    /// What is written in the place of each line, by its index. It is empty for a line that is drawn.
    fn line_marks(&self) -> Vec<String> {
        let mut marks = vec![String::new(); self.position.grid.line_count()];
        if !self.solution.is_too_large {
            for &(line, value) in &self.solution.lines {
                marks[line.index()] = value.exact().map_or("?".into(), signed);
            }
        }
        for line in self.solution.best_lines() {
            marks[line.index()] = format!("[{}]", marks[line.index()]);
        }
        marks
    }

    /// The board with each free line's value in its place. A best line is in brackets, and a taken square has an `x`.
    fn draw(&self, board: &Board) -> Vec<String> {
        let grid = board.grid();
        let marks = self.line_marks();
        let widest = marks.iter().map(String::len).max().unwrap_or(0);
        // The gap between two dots is odd, so that it has a middle.
        let gap = widest.max(PITCH - 1) | 1;
        let mark = |from, to, drawn: &str| match grid.join(from, to) {
            Some(line) if board.is_drawn(line) => format!("{drawn:^gap$}"),
            Some(line) => format!("{:^gap$}", marks[line.index()]),
            None => String::new(),
        };
        let margin = " ".repeat(gap / 2);
        let mut rows = vec![format!("    {}", (0..grid.cols()).map(|col| format!("{col:^gap$}")).join(" "))];
        for row in 0..grid.rows() {
            let across = |col| mark(Dot { row, col }, Dot { row, col: col + 1 }, &"─".repeat(gap));
            rows.push(format!("{row:>3} {margin}•{}", (0..grid.cols()).map(across).join("•")));
            if row + 1 < grid.rows() {
                let is_taken = |col| {
                    let square = Square((row * (grid.cols() - 1) + col) as u16);
                    col + 1 < grid.cols() && board.sides_drawn(square) == 4
                };
                let down = |col| {
                    mark(Dot { row, col }, Dot { row: row + 1, col }, "│") + if is_taken(col) { "x" } else { " " }
                };
                rows.push(format!("    {}", (0..grid.cols()).map(down).join("")));
            }
        }
        rows
    }
}

fn signed(value: i32) -> String {
    if value == 0 { "0".into() } else { format!("{value:+}") }
}

/// A bound that says no more than the number of open squares does is left out.
fn bounds_text(bounds: Bounds, open: i32) -> String {
    let least = signed(bounds.least.into());
    let most = signed(bounds.most.into());
    if bounds.exact().is_some() {
        return least;
    }
    let widest = Bounds::of_squares(open);
    match (bounds.least > widest.least, bounds.most < widest.most) {
        (true, true) => format!("from {least} to {most}"),
        (true, false) => format!("at least {least}"),
        (false, true) => format!("at most {most}"),
        (false, false) => "an unknown amount".into(),
    }
}
