//! Battleship's other role: placing the fleet.

use std::ffi::CStr;
use std::marker::PhantomData;

use super::{Cell, Layout, Rules};
use crate::{Clock, Game, Player, Result, Strategy, View, abi};

/// A way to place a fleet. Export it as [`Hiding<Self>`](Hiding), alone or beside hunters.
///
/// ```
/// use ringside_sdk::battleship::{Hider, Hiding, Layout, Rules, Ship};
/// use ringside_sdk::{Game, Result};
///
/// struct Low;
///
/// impl Hider for Low {
///     type Player = ();
///     const NAME: &std::ffi::CStr = c"low";
///     const ABOUT: &std::ffi::CStr = c"Puts the shortest ship far down";
///
///     fn hide(_: &mut (), rules: &Rules, game: &Game) -> Result<Layout> {
///         let layouts = Layout::uniform(*rules, game.seed).take(10);
///         Ok(layouts.max_by_key(|layout| layout.placement(Ship(0)).first).ok_or("the fleet does not fit")?)
///     }
/// }
///
/// ringside_sdk::export!(Hiding<Low>);
/// # assert!(!ringside_strategy(0).is_null());
/// ```
pub trait Hider: 'static {
    /// What all boards in one worker share: `()`, a [`params!`](crate::params) struct, or a [`Player`] of your own.
    type Player: Player;

    /// The name by which configs ask for the hider.
    const NAME: &'static CStr;

    /// One line for `ringside list`.
    const ABOUT: &'static CStr;

    /// Places the fleet of one board, on the clock. An error or a panic is a fault.
    fn hide(player: &mut Self::Player, rules: &Rules, game: &Game) -> Result<Layout>;
}

/// The [`Strategy`] that plays a [`Hider`].
pub struct Hiding<H> {
    /// The cells that are still to be named, the next one last.
    cells: Vec<Cell>,
    hider: PhantomData<H>,
}

impl<H: Hider> Strategy for Hiding<H> {
    type View = EmptySea;
    type Player = H::Player;
    const NAME: &'static CStr = H::NAME;
    const ABOUT: &'static CStr = H::ABOUT;
    const ANY_REVEAL: bool = true;

    fn begin(player: &mut H::Player, sea: &EmptySea, game: &Game) -> Result<Self> {
        let layout = H::hide(player, &sea.rules, game)?;
        let is_this_fleet = |rules: &Rules| {
            rules.ships().map(|ship| rules.length(ship)).eq(sea.rules.ships().map(|ship| sea.rules.length(ship)))
        };
        if !is_this_fleet(layout.rules()) {
            return Err("the layout is of another fleet than the rules have".into());
        }
        let mut cells: Vec<_> = sea.rules.ships().flat_map(|ship| layout.placement(ship).cells()).collect();
        cells.reverse();
        Ok(Self { cells, hider: PhantomData })
    }

    fn choose(&mut self, _: &mut H::Player, _: &EmptySea, _: Clock) -> Cell {
        self.cells.pop().unwrap_or(Cell(u16::MAX))
    }
}

/// The [`View`] of a [`Hiding`], which counts the cells of its one turn. It is public only because a trait names it.
#[doc(hidden)]
pub struct EmptySea {
    rules: Rules,
    cells_left: usize,
}

impl View for EmptySea {
    const GAME: &'static CStr = c"battleship-hider";
    type Rules = abi::BattleshipRules;
    type Move = Cell;

    fn from_rules(rules: &abi::BattleshipRules) -> Option<Self> {
        let rules = Rules::from_abi(rules)?;
        Some(Self { rules, cells_left: rules.ships().map(|ship| rules.length(ship)).sum() })
    }

    fn with_later_fields(self, fields: &[u32]) -> Option<Self> {
        Some(Self { rules: self.rules.with_later_fields(fields)?, ..self })
    }

    fn hear(&mut self, _news: u32) {}

    fn make(&mut self, _cell: Cell) -> bool {
        self.cells_left = self.cells_left.saturating_sub(1);
        self.cells_left > 0
    }
}
