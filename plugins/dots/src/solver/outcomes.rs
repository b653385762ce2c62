//! A position and each of its lines, reduced to questions about positions with nothing on offer.

use ringside_sdk::dots::{Board, Grid, Line};

use super::bounds::Bounds;
use super::graph::{ChainGraph, Node, Port};
use super::offer::Offer;
use super::position::Position;
use super::sets::{MAX_CHAINS, Numbering};
use super::team::{MustStop, Team};
use super::{Detail, MOST_JUNCTIONS, Solution};

/// A board without what is on offer. Many lines may leave the same rest.
struct Rest {
    /// This is `None` if the rest is too large to search.
    position: Option<Position>,
    value: Bounds,
}

/// How a value follows from that of a rest.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// The squares that the line completes.
    taken: i32,
    /// Whether the offer is the opponent's.
    passes_turn: bool,
    offer: Offer,
    /// An index among the rests.
    rest: usize,
}

/// The methods that search give `None` if they have to stop, or if the position is too large.
pub(super) struct Outcomes<'a> {
    team: &'a mut Team,
    must_stop: MustStop<'a>,
    graph: ChainGraph,
    /// All rests share one numbering of their junctions, so that the threads' own tables serve them all.
    numbering: Numbering,
    grid: Grid,
    rests: Vec<Rest>,
    whole: Outcome,
    lines: Vec<(Line, Outcome)>,
    /// The lines that there was no time to look at.
    skipped: Vec<Line>,
    /// How many squares nobody has taken, which bounds the value of a skipped line.
    open_squares: i32,
}

impl<'a> Outcomes<'a> {
    pub(super) fn of(board: &Board, team: &'a mut Team, must_stop: MustStop<'a>) -> Self {
        let grid = board.grid();
        let mut graph = ChainGraph::new(grid);
        board.history().iter().for_each(|&line| graph.draw(line));
        graph.changed.clear();
        let mut numbering = Numbering::new();
        // On a small board a square keeps its number from one position to the next.
        if grid.square_count() <= MOST_JUNCTIONS {
            grid.squares().for_each(|square| _ = numbering.junction(Node(square.0 + 1)));
        }
        let whole = Outcome { taken: 0, passes_turn: false, offer: Offer::on(board, None), rest: 0 };
        let open_squares = (grid.square_count() - board.my_squares() - board.their_squares()) as i32;
        let mut outcomes = Self {
            team,
            must_stop,
            graph: graph.clone(),
            numbering,
            grid,
            rests: Vec::new(),
            whole,
            lines: Vec::new(),
            skipped: Vec::new(),
            open_squares,
        };
        outcomes.add_rest(&graph);
        outcomes
    }

    pub(super) fn whole(&self) -> Outcome {
        self.whole
    }

    pub(super) fn add_lines(&mut self, board: &Board) {
        for line in self.grid.lines().filter(|&line| !board.is_drawn(line)) {
            if self.is_too_large() || (self.must_stop)(self.team.nodes()) {
                self.skipped.push(line);
                continue;
            }
            let mut graph = self.graph.clone();
            graph.draw(line);
            let taken = board.completes(line) as i32;
            let offer = Offer::on(board, Some(line));
            let rest = self.add_rest(&graph);
            self.lines.push((line, Outcome { taken, passes_turn: taken == 0, offer, rest }));
        }
    }

    fn is_too_large(&self) -> bool {
        self.rests[self.whole.rest].position.is_none()
    }

    /// Gives the index of the graph among the rests, and adds it first if it is new.
    fn add_rest(&mut self, graph: &ChainGraph) -> usize {
        // This pass over the board takes about as long as so many nodes.
        self.team.spend(self.grid.square_count().div_ceil(2) as u64);
        let mut chains: Vec<Port> = graph.chains().take(MAX_CHAINS + 1).collect();
        chains.sort_by_key(|chain| distance_from_centre(self.grid, chain.line()));
        let mut position = Position::of(graph, &chains, &mut self.numbering);
        if let Some(position) = &mut position {
            position.remove_equal_pairs();
        }
        let hash = position.as_ref().map(Position::hash);
        let is_same = |rest: &Rest| rest.position.as_ref().map(Position::hash) == hash;
        if let Some(index) = self.rests.iter().position(is_same) {
            return index;
        }
        let squares = position.as_ref().map_or(graph.totals().squares as i32, Position::squares);
        self.rests.push(Rest { position, value: Bounds::of_squares(squares) });
        self.rests.len() - 1
    }

    fn value(&self, outcome: Outcome) -> Bounds {
        let value = outcome.offer.value(self.rests[outcome.rest].value);
        let least = i32::from(value.least);
        let most = i32::from(value.most);
        if outcome.passes_turn {
            Bounds::new(-most, -least)
        } else {
            Bounds::new(outcome.taken + least, outcome.taken + most)
        }
    }

    /// Searches until it knows whether the outcome's value reaches the goal.
    fn test(&mut self, outcome: Outcome, goal: i32) -> Option<i32> {
        let goal_of_offer = if outcome.passes_turn { 1 - goal } else { goal - outcome.taken };
        loop {
            if let Some(bound) = self.value(outcome).answer(goal) {
                return Some(bound);
            }
            let rest = &mut self.rests[outcome.rest];
            let goal = outcome.offer.goal_for_rest(rest.value, goal_of_offer);
            let bound = self.team.bound(rest.position.as_ref()?, goal, self.must_stop)?;
            rest.value = rest.value.with(bound, goal);
        }
    }

    pub(super) fn find_value(&mut self, outcome: Outcome, guess: i32) -> Option<i32> {
        let mut goal = guess;
        loop {
            let known = self.value(outcome);
            if let Some(value) = known.exact() {
                return Some(value);
            }
            goal = goal.clamp(i32::from(known.least) + 1, known.most.into());
            goal = self.test(outcome, goal)?;
        }
    }

    /// Works out the lines of a position whose value is known.
    pub(super) fn judge_lines(&mut self, value: i32, detail: Detail) -> Option<()> {
        let lines: Vec<Outcome> = self.lines.iter().map(|&(_, outcome)| outcome).collect();
        let mut worse = Vec::new();
        for outcome in lines {
            if self.test(outcome, value)? < value {
                worse.push(outcome);
            }
        }
        if detail == Detail::EveryLine {
            for outcome in worse {
                self.find_value(outcome, value)?;
            }
        }
        Some(())
    }

    pub(super) fn into_solution(mut self) -> Solution {
        // A search that was stopped may still have proved something of a line.
        for rest in &mut self.rests {
            let recalled = rest.position.as_ref().and_then(|position| self.team.recall(position));
            rest.value = recalled.map_or(rest.value, |recalled| recalled.and(rest.value));
        }
        let mut value = self.value(self.whole);
        let judged = self.lines.iter().map(|&(line, outcome)| (line, self.value(outcome)));
        let skipped = self.skipped.iter().map(|&line| (line, Bounds::of_squares(self.open_squares)));
        let mut lines: Vec<_> = judged.chain(skipped).collect();
        for (_, line) in &mut lines {
            line.most = line.most.min(value.most);
            value.least = value.least.max(line.least);
        }
        Solution { value, lines, is_too_large: self.is_too_large() }
    }
}

/// Central lines are tried first, since they are more often the best.
fn distance_from_centre(grid: Grid, line: Line) -> usize {
    let [from, to] = grid.ends(line);
    let down = (from.row + to.row).abs_diff(grid.rows() - 1);
    let across = (from.col + to.col).abs_diff(grid.cols() - 1);
    down.pow(2) + across.pow(2)
}
