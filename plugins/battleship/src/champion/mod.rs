//! The most accurate hunter.
//!
//! Each turn it takes the first of these that applies: a cell that is sure to hit; the search of the [`endgame`]; the
//! planned [`sweep`] for a last ship of two cells; and the cell that a [`network`] rates best, from the ships'
//! [`odds`] and a [`cover`] for the shortest of them. All of these look only at placements that no shot has ruled out.

mod book;
mod cover;
mod doubt;
mod endgame;
mod features;
mod guard;
mod lanes;
mod lattices;
mod layout_list;
mod network;
mod odds;
mod player;
mod prior;
mod ship_group;
mod shortlist;
mod sure_hit;
mod sweep;
#[cfg(feature = "training")]
pub mod training;

use std::ffi::CStr;
use std::rc::Rc;

use ringside_sdk::battleship::{Cell, Reveal, Sea};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

use self::book::Opening;
use self::cover::Cover;
use self::guard::Guard;
use self::layout_list::LayoutList;
pub use self::player::ChampionPlayer;
use self::prior::ContactFactors;
use crate::belief::Belief;
use crate::vector::with_avx2;

/// One unit of effort buys so many combinations for listing layouts, shots for one endgame search to weigh, and moves
/// for a sweep.
const LISTING_WORK: usize = 40;
const ENDGAME_WORK: usize = 100;
const SWEEP_WORK: usize = 3000;

/// Looks past the next shot, and learns a source's habits from practice boards given as `data`.
#[derive(Debug)]
pub struct Champion {
    belief: Belief,
    contact_factors: ContactFactors,
    guard: Option<Rc<Guard>>,
    cover: Cover,
    /// The answers so far, as the book's key. It is `None` once the game has left the book.
    opening: Option<Opening>,
    /// What is left of the planned sweep, last shot first.
    sweep: Vec<Cell>,
    rng: Rng,
}

impl Strategy for Champion {
    type View = Sea;
    type Player = ChampionPlayer;
    const NAME: &CStr = c"champion";
    const ABOUT: &CStr = c"Plans its search and solves the endgame; learns from a boards file given as data";
    const ANY_REVEAL: bool = true;

    fn begin(player: &mut ChampionPlayer, sea: &Sea, game: &Game) -> Result<Self> {
        let start = player.start(sea.rules())?;
        let mut belief = start.belief.clone();
        let mut rng = Rng::new(game.seed);
        if let Some(guard) = &start.guard {
            guard.shake(sea.rules(), &mut belief, &mut rng);
        }
        Ok(Self {
            belief,
            contact_factors: start.contact_factors,
            guard: start.guard.clone(),
            cover: Cover::default(),
            // A guarded champion's shots depend on its seed, so the book cannot serve it.
            opening: start.guard.is_none().then_some(Opening::START),
            sweep: Vec::new(),
            rng,
        })
    }

    fn choose(&mut self, player: &mut ChampionPlayer, sea: &Sea, _: Clock) -> Cell {
        if let Some(shot) = sea.last_shot() {
            self.belief.record(sea, shot);
            self.contact_factors.reweigh(sea, shot, &mut self.belief);
            if let Some(guard) = &self.guard {
                guard.reweigh(sea.rules(), shot, &mut self.belief);
            }
            self.opening = self.opening.and_then(|opening| opening.then(shot));
        }
        if let Some(cell) = sure_hit::of_one_ship(&self.belief, sea).or_else(|| self.sweep(sea, player.effort)) {
            return cell;
        }
        // A game leaves the book at its first new position and adds only that one, so the common openings fill it.
        let opening = self.opening.take();
        let Some((opening, book)) = opening.zip(player.book(sea.rules())) else {
            return self.search_or_rate(player, sea);
        };
        if let Some((cell, cover)) = book.recall(opening) {
            self.opening = Some(opening);
            self.cover = cover.clone();
            return *cell;
        }
        let cell = self.search_or_rate(player, sea);
        if let Some(book) = player.book(sea.rules()) {
            book.note(opening, cell, &self.cover);
        }
        cell
    }
}

impl Champion {
    fn search_or_rate(&mut self, player: &mut ChampionPlayer, sea: &Sea) -> Cell {
        let is_named = sea.rules().reveal() == Reveal::Ship;
        if !is_named {
            player.attribution.update(&self.belief, sea);
            if let Some(cell) = sure_hit::of_any_ship(&self.belief, sea, &player.attribution) {
                return cell;
            }
        }
        // The odds of two named ships are exact without a list of layouts, which then serves only the endgame.
        let effort = if is_named && sea.afloat().count() <= 2 { player.effort.min(10) } else { player.effort };
        let layout_list = LayoutList::enumerate(&self.belief, sea, &player.attribution, LISTING_WORK * effort);
        let work = ENDGAME_WORK * player.effort;
        // The search's work about doubles with every two layouts, so past this many it would rarely finish.
        let most_layouts = (2 * work.max(1).ilog2() as usize).saturating_sub(6);
        if let Some(layout_list) = &layout_list
            && layout_list.layouts().len() <= most_layouts
            && let Some(cell) = endgame::best_cell(layout_list, &self.belief, sea, work)
        {
            return cell;
        }
        self.rate(player, sea, layout_list.as_ref())
    }

    /// The next shot of the sweep, if that is all that is left to do.
    fn sweep(&mut self, sea: &Sea, effort: usize) -> Option<Cell> {
        let placements = sweep::placements(&self.belief, sea).filter(|_| effort > 0)?;
        if self.sweep.is_empty() {
            // The plan depends on the seed, so from here the answers no longer tell which cells were shot.
            self.opening = None;
            self.sweep = sweep::plan(sea.rules(), placements, SWEEP_WORK * effort, &mut self.rng);
        }
        std::iter::from_fn(|| self.sweep.pop()).find(|&cell| placements.iter().any(|possible| possible.covers(cell)))
    }

    /// The cell of most merit, as the network judges it.
    fn rate(&mut self, player: &mut ChampionPlayer, sea: &Sea, layout_list: Option<&LayoutList>) -> Cell {
        let ChampionPlayer { avx2, networks, attribution, odds, features, .. } = player;
        let is_unnamed = sea.rules().reveal() != Reveal::Ship;
        let network = &networks[usize::from(is_unnamed)][usize::from(sea.rules().diagonal())];
        with_avx2(
            *avx2,
            #[inline(always)]
            || {
                odds.update(&self.belief, sea, attribution, layout_list);
                features.compute(sea, &self.belief, odds, &mut self.cover);
                let mut best_cell = sea.unknown_cells().next().unwrap_or(Cell(0));
                let mut best_merit = f32::MIN;
                for candidate in &features.candidates {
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
