//! The most accurate hunter.
//!
//! Each turn it takes the first of these that applies: a cell that is sure to hit; the search of the [`endgame`]; the
//! planned [`sweep`] for a last ship of two cells; and the cell that a [`network`] rates best, from the ships'
//! [`odds`] and a [`cover`] for the shortest of them. A *berth* is a placement that no shot has ruled out.

mod belief;
mod book;
mod census;
mod cover;
mod endgame;
mod lanes;
mod lattices;
mod network;
mod odds;
mod prior;
mod role;
mod shortlist;
mod survey;
mod sweep;
#[cfg(feature = "training")]
pub mod training;

use std::ffi::CStr;

use ringside_sdk::battleship::{Cell, Rules, Sea};
use ringside_sdk::{Clock, Game, Player, Result, Rng, Strategy};

use self::belief::Belief;
use self::book::{Book, Opening};
use self::census::Census;
use self::cover::Cover;
use self::network::Network;
use self::odds::{Odds, certain_cell};
use self::prior::Prior;
use self::survey::Survey;
use crate::vector::{Avx2, widened};

ringside_sdk::params! {
    /// The params of [`Champion`].
    pub struct Settings {
        /// Work spent on exact odds, the endgame and the last sweep; 0 leaves every choice to the network
        effort: usize = 10, 0..=1000;
    }
}

/// What one unit of effort buys: combinations for a census, questions for one endgame search, and moves for a sweep.
const CENSUS_WORK: usize = 40;
const ENDGAME_WORK: usize = 100;
const SWEEP_WORK: usize = 3000;

/// What the games of one [`Champion`] player share. No shot depends on what earlier ones left here.
#[derive(Debug)]
pub struct Headquarters {
    effort: usize,
    avx2: Option<Avx2>,
    /// For seas without diagonals, and with.
    networks: [Network; 2],
    /// Empty without practice boards.
    priors: Vec<Prior>,
    start: Option<Start>,
    odds: Odds,
    survey: Survey,
}

impl Player for Headquarters {
    type Params = Settings;

    fn open(Settings { effort }: Settings, data: Option<&[u8]>) -> Result<Self> {
        let priors = data.map(Prior::learn).transpose().map_err(|flaw| format!("bad practice file: {flaw}"))?;
        Ok(Self {
            effort,
            avx2: Avx2::detect(),
            networks: [
                Network::from_bytes(include_bytes!("../../weights/straight.f32")),
                Network::from_bytes(include_bytes!("../../weights/diagonal.f32")),
            ],
            priors: priors.unwrap_or_default(),
            start: None,
            odds: Odds::default(),
            survey: Survey::default(),
        })
    }
}

impl Headquarters {
    fn first_belief(&mut self, rules: &Rules) -> Result<Belief> {
        if let Some(start) = self.start.as_ref().filter(|start| start.rules == *rules) {
            return Ok(start.belief.clone());
        }
        let prior = Prior::choose(&self.priors, rules);
        if let Some(unsuitable) = self.priors.first().filter(|_| prior.is_none()) {
            let theirs = prior::describe(unsuitable.rules());
            let ours = prior::describe(rules);
            let cause =
                format!("the practice boards are {theirs}, but this game is {ours}; practise on the same rules");
            return Err(cause.into());
        }
        let belief = Belief::new(rules, prior);
        self.start = Some(Start { rules: *rules, belief: belief.clone(), book: Book::default() });
        Ok(belief)
    }

    fn book(&mut self, rules: &Rules) -> Option<&mut Book> {
        self.start.as_mut().filter(|start| start.rules == *rules).map(|start| &mut start.book)
    }
}

/// What every game starts from under the rules that were seen last.
#[derive(Debug)]
struct Start {
    rules: Rules,
    belief: Belief,
    book: Book,
}

/// Looks past the next shot, and learns a source's habits from practice boards given as `data`.
#[derive(Debug)]
pub struct Champion {
    belief: Belief,
    cover: Cover,
    /// `None` once the game has left the book.
    opening: Option<Opening>,
    /// What is left of the planned sweep, last shot first.
    sweep: Vec<Cell>,
    rng: Rng,
}

impl Strategy for Champion {
    type View = Sea;
    type Player = Headquarters;
    const NAME: &CStr = c"champion";
    const ABOUT: &CStr = c"Plans its search and solves the endgame; learns from a boards file given as data";

    fn begin(headquarters: &mut Headquarters, sea: &Sea, game: &Game) -> Result<Self> {
        let belief = headquarters.first_belief(sea.rules())?;
        Ok(Self {
            belief,
            cover: Cover::default(),
            opening: Some(Opening::START),
            sweep: Vec::new(),
            rng: Rng::new(game.seed),
        })
    }

    fn choose(&mut self, headquarters: &mut Headquarters, sea: &Sea, _: Clock) -> Cell {
        if let Some(shot) = sea.last_shot() {
            self.belief.record(sea, shot);
            self.opening = self.opening.and_then(|opening| opening.then(shot));
        }
        if let Some(cell) = certain_cell(&self.belief, sea).or_else(|| self.sweep(sea, headquarters.effort)) {
            return cell;
        }
        // A game leaves the book at its first new position and adds only that one, so the common openings fill it.
        let opening = self.opening.take();
        let Some((opening, book)) = opening.zip(headquarters.book(sea.rules())) else {
            return self.think(headquarters, sea);
        };
        if let Some((cell, cover)) = book.recall(opening) {
            self.opening = Some(opening);
            self.cover = cover.clone();
            return *cell;
        }
        let cell = self.think(headquarters, sea);
        if let Some(book) = headquarters.book(sea.rules()) {
            book.note(opening, cell, &self.cover);
        }
        cell
    }
}

impl Champion {
    fn think(&mut self, headquarters: &mut Headquarters, sea: &Sea) -> Cell {
        // The odds of two ships are exact without a census, which then serves only the endgame.
        let effort = if sea.afloat().count() > 2 { headquarters.effort } else { headquarters.effort.min(10) };
        let census = Census::take(&self.belief, sea, CENSUS_WORK * effort);
        let work = ENDGAME_WORK * headquarters.effort;
        // The search's work about doubles with every two layouts, so past this many it would rarely finish.
        let hopeful = |census: &&Census| census.layouts().len() + 6 <= 2 * work.max(1).ilog2() as usize;
        let solved =
            census.as_ref().filter(hopeful).and_then(|census| endgame::best_cell(census, &self.belief, sea, work));
        solved.unwrap_or_else(|| self.rate(headquarters, sea, census.as_ref()))
    }

    /// The next shot of the sweep, if that is all that is left to do.
    fn sweep(&mut self, sea: &Sea, effort: usize) -> Option<Cell> {
        let berths = sweep::berths(&self.belief, sea).filter(|_| effort > 0)?;
        if self.sweep.is_empty() {
            // The plan depends on the seed, so from here the answers no longer tell which cells were shot.
            self.opening = None;
            self.sweep = sweep::plan(sea.rules(), berths, SWEEP_WORK * effort, &mut self.rng);
        }
        std::iter::from_fn(|| self.sweep.pop()).find(|&cell| berths.iter().any(|berth| berth.covers(cell)))
    }

    /// The cell of most merit, as the network judges it.
    fn rate(&mut self, headquarters: &mut Headquarters, sea: &Sea, census: Option<&Census>) -> Cell {
        let Headquarters { avx2, networks, odds, survey, .. } = headquarters;
        let network = &networks[usize::from(sea.rules().diagonal())];
        widened(
            *avx2,
            #[inline(always)]
            || {
                odds.update(&self.belief, sea, census);
                survey.take(sea, &self.belief, odds, &mut self.cover);
                let mut best_cell = sea.unknown_cells().next().unwrap_or(Cell(0));
                let mut best_merit = f32::MIN;
                for candidate in &survey.candidates {
                    let merit = candidate.merit(&network.run(&candidate.inputs));
                    if merit > best_merit {
                        best_cell = candidate.cell;
                        best_merit = merit;
                    }
                }
                best_cell
            },
        )
    }
}
