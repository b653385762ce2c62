//! The champion: plays for the contest's score, in which thinking costs points.
//!
//! It takes what is on offer, and then gives away a chain, which is called a *gift*. A safe line counts as a gift of no
//! squares. The choice of gift falls to the first of three methods that it can afford: the [`exact`] search, the search
//! for [`control`], and the learned [`shape`].

mod budget;
mod control;
mod exact;
mod nim_position;
mod nimstring;
mod ranking;
mod regions;
mod shape;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub mod training;
mod weights;

use std::ffi::CStr;

use ringside_sdk::dots::{Board, DoubleDeal, Line};
use ringside_sdk::{Clock, Game, Player, Result, Rng, Strategy};

use self::budget::Budget;
use self::control::ControlSearch;
use self::exact::SingleThread;
use self::nimstring::{Candidates, Nimstring};
use self::ranking::Ranking;
use self::regions::Regions;
use crate::offers::Offers;
use crate::solver::graph::{ChainGraph, Port};
use crate::solver::position::Position;
use crate::solver::search::Search;
use crate::solver::sets::{MAX_CHAINS, Numbering};
use crate::solver::table::TranspositionTable;
use crate::solver::{Bounds, endings};

ringside_sdk::params! {
    /// How the champion spends its time and its squares.
    pub struct Settings {
        /// The most that one search for control may add to the score, in percent
        fight_effort: f64 = 2.5, 0.0..=20.0;
        /// The most that one exact search may add to the score, in percent
        solve_effort: f64 = 1.5, 0.0..=20.0;
        /// It thinks as if each millisecond added at least this percent, whatever the tournament's penalty
        least_penalty: f64 = 0.0, 0.0..=10.0;
        /// It starts a search that is forecast to need up to 2 to this power times the nodes that it may spend
        optimism: f64 = 0.0, -4.0..=4.0;
        /// How much it dislikes giving squares away only to shape the board
        thrift: u8 = 20, 0..=60;
    }
}

/// What the games of one [`Champion`] player share: its params, and the memory for its tables.
pub struct ChampionPlayer {
    settings: Settings,
    values: TranspositionTable<Bounds>,
    nimbers: TranspositionTable<Candidates>,
}

impl Player for ChampionPlayer {
    type Params = Settings;

    fn open(settings: Settings, _: Option<&[u8]>) -> Result<Self> {
        Ok(Self { settings, values: TranspositionTable::default(), nimbers: TranspositionTable::default() })
    }
}

/// One game of the champion.
pub struct Champion {
    offers: Offers,
    graph: ChainGraph,
    lines_seen: usize,
    ranking: Ranking,
    /// The regions are traced only once the fight for control is near.
    regions: Option<Regions>,
    budget: Budget,
}

impl Strategy for Champion {
    type View = Board;
    type Player = ChampionPlayer;
    const NAME: &CStr = c"champion";
    const ABOUT: &CStr = c"Shapes the board, fights for control and solves endings, as far as the time pays";
    const INTERLEAVE: bool = false;

    fn begin(player: &mut ChampionPlayer, board: &Board, game: &Game) -> Result<Self> {
        player.values.forget();
        player.nimbers.forget();
        let graph = ChainGraph::new(board.grid());
        let budget = Budget::new(game, player.settings);
        let is_thorough = budget.affords_thorough_ranks(board.grid().line_count());
        let ranking = Ranking::new(&graph, player.settings.thrift, is_thorough, &mut Rng::new(game.seed));
        Ok(Self { offers: Offers::default(), graph, lines_seen: 0, ranking, regions: None, budget })
    }

    fn choose(&mut self, player: &mut ChampionPlayer, board: &Board, clock: Clock) -> Line {
        let capture = self.offers.next_capture(board);
        if let Some(capture) = capture.filter(|capture| capture.alternative.is_none()) {
            return capture.line;
        }
        self.catch_up(board, clock);
        if let Some(capture) = capture {
            let deal = capture.alternative.filter(|&deal| self.should_decline(player, deal));
            return deal.map_or(capture.line, |deal| deal.line);
        }
        let gift = self
            .solve(player, 1.0, |search, position, chains| Some(chains[exact::best_gift(search, position)?.index()]))
            .or_else(|| self.search_control(player, |search| search.best_gift()))
            .or_else(|| self.ranking.chains().next());
        gift.map_or(board.free_lines()[0], |gift| self.graph.opening(gift))
    }
}

impl Champion {
    fn catch_up(&mut self, board: &Board, clock: Clock) {
        board.history()[self.lines_seen..].iter().for_each(|&line| self.graph.draw(line));
        self.lines_seen = board.history().len();
        self.ranking.update(&self.graph);
        if let Some(regions) = &mut self.regions {
            regions.update(&self.graph);
        }
        self.graph.changed.clear();
        self.budget.begin_turn(clock, board.their_squares(), self.graph.totals().squares);
    }

    /// Declining pays if having to move next would lose more than it costs.
    fn should_decline(&mut self, player: &mut ChampionPlayer, deal: DoubleDeal) -> bool {
        let totals = *self.graph.totals();
        let decline_cost = deal.cost as i32;
        if totals.short_chains() == 0 && endings::least_margin(&totals) > decline_cost {
            return true;
        }
        // Testing one goal is much less work than finding the best move.
        let bound = self.solve(player, 1.0 / 16.0, |search, position, _| search.bound(position, -decline_cost));
        if let Some(bound) = bound {
            return bound < -decline_cost;
        }
        if endings::likely_margin(&totals) <= decline_cost {
            return false;
        }
        totals.short_chains() == 0 || self.search_control(player, |search| search.is_won()) == Some(false)
    }

    /// Puts a question to the exact search, if it can afford this `share` of the work of finding the best move.
    fn solve<T>(
        &mut self,
        player: &mut ChampionPlayer,
        share: f64,
        ask: impl FnOnce(&mut Search<SingleThread>, &Position, &[Port]) -> Option<T>,
    ) -> Option<T> {
        let totals = self.graph.totals();
        if totals.chains_and_loops() > MAX_CHAINS {
            return None;
        }
        let chains: Vec<Port> = self.ranking.chains().collect();
        let mut nodes = self.budget.for_solving(share * exact::forecast(&self.graph, &chains))?;
        let position = Position::of(&self.graph, &chains, &mut Numbering::new())?;
        player.values.make_room(nodes.left());
        let mut search = Search::new(SingleThread { table: &mut player.values, nodes: &mut nodes });
        let answer = ask(&mut search, &position, &chains);
        self.budget.settle(nodes);
        answer
    }

    /// Puts a question to Nimstring, if that is worth its time.
    fn search_control<T>(
        &mut self,
        player: &mut ChampionPlayer,
        ask: impl FnOnce(&mut ControlSearch) -> Option<T>,
    ) -> Option<T> {
        let graph = &self.graph;
        let ranking = &self.ranking;
        if !control::is_near(graph) {
            return None;
        }
        let regions = self.regions.get_or_insert_with(|| Regions::new(graph, ranking.chains()));
        regions.assign_chains(graph);
        let control_margin = endings::likely_margin(graph.totals());
        let mut nodes = self.budget.for_nimstring(control::forecast(graph, regions), control_margin)?;
        player.nimbers.make_room(nodes.left());
        let nimstring = Nimstring { table: &mut player.nimbers, nodes: &mut nodes };
        let answer = ask(&mut ControlSearch { graph, ranking, regions, nimstring });
        self.budget.settle(nodes);
        answer
    }
}
