//! The champion: plays for the contest's score, in which thinking costs points.
//!
//! It takes what is on offer, and then gives away a chain, if only one of length 0. The choice falls to the first
//! of three that can afford it: the exact [`solver`], the [`fight`] for control, and the learned [`shape`].

mod agenda;
mod budget;
mod endings;
mod fight;
mod network;
mod nimstring;
mod position;
mod queue;
mod regions;
mod search;
mod sets;
mod shape;
mod solver;
mod table;
mod tangle;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub mod training;
mod weights;

use std::ffi::CStr;

use ringside_sdk::dots::{Board, DoubleDeal, Line};
use ringside_sdk::{Clock, Game, Player, Result, Rng, Strategy};

use self::agenda::Agenda;
use self::budget::Budget;
use self::fight::Fight;
use self::network::{Network, Port};
use self::nimstring::{Candidates, Nimstring};
use self::position::Position;
use self::regions::Regions;
use self::search::{Bounds, Search};
use self::sets::MAX_CHAINS;
use self::table::Table;
use crate::offers::Offers;

ringside_sdk::params! {
    /// How the champion spends its time and its squares.
    pub(crate) struct Knobs {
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

/// The knobs, and the memory that one game after another uses for its tables.
pub(crate) struct Workshop {
    knobs: Knobs,
    values: Table<Bounds>,
    nimbers: Table<Candidates>,
}

impl Player for Workshop {
    type Params = Knobs;

    fn open(knobs: Knobs, _: Option<&[u8]>) -> Result<Self> {
        Ok(Self { knobs, values: Table::default(), nimbers: Table::default() })
    }
}

pub(crate) struct Champion {
    offers: Offers,
    network: Network,
    lines_seen: usize,
    agenda: Agenda,
    /// Traced once the fight for control is near.
    regions: Option<Regions>,
    budget: Budget,
}

impl Strategy for Champion {
    type View = Board;
    type Player = Workshop;
    const NAME: &CStr = c"champion";
    const ABOUT: &CStr = c"Shapes the board, fights for control and solves endings, as far as the time pays";
    const INTERLEAVE: bool = false;

    fn begin(workshop: &mut Workshop, board: &Board, game: &Game) -> Result<Self> {
        workshop.values.forget();
        workshop.nimbers.forget();
        let network = Network::new(board.grid());
        let budget = Budget::new(game, workshop.knobs);
        let is_thorough = budget.affords_thorough_ranks(board.grid().line_count());
        let agenda = Agenda::new(&network, workshop.knobs.thrift, is_thorough, &mut Rng::new(game.seed));
        Ok(Self { offers: Offers::default(), network, lines_seen: 0, agenda, regions: None, budget })
    }

    fn choose(&mut self, workshop: &mut Workshop, board: &Board, clock: Clock) -> Line {
        let capture = self.offers.next_capture(board);
        if let Some(capture) = capture.filter(|capture| capture.alternative.is_none()) {
            return capture.line;
        }
        self.catch_up(board, clock);
        if let Some(capture) = capture {
            let deal = capture.alternative.filter(|&deal| self.should_decline(workshop, deal));
            return deal.map_or(capture.line, |deal| deal.line);
        }
        let gift = self
            .solve(workshop, 1.0, |search, position, chains| Some(chains[solver::best_gift(search, position)?.index()]))
            .or_else(|| self.fight(workshop, |fight| fight.best_gift()))
            .or_else(|| self.agenda.chains().next());
        gift.map_or(board.free_lines()[0], |gift| self.network.opening(gift))
    }
}

impl Champion {
    fn catch_up(&mut self, board: &Board, clock: Clock) {
        board.history()[self.lines_seen..].iter().for_each(|&line| self.network.draw(line));
        self.lines_seen = board.history().len();
        self.agenda.update(&self.network);
        if let Some(regions) = &mut self.regions {
            regions.update(&self.network);
        }
        self.network.changed.clear();
        self.budget.begin_turn(clock, board.their_squares(), self.network.census().squares);
    }

    /// Declining pays if having to move next would lose more than it costs.
    fn should_decline(&mut self, workshop: &mut Workshop, deal: DoubleDeal) -> bool {
        let census = *self.network.census();
        let fee = deal.cost as i32;
        if census.short_chains() == 0 && endings::least_margin(&census) > fee {
            return true;
        }
        // One bound is much less work than a best move.
        if let Some(verdict) = self.solve(workshop, 1.0 / 16.0, |search, position, _| search.verdict(position, -fee)) {
            return verdict < -fee;
        }
        if endings::likely_margin(&census) <= fee {
            return false;
        }
        census.short_chains() == 0 || self.fight(workshop, |fight| fight.is_won()) == Some(false)
    }

    /// Puts a question to the exact search, if it can afford this `share` of the work of finding the best move.
    fn solve<T>(
        &mut self,
        workshop: &mut Workshop,
        share: f64,
        ask: impl FnOnce(&mut Search, &Position, &[Port]) -> Option<T>,
    ) -> Option<T> {
        let census = self.network.census();
        if census.chains_and_loops() > MAX_CHAINS {
            return None;
        }
        let chains: Vec<Port> = self.agenda.chains().collect();
        let mut nodes = self.budget.for_solving(share * solver::forecast(&self.network, &chains))?;
        let position = Position::of(&self.network, &chains)?;
        workshop.values.make_room(nodes.left());
        let answer = ask(&mut Search::new(&mut workshop.values, &mut nodes), &position, &chains);
        self.budget.settle(nodes);
        answer
    }

    /// Puts a question to Nimstring, if that is worth its time.
    fn fight<T>(&mut self, workshop: &mut Workshop, ask: impl FnOnce(&mut Fight) -> Option<T>) -> Option<T> {
        let network = &self.network;
        let agenda = &self.agenda;
        if !fight::is_near(network) {
            return None;
        }
        let regions = self.regions.get_or_insert_with(|| Regions::new(network, agenda.chains()));
        regions.survey(network);
        let control = endings::likely_margin(network.census());
        let mut nodes = self.budget.for_fighting(fight::forecast(network, regions), control)?;
        workshop.nimbers.make_room(nodes.left());
        let nimstring = Nimstring { table: &mut workshop.nimbers, nodes: &mut nodes };
        let answer = ask(&mut Fight { network, agenda, regions, nimstring });
        self.budget.settle(nodes);
        answer
    }
}
